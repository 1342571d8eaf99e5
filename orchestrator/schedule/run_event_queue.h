#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "orchestrator/schedule/run_event.h"
#include "proto/results/labels.h"

namespace testd {

/// Counts the earlier tries of one test.
struct Tries {
  uint32_t lost = 0;
  uint32_t failed = 0;
};

/// What a run had done when its orchestrator stopped.
struct ResumedRun {
  /// Adds a record from the run's artifact.
  void add(const Record& record);
  void add(const UnitFinished& unit) { units[unit.unit] = unit.whole; }
  void add(const KindChosen& choice) { kinds[choice.needs] = choice.kind; }

  std::unordered_set<std::string> results;
  std::unordered_set<std::string> warnings;
  /// Maps the key of each finished unit to its UnitFinished::whole.
  std::unordered_map<std::string, bool> units;
  std::unordered_map<std::string, Tries> tries;
  StringMap kinds;
  size_t failures = 0;
  size_t traceBytes = 0;
  size_t screenshotBytes = 0;
};

/// Collects a run's events. In a resumed run, it drops those that the artifact already has.
class RunEventQueue {
 public:
  explicit RunEventQueue(ResumedRun earlier)
      : earlier_(std::move(earlier)),
        failures_(earlier_.failures),
        traceBytes_(earlier_.traceBytes),
        screenshotBytes_(earlier_.screenshotBytes) {}

  /// Applies the limits on screenshots.
  void add(TestRecord test);
  void add(StartRecord start);
  void add(WarningRecord warning);
  /// Once the run's traces have reached their size limit, it sends one notice and drops later traces.
  void add(TraceRecord trace);
  /// Counts are sent at once if a line is new or runs for the first time, and otherwise by `flushCoverage`.
  void add(const CoverageRecord& coverage);
  void flushCoverage();
  void add(FileDeclared declaredFile) { events_.emplace_back(std::move(declaredFile)); }
  void add(UnitFinished unit) { events_.emplace_back(std::move(unit)); }
  void add(KindChosen choice) { events_.emplace_back(std::move(choice)); }
  void add(Notice notice) { events_.emplace_back(std::move(notice)); }
  /// A resumed search starts again, and so repeats these. Its client drops the repeats.
  void addExplored(Record record) { events_.emplace_back(std::move(record)); }

  /// If the unit finished before the run was resumed, returns its UnitFinished::whole. Otherwise it is null.
  [[nodiscard]] const bool* settledEarlier(const std::string& unit) const;

  /// Whether the test got its result before the run was resumed.
  [[nodiscard]] bool hasResult(const std::string& file, const std::string& name) const;
  /// Returns the test's tries from before the run was resumed, or null if it had none.
  [[nodiscard]] const Tries* triesEarlier(const std::string& file, const Variant& variant,
                                          const std::string& name) const;
  [[nodiscard]] const StringMap& kindsEarlier() const { return earlier_.kinds; }

  [[nodiscard]] size_t failures() const { return failures_; }
  std::vector<RunEvent> take() { return std::exchange(events_, {}); }

 private:
  struct Hits {
    uint64_t unreported = 0;
    bool listed = false;
    bool ran = false;
  };
  using Script = std::map<uint32_t, Hits>;

  void flushScript(const std::string& file, Script& script);

  const ResumedRun earlier_;
  size_t failures_;
  size_t traceBytes_;
  size_t screenshotBytes_;
  bool warnedOfScreenshots_ = false;
  NameMap<Script> coverage_;
  std::vector<RunEvent> events_;
};

}  // namespace testd
