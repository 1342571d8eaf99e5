#include <fmt/core.h>

#include "orchestrator/cli/commands/commands.h"
#include "orchestrator/cli/commands/options.h"
#include "orchestrator/cli/commands/past_run.h"
#include "orchestrator/reports/ci_reports.h"
#include "orchestrator/reports/console/failure.h"
#include "orchestrator/reports/stale_reports.h"
#include "orchestrator/run/artifact_reader.h"
#include "proto/base/error.h"
#include "proto/base/log_commands.h"
#include "proto/base/text.h"

namespace testd {
namespace {

/// `reporter` receives every record too.
PastRun readPastRun(const std::string& path, bool everyTest, Reporter* reporter = nullptr) {
  PastRun run(printable(path), everyTest);
  readArtifact(path, [&](const Record& record) {
    if (reporter != nullptr) reporter->record(record);
    run.record(record);
  });
  return run;
}

std::string message(const TestRecord& test) {
  return test.verdict.message.empty() ? "" : indented(test.verdict.message, "    ");
}

std::string failures(const PastRun& run) {
  std::string out;
  for (const TestRecord& test : run.tests) {
    if (test.verdict.failedAsExpected()) {
      out += fmt::format("xfail {} ({})\n", printable(testKey(test.file, test.name)),
                         printable(test.verdict.xfail.value_or("")));
    }
    if (!test.verdict.isFailure()) continue;
    out += fmt::format("{} {}{}\n{}\n", test.verdict.status == Status::fail ? "FAIL " : "ERROR",
                       printable(testKey(test.file, test.name)), test.quarantine ? " (in quarantine)" : "",
                       message(test));
  }
  return out + run.totals();
}

std::string differences(const PastRun& first, const PastRun& second) {
  const std::vector<ResultPair> pairs = pairResults(first, second);
  std::string out;
  size_t agreeing = 0;
  for (const ResultPair& pair : pairs) {
    if (pair.agrees()) {
      ++agreeing;
      continue;
    }
    const std::string sides =
        describeResult(pair.first, "in " + first.name) + describeResult(pair.second, "in " + second.name);
    out += fmt::format("DIFFERS {}\n{}\n", printable(testKey(pair.either().file, pair.either().name)),
                       indented(sides, "  "));
  }
  const bool whole = first.summary && second.summary && first.cutShort.empty() && second.cutShort.empty();
  return fmt::format("{}{}{}verdicts: {} agree, {} differ{}\n", out, first.totals(), second.totals(),
                     agreeing, pairs.size() - agreeing, whole ? "" : ", but a run did not finish");
}

}  // namespace

CommandSpec reportCommand() {
  struct Options {
    std::string artifact;
    std::string against;
    ReportOptions reports;
    std::string project;
  };
  const auto options = std::make_shared<Options>();
  Flags flags{
      flag::text("artifact", "FILE", options->artifact, "A run's .jsonl file, ours or Orkige's"),
      flag::text("--against", "FILE", options->against, "List the verdicts that differ in this other run")};
  addReportFlags(flags, options->reports, options->project);
  CommandSpec command{
      "report", "Show a run's failures or how two runs differ, or write reports for CI", flags, "",
      [options](const Given& given) {
        if (!given.contains("artifact"))
          throw InputError("report needs an artifact", "name a run's .jsonl file");
        CiReports reports(options->reports, options->project, {options->artifact, options->against});
        const bool compares = given.contains("--against");
        const PastRun run = readPastRun(options->artifact, compares, &reports);
        print(withoutLogCommands(compares ? differences(run, readPastRun(options->against, true))
                                          : failures(run)));
        return reports.finish(exitPassed);
      }};
  command.prepare = [](const std::vector<std::string>& words, const Given&) {
    withdrawReportsNamedIn(words, {});
  };
  return command;
}

}  // namespace testd
