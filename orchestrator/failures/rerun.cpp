#include "orchestrator/failures/rerun.h"

#include <fmt/core.h>

#include <algorithm>

#include "proto/base/text.h"

namespace testd {
namespace {

/// Each test is matched against every key, and the keys travel with the settings in one message.
bool isAffordable(const std::set<std::string>& keys) {
  constexpr size_t mostKeys = 1000;
  constexpr size_t mostBytes = 256 * limits::kib;
  size_t bytes = 0;
  for (const std::string& key : keys) bytes += key.size();
  return keys.size() <= mostKeys && bytes <= mostBytes;
}

bool isUnsearchable(const std::string& folder, const Discovery& suite) {
  return std::any_of(suite.notes.begin(), suite.notes.end(), [&](const Record& note) {
    const auto* error = std::get_if<TestRecord>(&note);
    return error != nullptr && validUtf8(error->file) == folder;
  });
}

}  // namespace

Rerun planRerun(const Failures& earlier, const Discovery& suite) {
  StringMap paths;
  for (const std::string& file : suite.files) paths[validUtf8(file)] = file;

  Rerun rerun;
  std::set<std::string> gone;
  bool needsAll = false;
  for (const Failure& each : earlier) {
    const bool unsearchable = !paths.contains(each.file) && isUnsearchable(each.file, suite);
    needsAll = needsAll || unsearchable;
    if (unsearchable || paths.contains(each.file)) {
      rerun.failures.insert(each);
      continue;
    }
    // A folder that could not be searched stands for the files in it.
    const std::string folder = each.file + "/";
    auto inside = paths.lower_bound(folder);
    if (inside == paths.end() || !inside->first.starts_with(folder)) gone.insert(each.file);
    for (; inside != paths.end() && inside->first.starts_with(folder); ++inside)
      rerun.failures.insert({inside->first, "", each.labels});
  }
  rerun.filesGone = gone.size();
  for (const std::string& file : gone) {
    rerun.notes.push_back(
        file + " was renamed or deleted since it failed, so --failed forgets it; run the whole suite");
  }
  if (needsAll) {
    rerun.notes.emplace_back("a folder still cannot be searched, so --failed runs the whole suite");
    return rerun;
  }

  std::set<std::string> keys;
  std::set<std::string> files;
  for (const Failure& each : rerun.failures) {
    const std::string& path = paths.at(each.file);
    files.insert(path);
    // A file's own entry sorts first. A key cannot be part spelled and part raw.
    if (!keys.contains(path)) keys.insert(path == each.file ? testKey(path, each.name) : path);
  }
  if (!isAffordable(keys)) {
    keys = isAffordable(files) ? files : std::set<std::string>();
    rerun.notes.push_back(
        fmt::format("there are too many failures to name, so --failed runs {}",
                    keys.empty() ? "the whole suite" : "the whole of " + counted(keys.size(), "file")));
  }
  rerun.exact.assign(keys.begin(), keys.end());
  return rerun;
}

}  // namespace testd
