#include "orchestrator/run/failures/rerun.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "proto/base/text.h"

namespace testd {
namespace {

/// Each test is matched against every key, and the keys travel with the settings in one message.
bool isAffordable(const std::set<std::string>& keys) {
  constexpr size_t maxKeys = 1000;
  constexpr size_t maxBytes = 256 * limits::kib;
  size_t bytes = 0;
  for (const std::string& key : keys) bytes += key.size();
  return keys.size() <= maxKeys && bytes <= maxBytes;
}

bool isUnsearchable(const std::string& folder, const Discovery& suite) {
  return std::ranges::any_of(suite.notes, [&](const Record& note) {
    const auto* error = std::get_if<TestRecord>(&note);
    return error != nullptr && validUtf8(error->file) == folder;
  });
}

/// Copies the failures whose file still exists into `rerun`. `paths` maps escaped names to files.
void keepExisting(const Failures& earlier, const Discovery& suite, const StringMap& paths, Rerun& rerun) {
  std::set<std::string> gone;
  for (const Failure& each : earlier) {
    if (paths.contains(each.file) || isUnsearchable(each.file, suite)) {
      rerun.failures.insert(each);
      continue;
    }
    // A folder that could not be searched stands for the files in it.
    const std::string folder = each.file + "/";
    auto inside = paths.lower_bound(folder);
    if (inside == paths.end() || !inside->first.starts_with(folder)) gone.insert(each.file);
    for (; inside != paths.end() && inside->first.starts_with(folder); ++inside)
      rerun.failures.insert(each.ofWholeFile(inside->first));
  }
  rerun.filesGone = gone.size();
  for (const std::string& file : gone) {
    rerun.notes.push_back(
        file + " was renamed or deleted since it failed, so --failed forgets it; run the whole suite");
  }
}

/// Returns the failure's settings plus the request's flags, or only the latter for another kind of player.
RerunSettings settingsFor(const Failure& failure, const RerunRequest& request) {
  if (!failure.setup) return {request.setup};
  const bool restoresEngine =
      !request.choosesEngine && failure.setup->hasOwnPlayers() && request.setup.hasOwnPlayers();
  if (failure.setup->playerFlag != request.setup.playerFlag && !restoresEngine) return {request.setup};
  RerunSettings settings{*failure.setup};
  for (const auto& [flag, values] : request.setup.flags) settings.setup.flags[flag] = values;
  if (!request.choosesLabels && !asksFor(request.settings, failure.labels)) settings.needs = failure.labels;
  return settings;
}

void nameTests(const std::vector<const Failure*>& failures, const StringMap& paths, Rerun& rerun) {
  std::set<std::string> keys;
  std::set<std::string> files;
  for (const Failure* each : failures) {
    const std::string* path = findIn(paths, each->file);
    if (path == nullptr) {
      rerun.notes.emplace_back("a folder still cannot be searched, so --failed runs the whole suite");
      return;
    }
    files.insert(*path);
    // A failure of the whole file sorts first, and makes keys for its tests unnecessary.
    if (!keys.contains(*path)) keys.insert(testKey(*path, each->name));
  }
  if (!isAffordable(keys)) {
    keys = isAffordable(files) ? files : std::set<std::string>();
    rerun.notes.push_back(
        fmt::format("there are too many failures to name, so --failed runs {}",
                    keys.empty() ? "the whole suite" : "the whole of " + counted(keys.size(), "file")));
  }
  rerun.exact.assign(keys.begin(), keys.end());
}

}  // namespace

bool asksFor(const RunSettings& settings, const StringMap& labels) {
  return std::ranges::all_of(labels, [&](const auto& label) {
    const auto* values = findIn(settings.each, label.first);
    return values != nullptr ? std::count(values->begin(), values->end(), label.second) > 0
                             : lookup(settings.needs, label.first) == label.second;
  });
}

Rerun planRerun(const Failures& earlier, const Discovery& suite, const RerunRequest& request) {
  StringMap paths;
  for (const std::string& file : suite.files) paths[validUtf8(file)] = file;
  Rerun rerun;
  keepExisting(earlier, suite, paths, rerun);

  std::map<RerunSettings, std::vector<const Failure*>> waiting;
  const Failure* latest = nullptr;
  for (const Failure& each : rerun.failures) {
    RerunSettings settings = settingsFor(each, request);
    if (request.done.contains(settings)) continue;
    waiting[std::move(settings)].push_back(&each);
    if (latest == nullptr || each.at > latest->at) latest = &each;
  }
  if (latest == nullptr) return rerun;

  const RerunSettings settings = settingsFor(*latest, request);
  rerun.settings = settings;
  rerun.more = waiting.size() > 1;
  nameTests(waiting.at(settings), paths, rerun);
  return rerun;
}

}  // namespace testd
