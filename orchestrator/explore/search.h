#pragma once

#include <deque>

#include "orchestrator/explore/findings.h"
#include "orchestrator/explore/level_maps.h"
#include "orchestrator/explore/state_archive.h"

namespace testd::explore {

/// What the searches of one run have in common.
struct Shared {
  Walker& walker;
  Findings& findings;
  LevelMaps& maps;
  /// The quickest route from the start of each scene into each other scene.
  NameMap<NameMap<Route>>& exits;
};

/// Explores a game from one scene: it returns to a state that is new or rare, and plays on at random from
/// there.
class Search {
 public:
  enum class Goal : uint8_t { none, ends, goesOn };

  Search(Shared shared, Origin origin, Goal goal);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  /// Takes the input of one of the project's tests, and the options that it starts with.
  void follow(const std::string& options, Route route);

  /// Requests one more walk.
  void walkOn();

  [[nodiscard]] bool isOver() const;
  [[nodiscard]] const Origin& origin() const { return origins_.front(); }
  /// Adds what it has done so far.
  void addTo(SearchRecord& totals) const;
  /// The search with the least effort gets the next walk. One that has yet to reach its goal gets three
  /// shares.
  [[nodiscard]] uint64_t effort() const { return (frames_ + expectedFrames_) / (seeksGoal() ? 3 : 1); }

  /// Returns its result and its warnings, apart from those that are findings.
  [[nodiscard]] std::vector<Record> conclude() const;

 private:
  [[nodiscard]] bool seeksGoal() const { return goal_ != Goal::none && !hasReachedGoal_; }
  const StateArchive::State* chooseState();
  /// Gives the walk a route that comes into a scene, and goes on as the search of that scene once left it.
  bool playThroughAScene(Walk& walk);
  void letGo(Route& route, size_t first) const;
  void archive(const Walk& walk, const Walked& walked);
  void play(Walk walk);
  void take(const Walk& walk, const Walked& walked);
  void waitForStrays(const Walk& walk, const Walked& walked);
  void repeatForGrowth(const Walk& walk, const Walked& walked);
  /// Whether to look into a suspicion once more. Those that keep coming to nothing are tried less often.
  bool isWorthATry(const std::string& signature);
  [[nodiscard]] std::string whyNoGoal() const;

  Shared shared_;
  /// Its own origin, and then those of tests.
  std::deque<Origin> origins_;
  const Goal goal_;
  Random random_;
  /// The states in the scene that it starts in, and those in the scenes that it comes to.
  StateArchive home_;
  StateArchive away_;
  size_t walksSinceNewsAtHome_ = 0;
  /// For each scene, the states in which a walk had just come into it.
  NameMap<StateArchive> entries_;
  /// Where the input of each test leads. Its author thought that worth reaching, however the search rates it.
  std::vector<std::pair<const Origin*, Route>> testEnds_;
  /// The walks to play before any random one.
  std::deque<Walk> planned_;
  std::map<std::string, size_t> suspicions_;
  /// The signatures of the errors that its walks have met.
  std::set<std::string> errors_;
  /// The expressions that have raised an error in every walk. See Walked::raised.
  std::optional<std::map<size_t, std::string>> raised_;
  uint64_t frames_ = 0;
  uint64_t replayedFrames_ = 0;
  uint64_t walks_ = 0;
  uint64_t expectedFrames_ = 0;
  uint64_t loopFrames_ = 0;
  size_t failuresInARow_ = 0;
  bool hasReachedGoal_ = false;
  bool hasGivenInput_ = false;
  /// Whether any walk has gone on to its end, and what stopped the last one that did not.
  bool hasPlayed_ = false;
  std::string lastObstacle_;
};

}  // namespace testd::explore
