#pragma once

#include "orchestrator/explore/shrinker.h"
#include "orchestrator/explore/test_writer.h"

namespace testd::explore {

/// Turns the symptoms that walks run into, many times each, into one finding for each bug. It makes sure of a
/// symptom, shrinks its route, and writes its test.
class Findings {
 public:
  /// `walker` must outlive it.
  explicit Findings(Walker& walker) : walker_(walker) {}

  /// Takes the symptoms of a walk that played `route` and then any random input.
  void take(const Walk& walk, const Walked& walked);

  /// Whether this is a bug that has been found, or is being looked into.
  [[nodiscard]] bool knows(const std::string& signature) const { return known_.contains(signature); }
  [[nodiscard]] bool hasErrorFrom(const std::string& scene) const {
    return scenesWithErrors_.contains(scene);
  }
  /// This is set once a symptom has turned out to be a mistake in a flag or in an *.explore.lua file.
  [[nodiscard]] const std::optional<std::string>& mistake() const { return mistake_; }
  /// The number of bugs, without goals.
  [[nodiscard]] size_t count() const { return count_; }
  std::vector<FindingRecord> takeRecords() { return std::exchange(records_, {}); }

 private:
  /// Plays a route for a case. A `closer` look sees the state of every frame.
  void replay(const Case& found, Route route, std::function<void(const Walked&)> then, bool closer = false);
  /// Takes what else a replay of a case ran into.
  void takeErrors(const Case& found, const Walked& walked);
  /// Things that grow together are one leak. Returns the first of them, unless any is known.
  [[nodiscard]] const Symptom* newLeakIn(const Walked& walked) const;
  void verify(Case found);
  void verifyGrowth(Case found);
  [[nodiscard]] Attempt attemptFor(const Case& found, bool mayFail);
  void cutDetours(const Case& found, const Walked& walked);
  void shrinkCase(const Case& found, const Attempt& attempt);
  void write(const Case& found);

  Walker& walker_;
  std::set<std::string> known_;
  /// How often each thing has turned out to stop growing.
  std::map<std::string, size_t> bounded_;
  /// All that grows along with the leaks that have been proved.
  std::set<std::string> leaking_;
  std::set<std::string> scenesWithErrors_;
  std::optional<std::string> mistake_;
  size_t warnings_ = 0;
  size_t count_ = 0;
  std::vector<FindingRecord> records_;
};

}  // namespace testd::explore
