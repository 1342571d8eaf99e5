#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "proto/project/content.h"

namespace testd {

/// Opens a project, given as for PageSources. Returns null if there is no such folder.
std::unique_ptr<Content> projectContent(const std::string& project);

/// The Lua files that a page shows. An artifact may be untrusted, so only .lua files inside the project are
/// read, and their number is limited.
class PageSources {
 public:
  /// `project` is the project's folder or manifest. Empty means the current folder.
  explicit PageSources(std::string project) : project_(std::move(project)) {}

  void want(std::string_view path);
  /// Gives the text of a file that the project lacks: a test that `explore` wrote.
  void provide(const std::string& path, const std::string& text) { provided_[path] = text; }
  /// Calls `want` for each possible file of a "file:line" in `text`. html/source.js uses the same rules.
  void wantPlacesIn(std::string_view text);

  /// Reads each wanted file, and passes it to `each`.
  void read(const std::function<void(const std::string& path, const FileRead& file)>& each) const;

 private:
  std::string project_;
  std::set<std::string, std::less<>> paths_;
  StringMap provided_;
};

}  // namespace testd
