#include "orchestrator/explore/state_archive.h"

namespace testd::explore {
namespace {

/// How often each kind of feature is chosen, in the order of FeatureKind.
constexpr std::array<size_t, featureKinds> shares{8, 6, 2, 2, 2};
/// Choosing a state counts as so many visits, so that a dead end is soon given up.
constexpr uint64_t visitsOfAChoice = 2;
/// A state that is this deep counts its visits twice, since returning to it costs more.
constexpr uint64_t deepFrames = 1200;
/// A variable with very many values, such as a text that is typed, must not crowd out the others.
constexpr std::array<size_t, featureKinds> largestFamilies{0, 0, 64, 256, 0};
/// No deeper state is kept: five minutes of play.
constexpr uint32_t deepestFrame = 18'000;

}  // namespace

void StateArchive::add(uint64_t feature, const State& state, Random& random) {
  std::vector<Entry>& entries = entries_.at(kindIndexOf(feature));
  if (const auto known = places_.find(feature); known != places_.end()) {
    Entry& entry = entries[known->second];
    ++entry.visits;
    if (state.at.frame < entry.state.at.frame) entry.state = state;
    return;
  }
  if (state.at.frame > deepestFrame) return;
  const size_t largest = largestFamilies.at(kindIndexOf(feature));
  if (largest != 0 && ++familySizes_[familyOf(feature)] > largest) return;
  size_t place = entries.size();
  if (place < capacity) {
    entries.emplace_back();
  } else {
    const size_t other = random.below(capacity);
    place = random.below(capacity);
    if (entries[other].visits > entries[place].visits) place = other;
    places_.erase(entries[place].feature);
  }
  entries[place] = {feature, state, 1};
  places_[feature] = place;
}

const StateArchive::State* StateArchive::choose(Random& random) {
  size_t total = 0;
  for (size_t kind = 0; kind < featureKinds; ++kind) total += entries_.at(kind).empty() ? 0 : shares.at(kind);
  if (total == 0) return nullptr;
  size_t kind = 0;
  for (size_t left = random.below(total); entries_.at(kind).empty() || left >= shares.at(kind); ++kind)
    left -= entries_.at(kind).empty() ? 0 : shares.at(kind);

  // The best of a random sample wins, and the sample's size decides how greedy that is.
  std::vector<Entry>& entries = entries_.at(kind);
  const auto cost = [](const Entry* entry) { return entry->visits * (deepFrames + entry->state.at.frame); };
  Entry* best = &entries[random.below(entries.size())];
  for (size_t left = size_t{4} << random.below(7); left > 0; --left) {
    Entry* other = &entries[random.below(entries.size())];
    if (cost(other) < cost(best)) best = other;
  }
  best->visits += visitsOfAChoice;
  return &best->state;
}

}  // namespace testd::explore
