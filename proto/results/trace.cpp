#include "proto/results/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "proto/base/text.h"

namespace testd {
namespace {

template <size_t Count>
bool sameBits(const std::array<float, Count>& a, const std::array<float, Count>& b) {
  return std::bit_cast<std::array<uint32_t, Count>>(a) == std::bit_cast<std::array<uint32_t, Count>>(b);
}

template <class Value>
void applyChanges(NameMap<std::optional<Value>>& state, const NameMap<std::optional<Value>>& changes) {
  for (const auto& [key, value] : changes) {
    if (value) {
      state.insert_or_assign(state.end(), key, value);
    } else {
      state.erase(key);
    }
  }
}

/// An object or a value that differs, with its description in each of the two traces.
struct Difference {
  std::string subject;
  std::string first;
  std::string second;
};

Difference describe(const std::string& id, const ObjectState* a, const ObjectState* b) {
  const std::string object = fmt::format("the object '{}'", id);
  if (a == nullptr || b == nullptr)
    return {object, a != nullptr ? "there" : "absent", b != nullptr ? "there" : "absent"};
  std::optional<Difference> found;
  const auto check = [&](const char* part, const auto& first, const auto& second) {
    if (found || sameBits(first, second)) return;
    found = {fmt::format("the {} of {}", part, object), fmt::format("({})", fmt::join(first, ", ")),
             fmt::format("({})", fmt::join(second, ", "))};
  };
  check("position", a->position, b->position);
  check("velocity", a->velocity, b->velocity);
  check("rotation", a->rotation, b->rotation);
  check("scale", a->scale, b->scale);
  if (!found && a->active != b->active)
    return {object, a->active ? "active" : "inactive", b->active ? "active" : "inactive"};
  return found.value_or(Difference{"the body of " + object, "of one kind", "of another"});
}

Difference describe(const std::string& path, const std::string* a, const std::string* b) {
  return {path, a != nullptr ? *a : "nil", b != nullptr ? *b : "nil"};
}

template <class Value>
void addDifferences(const NameMap<std::optional<Value>>& a, const NameMap<std::optional<Value>>& b,
                    std::vector<Difference>& out) {
  const auto valueIn = [](const auto& map, const std::string& key) -> const Value* {
    const auto* found = findIn(map, key);
    return found != nullptr && *found ? &**found : nullptr;
  };
  auto both = a;
  both.insert(b.begin(), b.end());
  for (const auto& entry : both) {
    const Value* first = valueIn(a, entry.first);
    const Value* second = valueIn(b, entry.first);
    if (first == nullptr || second == nullptr || !(*first == *second))
      out.push_back(describe(entry.first, first, second));
  }
}

std::vector<Difference> differencesOf(const TraceFrame& a, const TraceFrame& b) {
  const auto held = [](const TraceFrame& frame) {
    return frame.input.empty() ? "nothing" : join(frame.input, " + ");
  };
  std::vector<Difference> found;
  if (a.input != b.input) found.push_back({"the input", held(a), held(b)});
  addDifferences(a.values, b.values, found);
  std::erase_if(found, [](const Difference& each) {
    return each.first == "nil" && !isCompared(each.subject, each.second);
  });
  addDifferences(a.objects, b.objects, found);
  return found;
}

/// Returns the first frame at or after `from` that both traces have kept, with its differences.
std::pair<uint32_t, std::vector<Difference>> firstShown(const Trace& a, const Trace& b, uint32_t from) {
  TraceFrame first;
  TraceFrame second;
  for (auto i = a.frames.begin(), j = b.frames.begin(); i != a.frames.end() && j != b.frames.end();) {
    const uint32_t left = i->number;
    const uint32_t right = j->number;
    if (left <= right) applyFrame(first, *i++);
    if (right <= left) applyFrame(second, *j++);
    if (left != right || left < from) continue;
    // If this frame shows no difference, that was too large to trace, and later frames will omit it too.
    return {left, differencesOf(first, second)};
  }
  return {};
}

}  // namespace

void ObjectState::normalise() {
  const auto spell = [](auto& numbers) {
    for (float& each : numbers)
      each = std::isfinite(each) ? each + 0.0F : std::numeric_limits<float>::quiet_NaN();
  };
  spell(position);
  spell(rotation);
  spell(scale);
  spell(velocity);
  spell(size);
}

bool ObjectState::operator==(const ObjectState& other) const {
  return sameBits(position, other.position) && sameBits(rotation, other.rotation) &&
         sameBits(scale, other.scale) && sameBits(velocity, other.velocity) && sameBits(size, other.size) &&
         shape == other.shape && body == other.body && sensor == other.sensor && active == other.active;
}

void applyFrame(TraceFrame& state, const TraceFrame& frame) {
  TraceFrame next = frame;
  next.whole = true;
  if (!frame.whole) {
    forEachMap(next, state, [](auto& changes, auto& whole) {
      applyChanges(whole, changes);
      changes = std::move(whole);
    });
    if (next.scene.empty()) next.scene = std::move(state.scene);
    if (next.window[0] == 0) next.window = state.window;
  }
  state = std::move(next);
}

size_t weigh(std::string_view text) {
  constexpr size_t longestEscape = 6;
  size_t bytes = longestEscape;
  for (const char c : text) {
    const bool shortEscape = c == '"' || c == '\\' || c == '\n';
    bytes += shortEscape ? 2 : c >= ' ' && c <= '~' ? 1 : longestEscape;
  }
  return bytes;
}

size_t weigh(const WidgetState& widget) { return objectWeight + weigh(widget.text) + weigh(widget.obstacle); }

size_t weigh(const TraceFrame& frame) {
  constexpr size_t keyBytes = 24;
  size_t bytes = keyBytes + weigh(frame.at) + weigh(frame.printed);
  for (const auto& [id, state] : frame.objects) bytes += weigh(id) + objectWeight;
  for (const auto* texts : {&frame.values, &frame.fields}) {
    for (const auto& [path, text] : *texts) bytes += weigh(path) + (text ? weigh(*text) : 0);
  }
  for (const auto& [id, widget] : frame.widgets) bytes += weigh(id) + (widget ? weigh(*widget) : 0);
  for (const TraceContact& contact : frame.contacts) bytes += weigh(contact.a) + weigh(contact.b) + keyBytes;
  for (const auto* texts : {&frame.input, &frame.actions, &frame.events, &frame.overlaps}) {
    for (const std::string& text : *texts) bytes += weigh(text);
  }
  return bytes;
}

size_t weigh(const Trace& trace) {
  size_t bytes = trace.hashes.size() * 2 * sizeof(uint32_t);
  for (const TraceFrame& frame : trace.frames) bytes += weigh(frame);
  return bytes;
}

std::optional<Divergence> compare(const Trace& first, std::string_view firstName, const Trace& second,
                                  std::string_view secondName) {
  const auto [a, b] =
      std::mismatch(first.hashes.begin(), first.hashes.end(), second.hashes.begin(), second.hashes.end());
  const auto agreed = static_cast<uint32_t>(a - first.hashes.begin());
  const bool located = a != first.hashes.end() && b != second.hashes.end();
  const bool digestsAgree = first.digest == second.digest || first.digest == 0 || second.digest == 0;
  if (!located && first.length == second.length && digestsAgree) return std::nullopt;
  if (!located && first.length != second.length && agreed > std::min(first.length, second.length)) {
    return Divergence{agreed,
                      fmt::format("the test ends after {} {} and after {} {}", counted(first.length, "frame"),
                                  firstName, second.length, secondName)};
  }

  Divergence found{located ? std::optional(agreed) : std::nullopt};
  found.text = fmt::format(fmt::runtime(located ? "at frame {}" : "at or after frame {}"), agreed);
  const auto [shownAt, differences] = firstShown(first, second, agreed);
  if (differences.empty()) {
    found.text += ", the state differs in something that the trace has no room for";
    return found;
  }
  if (shownAt != agreed) found.text += fmt::format(" the state differs, and by frame {}", shownAt);
  const Difference& one = differences.front();
  found.text +=
      fmt::format(", {} is {} {} and {} {}", one.subject, one.first, firstName, one.second, secondName);

  constexpr size_t maxNamed = 4;
  std::vector<std::string> others;
  for (size_t i = 1; i < std::min(differences.size(), maxNamed); ++i)
    others.push_back(differences[i].subject);
  if (differences.size() > maxNamed) others.push_back(fmt::format("{} more", differences.size() - maxNamed));
  if (!others.empty()) found.text += "; also different: " + join(others, ", ");
  return found;
}

}  // namespace testd
