#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "orchestrator/reports/console/empty_run.h"
#include "orchestrator/reports/console/left_out.h"
#include "orchestrator/reports/console/recap.h"
#include "orchestrator/reports/console/rerun_command.h"
#include "orchestrator/reports/console/slow_tests.h"
#include "orchestrator/reports/console/source_cache.h"
#include "orchestrator/reports/console/style.h"
#include "orchestrator/reports/console/variant_table.h"
#include "orchestrator/reports/line_counts.h"
#include "orchestrator/run/reporter.h"
#include "proto/base/stopwatch.h"

namespace testd {

class Content;

struct ConsoleOptions {
  Terminal terminal;
  /// Shows only failures, warnings and the summary.
  bool quiet = false;
  /// Shows a line for each test even on a terminal, and the output of passing tests.
  bool verbose = false;
  /// A test that runs for this long gets a notice.
  double slowSeconds = 30;
  /// The project as the user named it.
  std::string project;
  /// The command that starts this run, without its settings and selection.
  std::string command;
  /// The artifact's path.
  std::string report;
  /// Who runs the tests, such as "2 players".
  std::string runner;
  /// The HTML report's path, if one was asked for.
  std::string page;
  /// The error to show if no test is selected, for a run whose selection the user did not type.
  std::string nothingSelected;
};

/// Shows a run as it goes: one redrawn line of progress on a terminal, a plain line for each test
/// elsewhere. Failures are explained as they arrive.
class Console final : public Reporter {
 public:
  enum class Stream { out, err };
  using Writer = std::function<void(Stream, std::string_view)>;

  /// By default it writes to stdout and stderr, and carries on when nobody reads them. With no `content`
  /// it shows no source.
  Console(ConsoleOptions options, std::shared_ptr<const Content> content, Writer writer = {});

  void declared(const std::string& file, const std::vector<Declaration>& tests) override;
  void record(const Record& record) override;
  void notice(const std::string& text) override;
  void flush() override;

  /// For a run on a server, which does not send declarations, these set the number of selected tests known so
  /// far, and the explanation to show if no test runs.
  void expect(size_t tests) { expected_ = tests; }
  void explainEmptyRun(std::string text) { emptyBecause_ = std::move(text); }
  /// Sets the text that a terminal shows in place of the bar of progress.
  void setProgress(std::string text) { progress_ = std::move(text); }
  /// Adds an item to the summary's "left out" line, such as "2 earlier failures".
  void alsoLeftOut(std::string text) { leftOut_.add(std::move(text)); }

 private:
  void show(const MetaRecord& meta);
  void show(const StartRecord& start);
  void show(const TestRecord& test);
  void show(const WarningRecord& warning);
  void show(const TraceRecord& traced);
  void show(const CoverageRecord& coverage) {
    if (settings_.explore) lines_.add(coverage);
  }
  void show(const SummaryRecord& summary);
  void show(const FindingRecord& finding);
  void show(const MapRecord& /*map*/) {}
  void show(const SearchRecord& search);
  [[nodiscard]] std::string heading(const TestRecord& test) const;
  [[nodiscard]] std::string explain(const TestRecord& test) const;
  [[nodiscard]] std::string progressLine() const;
  [[nodiscard]] std::string counts(const SummaryRecord& summary) const;

  ConsoleOptions options_;
  std::shared_ptr<const Content> content_;
  mutable SourceCache sources_{content_.get()};
  Writer writer_;
  EmptyRunExplainer emptyRun_;
  std::string emptyBecause_;
  RunSettings settings_;
  RerunCommand rerun_;
  std::optional<VariantTable> table_;
  std::string out_;
  std::string err_;

  Stopwatch clock_;
  SlowTests slow_{options_.slowSeconds};
  double drawnAtMs_ = 0;
  bool progressShown_ = false;
  bool ended_ = false;
  std::string liveTest_;
  std::string progress_;
  size_t expected_ = 0;
  size_t done_ = 0;
  size_t warnings_ = 0;
  size_t traces_ = 0;
  Recap recap_;
  /// The key of the first test that failed and has a trace.
  std::string tracedFailure_;
  bool lastFailed_ = false;
  std::vector<std::string> flaky_;
  LeftOut leftOut_;
  LineCounts lines_;
};

}  // namespace testd
