#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "orchestrator/schedule/undeclared.h"
#include "orchestrator/schedule/unit_work.h"
#include "proto/base/text.h"

namespace testd {
namespace {

/// Looking for a similar name reads all of a file's names, so only this many missing ones get a suggestion.
constexpr size_t maxSuggestions = 10;

/// Why a test cannot run on a player that has `given`; empty if it can.
std::string conflict(const StringMap& needs, const StringMap& given) {
  for (const auto& [key, value] : needs) {
    const std::string other = lookup(given, key, value);
    if (other != value) return fmt::format("it requires {0}={1}, and this is {0}={2}", key, value, other);
  }
  return "";
}

}  // namespace

bool FileWork::runsHere(const Declaration& test) const {
  // In a shard, a file is only declared. Its group then goes to whichever shard it is assigned to.
  const bool isSharded = lease_.kind == Lease::Kind::declare && pass_.settings.shard.count > 0;
  return test.selected && !test.plays() && !isSharded && satisfies(lease_.needs, test.needs);
}

void FileWork::beginTry() {
  // Declarations that arrived only in part will all be sent again.
  if (state_ == State::declaring) tests_.clear();
  UnitWork::beginTry();
}

void FileWork::declare(Declared part) {
  if (state_ != State::declaring) return;
  for (Declaration& test : part.tests) {
    const bool isAwaited = lease_.kind == Lease::Kind::file && runsHere(test);
    results.expect(test, isAwaited ? TestResults::State::awaited : TestResults::State::elsewhere);
    tests_.push_back(std::move(test));
  }
  if (part.complete) completeDeclaration();
}

void FileWork::completeDeclaration() {
  state_ = State::declared;
  results.isDeclared = true;
  lease_.namesDigest = namesDigest(tests_);
  pass_.events.add(FileDeclared{lease_.file, tests_});
  addEarlyCrashes();
}

void FileWork::crashed(Finished crash, const std::string& player) {
  if (state_ != State::declaring || crash.name.empty()) return finish(std::move(crash), player);
  results.culprits.insert(crash.name);
  earlyCrashes_.emplace_back(std::move(crash), player);
}

void FileWork::addEarlyCrashes() {
  for (auto& [crash, player] : std::exchange(earlyCrashes_, {})) {
    results.culprits.erase(crash.name);
    finish(std::move(crash), player);
  }
}

/// A name that no longer exists, as from an old list of failures, must not pass by selecting nothing.
void FileWork::requireNamedTests(const std::string& player) {
  const std::vector<std::string> wanted = pass_.settings.selection.namesIn(lease_.file);
  if (wanted.empty()) return;
  std::unordered_set<std::string> names;
  for (const Declaration& test : tests_) names.insert(printable(test.name));
  const std::vector<Declaration> noCandidates;
  size_t missing = 0;
  for (const std::string& name : wanted) {
    if (names.contains(printable(name))) continue;
    if (auto error = errorIfUndeclared(name, ++missing <= maxSuggestions ? tests_ : noCandidates))
      results.add(name, {std::move(*error), player}, TestKind::missing);
  }
}

bool FileWork::close(const std::string& player) {
  if (state_ == State::declaring && !tests_.empty()) completeDeclaration();
  addEarlyCrashes();
  if (state_ == State::declaring && lease_.kind != Lease::Kind::probe)
    requireResult("", player, "declaring this file");
  if (state_ == State::declared) requireNamedTests(player);
  return GroupWork::close(player);
}

std::vector<std::unique_ptr<Unit>> FileWork::spawn(const PlayOrder& order) {
  if (state_ == State::declared) state_ = State::spawned;
  std::vector<std::unique_ptr<Unit>> units;
  std::map<StringMap, std::pair<Unit*, Declared>> groups;
  for (uint32_t index = 0; index < tests_.size(); ++index) {
    const Declaration& test = tests_[index];
    if (!test.selected || runsHere(test)) continue;
    if (std::string why = conflict(test.needs, lease_.needs); !why.empty()) {
      // Every shard declares this file, and only the first records the skip.
      if (lease_.kind != Lease::Kind::declare || pass_.settings.shard.index <= 1)
        results.skip(test.name, std::move(why));
      continue;
    }
    Lease lease{
        .run = lease_.run, .file = lease_.file, .namesDigest = lease_.namesDigest, .needs = test.needs};
    lease.needs.insert(lease_.needs.begin(), lease_.needs.end());
    lease.screen = lease_.screen;
    lease.seed = lease_.seed;
    if (test.plays()) {
      lease.kind = Lease::Kind::play;
      lease.test = test.name;
      units.push_back(std::make_unique<Unit>(
          pass_, std::move(lease), PlayOrder{test.priority, test.scene, order.file, index, order.variant}));
      if (test.retries || test.quarantine) units.back()->declare({{test}});
      continue;
    }
    auto& [group, members] = groups[lease.needs];
    if (group == nullptr) {
      group = units.emplace_back(std::make_unique<Unit>(pass_, std::move(lease), order)).get();
      members.tests = tests_;
      for (Declaration& member : members.tests) member.selected = false;
    }
    members.tests[index].selected = true;
  }
  for (auto& [needs, group] : groups) group.first->declare(std::move(group.second));
  return units;
}

size_t FileWork::outstanding() const {
  return static_cast<size_t>(std::ranges::count_if(tests_, [&](const Declaration& test) {
    return results.lacksResult(test.name, state_ != State::spawned && test.selected && !runsHere(test));
  }));
}

UnitFinished FileWork::counts() const {
  UnitFinished counts{.whole = true};
  for (const Declaration& test : tests_) {
    ++(test.selected ? counts.selected : counts.filtered);
    if (test.selected && !runsHere(test)) counts.whole = false;
  }
  return counts;
}

}  // namespace testd
