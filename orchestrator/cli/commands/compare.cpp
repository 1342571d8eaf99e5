#include <fmt/core.h>
#include <unistd.h>

#include "orchestrator/cli/commands/compared_run.h"
#include "orchestrator/project/discovery.h"
#include "orchestrator/reports/ci_reports.h"
#include "orchestrator/reports/console/failure.h"
#include "orchestrator/run/replay/parting.h"
#include "proto/base/log_commands.h"
#include "proto/base/text.h"
#include "proto/project/project.h"

namespace testd {
namespace {

/// Runs a suite on two engines, and makes a run of its own from the results. In that run a test passes if its
/// verdicts agree and fails if they differ, so its artifact and reports always match the exit code.
class EngineComparison {
 public:
  EngineComparison(const RunOptions& options, const Project& project, RunLog& log)
      : options_(options),
        project_(project),
        log_(log),
        headless_(options, {}),
        real_(options, options.suite.players.engine),
        rerun_(commandOf(options), options.suite.settings, project.content.get()) {}

  RunEnd execute() {
    say("running on headless\n");
    if (auto cut = headless_.execute()) return {cut};
    if (headless_.results().tests.empty()) return {};
    say(fmt::format("\nrunning on {}\n", options_.compareWith));
    if (auto cut = real_.execute()) return {cut};
    const std::vector<ResultPair> pairs = pairResults(headless_.results(), real_.results());

    std::vector<const TestRecord*> toTrace;
    for (const ResultPair& pair : pairs) {
      if (!pair.agrees() && playedOnBoth(pair)) toTrace.push_back(pair.first);
    }
    if (!toTrace.empty()) say(fmt::format("\ntracing {}\n", counted(toTrace.size(), "test")));
    for (ComparedRun* run : {&headless_, &real_}) {
      if (auto cut = run->trace(toTrace, project_)) return {cut};
    }
    for (const ResultPair& pair : pairs) add(pair);
    return conclude();
  }

 private:
  static void say(const std::string& text) { print(withoutLogCommands(text)); }

  static bool playedOnBoth(const ResultPair& pair) {
    const auto played = [](const TestRecord* test) {
      return test != nullptr && !test->scene.empty() && test->verdict.status != Status::skip;
    };
    return played(pair.first) && played(pair.second);
  }

  /// A test that skips itself has no warning. One that the engine cannot run has.
  [[nodiscard]] bool isBeyondRealEngine(const ResultPair& pair) const {
    return pair.second != nullptr && pair.second->verdict.status == Status::skip &&
           real_.warnedOf(*pair.second);
  }

  void add(const ResultPair& pair) {
    TestRecord test = pair.either();
    test.flaky = test.flaky || (pair.second != nullptr && pair.second->flaky);
    Verdict& verdict = test.verdict;
    verdict.xfail.reset();
    if (pair.agrees()) {
      ++agreeing_;
      if (verdict.isFailure()) {
        ++failingOnBoth_;
        verdict.message = fmt::format("{} on both engines: {}", nameOf(verdict.status), verdict.message);
        verdict.status = Status::pass;
      }
    } else if (isBeyondRealEngine(pair)) {
      ++notCompared_;
      verdict = {.status = Status::skip, .message = "not compared: " + pair.second->verdict.message};
      skipped_ += printable(fmt::format("not compared {} ({})", testKey(test.file, test.name),
                                        pair.second->verdict.message)) +
                  "\n";
    } else {
      return addDifference(pair, std::move(test));
    }
    log_.add(std::move(test));
  }

  void addDifference(const ResultPair& pair, TestRecord test) {
    ++differing_;
    std::string text =
        describeResult(pair.first, "on headless") + describeResult(pair.second, "on " + options_.compareWith);
    if (playedOnBoth(pair)) text += printableLines(describeParting(pair));
    text = trim(text);
    differences_ += fmt::format("DIFFERS {}\n{}  rerun: {} {}\n\n", printable(testKey(test.file, test.name)),
                                indented(text, "  "), rerun_.start(), rerun_.flagsFor(test));
    test.verdict.status = Status::fail;
    test.verdict.message = "the two engines give different verdicts\n" + text;
    test.flaky = false;
    const Recording::Take* take = real_.traceOf(test);
    if (take != nullptr) test.verdict.screenshots = take->verdict.screenshots;
    log_.add(test);
    if (take != nullptr) log_.add(TraceRecord{test.file, test.name, 1, take->trace});
  }

  [[nodiscard]] std::string describeParting(const ResultPair& pair) const {
    std::string notes;
    const auto traceIn = [&](const ComparedRun& run, const TestRecord& test) -> const Trace* {
      const Recording::Take* take = run.traceOf(test);
      const std::string& engine = run.results().name;
      if (take == nullptr) {
        notes += fmt::format("it left no trace on {}\n", engine);
        return nullptr;
      }
      if (take->verdict.status != test.verdict.status) {
        notes += fmt::format("its trace on {} is of another try, whose status was {}\n", engine,
                             nameOf(take->verdict.status));
      }
      return take->trace.get();
    };
    const Trace* headless = traceIn(headless_, *pair.first);
    const Trace* real = traceIn(real_, *pair.second);
    if (headless == nullptr || real == nullptr) return notes;
    return notes + findParting(*headless, *real, options_.compareWith, options_.tolerance).text;
  }

  RunEnd conclude() {
    std::vector<std::string> engines;
    for (const ComparedRun* run : {&headless_, &real_}) {
      for (const auto& [file, name, message] : run->warnings())
        log_.add(WarningRecord{file, name, fmt::format("on {}: {}", run->results().name, message)});
      engines.push_back(run->results().summary.value_or(SummaryRecord()).engine);
    }
    log_.carryOver(headless_.results().summary.value_or(SummaryRecord()).filtered, 0);
    say(fmt::format("\n{}{}{}{}{}verdicts: {} agree{}, {} differ{}\n", differences_, skipped_,
                    skipped_.empty() ? "" : "\n", headless_.results().totals(), real_.results().totals(),
                    agreeing_, failingOnBoth_ > 0 ? fmt::format(" ({} failing on both)", failingOnBoth_) : "",
                    differing_, notCompared_ > 0 ? fmt::format(", {} not compared", notCompared_) : ""));
    return {.engine = join(engines, ", ")};
  }

  const RunOptions& options_;
  const Project& project_;
  RunLog& log_;
  ComparedRun headless_;
  ComparedRun real_;
  RerunCommand rerun_;
  /// These two are ready to print.
  std::string differences_;
  std::string skipped_;
  size_t agreeing_ = 0;
  size_t failingOnBoth_ = 0;
  size_t differing_ = 0;
  size_t notCompared_ = 0;
};

/// Returns why a comparison did not pass, unless a verdict that differs shows that already.
std::string unexplainedEnding(const RunEnd& ending, const SummaryRecord& counts) {
  if (ending.cut) return ending.cut->reason;
  if (counts.exitCode == exitNoTests) return "no test ran on both engines";
  if (counts.exitCode != exitFailed || counts.failed > 0) return "";
  if (counts.errors > 0) return "a folder of the project cannot be searched";
  return counts.flaky > 0 ? "a flaky test (--fail-on-flaky) or a warning (--strict) fails the run"
                          : "under --strict a warning fails the run, and a test that is not compared has one";
}

}  // namespace

int compareEngines(const RunOptions& options) {
  const SuiteOptions& suite = options.suite;
  const std::time_t started = std::time(nullptr);
  CiReports reports(options.reports, suite.project, {options.output.artifact.report});
  reports.setCommand(commandOf(options));
  const Project project = openProject(suite.project);
  const Discovery found = discover(*project.content, suite.settings);
  auto artifact = std::make_unique<Artifact>(options.output.artifact, started);
  const std::string path = artifact->path();
  RunLog log(std::move(artifact), reports, suite.exitPolicy);
  log.begin(project, found, suite.settings, started);

  RunEnd ending;
  try {
    if (!log.failure()) ending = EngineComparison(options, project, log).execute();
  } catch (const Error& error) {
    ending.cut = CancelReason::byError(error);
  }
  const int exitCode = log.finish(ending);
  if (!ending.cut) ending.cut = log.failure();
  if (const std::string why = unexplainedEnding(ending, log.counts()); !why.empty())
    writeAll(STDERR_FILENO, withoutLogCommands("error: " + indented(why, "")));
  writeAll(STDOUT_FILENO, withoutLogCommands("report: " + printable(path) + "\n"));
  return reports.finish(exitCode);
}

}  // namespace testd
