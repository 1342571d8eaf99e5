#pragma once

#include <memory>

#include "orchestrator/explore/search.h"

namespace testd::explore {

/// The notices that say how far a search has come start with this.
inline constexpr std::string_view progressMark = "exploring: ";

/// Decides what the players of an `explore` run play. Like the scheduler, it has no I/O and no clock.
///
/// It first learns where to start: the scenes, the project's *.explore.lua files, and the input of its
/// play-mode tests. Then it shares the budget among one Search for each start.
class Explorer {
 public:
  /// `settings` must outlive it. `files` are the project's test files, *.explore.lua files and scenes.
  Explorer(const RunSettings& settings, const std::vector<std::string>& files);
  Explorer(const Explorer&) = delete;
  Explorer& operator=(const Explorer&) = delete;

  /// Each of these leases needs one call of `deliver`. The run is over when none is left to deliver.
  std::vector<std::pair<Trials::Id, Lease>> takeRequests() { return trials_.takeRequests(); }
  void deliver(Trials::Id id, TrialResult result);

  /// Tells it the run's age, and returns a notice of its progress if one is due.
  std::optional<std::string> elapsed(double seconds);

  std::vector<Record> takeRecords();
  /// If this is set, the project or the flags are at fault and the run has to stop.
  [[nodiscard]] const std::optional<std::string>& refusal() const { return refusal_; }

 private:
  void checkExpression(const std::string& flag, const std::string& expression);
  void survey(const std::vector<std::string>& files, const std::vector<std::string>& scenes);
  void takeSurvey(const TrialResult& result);
  void recordTestsOf(const std::string& file);
  void takeRecording(TrialResult result);
  void addSearch(Origin origin, Search::Goal goal);
  [[nodiscard]] bool searches(const std::string& scene) const;
  void advance();
  void conclude();
  [[nodiscard]] SearchRecord totals() const;

  const RunSettings& settings_;
  Trials trials_;
  Walker walker_{trials_, settings_};
  Findings findings_{walker_};
  LevelMaps maps_;
  NameMap<NameMap<Route>> exits_;
  std::vector<std::unique_ptr<Search>> searches_;
  std::vector<std::string> sceneFiles_;
  size_t recordings_ = 0;
  enum class Phase : uint8_t { surveying, searching, over } phase_ = Phase::surveying;
  /// The search ends once it has played so many frames. Zero: the time is not up yet.
  uint64_t budget_ = settings_.exploring.searchFrames;
  std::optional<double> startedAt_;
  double noticedAt_ = 0;
  std::vector<Record> records_;
  std::optional<std::string> refusal_;
};

}  // namespace testd::explore
