#pragma once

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
};

/// Gathers a run's news, less what its artifact already has.
class Ledger {
 public:
  explicit Ledger(Earlier earlier) : earlier_(std::move(earlier)), failures_(earlier_.failures) {}

  void add(TestRecord test);
  void add(StartRecord start);
  void add(WarningRecord warning);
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
  const Earlier earlier_;
  size_t failures_;
  std::vector<News> news_;
};

}  // namespace testd
