#include "orchestrator/reports/trace/trace_account.h"

#include <fmt/format.h>

#include <cmath>

#include "proto/base/text.h"

namespace testd {
namespace {

void noteValue(NameMap<TraceAccount::Course>& courses, const std::string& path, const std::string& text,
               uint32_t frame) {
  const auto [found, isNew] = courses.try_emplace(path, TraceAccount::Course{text, text, text});
  TraceAccount::Course& course = found->second;
  if (isNew || course.last == text) return;
  course = {course.first, course.last, text, frame, course.changes + 1};
}

/// Adds what came and went. More than three are only counted, since a scene brings many at once.
void noteComings(std::vector<TraceAccount::Happening>& out, uint32_t frame, const char* kind,
                 const char* verb, const std::vector<std::string>& ids) {
  if (ids.size() > 3)
    return out.push_back({frame, kind, fmt::format("{} {}", counted(ids.size(), kind), verb)});
  for (const std::string& id : ids)
    out.push_back({frame, kind, fmt::format("the {} '{}' {}s", kind, id, verb)});
}

template <class Map>
void noteComings(std::vector<TraceAccount::Happening>& out, uint32_t frame, const char* kind,
                 const Map& before, const Map& changes) {
  std::vector<std::string> come;
  std::vector<std::string> gone;
  for (const auto& [id, state] : changes) {
    if (!state || !before.contains(id)) (state ? come : gone).push_back(id);
  }
  noteComings(out, frame, kind, "disappear", gone);
  noteComings(out, frame, kind, "appear", come);
}

/// `frame` lists only what differs from `before`.
void noteHappenings(std::vector<TraceAccount::Happening>& out, const TraceFrame& before,
                    const TraceFrame& frame) {
  const uint32_t number = frame.number;
  if (number > before.number + 1)
    out.push_back(
        {number, "gap", fmt::format("(frames {} to {} were left out)", before.number + 1, number - 1)});
  if (!frame.scene.empty() && frame.scene != before.scene)
    out.push_back({number, "scene", "the scene is " + frame.scene});
  noteComings(out, number, "object", before.objects, frame.objects);
  noteComings(out, number, "widget", before.widgets, frame.widgets);
  for (const auto& [id, widget] : frame.widgets) {
    const auto* old = findIn(before.widgets, id);
    if (widget && old != nullptr && *old && (*old)->state != widget->state)
      out.push_back({number, "widget", fmt::format("'{}' is now {}", id, widgetText(*widget))});
  }
  for (TraceAccount::Happening& each : happeningsIn(frame)) out.push_back(std::move(each));
  if (frame.input != before.input)
    out.push_back({number, "input", "input: " + (frame.input.empty() ? "none" : join(frame.input, " + "))});
  if (frame.at != before.at && !frame.at.empty())
    out.push_back({number, "line", "the test is at " + frame.at});
}

}  // namespace

std::string vectorText(const std::array<float, 3>& parts) {
  // Physics leaves a body at rest trembling by less than a millimetre.
  const auto shown = [&](size_t axis) { return std::round(parts.at(axis) * 1000.0) / 1000 + 0.0; };
  return fmt::format("({}, {}, {})", shown(0), shown(1), shown(2));
}

std::string widgetText(const WidgetState& widget) {
  std::string text = widget.kind + (widget.text.empty() ? "" : " \"" + printable(widget.text) + "\"");
  for (const std::string& word : widget.state) text += ", " + word;
  return widget.obstacle.empty() ? text : text + "; it takes no click: " + widget.obstacle;
}

std::vector<TraceAccount::Happening> happeningsIn(const TraceFrame& frame) {
  std::vector<TraceAccount::Happening> found;
  found.reserve(frame.contacts.size());
  for (const TraceContact& each : frame.contacts)
    found.push_back({frame.number, "contact",
                     fmt::format("'{}' {} '{}'", each.a, each.begins ? "touches" : "leaves", each.b)});
  for (const std::string& text : frame.overlaps)
    found.push_back({frame.number, "overlap", text + ", since those layers do not collide"});
  for (const std::string& text : frame.events) found.push_back({frame.number, "event", text});
  for (const std::string_view line : split(frame.printed, '\n')) {
    if (!line.empty()) found.push_back({frame.number, "print", "printed: " + std::string(line)});
  }
  return found;
}

TraceAccount accountOf(const Trace& trace) {
  TraceAccount account;
  for (TraceFrame frame : trace.frames) {
    if (frame.whole) {
      forEachMap(frame, account.last,
                 [](auto& now, const auto& before) { now = changesBetween(before, now); });
      frame.whole = false;
    }
    noteHappenings(account.happenings, account.last, frame);
    for (const auto& [path, text] : frame.values) {
      // A table that is no longer empty is shown by its entries.
      const auto next = frame.values.upper_bound(path);
      const bool hasEntries = !text && next != frame.values.end() && next->second &&
                              (next->first.starts_with(path + ".") || next->first.starts_with(path + "["));
      hasEntries ? (void)account.values.erase(path)
                 : noteValue(account.values, path, text.value_or("nil"), frame.number);
    }
    // A field that goes with its object has not changed.
    for (const auto& [path, text] : frame.fields) {
      if (text) noteValue(account.fields, path, *text, frame.number);
    }
    for (const auto& [id, state] : frame.objects) {
      if (state) noteValue(account.positions, id, vectorText(state->position), frame.number);
    }
    applyFrame(account.last, frame);
  }
  for (auto* courses : {&account.values, &account.fields, &account.positions})
    std::erase_if(*courses, [](const auto& entry) { return entry.second.changes == 0; });
  return account;
}

}  // namespace testd
