#include "orchestrator/failures/failure_keeper.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "proto/base/overloaded.h"
#include "proto/base/text.h"
#include "proto/console/failure.h"
#include "proto/plan/undeclared.h"
#include "proto/results/labels.h"

namespace testd {
namespace {

/// Past this many, a failure is kept as its whole file.
constexpr size_t mostNames = 10'000;

/// Whether any pass of the run asked for these labels.
bool asksFor(const RunSettings& settings, const StringMap& labels) {
  return std::all_of(labels.begin(), labels.end(), [&](const auto& label) {
    const auto* values = findIn(settings.each, label.first);
    return values != nullptr ? std::count(values->begin(), values->end(), label.second) > 0
                             : lookup(settings.needs, label.first) == label.second;
  });
}

}  // namespace

FailureKeeper::FailureKeeper(FailureFile file, Failures earlier, Options options, Console& console)
    : file_(std::move(file)), earlier_(std::move(earlier)), options_(options), console_(console) {}

void FailureKeeper::record(const Record& record) {
  std::visit(Overloaded{[&](const MetaRecord& meta) { settings_ = meta.settings; },
                        [&](const TestRecord& test) { note(test); },
                        [&](const SummaryRecord& summary) { conclude(summary); }, [](const auto&) {}},
             record);
}

void FailureKeeper::note(const TestRecord& test) {
  cutShort_ = cutShort_ || test.file.empty();
  const bool failed = test.verdict.isFailure() || (test.flaky && options_.failOnFlaky);
  if (test.file.empty() || test.replaced || (!failed && earlier_.empty())) return;

  VariantName parts = splitVariant(test.name, settings_);
  Failure result{validUtf8(test.file), validUtf8(parts.name), std::move(parts.values)};
  result.labels.insert(settings_.needs.begin(), settings_.needs.end());
  const bool undeclared = isUndeclared(test.verdict);
  if (failed && !undeclared) {
    if (namesAHook(result.name) || added_.size() >= mostNames) result.name.clear();
    added_.insert(std::move(result));
    return;
  }
  for (auto each = earlier_.lower_bound({result.file, result.name});
       each != earlier_.end() && each->file == result.file && each->name == result.name; ++each) {
    if (!undeclared && !satisfies(result.labels, each->labels)) continue;
    // It may only have been renamed.
    if (removed_.insert(*each).second && undeclared) {
      added_.insert({each->file, "", each->labels});
      console_.notice(testKey(each->file, each->name) +
                      " was renamed or deleted since it failed; the next --failed runs its whole file");
    }
  }
}

void FailureKeeper::conclude(const SummaryRecord& summary) {
  const Selection& selection = settings_.selection;
  const bool everyFile = selection.filters.empty() && selection.exact.empty();
  std::set<std::string> wholeFiles;
  for (const std::string& key : selection.exact) wholeFiles.insert(validUtf8(key));
  const bool complete = !cutShort_ && !options_.narrowed && settings_.shard.count == 0;
  const bool noneHidden = summary.filtered == 0 || (selection.tags.empty() && selection.skipTags.empty() &&
                                                    selection.excludes.empty());

  // What has no result of its own, a hook or a name that is gone, is settled by a run of its whole file.
  size_t standing = 0;
  std::set<std::string> elsewhere;
  for (const Failure& each : earlier_) {
    const bool asked = asksFor(settings_, each.labels);
    const bool covered = everyFile || (asked && wholeFiles.contains(each.file));
    if (complete && covered && (each.name.empty() || noneHidden)) removed_.insert(each);
    if (removed_.contains(each) || added_.contains(each)) continue;
    ++standing;
    if (!asked && elsewhere.size() < 3) elsewhere.insert(labelText(each.labels));
  }
  if (standing > 0) {
    std::string text = counted(standing, "earlier failure");
    if (!elsewhere.empty())
      text += " (--require or --each asked for " + join({elsewhere.begin(), elsewhere.end()}, "; ") + ")";
    console_.alsoLeftOut(std::move(text));
  }
  try {
    file_.update(removed_, added_);
  } catch (const Error& error) {
    spdlog::warn("{}", printableLines(error.what()));
  }
}

}  // namespace testd
