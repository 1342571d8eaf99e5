#pragma once

#include <set>
#include <string>

namespace testd {
class Content;
}

namespace testd::engine::explore {

bool hasWord(std::string_view text, std::string_view word);

/// The names that a game's scripts assign `math.huge` to, directly or through another such name. An infinite
/// value under one of them is meant, as in `best = math.huge`.
class Infinities {
 public:
  explicit Infinities(const Content& content);

  /// Whether any word of `path`, such as "shared.run.best", is one of the names.
  [[nodiscard]] bool allow(std::string_view path) const;

  /// Whether "nan" or "inf" is a word of the game's own texts, so that a label may well show it.
  [[nodiscard]] bool writes(std::string_view word) const { return written_.contains(word); }

 private:
  void readText(std::string_view text);

  std::set<std::string, std::less<>> written_;
  std::set<std::string, std::less<>> names_{"huge"};
};

}  // namespace testd::engine::explore
