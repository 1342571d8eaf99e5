#include "orchestrator/reports/junit.h"

#include <fmt/core.h>

#include <algorithm>

#include "orchestrator/reports/markup.h"

namespace testd {
namespace {

constexpr std::string_view runSuite = "orkige-testd";
/// Long text is cut, because GitLab rejects a report over 30 MB. The artifact has the full text.
constexpr size_t junitTextBytes = 64 * limits::kib;
constexpr size_t headlineBytes = 1000;

std::string seconds(double ms) { return fmt::format("{:.3f}", plausibleMs(ms) / 1000); }

/// Turns "tests/ui/menu.test.lua" into "tests.ui.menu". Jenkins treats the last part as the class.
std::string classNameOf(std::string_view file) {
  for (const std::string_view ending : {".lua", ".test"}) {
    if (file.ends_with(ending)) file.remove_suffix(ending.size());
  }
  std::string name(file.empty() ? runSuite : file);
  std::replace(name.begin(), name.end(), '.', '_');
  std::replace(name.begin(), name.end(), '/', '.');
  return name;
}

std::string element(std::string_view name, const std::string& text) {
  return text.empty() ? "" : fmt::format("<{0}>{1}</{0}>", name, markupLines(clip(text, junitTextBytes)));
}

std::string headline(std::string_view message) {
  return markupLine(clip(std::string(message.substr(0, message.find('\n'))), headlineBytes));
}

std::string failureAttributes(const Verdict& verdict) {
  const char* type = verdict.cause == Cause::none ? nameOf(verdict.status) : nameOf(verdict.cause);
  return fmt::format(R"( type="{}" message="{}")", type, headline(verdict.message));
}

/// GitLab shows an element's text and Jenkins its message, so the text repeats the message.
std::string trace(const Verdict& verdict) {
  std::string text = verdict.message;
  for (const std::string_view call : split(verdict.stack, '\n')) {
    if (!call.empty()) text.append("\n  at ").append(call);
  }
  return verdict.details.empty() ? text : text + "\n" + verdict.details;
}

std::string outcome(const TestRecord& test) {
  const Verdict& verdict = test.verdict;
  if (verdict.status == Status::pass && !verdict.xfail) return "";
  const std::string text = markupLines(clip(trace(verdict), junitTextBytes));
  // JUnit has no element for an expected failure. pytest writes one as a skip with a type too.
  if (verdict.failedAsExpected()) {
    return fmt::format("      <skipped type=\"xfail\" message=\"expected failure: {}\">{}</skipped>\n",
                       headline(verdict.xfail.value_or("")), text);
  }
  if (test.failsInQuarantine()) {
    return fmt::format(
        "      <skipped type=\"quarantine\" message=\"failed in quarantine: {}\">{}</skipped>\n",
        headline(test.quarantine.value_or("")), text);
  }
  if (verdict.status == Status::skip)
    return fmt::format("      <skipped message=\"{}\">{}</skipped>\n", headline(verdict.message), text);
  return fmt::format("      <{0}{1}>{2}</{0}>\n", verdict.status == Status::fail ? "failure" : "error",
                     failureAttributes(verdict), text);
}

}  // namespace

JUnit::Suite& JUnit::suiteOf(const std::string& file) {
  const auto [found, isNew] = suites_.try_emplace(file);
  Suite& suite = found->second;
  if (!isNew) return suite;
  // GitLab keeps only the first of two cases with one class and name.
  std::string name = classNameOf(file);
  for (int number = 2; !classNames_.insert(name).second; ++number)
    name = fmt::format("{}_{}", classNameOf(file), number);
  suite.attributes = fmt::format(R"(classname="{}")", markupLine(name));
  if (checkout_ && !file.empty()) {
    const std::string path = checkout_->pathOf(file);
    suite.attributes += fmt::format(R"( file="{}")", markupLine(path.empty() ? file : path));
  }
  return suite;
}

void JUnit::extend(Suite& suite, Spool::Piece piece) {
  if (!suite.cases.empty() && suite.cases.back().offset + suite.cases.back().size == piece.offset) {
    suite.cases.back().size += piece.size;
  } else {
    suite.cases.push_back(piece);
  }
}

void JUnit::add(const TestRecord& test) {
  const Verdict& verdict = test.verdict;
  if (!test.replaced) {
    if (!endsRun(test)) addCase(test);
  } else if (verdict.isFailure()) {
    const std::string inside = failureAttributes(verdict) + ">" + element("stackTrace", trace(verdict)) +
                               element("system-out", verdict.output);
    tries_[{test.file, test.name}].push_back({verdict.status, spool_.add(inside)});
  }
}

void JUnit::addCase(const TestRecord& test) {
  const Verdict& verdict = test.verdict;
  Suite& suite = suiteOf(test.file);
  ++suite.counts.tests;
  suite.counts.failures += test.failsTheRun() && verdict.status == Status::fail ? 1 : 0;
  suite.counts.errors += test.failsTheRun() && verdict.status == Status::error ? 1 : 0;
  suite.counts.skipped +=
      verdict.status == Status::skip || verdict.failedAsExpected() || test.failsInQuarantine() ? 1 : 0;
  suite.counts.ms += plausibleMs(verdict.ms);

  std::string text = fmt::format(R"(    <testcase name="{}" {} time="{}")",
                                 test.name.empty() ? "(the file)" : markupLine(test.name), suite.attributes,
                                 seconds(verdict.ms));
  const auto tries = tries_.extract({test.file, test.name});
  if (verdict.status == Status::pass && !verdict.xfail && verdict.output.empty() && !tries) {
    extend(suite, spool_.add(text + "/>\n"));
    return;
  }
  text += ">\n" + outcome(test);
  for (const Try& earlier : tries ? tries.mapped() : std::vector<Try>()) {
    const std::string name = std::string(verdict.status == Status::pass ? "flaky" : "rerun") +
                             (earlier.status == Status::fail ? "Failure" : "Error");
    extend(suite, spool_.add(text.append("      <").append(name)));
    extend(suite, earlier.inside);
    text = "</" + name + ">\n";
  }
  if (!verdict.output.empty()) text += "      " + element("system-out", verdict.output) + "\n";
  extend(suite, spool_.add(text + "    </testcase>\n"));
}

void JUnit::addRunCases(const Conclusion& run) {
  while (run.unfinished && !tries_.empty()) {
    const auto [file, name] = tries_.begin()->first;
    addCase({file, name, Verdict::error(Cause::incomplete, "the run ended before this had a last try")});
  }
  for (const RunProblem& problem : run.problems) {
    addCase({.name = problem.title,
             .verdict = Verdict::error(run.unfinished ? Cause::incomplete : Cause::none, problem.detail)});
  }
  if (run.problems.empty() && run.counts.total() == 0) {
    addCase({.name = "no test ran",
             .verdict = {.status = Status::skip, .message = "an empty shard, or a run with --allow-empty"}});
  }
  if (!run.warnings.empty()) suiteOf("");
}

void JUnit::write(const Conclusion& run, const Spool::Sink& sink) {
  addRunCases(run);
  Counts all;
  for (const auto& [file, suite] : suites_) {
    all.tests += suite.counts.tests;
    all.failures += suite.counts.failures;
    all.errors += suite.counts.errors;
  }
  sink("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  sink(fmt::format("<testsuites name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" time=\"{}\">\n",
                   markupLine(run.meta.project.empty() ? runSuite : std::string_view(run.meta.project)),
                   all.tests, all.failures, all.errors, seconds(run.counts.ms)));
  const std::string timestamp = run.meta.utc.empty() ? "" : " timestamp=\"" + markupLine(run.meta.utc) + "\"";
  for (const auto& [file, suite] : suites_) {
    const Counts& counts = suite.counts;
    sink(fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" time=\"{}\"{}>\n",
        markupLine(file.empty() ? runSuite : std::string_view(file)), counts.tests, counts.failures,
        counts.errors, counts.skipped, seconds(counts.ms), timestamp));
    for (const Spool::Piece& piece : suite.cases) spool_.read(piece, sink);
    if (file.empty() && !run.warnings.empty()) sink("    " + element("system-err", run.warnings) + "\n");
    sink("  </testsuite>\n");
  }
  sink("</testsuites>\n");
}

}  // namespace testd
