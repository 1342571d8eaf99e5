#include "orchestrator/engines/engine_process.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "proto/base/limits.h"

namespace testd {
namespace {

constexpr int stepMs = 5;
/// A longer step means that this process was stopped, or the machine asleep.
constexpr double longestStepMs = 250;

/// Reads as much as a pipe holds by default, without waiting. Closes the pipe once it has no writer left.
template <class Handler>
void readPipe(Descriptor& pipe, const Handler& handler) {
  if (!pipe) return;
  std::array<char, 64 * limits::kib> buffer;
  const ssize_t got = ::read(pipe.get(), buffer.data(), buffer.size());
  if (got == 0) pipe = Descriptor();
  if (got > 0) handler(std::string_view(buffer.data(), static_cast<size_t>(got)));
}

}  // namespace

void Daemons::drain() {
  for (Descriptor& pipe : pipes_) readPipe(pipe, [](std::string_view) {});
  std::erase_if(pipes_, [](const Descriptor& pipe) { return !pipe; });
}

EngineProcess::EngineProcess(const ChildSpec& spec, Daemons& daemons,
                             std::function<void(std::string_view)> onOutput)
    : daemons_(daemons),
      onOutput_(std::move(onOutput)),
      spared_(Orphans::runningOutside(0)),
      process_(spec),
      group_(process_->pid()),
      output_(process_->takeOutput()) {
  ::fcntl(output_.get(), F_SETFL, O_NONBLOCK);
}

std::optional<ChildExit> EngineProcess::step(int other) {
  std::array<pollfd, 2> readable{{{output_.get(), POLLIN, 0}, {other, POLLIN, 0}}};
  ::poll(readable.data(), readable.size(), stepMs);
  readPipe(output_, onOutput_);
  daemons_.drain();
  silentMs_ += std::min(std::exchange(sinceStep_, {}).ms(), longestStepMs);
  return process_ ? process_->peek() : std::nullopt;
}

void EngineProcess::stop(bool finished) {
  if (finished) spared_.merge(Orphans::runningOutside(group_));
  end();
  readPipe(output_, onOutput_);
  if (finished && output_) daemons_.keepOpen(std::move(output_));
}

void EngineProcess::end() {
  if (!process_) return;
  daemons_.orphans().terminate(spared_);
  process_.reset();
  daemons_.orphans().end(spared_);
}

}  // namespace testd
