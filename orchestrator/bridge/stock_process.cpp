#include "orchestrator/bridge/stock_process.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "proto/base/error.h"
#include "proto/base/limits.h"

namespace testd {
namespace {

constexpr int stepMs = 5;
/// A longer step means that this process was stopped, or the machine asleep.
constexpr double longestStepMs = 250;

std::vector<std::string> wordsOf(const std::string& command) {
  std::vector<std::string> words;
  bool inWord = false;
  char quote = 0;
  for (size_t at = 0; at < command.size(); ++at) {
    const char c = command[at];
    if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    const char next = command[at + 1];
    if (c == '\\' && next != 0 && (quote == 0 || (quote == '"' && (next == '"' || next == '\\')))) {
      words.back() += command[++at];
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0 || words.empty()) {
    throw InputError("--stock-player cannot be \"" + command + "\"",
                     "it takes the path of a program, or a command line whose quotes are closed");
  }
  return words;
}

}  // namespace

std::vector<std::string> stockCommand(const std::string& command) {
  if (std::string whole = findProgram(command); !whole.empty()) return {std::move(whole)};
  std::vector<std::string> words = wordsOf(command);
  words.front() = findProgram(words.front());
  if (words.front().empty()) {
    throw Error("there is no stock player at '" + command + "', or it cannot be executed",
                "--stock-player takes the path of Orkige's player or of a wrapper, or a command line such as "
                "\"xvfb-run -a /opt/orkige/orkige_player\"");
  }
  return words;
}

StockProcess::StockProcess(const ChildSpec& spec) : process_(spec), output_(process_->takeOutput()) {
  ::fcntl(output_.get(), F_SETFL, O_NONBLOCK);
}

std::optional<ChildExit> StockProcess::step() {
  pollfd readable{output_.get(), POLLIN, 0};
  ::poll(&readable, 1, stepMs);
  readOutput();
  silentMs_ += std::min(std::exchange(sinceStep_, {}).ms(), longestStepMs);
  return process_->poll();
}

void StockProcess::stop() {
  process_.reset();
  orphans_.end();
  readOutput();
}

void StockProcess::readOutput() {
  if (!output_) return;
  std::array<char, 64 * limits::kib> buffer;
  const ssize_t got = ::read(output_.get(), buffer.data(), buffer.size());
  if (got == 0) output_ = Descriptor();
  if (got <= 0) return;
  keepLastWords(lastWords_, {buffer.data(), static_cast<size_t>(got)});
}

}  // namespace testd
