#include "orchestrator/engines/engine_command.h"

#include <filesystem>

#include "orchestrator/engines/stock_log.h"
#include "orchestrator/players/launch/child_process.h"
#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> wordsOf(const std::string& command, const std::string& flag) {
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
    throw InputError(flag + " cannot be \"" + command + "\"",
                     "it takes the path of a program, or a command line whose quotes are closed");
  }
  return words;
}

/// A word with no slash may be a subcommand, as in `docker run`, so a folder of that name does not count.
bool isRelativePath(const std::string& word) {
  std::error_code ignored;
  if (word.starts_with("./") || word.starts_with("../") || word == "." || word == "..") return true;
  if (word.find('/') == std::string::npos) return fs::is_regular_file(word, ignored);
  return !word.starts_with('/') && fs::exists(word, ignored);
}

/// The path may be the whole word, or the value of NAME=VALUE or --option=VALUE.
std::string withAbsolutePath(const std::string& word) {
  // A word such as the script of `sh -c` is not a path, even if it starts with one.
  std::error_code ignored;
  const bool isScript = word.find_first_of(" \t\n") != std::string::npos;
  const auto isPath = [&](const std::string& text) {
    return isRelativePath(text) && (!isScript || fs::exists(text, ignored));
  };
  if (isPath(word)) return fs::absolute(word);
  const size_t equals = word.find('=');
  if (equals == std::string::npos || !isPath(word.substr(equals + 1))) return word;
  return word.substr(0, equals + 1) + fs::absolute(word.substr(equals + 1)).string();
}

[[noreturn]] void refuseMissingProgram(const std::string& command, const std::string& flag) {
  const std::string missing = " at '" + command + "', or it cannot be executed";
  const std::string playerHint =
      flag +
      " takes the path of Orkige's player or of a wrapper, or a command line such as "
      "\"xvfb-run -a /opt/orkige/orkige_player\"";
  if (flag == "--stock-player") throw Error("there is no stock player" + missing, playerHint);
  throw InputError(flag + ": there is no program" + missing,
                   flag == "--engine-command" && !containsAny(command, {"love"})
                       ? playerHint
                       : "it takes the path of a program, or a command line");
}

}  // namespace

std::vector<std::string> engineCommand(const std::string& command, const std::string& flag) {
  if (const std::string whole = findProgram(command); !whole.empty()) return {fs::absolute(whole)};
  std::vector<std::string> words = wordsOf(command, flag);
  const std::string program = findProgram(words.front());
  if (program.empty()) refuseMissingProgram(command, flag);
  for (std::string& word : words) word = withAbsolutePath(word);
  words.front() = fs::absolute(program);
  return words;
}

StringMap absoluteSearchPaths() {
  StringMap variables;
  for (const char* name : {"PATH", "LD_LIBRARY_PATH"}) {
    const std::string value = environmentValue(name);
    if (value.empty()) continue;
    std::vector<std::string> folders;
    for (const std::string_view folder : split(value, ':')) {
      // The dynamic linker expands $ORIGIN itself, and an empty entry stands for the working folder.
      folders.push_back(folder.starts_with('$') ? std::string(folder)
                                                : (fs::current_path() / folder).string());
    }
    variables[name] = join(folders, ":");
  }
  return variables;
}

std::string quotedCommand(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  quoted.reserve(words.size());
  for (const std::string& word : words) quoted.push_back(shellQuote(word));
  return join(quoted, " ");
}

}  // namespace testd
