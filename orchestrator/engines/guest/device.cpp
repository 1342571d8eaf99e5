#include "orchestrator/engines/guest/device.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>

#include "orchestrator/engines/engine_command.h"
#include "orchestrator/engines/guest/guest_engine.h"
#include "orchestrator/players/launch/child_process.h"
#include "player_agent/link/dial_options.h"
#include "proto/base/error.h"
#include "proto/base/stopwatch.h"
#include "proto/base/text.h"

namespace testd::guest {
namespace {

constexpr size_t folderDigits = 12;
constexpr double clearSeconds = 2;

}  // namespace

Device::Device(const EngineOptions& options, std::function<bool()> shouldAbandon)
    : push_(engineCommand(options.push, "--engine-push")),
      pull_(engineCommand(options.pull, "--engine-pull")),
      folder_("orkige-testd-" + newSecret().substr(0, folderDigits)),
      shouldAbandon_(std::move(shouldAbandon)) {}

void Device::push(const std::filesystem::path& changed, const std::set<std::string>& removed,
                  double seconds) const {
  std::vector<std::string> arguments{folder_, changed};
  arguments.insert(arguments.end(), removed.begin(), removed.end());
  run("--engine-push", push_, arguments, seconds);
}

void Device::pull(const std::string& name, const std::filesystem::path& target, double seconds) const {
  run("--engine-pull", pull_, {folder_, name, target}, seconds);
}

void Device::clear(const std::filesystem::path& emptyFolder) {
  shouldAbandon_ = [] { return false; };
  try {
    push(emptyFolder, {"."}, clearSeconds);
  } catch (const Error& error) {
    writeAll(STDERR_FILENO, fmt::format("warning: {} is left on the device: {}\n", folder_, error.problem()));
  }
}

void Device::run(const char* flag, std::vector<std::string> command,
                 const std::vector<std::string>& arguments, double seconds) const {
  command.insert(command.end(), arguments.begin(), arguments.end());
  ChildProcess child({.arguments = std::move(command)});
  const Descriptor output = child.takeOutput();
  ::fcntl(output.get(), F_SETFL, O_NONBLOCK);
  std::string lastWords;
  std::optional<ChildExit> exit;
  for (const Stopwatch clock; !exit && clock.ms() < seconds * 1000;) {
    if (shouldAbandon_()) throw Abandoned();
    ::poll(nullptr, 0, 1);
    exit = child.poll();
    std::array<char, 4096> buffer;
    for (ssize_t got = 0; (got = ::read(output.get(), buffer.data(), buffer.size())) > 0;)
      keepLastWords(lastWords, {buffer.data(), static_cast<size_t>(got)});
  }
  if (exit && exit->code == 0 && exit->signal == 0) return;
  throw Error(fmt::format("the command of {} {}{}{}", flag,
                          exit ? exit->describe() : fmt::format("took more than {:.0f} s", seconds),
                          trim(lastWords).empty() ? "" : ":\n", trim(lastWords)),
              "check that the device can be reached");
}

}  // namespace testd::guest
