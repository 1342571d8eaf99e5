#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "orchestrator/cli/commands/commands.h"
#include "orchestrator/cli/commands/options.h"
#include "orchestrator/reports/trace/trace_output.h"
#include "orchestrator/run/artifact_reader.h"
#include "proto/base/error.h"
#include "proto/base/log_commands.h"
#include "proto/base/text.h"
#include "proto/results/declaration.h"

namespace testd {
namespace {

constexpr size_t mostListedTraces = 10;

struct TraceOptions {
  std::string artifact;
  std::string test;
  uint32_t frame = 0;
  bool json = false;
};

/// Finds the last traced try of the test that has this key, or else of the only one whose key contains it.
class TraceFinder {
 public:
  explicit TraceFinder(std::string_view wanted) : wanted_(printable(wanted)) {}

  void record(Record& record) {
    if (auto* test = std::get_if<TestRecord>(&record)) {
      latest_ = std::move(*test);
      if (printable(testKey(latest_.file, latest_.name)) == wanted_) exists_ = true;
    }
    const auto* traced = std::get_if<TraceRecord>(&record);
    if (traced == nullptr || traced->trace->frames.empty()) return;
    const std::string key = printable(testKey(traced->file, traced->name));
    if (seen_.insert(key).second) keys_.push_back(key);
    if (key != wanted_ && (isExact_ || key.find(wanted_) == std::string::npos)) return;
    isExact_ = key == wanted_;
    const bool isItsTry = latest_.file == traced->file && latest_.name == traced->name;
    found_ = {isItsTry ? latest_ : TestRecord{traced->file, traced->name}, traced->trace};
  }

  /// Throws InputError unless exactly one was found.
  [[nodiscard]] TracedTest result(const std::string& artifact) {
    if (isExact_) return found_;
    const char* hint = "only a test that failed after a frame has one; `run --trace all` traces the others";
    if (exists_) throw InputError(fmt::format("{} has no trace of {}", artifact, wanted_), hint);
    if (keys_.empty()) throw InputError(artifact + " has no trace", hint);
    if (found_.trace)
      std::erase_if(keys_, [&](const std::string& key) { return key.find(wanted_) == std::string::npos; });
    if (found_.trace && keys_.size() == 1) return found_;
    const size_t count = keys_.size();
    keys_.resize(std::min(count, mostListedTraces));
    throw InputError(
        found_.trace ? fmt::format("{} has {} traces that could be meant", artifact, count)
                     : fmt::format("{} has no trace of a test \"{}\"", artifact, wanted_),
        fmt::format("give --test one of: {}{}", join(keys_, ", "), count > keys_.size() ? ", ..." : ""));
  }

 private:
  std::string wanted_;
  TestRecord latest_;
  TracedTest found_;
  std::vector<std::string> keys_;
  std::set<std::string> seen_;
  bool isExact_ = false;
  bool exists_ = false;
};

/// Throws InputError if the trace does not have that frame.
TraceFrame stateAt(const Trace& trace, uint32_t number) {
  TraceFrame state;
  for (const TraceFrame& frame : trace.frames) {
    if (frame.number > number) {
      throw InputError(fmt::format("frame {} was left out of the trace", number),
                       fmt::format("the next one that it has is {}", frame.number));
    }
    applyFrame(state, frame);
    if (frame.number == number) return state;
  }
  throw InputError(fmt::format("the trace has no frame {}", number),
                   fmt::format("its last is {}", state.number));
}

int showTrace(const TraceOptions& options, const Given& given) {
  if (!given.contains("artifact")) throw InputError("trace needs an artifact", "name a run's .jsonl file");
  TraceFinder finder(options.test);
  readArtifact(options.artifact, [&](Record& record) { finder.record(record); });
  const TracedTest traced = finder.result(options.artifact);
  std::string text;
  if (given.contains("--frame")) {
    const TraceFrame state = stateAt(*traced.trace, options.frame);
    text = options.json ? frameJson(state) : frameText(traced, state);
  } else {
    text = options.json ? accountJson(traced) : accountText(traced);
  }
  print(options.json ? printableJson(text) : withoutLogCommands(printableLines(text)));
  return exitPassed;
}

}  // namespace

CommandSpec traceCommand() {
  const auto options = std::make_shared<TraceOptions>();
  return {"trace",
          "Show what happened in a test, or all of one of its frames",
          {flag::text("artifact", "FILE", options->artifact, "A run's .jsonl file"),
           flag::text("--test", "KEY", options->test,
                      "The test's \"<file>::<name>\", or a part that no other trace's has"),
           flag::count("--frame", options->frame, 0, UINT32_MAX, "Show all of this frame"),
           flag::toggle("--json", options->json, "Print one JSON object")},
          "",
          [options](const Given& given) { return showTrace(*options, given); }};
}

}  // namespace testd
