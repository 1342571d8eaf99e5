#pragma once

#include <compare>
#include <optional>
#include <set>
#include <vector>

#include "orchestrator/project/discovery.h"
#include "orchestrator/run/failures/failure_file.h"

namespace testd {

/// The settings of one run of --failed. Failures that occurred under different settings need separate runs.
struct RerunSettings {
  RunSetup setup;
  /// Labels to require that the command line does not ask for.
  StringMap needs;

  std::strong_ordering operator<=>(const RerunSettings&) const = default;
};

/// A command line that has --failed.
struct RerunRequest {
  RunSetup setup;
  RunSettings settings;
  /// The command line has --require or --each.
  bool choosesLabels = false;
  /// The settings of the runs that this command has already made.
  std::set<RerunSettings> done;
  /// The command line says where the tests run. Otherwise each failure goes back to the engine that it had.
  bool choosesEngine = false;
};

/// The next run of --failed. It uses the settings of the most recent failure whose settings are not `done`.
struct Rerun {
  /// All of the failures that the project still has a file for.
  Failures failures;
  /// This is not set if there is nothing to run.
  std::optional<RerunSettings> settings;
  /// Failures under other settings are waiting.
  bool more = false;
  /// The value for Selection::exact. If it is empty and `settings` is set, the whole suite has to run.
  std::vector<std::string> exact;
  /// Messages that explain this choice to the user.
  std::vector<std::string> notes;
  size_t filesGone = 0;
};

/// `suite` has every file, whatever is selected.
Rerun planRerun(const Failures& earlier, const Discovery& suite, const RerunRequest& request);

/// Whether any pass of a run asks for these labels.
bool asksFor(const RunSettings& settings, const StringMap& labels);

}  // namespace testd
