#pragma once

#include <stdexcept>
#include <string>

namespace testd {

/// The exit codes of both programs. See docs/running.md.
enum ExitCode : int {
  exitPassed = 0,
  exitFailed = 1,
  exitBadInput = 2,
  exitNoVerdict = 3,
  exitNoTests = 4,
  exitSignalBase = 128,
};

/// A problem to show to the user: where and what, then what to try.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& problem, const std::string& hint = "")
      : std::runtime_error(hint.empty() ? problem : problem + "\n  hint: " + hint) {}
};

/// The fault is in what the user gave us: a flag, the project, one of its files.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The text of an errno value. Safe on any thread.
std::string errnoText(int number);

/// 2 for an InputError, else 3.
int exitCodeFor(const std::exception& error);

/// Runs a program's body. An exception is printed to stderr and becomes the exit code.
int runProgram(int (*body)(int, char**), int argc, char** argv);

}  // namespace testd
