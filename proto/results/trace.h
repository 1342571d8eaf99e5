#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "proto/base/string_map.h"

/// A trace records a play-mode test frame by frame. docs/traces.md describes the format.
namespace testd {

inline constexpr int traceVersion = 1;

/// One object, in world space.
struct ObjectState {
  enum class Shape : uint8_t { none, box, sphere, capsule };
  enum class Body : uint8_t { none, fixed, kinematic, dynamic };

  std::array<float, 3> position{};
  /// x, y, z, w.
  std::array<float, 4> rotation{0, 0, 0, 1};
  std::array<float, 3> scale{1, 1, 1};
  std::array<float, 3> velocity{};
  /// The shape's half extent on each of its own axes. A capsule lies along y.
  std::array<float, 3> size{};
  Shape shape = Shape::none;
  Body body = Body::none;
  bool sensor = false;
  bool active = true;

  /// Turns -0 into 0, and every non-finite number into one NaN, so that a JSON round trip changes nothing.
  void normalise();
  /// Compares floats by their bits, so that NaN equals itself.
  bool operator==(const ObjectState& other) const;

  /// Lists the JSON keys, for json_codec.h.
  void describe(auto& json) {
    const ObjectState usual;
    json.key("position", position).keyIf(rotation != usual.rotation, "rotation", rotation);
    json.keyIf(scale != usual.scale, "scale", scale).optionalKey("velocity", velocity);
    json.optionalKey("body", body).optionalKey("shape", shape).optionalKey("size", size);
    json.optionalKey("sensor", sensor).keyIf(!active, "active", active);
  }
};

constexpr auto namesOf(ObjectState::Shape /*any*/) {
  using enum ObjectState::Shape;
  return std::array{std::pair{box, "box"}, std::pair{sphere, "sphere"}, std::pair{capsule, "capsule"}};
}

constexpr auto namesOf(ObjectState::Body /*any*/) {
  using enum ObjectState::Body;
  return std::array{std::pair{fixed, "static"}, std::pair{kinematic, "kinematic"},
                    std::pair{dynamic, "dynamic"}};
}

struct WidgetState {
  /// Such as "GuiButton".
  std::string kind;
  /// x, y, width and height, in pixels from the window's top left corner.
  std::array<float, 4> rect{};
  int z = 0;
  std::string text;
  /// Words such as "hidden", "disabled" and "checked".
  std::vector<std::string> state;
  /// Why a control takes no click, if it does not.
  std::string obstacle;
  bool operator==(const WidgetState&) const = default;

  void describe(auto& json) {
    json.key("kind", kind).key("rect", rect).optionalKey("z", z).optionalKey("text", text);
    json.optionalKey("state", state).optionalKey("obstacle", obstacle);
  }
};

struct TraceContact {
  std::string a;
  std::string b;
  bool begins = true;
  bool operator==(const TraceContact&) const = default;

  void describe(auto& json) { json.key("a", a).key("b", b).key("begins", begins); }
};

/// The state at the end of one frame. Frame 0 is the scene as it was loaded.
struct TraceFrame {
  uint32_t number = 0;
  /// If this is true, `objects`, `values`, `fields` and `widgets` are complete. Otherwise they list only the
  /// changes since the previous frame, and an empty optional marks a removal.
  bool whole = false;
  NameMap<std::optional<ObjectState>> objects;
  /// Values in Lua syntax, keyed by paths such as "shared.hero.coins".
  NameMap<std::optional<std::string>> values;
  /// The test's current position, as "file:line".
  std::string at;
  /// The keys that are held, and any axis or tilt that is not at rest.
  std::vector<std::string> input;
  /// The input actions that the game saw as down.
  std::vector<std::string> actions;
  std::vector<TraceContact> contacts;
  std::vector<std::string> events;
  std::string printed;
  /// The objects' components and the fields of their scripts, by paths such as "Hero:hero.speed".
  NameMap<std::optional<std::string>> fields;
  NameMap<std::optional<WidgetState>> widgets;
  /// Unless the frame is `whole`, these two are set only if they have changed.
  std::string scene;
  std::array<float, 2> window{};
  /// A sentence for each two bodies that began to overlap, because their layers do not collide.
  std::vector<std::string> overlaps;
  bool operator==(const TraceFrame&) const = default;

  void describe(auto& json) {
    json.key("frame", number).optionalKey("whole", whole).optionalKey("at", at).optionalKey("input", input);
    json.optionalKey("actions", actions).optionalKey("objects", objects).optionalKey("values", values);
    json.optionalKey("contacts", contacts).optionalKey("events", events).optionalKey("printed", printed);
    json.optionalKey("fields", fields).optionalKey("widgets", widgets).optionalKey("scene", scene);
    json.optionalKey("window", window).optionalKey("overlaps", overlaps);
  }
};

/// Calls `visit` with each map of `a`, and the same map of `b`.
void forEachMap(auto& a, auto& b, const auto& visit) {
  visit(a.objects, b.objects);
  visit(a.values, b.values);
  visit(a.fields, b.fields);
  visit(a.widgets, b.widgets);
}

/// Returns the entries that were added or changed, and an empty optional for each that was removed.
template <class Map>
Map changesBetween(const Map& before, const Map& after) {
  Map changes;
  // Both are sorted, so one walk through them finds every difference.
  auto old = before.begin();
  for (const auto& [key, value] : after) {
    for (; old != before.end() && old->first < key; ++old)
      changes.emplace_hint(changes.end(), old->first, std::nullopt);
    const bool existed = old != before.end() && old->first == key;
    if (!existed || !(old->second == value)) changes.emplace_hint(changes.end(), key, value);
    if (existed) ++old;
  }
  for (; old != before.end(); ++old) changes.emplace_hint(changes.end(), old->first, std::nullopt);
  return changes;
}

/// From this frame on, `input` was held.
struct InputChange {
  uint32_t frame = 0;
  std::vector<std::string> input;
  bool operator==(const InputChange&) const = default;

  void describe(auto& json) { json.key("frame", frame).optionalKey("input", input); }
};

struct Trace {
  /// The number of the last frame.
  uint32_t length = 0;
  /// The frames in order. A long trace omits its middle, and the frame after the gap is `whole`.
  std::vector<TraceFrame> frames;
  /// A hash of each frame's input, objects and values, from frame 0 up to a size limit.
  std::vector<uint32_t> hashes;
  /// One hash of the same data over all frames. It is zero if some frames were not inspected.
  uint64_t digest = 0;
  /// Some objects or values were left out for lack of room. The hashes cover those too.
  bool partial = false;

  /// This is set if the frames were compared with those of another try: either the failed try that this one
  /// reruns, or the second run of a determinism check.
  std::optional<bool> matched;
  /// After a mismatch, these hold the first frame that is known to differ, and a message for the user.
  std::optional<uint32_t> differsAt;
  std::string note;
  /// The input of the try that failed. It is set only if the rerun did not match.
  std::vector<InputChange> firstInput;
  /// If this is not empty, it replaces the failure's own details, since a traced try sees more.
  std::string details;
  bool operator==(const Trace&) const = default;

  /// trace_json.cpp adds `hashes` and `frames`.
  void describe(auto& json) {
    json.constant("version", traceVersion).key("length", length).optionalKey("partial", partial);
    json.optionalKey("matched", matched).optionalKey("differsAt", differsAt).optionalKey("note", note);
    json.optionalKey("firstInput", firstInput).hexIf(true, "digest", digest).optionalKey("details", details);
  }
};

/// Applies the changes in `frame` to `state`, which is a `whole` frame.
void applyFrame(TraceFrame& state, const TraceFrame& frame);

/// These estimate the size as JSON, in bytes.
size_t weigh(std::string_view text);
size_t weigh(const WidgetState& widget);
size_t weigh(const TraceFrame& frame);
size_t weigh(const Trace& trace);
inline constexpr size_t objectWeight = 150;

/// Release 0.1.0 left out a level of 0. So that its traces still match, that value is never compared.
inline bool isCompared(std::string_view path, std::string_view text) {
  return path != "level" || text != "0";
}

/// The first difference between two traces of one test.
struct Divergence {
  /// This is not set if the difference comes after the last frame that has a hash.
  std::optional<uint32_t> frame;
  /// A sentence such as `at frame 12, shared.score is 3 in the recording and 4 in the replay`.
  std::string text;
};

/// Returns nothing if all frames that both traces inspected match. The names are phrases such as "in the
/// recording", which follow each value in the text.
std::optional<Divergence> compare(const Trace& first, std::string_view firstName, const Trace& second,
                                  std::string_view secondName);

}  // namespace testd
