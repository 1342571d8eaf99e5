#include "orchestrator/reports/console/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "orchestrator/reports/console/failure.h"
#include "proto/base/error.h"
#include "proto/base/file.h"
#include "proto/base/log_commands.h"
#include "proto/base/text.h"
#include "proto/results/trace.h"

namespace testd {
namespace {

constexpr size_t recapLength = 20;
constexpr size_t triedMessageBytes = 1000;
constexpr double redrawEveryMs = 50;
constexpr std::string_view eraseLine = "\r\x1b[K";

void writeToProcess(Console::Stream stream, std::string_view text) {
  writeAll(stream == Console::Stream::out ? STDOUT_FILENO : STDERR_FILENO, text);
}

/// The command that makes the run's HTML page.
std::string pageCommand(const ConsoleOptions& options) {
  const std::string project = options.project.empty() ? "" : " --project " + shellQuote(options.project);
  return printable(
      fmt::format("orkige-testd report {}{} --html report.html", shellQuote(options.report), project));
}

}  // namespace

Console::Console(ConsoleOptions options, std::shared_ptr<const Content> content, Writer writer)
    : options_(std::move(options)),
      content_(std::move(content)),
      writer_(writer ? std::move(writer) : writeToProcess) {}

void Console::declared(const std::string& file, const std::vector<Declaration>& tests) {
  emptyRun_.declared(file, tests);
  leftOut_.declared(file);
  for (const Declaration& test : tests) expected_ += test.selected ? 1 : 0;
}

void Console::record(const Record& record) {
  std::visit([this](const auto& each) { show(each); }, record);
}

void Console::show(const MetaRecord& meta) {
  settings_ = meta.settings;
  leftOut_.begin(meta, content_.get());
  if (!settings_.each.empty() || !settings_.matrix.empty()) table_.emplace(settings_);
  emptyRun_.setSmoke(meta.settings.smokeFrames > 0);
  if (!options_.command.empty()) rerun_ = RerunCommand(options_.command, meta.settings, content_.get());
  if (options_.quiet) return;
  const Shard& shard = settings_.shard;
  out_ += fmt::format(
      "{}: {}, {}\n", options_.terminal.paint(Terminal::bold, printable(meta.project)),
      settings_.explore ? "exploring" : counted(meta.files, "file"),
      options_.runner + (shard.count > 0 ? fmt::format(", shard {}/{}", shard.index, shard.count) : ""));
}

void Console::show(const StartRecord& start) {
  slow_.started(start, clock_.ms());
  if (options_.terminal.live) liveTest_ = testKey(start.file, start.name);
}

std::string Console::heading(const TestRecord& test) const {
  const Terminal& terminal = options_.terminal;
  const Verdict& verdict = test.verdict;
  const std::string key = printable(testKey(test.file, test.name));
  if (verdict.status == Status::skip) {
    return fmt::format("{} {} ({})\n", terminal.paint(Terminal::yellow, "skip "), key,
                       printable(verdict.message));
  }
  if (verdict.failedAsExpected() && !test.flaky && !test.replaced) {
    return fmt::format("{} {} ({})\n", terminal.paint(Terminal::yellow, "xfail"), key,
                       printable(verdict.xfail.value_or("")));
  }
  std::string facts = formatDuration(verdict.ms);
  if (verdict.frames > 0) facts += ", " + counted(verdict.frames, "frame");
  if (verdict.cause != Cause::none) facts += fmt::format(", {}", nameOf(verdict.cause));
  if (test.replaced || test.attempts > 1) facts += fmt::format(", try {}", test.attempts);
  if (test.quarantine) facts += ", in quarantine: " + printable(*test.quarantine);
  std::string word = terminal.paint(test.quarantine ? Terminal::yellow : Terminal::red,
                                    verdict.status == Status::fail ? "FAIL " : "ERROR");
  if (verdict.status == Status::pass) word = terminal.paint(Terminal::green, "pass ");
  if (test.replaced || test.flaky) word = terminal.paint(Terminal::yellow, test.flaky ? "FLAKY" : "RETRY");
  return std::move(word) + ' ' + key + ' ' + terminal.paint(Terminal::dim, '(' + facts + ')') + '\n';
}

std::string Console::explain(const TestRecord& test) const {
  std::string text = explainFailure(test, sources_, options_.terminal);
  if (const size_t count = test.verdict.screenshots.size(); count > 0) {
    text += options_.terminal.paint(Terminal::dim, count == 1 ? "    screenshot: " : "    screenshots: ") +
            (options_.page.empty() ? pageCommand(options_) : "in " + printable(options_.page)) + "\n";
  }
  if (!options_.command.empty())
    text += rerunLine(std::string(trim(rerun_.start() + " " + rerun_.flagsFor(test))), options_.terminal);
  return text;
}

void Console::notice(const std::string& text) { err_ += "note: " + indented(text, ""); }

void Console::show(const TestRecord& test) {
  const Verdict& verdict = test.verdict;
  slow_.ended(test);
  leftOut_.note(test);
  lastFailed_ = verdict.isFailure() && !test.replaced;
  if (test.replaced) {
    // A lost player is already reported by a warning.
    if (verdict.cause != Cause::lost)
      out_ += heading(test) + indented(clip(verdict.message, triedMessageBytes), "    ");
    return;
  }
  if (test.file.empty()) {
    err_ += "error: " + indented(verdict.message, "");
    return;
  }
  ++done_;
  if (table_) table_->add(test);
  if (verdict.isFailure()) {
    if (test.quarantine || recap_.add(heading(test), verdict) || options_.verbose) {
      out_ += "\n" + heading(test) + explain(test) + "\n";
    } else if (!options_.quiet && !options_.terminal.live) {
      out_ += heading(test);
    }
  } else if (test.flaky) {
    out_ += heading(test);
    if (flaky_.size() < recapLength) flaky_.push_back(heading(test));
  } else if (options_.verbose) {
    out_ += heading(test) + showOutput(verdict.output, options_.terminal);
  } else if (!options_.quiet && (!options_.terminal.live || settings_.explore ||
                                 verdict.status == Status::skip || verdict.failedAsExpected())) {
    out_ += heading(test);
  }
  for (const std::string& warning : verdict.warnings) show(WarningRecord{test.file, test.name, warning});
}

void Console::show(const WarningRecord& warning) {
  ++warnings_;
  const std::string about = warning.name.empty() ? "" : testKey(warning.file, warning.name) + ": ";
  out_ += options_.terminal.paint(Terminal::yellow, "warning: ") + printable(about + warning.message) + "\n";
}

void Console::show(const TraceRecord& traced) {
  ++traces_;
  if (lastFailed_ && tracedFailure_.empty()) tracedFailure_ = testKey(traced.file, traced.name);
  // In a determinism check, the test's message already holds the note.
  if (!traced.trace->note.empty() && !settings_.checkDeterminism)
    notice(testKey(traced.file, traced.name) + ": " + traced.trace->note);
}

void Console::show(const FindingRecord& finding) {
  // A failure's message already has its test.
  if ((finding.isError && finding.isConfirmed) || options_.quiet) return;
  out_ += indented(testOf(finding), "    ") + "\n";
}

void Console::show(const SearchRecord& search) {
  if (options_.quiet) return;
  out_ += fmt::format("explored {} and {}", counted(search.frames, "frame"), counted(search.states, "state"));
  if (lines_.total() > 0)
    out_ += fmt::format(", and reached {} of {}", lines_.reached(), counted(lines_.total(), "line"));
  const bool isTimed = settings_.exploring.searchFrames == 0 && search.budget > 0;
  out_ += isTimed ? fmt::format("; --frames {} repeats this search\n", search.budget) : "\n";
}

std::string Console::counts(const SummaryRecord& summary) const {
  std::vector<std::string> parts{
      fmt::format("{} passed", summary.passed - std::min(summary.xfailed, summary.passed)),
      fmt::format("{} failed", summary.failed)};
  if (summary.errors > 0) parts.push_back(counted(summary.errors, "error"));
  if (summary.flaky > 0) parts.front() += fmt::format(" ({} flaky)", summary.flaky);
  if (summary.xfailed > 0) parts.push_back(counted(summary.xfailed, "expected failure"));
  if (summary.quarantined > 0) parts.push_back(fmt::format("{} failed in quarantine", summary.quarantined));
  if (summary.skipped > 0) parts.push_back(fmt::format("{} skipped", summary.skipped));
  if (summary.filtered > 0) parts.push_back(fmt::format("{} filtered out", summary.filtered));
  if (summary.notRun > 0) parts.push_back(fmt::format("{} not run", summary.notRun));
  if (warnings_ > 0) parts.push_back(counted(warnings_, "warning"));
  return options_.terminal.paint(summary.exitCode == exitPassed ? Terminal::green : Terminal::red,
                                 join(parts, ", "));
}

void Console::show(const SummaryRecord& summary) {
  ended_ = true;
  if (table_) out_ += table_->show(options_.terminal, options_.verbose);
  if (!flaky_.empty()) {
    out_ +=
        "\n" + options_.terminal.paint(Terminal::bold, "Passed only on a retry:") + "\n" + join(flaky_, "");
    out_ +=
        summary.flaky > flaky_.size() ? fmt::format("and {} more\n\n", summary.flaky - flaky_.size()) : "\n";
  }
  out_ += recap_.show(options_.terminal);
  if (const std::string text = leftOut_.describe(summary); !text.empty())
    out_ += options_.terminal.paint(Terminal::yellow, "left out: ") + printable(text) + "\n";
  if (summary.exitCode == exitNoTests && summary.skipped == 0 && !options_.nothingSelected.empty())
    emptyBecause_ = options_.nothingSelected;
  if (summary.exitCode == exitNoTests)
    err_ += emptyBecause_.empty() ? emptyRun_.explain(settings_.selection, options_.project) : emptyBecause_;
  if (summary.exitCode == exitFailed && recap_.failures() == 0) {
    err_ += summary.flaky == 0 ? "error: under --strict a warning fails the run\n"
            : warnings_ == 0
                ? "error: under --fail-on-flaky a flaky test fails the run\n"
                : "error: a flaky test (--fail-on-flaky) or a warning (--strict) fails the run\n";
  }
  if (!tracedFailure_.empty()) {
    const std::string hint = fmt::format("To read a trace: orkige-testd trace {} --test {}",
                                         shellQuote(options_.report), shellQuote(printable(tracedFailure_)));
    out_ += options_.terminal.paint(Terminal::dim, printable(hint)) + "\n";
  }
  if (traces_ > 0 && options_.page.empty()) {
    const std::string hint = fmt::format("To watch {}: {}", counted(traces_, "trace"), pageCommand(options_));
    out_ += options_.terminal.paint(Terminal::dim, hint) + "\n";
  }
  out_ += fmt::format("{} in {}\nreport: {}\n", counts(summary), formatDuration(summary.ms),
                      printable(options_.report));
}

std::string Console::progressLine() const {
  constexpr size_t barWidth = 20;
  const size_t total = std::max({expected_, done_, size_t{1}});
  const size_t filled = barWidth * done_ / total;
  std::string line = fmt::format("[{}{}] {}/{}", std::string(filled, '='),
                                 std::string(barWidth - filled, ' '), done_, total);
  if (recap_.failures() > 0) line += fmt::format(", {} failed", recap_.failures());
  if (settings_.explore) line = printable(progress_);
  line += fmt::format("  {:.1f} s  {}", clock_.ms() / 1000, printable(liveTest_));
  // A wrapped line could not be erased. Counting bytes is safe: no character has more columns than bytes.
  return std::string(wholeCharacters(line, options_.terminal.columns - 1));
}

void Console::flush() {
  for (const std::string& text : ended_ ? std::vector<std::string>() : slow_.due(clock_.ms())) notice(text);
  const bool hasText = !out_.empty() || !err_.empty();
  const bool redraw =
      options_.terminal.live && !ended_ && (hasText || clock_.ms() - drawnAtMs_ >= redrawEveryMs);
  if (progressShown_ && (hasText || redraw)) {
    writer_(Stream::out, eraseLine);
    progressShown_ = false;
  }
  if (!out_.empty()) writer_(Stream::out, withoutLogCommands(out_));
  if (!err_.empty()) writer_(Stream::err, withoutLogCommands(err_));
  out_.clear();
  err_.clear();
  if (redraw) {
    writer_(Stream::out, progressLine());
    progressShown_ = true;
    drawnAtMs_ = clock_.ms();
  }
}

}  // namespace testd
