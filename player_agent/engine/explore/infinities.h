#pragma once

#include <set>
#include <string>

namespace testd {
class Content;
}

namespace testd::engine::explore {

/// The names that a game's scripts assign `math.huge` to, directly or through another such name. An infinite
/// value under one of them is meant, as in `best = math.huge`.
class Infinities {
 public:
  explicit Infinities(const Content& content);

  /// Whether any word of `path`, such as "shared.run.best", is one of the names.
  [[nodiscard]] bool allow(std::string_view path) const;

 private:
  std::set<std::string, std::less<>> names_{"huge"};
};

}  // namespace testd::engine::explore
