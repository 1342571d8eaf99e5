#pragma once

#include <string>
#include <vector>

#include "proto/results/trace.h"

namespace testd {

/// What a whole trace comes down to.
struct TraceAccount {
  struct Happening {
    uint32_t frame = 0;
    /// One of line, scene, input, contact, overlap, event, widget, object, print and gap.
    std::string kind;
    std::string text;

    void describe(auto& json) { json.key("frame", frame).key("kind", kind).key("text", text); }
  };

  /// How a value, a field or an object's position went through the test. An absent one is "nil".
  struct Course {
    std::string first;
    std::string previous;
    std::string last;
    uint32_t lastChange = 0;
    size_t changes = 0;

    void describe(auto& json) {
      json.key("first", first).key("previous", previous).key("last", last);
      json.key("lastChange", lastChange).key("changes", changes);
    }
  };

  std::vector<Happening> happenings;
  /// These list only what changed after it had first appeared.
  NameMap<Course> values;
  NameMap<Course> fields;
  NameMap<Course> positions;
  /// The state at the end.
  TraceFrame last;
};

TraceAccount accountOf(const Trace& trace);

/// The contacts, overlaps, events and output of one frame.
std::vector<TraceAccount::Happening> happeningsIn(const TraceFrame& frame);

/// Such as "(1, 2.5, 0)".
std::string vectorText(const std::array<float, 3>& parts);

/// Such as `GuiButton "Play", disabled`.
std::string widgetText(const WidgetState& widget);

}  // namespace testd
