#pragma once

#include <optional>
#include <string>

#include "proto/base/string_map.h"

namespace testd {
class Content;
}

namespace testd::engine {

/// Finds a project's files by asset id and by bare name. Each index is built when it is first needed.
class Assets {
 public:
  explicit Assets(const Content& content) : content_(content) {}

  /// The path of the file whose .orkmeta has this id; "" if there is none.
  std::string pathOfId(std::string_view id);

  /// The path of the file that `name` means: itself if it is one, else the first of that bare name under
  /// assets/, else anywhere in the project. "" if there is none.
  std::string pathOfName(std::string_view name);

 private:
  const Content& content_;
  std::optional<StringMap> byId_;
  std::optional<StringMap> byName_;
};

/// What follows the last slash.
std::string_view fileNameOf(std::string_view path);

}  // namespace testd::engine
