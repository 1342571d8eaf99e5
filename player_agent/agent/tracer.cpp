#include "player_agent/agent/tracer.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "proto/base/limits.h"
#include "proto/base/text.h"

namespace testd {
namespace {

constexpr size_t maxHeadBytes = limits::mib / 2;
constexpr size_t maxTailBytes = 2 * limits::mib;
constexpr size_t maxHashes = limits::mib / 8;
constexpr size_t longestText = 200;
constexpr size_t maxHappenings = 100;

/// Gives each number and each name the form that it has after a round trip through JSON.
void normalise(TraceFrame& frame) {
  const auto respellKeys = [](auto& map) {
    for (auto entry = map.begin(); entry != map.end();) {
      const auto at = entry++;
      if (isValidUtf8(at->first)) continue;
      auto node = map.extract(at);
      node.key() = validUtf8(node.key());
      map.insert(std::move(node));
    }
  };
  forEachMap(frame, frame, [&](auto& map, auto& /*same*/) { respellKeys(map); });
  for (auto& [id, state] : frame.objects) {
    if (state) state->normalise();
  }
}

uint64_t hashOf(const TraceFrame& frame) {
  uint64_t hash = stableHash(join(frame.input, " "));
  const auto add = [&](const auto& plain) {
    hash = stableHash({reinterpret_cast<const char*>(&plain), sizeof(plain)}, hash);
  };
  for (const auto& [id, state] : frame.objects) {
    static_assert(sizeof(ObjectState) == 16 * sizeof(float) + 4, "it must have no padding");
    hash = stableHash(id, hash);
    if (state) add(*state);
  }
  for (const auto& [path, text] : frame.values) {
    if (text && isCompared(path, *text)) hash = stableHash(*text, stableHash(path, hash));
  }
  return hash;
}

void shorten(std::string& text) {
  if (text.size() > longestText || !isValidUtf8(text)) text = validUtf8(clip(std::move(text), longestText));
}

/// These shorten an entry's texts, and return its weight.
size_t prepare(ObjectState& /*state*/) { return objectWeight; }
size_t prepare(std::string& text) {
  shorten(text);
  return weigh(text);
}
size_t prepare(WidgetState& widget) {
  shorten(widget.text);
  shorten(widget.obstacle);
  return weigh(widget);
}

/// Bodies that can move get their places first.
template <class Value>
bool comesFirst(const std::optional<Value>& entry) {
  if constexpr (std::is_same_v<Value, ObjectState>) {
    if (entry && entry->body >= ObjectState::Body::kinematic) return true;
  }
  return !entry;
}

void limitHappenings(TraceFrame& frame) {
  const size_t lost = std::max(frame.contacts.size(), maxHappenings) +
                      std::max(frame.events.size(), maxHappenings) - 2 * maxHappenings;
  frame.contacts.resize(std::min(frame.contacts.size(), maxHappenings));
  for (auto* texts : {&frame.events, &frame.overlaps}) {
    texts->resize(std::min(texts->size(), maxHappenings));
    for (std::string& text : *texts) text = clip(std::move(text), longestText);
  }
  for (TraceContact& contact : frame.contacts)
    contact = {clip(std::move(contact.a), longestText), clip(std::move(contact.b), longestText),
               contact.begins};
  if (lost > 0) frame.events.push_back("(and " + std::to_string(lost) + " more contacts and events)");
}

}  // namespace

template <class Value>
bool Tracer::Room::fit(NameMap<std::optional<Value>>& changes, bool isWhole) {
  if (isWhole) *this = Room(limit_);
  // A tenth is left for the entries that change, which tell more than those that never do.
  const size_t most = isWhole ? limit_ - limit_ / 10 : limit_;
  bool isPartial = false;
  const auto keeps = [&](const std::string& key, std::optional<Value>& value) {
    const auto known = isWhole ? weights_.end() : weights_.find(key);
    const bool hadPlace = known != weights_.end();
    if (hadPlace) {
      used_ -= known->second;
      weights_.erase(known);
    }
    if (!value) return hadPlace;
    const size_t weight = weigh(key) + prepare(*value);
    if (!hadPlace && used_ + weight > most) {
      isPartial = true;
      return false;
    }
    used_ += weights_[key] = weight;
    return true;
  };
  for (const bool isFirst : {true, false}) {
    for (auto entry = changes.begin(); entry != changes.end();) {
      const bool stays = comesFirst(entry->second) != isFirst || keeps(entry->first, entry->second);
      entry = stays ? std::next(entry) : changes.erase(entry);
    }
  }
  return isPartial;
}

void Tracer::add(TraceFrame frame) {
  normalise(frame);
  forEachMap(frame, latest_, [](auto& now, const auto& before) { now = changesBetween(before, now); });
  addChanges(std::move(frame));
}

void Tracer::addChanges(TraceFrame frame) {
  normalise(frame);
  const bool first = trace_.frames.empty();
  const bool follows = first || frame.number == trace_.length + 1;
  frame.whole = false;
  if (frame.scene == latest_.scene) frame.scene.clear();
  if (frame.window == latest_.window) frame.window = {};
  applyFrame(latest_, frame);

  trace_.length = frame.number;
  if (!follows) trace_.digest = 0;
  if (first || trace_.digest != 0) {
    const uint64_t hash = hashOf(latest_);
    trace_.digest = stableHash("", trace_.digest ^ hash) | 1U;
    if (trace_.hashes.size() < maxHashes) trace_.hashes.push_back(static_cast<uint32_t>(hash));
  }

  if (!follows) frame = latest_;
  frame.whole = first || !follows;
  for (const bool isPartial :
       {objects_.fit(frame.objects, frame.whole), values_.fit(frame.values, frame.whole),
        fields_.fit(frame.fields, frame.whole), widgets_.fit(frame.widgets, frame.whole)})
    trace_.partial = trace_.partial || isPartial;
  limitHappenings(frame);
  keep(std::move(frame));
}

void Tracer::skip(TraceFrame changes) {
  normalise(changes);
  applyFrame(latest_, changes);
}

void Tracer::keep(TraceFrame changes) {
  const size_t bytes = weigh(changes);
  if (trace_.frames.empty() || (tail_.empty() && (headBytes_ += bytes) <= maxHeadBytes)) {
    applyFrame(beforeTail_, changes);
    trace_.frames.push_back(std::move(changes));
    return;
  }
  tail_.push_back(std::move(changes));
  for (tailBytes_ += bytes; tailBytes_ > maxTailBytes && tail_.size() > 1; tail_.pop_front()) {
    tailBytes_ -= weigh(tail_.front());
    applyFrame(beforeTail_, tail_.front());
  }
}

Trace Tracer::finish() {
  if (!tail_.empty() && beforeTail_.number != trace_.frames.back().number)
    trace_.frames.push_back(std::move(beforeTail_));
  std::move(tail_.begin(), tail_.end(), std::back_inserter(trace_.frames));
  return std::move(trace_);
}

}  // namespace testd
