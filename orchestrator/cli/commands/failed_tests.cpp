#include "orchestrator/cli/commands/failed_tests.h"

#include <fmt/core.h>

#include "proto/results/labels.h"

namespace testd {
namespace {

void applySettings(const RerunSettings& wanted, RunOptions& options) {
  try {
    if (wanted.setup != options.setup) options = options.withSetup(wanted.setup);
  } catch (const InputError& error) {
    if (wanted.setup.playerFlag == options.setup.playerFlag) throw;
    throw InputError(fmt::format("some tests failed under {}, and cannot run that way now: {}",
                                 wanted.setup.text(), error.problem()),
                     error.hint());
  }
  RunSettings& settings = options.suite.settings;
  for (const auto& [key, value] : wanted.needs) {
    settings.each.erase(key);
    settings.needs[key] = value;
  }
}

}  // namespace

EarlierFailures recallFailures(const FailureFile& file) {
  try {
    return {file.read().value_or(Failures())};
  } catch (const Error&) {
    // Only --failed needs the list. The problem is reported when this run stores its own failures.
    return {};
  }
}

EarlierFailures selectFailures(const FailureFile& file, const Content& content, RunOptions& options,
                               RerunProgress& progress) {
  const std::optional<Failures> stored = file.read();
  Rerun rerun = planRerun(
      stored.value_or(Failures()), discoverFiles(content, options.smoke),
      {options.setup, options.suite.settings, options.choosesLabels, progress.done, options.choosesEngine});
  if (stored && *stored != rerun.failures) file.update(*stored, rerun.failures);
  EarlierFailures earlier{std::move(rerun.failures), std::move(rerun.notes), rerun.filesGone};
  progress.more = rerun.more;
  if (!rerun.settings) {
    if (options.watch) return earlier;
    earlier.nothingBecause = !stored           ? "no earlier run of this project is known"
                             : stored->empty() ? "no failure is left from earlier runs"
                                               : "the files that failed are gone";
    return earlier;
  }

  const RerunSettings& wanted = *rerun.settings;
  progress.done.insert(wanted);
  if (wanted != RerunSettings{options.setup}) {
    earlier.notes.push_back(fmt::format(
        "these tests run as they failed, under {}{}; to forget every failure, remove {}", wanted.setup.text(),
        wanted.needs.empty() ? "" : " on a player with " + labelText(wanted.needs), file.path().string()));
  }
  if (rerun.more) earlier.notes.emplace_back("failures under other settings follow, once these pass");
  applySettings(wanted, options);
  Selection& selection = options.suite.settings.selection;
  selection.filters.clear();
  selection.exact = std::move(rerun.exact);
  return earlier;
}

}  // namespace testd
