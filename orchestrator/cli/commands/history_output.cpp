#include "orchestrator/reports/console/style.h"
#include "orchestrator/reports/console/table.h"
#include "orchestrator/run/history/history.h"
#include "proto/base/text.h"
#include "proto/results/jsonl.h"

namespace testd {
namespace {

std::string tableOf(const std::vector<HistoryRow>& rows) {
  // The test comes last, so that a long name does not push the numbers off the screen.
  std::vector<std::vector<std::string>> cells{{"  TIME", "RUNS", "FAILED", "FLIPS", "PROJECT", "TEST"}};
  for (const HistoryRow& row : rows) {
    cells.push_back(
        {"  " + formatDuration(row.ms), std::to_string(row.runs), std::to_string(row.failures),
         std::to_string(row.flips), printable(row.project),
         printable(testKey(row.file, row.name)) + (row.name.empty() ? " (frameless tests)" : "")});
  }
  return table(cells);
}

void appendList(std::string& out, std::string_view list, const std::vector<HistoryRow>& rows) {
  for (const HistoryRow& row : rows) {
    JsonLine(out)
        .text("list", list)
        .text("project", row.project)
        .text("file", row.file)
        .text("name", row.name)
        .integer("runs", static_cast<int64_t>(row.runs))
        .decimal("ms", row.ms)
        .integer("failures", static_cast<int64_t>(row.failures))
        .integer("flips", static_cast<int64_t>(row.flips));
  }
}

}  // namespace

std::string historyText(const HistoryAnswer& answer) {
  if (answer.runs == 0) return "No history yet: each `orkige-testd run` adds to it.\n";
  const std::string runs = counted(answer.runs, "run");
  std::string out = answer.slowest.empty()
                        ? "No durations in " + runs + ": smoke runs and parts of files are not timed.\n"
                        : "Slowest, over " + runs + ":\n" + tableOf(answer.slowest);
  if (answer.flakiest.empty()) {
    return out + "\nNo flaky test: none passed on a retry, or changed its verdict by itself.\n";
  }
  return out +
         "\nFlakiest (a flip is a pass on a retry, or a verdict that changed while the project and the "
         "settings did not):\n" +
         tableOf(answer.flakiest);
}

std::string historyJson(const HistoryAnswer& answer) {
  std::string out;
  appendList(out, "slowest", answer.slowest);
  appendList(out, "flakiest", answer.flakiest);
  return out;
}

}  // namespace testd
