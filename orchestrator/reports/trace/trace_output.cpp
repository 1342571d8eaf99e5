#include "orchestrator/reports/trace/trace_output.h"

#include <fmt/format.h>

#include <algorithm>

#include "orchestrator/reports/console/failure.h"
#include "orchestrator/reports/trace/trace_account.h"
#include "proto/base/text.h"
#include "proto/results/declaration.h"
#include "proto/results/json_codec.h"

namespace testd {
namespace {

using Lines = std::vector<std::string>;

/// How many lines each part of an account has at most.
constexpr size_t linesOfHappenings = 60;
constexpr size_t linesOfAList = 20;

/// Is empty if there are no lines. Of more than `most`, it keeps the first third and the last two thirds.
std::string part(std::string_view title, const Lines& lines, size_t most = SIZE_MAX) {
  std::string text = lines.empty() ? "" : fmt::format("\n{}:\n", title);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines.size() > most && i == most / 3) {
      text += fmt::format("  ({} more, which --json has)\n", lines.size() - most);
      i += lines.size() - most;
    }
    text += "  " + printable(lines[i]) + "\n";
  }
  return text;
}

/// The latest changes come last, next to the failure.
Lines courseLines(const NameMap<TraceAccount::Course>& courses) {
  std::multimap<uint32_t, std::string> byFrame;
  for (const auto& [path, course] : courses) {
    const std::string earlier =
        course.changes > 1 ? fmt::format("; {} changes from {}", course.changes, course.first) : "";
    byFrame.emplace(course.lastChange, fmt::format("{} = {} since frame {}, and {} before{}", path,
                                                   course.last, course.lastChange, course.previous, earlier));
  }
  Lines lines;
  for (auto& [frame, line] : byFrame) lines.push_back(std::move(line));
  return lines;
}

Lines widgetLines(const TraceFrame& state, bool withHidden) {
  Lines lines;
  for (const auto& [id, widget] : state.widgets) {
    if (!widget || (!withHidden && std::ranges::count(widget->state, "hidden") > 0)) continue;
    const auto& [x, y, width, height] = widget->rect;
    lines.push_back(
        fmt::format("{} ({:g}x{:g} at {:g}, {:g}): {}", id, width, height, x, y, widgetText(*widget)));
  }
  return lines;
}

std::string objectText(const std::string& id, const ObjectState& object) {
  const ObjectState usual;
  std::string text = fmt::format("{} at {}", id, vectorText(object.position));
  if (!object.active) text += ", inactive";
  if (object.body != usual.body) {
    text += fmt::format(", {} {}{} of half size {}", nameOf(object.body), nameOf(object.shape),
                        object.sensor ? " sensor" : "", vectorText(object.size));
  }
  if (object.velocity != usual.velocity) text += ", velocity " + vectorText(object.velocity);
  if (object.rotation != usual.rotation)
    text += fmt::format(", rotation ({:.4g})", fmt::join(object.rotation, ", "));
  if (object.scale != usual.scale) text += ", scale " + vectorText(object.scale);
  return text;
}

Lines objectLines(const TraceFrame& state) {
  Lines lines;
  for (const auto& [id, object] : state.objects) {
    if (object) lines.push_back(objectText(id, *object));
    const std::string prefix = id + ":";
    for (auto field = state.fields.lower_bound(prefix);
         field != state.fields.end() && field->first.starts_with(prefix); ++field)
      lines.push_back(
          fmt::format("    {} = {}", field->first.substr(prefix.size()), field->second.value_or("nil")));
  }
  return lines;
}

std::string caveats(const Trace& trace) {
  return (trace.note.empty() ? "" : "note: " + trace.note + "\n") +
         (trace.partial ? "note: some objects or values had no room in the trace\n" : "");
}

}  // namespace

std::string accountText(const TracedTest& traced) {
  const Verdict& verdict = traced.test.verdict;
  const TraceAccount account = accountOf(*traced.trace);
  std::string text = fmt::format("{}: {} after {}\n", printable(testKey(traced.test.file, traced.test.name)),
                                 nameOf(verdict.status), counted(traced.trace->length, "frame"));
  for (const std::string* lines : {&verdict.message, &verdict.details}) {
    if (!lines->empty()) text += indented(*lines, "    ");
  }
  Lines happenings;
  happenings.reserve(account.happenings.size());
  const size_t width = std::to_string(traced.trace->length).size();
  for (const TraceAccount::Happening& each : account.happenings)
    happenings.push_back(fmt::format("{:>{}}  {}", each.frame, width, each.text));
  return text + caveats(*traced.trace) + part("What happened, by frame", happenings, linesOfHappenings) +
         part("Values that changed", courseLines(account.values), linesOfAList) +
         part("Fields that changed", courseLines(account.fields), linesOfAList) +
         part("Objects that moved", courseLines(account.positions), linesOfAList) +
         part("Widgets that are shown at the end", widgetLines(account.last, false), linesOfAList) +
         fmt::format("\nAdd --frame {} to see all of the last frame.\n", account.last.number);
}

std::string accountJson(const TracedTest& traced) {
  const TraceAccount account = accountOf(*traced.trace);
  const Verdict& verdict = traced.test.verdict;
  std::string text;
  {
    JsonLine object(text);
    json::Writer writer(object);
    writer.key("file", traced.test.file).key("name", traced.test.name).key("status", verdict.status);
    writer.key("message", verdict.message)
        .key("details", verdict.details)
        .key("length", traced.trace->length);
    writer.optionalKey("note", traced.trace->note).optionalKey("partial", traced.trace->partial);
    writer.key("happenings", account.happenings).key("values", account.values).key("fields", account.fields);
    writer.key("positions", account.positions).key("widgets", account.last.widgets);
  }
  return text;
}

std::string frameText(const TracedTest& traced, const TraceFrame& state) {
  std::string text =
      fmt::format("{}: frame {} of {}\n", printable(testKey(traced.test.file, traced.test.name)),
                  state.number, traced.trace->length);
  const auto addFact = [&](const char* name, const std::string& value) {
    if (!value.empty()) text += fmt::format("{}: {}\n", name, printable(value));
  };
  addFact("the test is at", state.at);
  addFact("scene", state.scene);
  addFact("input", join(state.input, " + "));
  addFact("actions", join(state.actions, ", "));
  Lines happenings;
  for (TraceAccount::Happening& each : happeningsIn(state)) happenings.push_back(std::move(each.text));
  Lines values;
  for (const auto& [path, value] : state.values) values.push_back(path + " = " + value.value_or("nil"));
  return text + caveats(*traced.trace) + part("In this frame", happenings) + part("Values", values) +
         part("Objects", objectLines(state)) + part("Widgets", widgetLines(state, true));
}

std::string frameJson(const TraceFrame& state) {
  std::string text;
  {
    JsonLine object(text);
    json::Writer(object).add(state);
  }
  return text;
}

}  // namespace testd
