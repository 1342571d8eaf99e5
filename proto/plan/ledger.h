#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "proto/results/labels.h"
#include "proto/results/news.h"

namespace testd {

/// Of one test, before the try at hand.
struct Tries {
  uint32_t lost = 0;
  uint32_t failed = 0;
};

/// What a run had done when its orchestrator stopped.
struct Earlier {
  /// Takes note of a record of its artifact.
  void add(const Record& record);
  void add(const Settled& unit) { units[unit.unit] = unit.whole; }
  void add(const KindChosen& choice) { kinds[choice.needs] = choice.kind; }

  std::unordered_set<std::string> results;
  std::unordered_set<std::string> warnings;
  /// Those that are settled, and whether each is `whole`.
  std::unordered_map<std::string, bool> units;
  std::unordered_map<std::string, Tries> tries;
  StringMap kinds;
  size_t failures = 0;
  size_t traceBytes = 0;
};

/// Gathers a run's news, less what its artifact already has.
class Ledger {
 public:
  explicit Ledger(Earlier earlier)
      : earlier_(std::move(earlier)), failures_(earlier_.failures), traceBytes_(earlier_.traceBytes) {}

  void add(TestRecord test);
  void add(StartRecord start);
  void add(WarningRecord warning);
  /// Once the run's traces have reached their limit, it is dropped with a notice.
  void add(TraceRecord trace);
  /// Counts are passed on when they show a line to have run, and otherwise by `flushCoverage`.
  void add(const CoverageRecord& coverage);
  void flushCoverage();
  void add(Announce announce) { news_.emplace_back(std::move(announce)); }
  void add(Settled unit) { news_.emplace_back(std::move(unit)); }
  void add(KindChosen choice) { news_.emplace_back(std::move(choice)); }

  /// Null unless that unit was settled earlier; else whether it was `whole`.
  [[nodiscard]] const bool* settledEarlier(const std::string& unit) const;

  /// Whether that test had its result earlier.
  [[nodiscard]] bool hasResult(const std::string& file, const std::string& name) const;
  /// Null if it had no try earlier.
  [[nodiscard]] const Tries* triesEarlier(const std::string& file, const Variant& variant,
                                          const std::string& name) const;
  [[nodiscard]] const StringMap& kindsEarlier() const { return earlier_.kinds; }

  [[nodiscard]] size_t failures() const { return failures_; }
  std::vector<News> take() { return std::exchange(news_, {}); }

 private:
  struct Hits {
    uint64_t untold = 0;
    bool listed = false;
    bool ran = false;
  };
  using Script = std::map<uint32_t, Hits>;

  void tell(const std::string& file, Script& script);

  const Earlier earlier_;
  size_t failures_;
  size_t traceBytes_;
  NameMap<Script> coverage_;
  std::vector<News> news_;
};

}  // namespace testd
