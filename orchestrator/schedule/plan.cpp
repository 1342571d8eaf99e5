#include "orchestrator/schedule/plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "orchestrator/explore/explorer.h"
#include "proto/base/error.h"
#include "proto/base/overloaded.h"
#include "proto/base/text.h"
#include "proto/results/settings.h"

namespace testd {
namespace {

std::string timedAs(const Unit& unit) { return validUtf8(testKey(unit.lease().file, unit.lease().test)); }

CancelReason tooManyTests() {
  return {exitBadInput,
          fmt::format("the project declares more than {} tests, the limit of a run", limits::testsPerRun)};
}

}  // namespace

Plan::Plan(Job job)
    : open_(std::move(job.open)),
      declareOnly_(job.declareOnly),
      durations_(std::move(job.durations)),
      longestFirst_(job.longestFirst),
      timings_(std::move(job.shard.timings)),
      urgent_(std::move(job.urgent)),
      changed_(std::move(job.changed)),
      anySettled_(!job.earlier.units.empty()),
      events_(std::move(job.earlier)),
      queue_(open_.settings.physics) {
  if (open_.settings.explore) {
    StringMap needs = open_.settings.needs;
    needs["engine"] = traitsOf(open_.settings).explorer;
    passes_.emplace_back(SuitePass{{.needs = std::move(needs)}, open_.settings, events_});
    explorer_ = std::make_unique<explore::Explorer>(open_.settings, job.files);
    if (open_.settings.coverage) surveyScripts();
    serveExplorer();
    return;
  }
  if (open_.settings.shard.count > 0)
    whole_ = {job.shard.projectDigest, "", digestOf(timings_), 0, 0, job.shard.byFile};
  const bool byFile = whole_ && whole_->byFile && !job.files.empty();
  Lease::Kind kind = declareOnly_ || (whole_ && !byFile) ? Lease::Kind::declare : Lease::Kind::file;
  if (job.files.empty()) {
    kind = Lease::Kind::probe;
    job.files.emplace_back();
  }
  if (!byFile && kind != Lease::Kind::probe) selectors_.emplace(open_.settings);
  std::vector<Variant> variants = variantsOf(open_.settings);
  if (variants.size() * job.files.size() > limits::testsPerRun) {
    cut(tooManyTests());
    return;
  }
  for (Variant& variant : variants) {
    PlayOrder order{.variant = static_cast<uint32_t>(passes_.size())};
    SuitePass& pass = passes_.emplace_back(SuitePass{std::move(variant), open_.settings, events_});
    for (const std::string& file : job.files) {
      Lease lease{.run = open_.run,
                  .kind = kind,
                  .file = file,
                  .needs = pass.variant.needs,
                  .portability = declareOnly_};
      lease.screen = pass.variant.screen;
      lease.seed = pass.variant.seed;
      ++order.file;
      auto unit = std::make_unique<Unit>(pass, std::move(lease), order);
      if (const bool* whole = settledEarlier(*unit)) {
        if (*whole) {
          selectors_.reset();
          continue;
        }
        // The file's own tests have run, but it must be declared again to recreate the units that it spawned.
        Lease again = unit->lease();
        again.kind = Lease::Kind::declare;
        unit = std::make_unique<Unit>(pass, std::move(again), order);
      }
      if (byFile) {
        selected_.add(file, pass.variant.suffix);
        whole_->runnable = ++whole_->tests;
        unassigned_.push_back(std::move(unit));
      } else {
        enqueue(std::move(unit));
      }
    }
  }
  if (byFile) assignToShards();
  if (open_.settings.coverage && kind != Lease::Kind::probe) surveyScripts();
}

Plan::~Plan() = default;

void Plan::serveExplorer() {
  SuitePass& pass = passes_.front();
  for (auto& request : explorer_->takeRequests()) {
    const explore::Trials::Id id = request.first;
    Lease& lease = request.second;
    lease.run = open_.run;
    lease.needs = pass.variant.needs;
    // No two units of a queue may have the same order, and the survey of scripts has the first.
    const PlayOrder order{.file = 1 + static_cast<uint32_t>(id >> 32U), .test = static_cast<uint32_t>(id)};
    queue_.push(std::make_unique<Unit>(
        pass, std::move(lease), order,
        [this, id](explore::TrialResult result) { explorer_->deliver(id, std::move(result)); }));
  }
  for (Record& record : explorer_->takeRecords()) events_.addExplored(std::move(record));
  if (const auto& refusal = explorer_->refusal()) cut({exitBadInput, *refusal});
}

void Plan::elapsed(double seconds) {
  if (auto progress = explorer_ ? explorer_->elapsed(seconds) : std::nullopt)
    events_.add(Notice{std::move(*progress)});
}

const bool* Plan::settledEarlier(const Unit& unit) const {
  return anySettled_ ? events_.settledEarlier(unit.key()) : nullptr;
}

void Plan::surveyScripts() {
  SuitePass& pass = passes_.front();
  auto unit = std::make_unique<Unit>(
      pass, Lease{.run = open_.run, .kind = Lease::Kind::probe, .needs = pass.variant.needs}, PlayOrder());
  if (settledEarlier(*unit) == nullptr) enqueue(std::move(unit));
}

void Plan::spawnFrom(Unit& file) {
  const bool isSharded = whole_ && !whole_->byFile;
  for (std::unique_ptr<Unit>& child : file.spawn()) {
    if (isSharded) {
      unassigned_.push_back(std::move(child));
    } else if (settledEarlier(*child) == nullptr) {
      enqueue(std::move(child));
    }
  }
  if (!isSharded) return;
  for (const Declaration& test : file.declared()) {
    if (!test.selected) continue;
    selected_.add(file.lease().file, file.variant().nameOf(test.name));
    ++whole_->tests;
    whole_->runnable += test.skipped ? 0 : 1;
  }
  if (filesLeft_ == 0) assignToShards();
}

void Plan::checkSelectors(const Unit& file) {
  const Lease& lease = file.lease();
  if (lease.kind != Lease::Kind::probe && !lease.namesDigest) selectors_.reset();
  if (!selectors_) return;
  selectors_->declared(lease.file, file.declared());
  if (filesLeft_ > 0) return;
  const std::set<std::string> used = kinds();
  const bool onlyFiltered =
      !open_.settings.selection.filters.empty() &&
      std::ranges::any_of(used, [](const std::string& kind) { return kind.starts_with(stockEngine); });
  for (std::string& message : selectors_->warnings(onlyFiltered)) warn(std::move(message));
}

void Plan::assignToShards() {
  std::vector<ShardItem> items;
  items.reserve(unassigned_.size());
  for (const auto& unit : unassigned_) items.push_back({unit->key(), timedAs(*unit)});
  const Shard& shard = open_.settings.shard;
  const std::vector<uint32_t> shardOf = deal(items, timings_, shard.count);
  for (size_t i = 0; i < shardOf.size(); ++i) {
    if (shardOf[i] == shard.index) enqueue(std::move(unassigned_[i]));
  }
  unassigned_.clear();
  if (whole_) whole_->selection = selected_.text();
}

void Plan::enqueue(std::unique_ptr<Unit> unit) {
  if (!unit->spawned) ++filesLeft_;
  if (!urgent_.empty() || !changed_.empty())
    unit->order.urgent = urgent_.contains(timedAs(*unit)) || changed_.contains(validUtf8(unit->lease().file));
  if (!durations_.empty()) {
    const auto known = durations_.find(timedAs(*unit));
    if (known != durations_.end()) unit->expectedMs = known->second;
    if (known != durations_.end() && longestFirst_) unit->order.expectedMs = known->second;
  }
  queue_.push(std::move(unit));
}

std::set<std::string> Plan::kinds() const {
  std::set<std::string> kinds = queue_.kinds();
  for (const auto& [needs, kind] : events_.kindsEarlier()) kinds.insert(kind);
  return kinds;
}

void Plan::chooseKinds(const Chooser& choose) {
  queue_.chooseKinds([&](const StringMap& needs) {
    if (const std::string* earlier = findIn(events_.kindsEarlier(), validUtf8(labelText(needs))))
      return *earlier;
    std::string kind = choose(needs, kinds());
    // Such a player would give every pass the same seed.
    if (open_.settings.seeds > 0 && kind.find(" 0.1.0") != std::string::npos)
      cut({exitNoVerdict, "--seeds needs players of release 0.2.0 or later, and these are " + kind});
    if (!kind.empty()) events_.add(KindChosen{validUtf8(labelText(needs)), kind});
    return kind;
  });
}

std::unique_ptr<Unit> Plan::take(const Unit& unit) {
  ++leased_;
  ++leasedByNeeds_[unit.needs()];
  return queue_.take(unit);
}

bool Plan::hasLeased(const PlayerTraits& player) const {
  return std::ranges::any_of(
      leasedByNeeds_, [&](const auto& out) { return out.second > 0 && queue_.suits(out.first, player); });
}

void Plan::receive(Unit& unit, LeaseEvent& event, const std::string& player) {
  if (cut_) return;
  std::visit(
      Overloaded{[&](Declared& part) {
                   if (testsDeclared_ + unit.declared().size() + part.tests.size() > limits::testsPerRun)
                     cut(tooManyTests());
                   unit.declare(std::move(part));
                 },
                 [&](Started& started) { unit.start(started, player); },
                 [&](Finished& finished) { unit.finish(std::move(finished), player); },
                 [&](Traced& traced) { unit.trace(std::move(traced)); },
                 [&](Noted& noted) { unit.note(std::move(noted)); },
                 [&](CoverageRecord& coverage) {
                   // Only the lines of its walks are the explorer's.
                   if (!unit.isTrial() || (unit.plays() && !unit.lease().source.empty()))
                     events_.add(coverage);
                 },
                 [&](Warned& warned) {
                   if (!warned.name.empty() || warnings_.insert(warned.message).second)
                     unit.warn(std::move(warned));
                 },
                 [&](Refused& refused) {
                   cut({refused.projectAtFault ? exitBadInput : exitNoVerdict, refused.message});
                 },
                 [](auto& /*ending*/) {}},
      event.what);
  checkFailures();
}

void Plan::release(std::unique_ptr<Unit> unit, bool finished, const std::string& player) {
  --leased_;
  --leasedByNeeds_.at(unit->needs());
  if (!finished || cut_) {
    queue_.push(std::move(unit));
    checkFailures();
    return;
  }
  const bool again = unit->close(player);
  if (unit->isTrial()) return serveExplorer();
  if (!unit->spawned) {
    --filesLeft_;
    testsDeclared_ += unit->declared().size();
    checkSelectors(*unit);
    if (!declareOnly_) spawnFrom(*unit);
  }
  if (again) {
    queue_.push(std::move(unit));
  } else {
    events_.add(unit->settlement());
  }
  checkFailures();
}

void Plan::checkFailures() {
  const uint32_t most = open_.settings.failFast;
  if (most == 0 || events_.failures() < most || over()) return;
  cut({exitFailed, fmt::format("the run stopped after {} (--fail-fast)", counted(most, "failure"))});
}

std::optional<double> Plan::estimate(const Unit& unit) const {
  return unit.expectedMs ? *unit.expectedMs + unitOverheadUs / 1000.0 : usualMs_.at(unit.plays() ? 1 : 0);
}

void Plan::measured(const Unit& unit, double ms) {
  std::optional<double>& usual = usualMs_.at(unit.plays() ? 1 : 0);
  usual = (usual.value_or(ms) + ms) / 2;
}

void Plan::cut(CancelReason why) {
  if (!cut_) cut_ = std::move(why);
}

std::vector<RunEvent> Plan::takeEvents() {
  if (over()) events_.flushCoverage();
  return events_.take();
}

RunEnd Plan::ending() const {
  const std::set<std::string> used = kinds();
  return {cut_, declareOnly_ ? 0 : abandoned_ + queue_.outstanding(), join({used.begin(), used.end()}, ", "),
          whole_ && !whole_->selection.empty() ? whole_ : std::nullopt};
}

}  // namespace testd
