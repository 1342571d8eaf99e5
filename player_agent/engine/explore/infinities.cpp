#include "player_agent/engine/explore/infinities.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "proto/base/limits.h"
#include "proto/base/one_of.h"
#include "proto/base/text.h"
#include "proto/project/content.h"
#include "proto/project/lua_lexer.h"

namespace testd::engine::explore {
namespace {

/// The words on each side of the last `=` of a line.
struct Assignment {
  std::vector<std::string> targets;
  std::vector<std::string> values;
};

Assignment assignmentIn(std::string_view line) {
  Assignment found;
  LuaLexer lexer(line);
  for (LuaToken token = lexer.next(); token.kind != LuaToken::Kind::end; token = lexer.next()) {
    if (token.is("=")) {
      found.targets.insert(found.targets.end(), found.values.begin(), found.values.end());
      found.values.clear();
    } else if (token.kind == LuaToken::Kind::word &&
               !isOneOf(token.text,
                        {"self", "shared", "local", "if", "then", "else", "end", "and", "or", "math"})) {
      found.values.emplace_back(token.text);
    }
  }
  return found;
}

}  // namespace

bool hasWord(std::string_view text, std::string_view word) {
  const auto isLetter = [&](size_t at) {
    return at < text.size() && std::isalpha(static_cast<unsigned char>(text[at])) != 0;
  };
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (!isLetter(at - 1) && !isLetter(at + word.size())) return true;
  }
  return false;
}

void Infinities::readText(std::string_view text) {
  for (const char* word : {"nan", "inf"}) {
    if (hasWord(text, word)) written_.insert(word);
  }
}

Infinities::Infinities(const Content& content) {
  std::vector<Assignment> assignments;
  for (const std::string& path : content.list("").files) {
    if (path.ends_with(".oui") || path.ends_with(".xlf"))
      readText(content.read(path, limits::scriptBytes).bytes);
    if (!isGameScript(path)) continue;
    const std::string source = content.read(path, limits::scriptBytes).bytes;
    LuaLexer lexer(source);
    for (LuaToken token = lexer.next(); token.kind != LuaToken::Kind::end; token = lexer.next()) {
      if (token.kind == LuaToken::Kind::string) readText(token.text);
    }
    if (source.find("huge") == std::string::npos) continue;
    for (const std::string_view line : split(source, '\n')) assignments.push_back(assignmentIn(line));
  }
  for (size_t known = 0; std::exchange(known, names_.size()) != names_.size();) {
    for (const auto& [targets, values] : assignments) {
      if (std::ranges::any_of(values, [&](const std::string& word) { return names_.contains(word); }))
        names_.insert(targets.begin(), targets.end());
    }
  }
}

bool Infinities::allow(std::string_view path) const {
  return std::ranges::any_of(assignmentIn(path).values,
                             [&](const std::string& word) { return names_.contains(word); });
}

}  // namespace testd::engine::explore
