#include "orchestrator/reports/step_summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "orchestrator/reports/conclusion.h"
#include "orchestrator/reports/highlights.h"
#include "orchestrator/reports/markup.h"

// User text is always escaped, and placed inside <pre> or a one-line <h3>, where Markdown is not parsed.
namespace testd {
namespace {

constexpr uint64_t githubLimit = limits::mib;
/// The size limit for one run, so that a step can hold several runs.
constexpr uint64_t maxPerRun = 256 * limits::kib;
constexpr size_t roomForNotes = 200;
constexpr size_t projectBytes = 200;
constexpr size_t summaryBlockBytes = 4000;

std::string heading(const Conclusion& run) {
  const SummaryRecord& counts = run.counts;
  const char* verdict = run.failed() ? "❌ Failed" : counts.total() == 0 ? "⚪ No test ran" : "✅ Passed";
  const Shard& shard = run.meta.settings.shard;
  return fmt::format(
      "\n\n<h3>{}: <code>{}</code>{}</h3>\n\n"
      "| Passed | Of them flaky | Failed | Errors | Skipped | Not run | Expected failures | Time |\n"
      "|--:|--:|--:|--:|--:|--:|--:|--:|\n"
      "| {} | {} | {} | {} | {} | {} | {} | {:.2f} s |\n\n",
      verdict, markupLine(clip(run.meta.project, projectBytes)),
      shard.count > 0 ? fmt::format(", shard {}/{}", shard.index, shard.count) : "",
      counts.passed - counts.xfailed, counts.flaky, counts.failed, counts.errors, counts.skipped,
      counts.notRun, counts.xfailed, counts.ms / 1000);
}

std::string block(std::string_view title, std::string_view text) {
  return fmt::format("<pre><b>{}</b>\n{}</pre>\n\n", markupLine(title), markupLines(text));
}

std::string block(const std::string& word, const Highlight& test) {
  const Verdict& verdict = test.verdict;
  return block(word + " " + test.key,
               verdict.message + (verdict.output.empty() ? "" : "\n\nprinted:\n" + verdict.output));
}

}  // namespace

std::string stepSummary(const Conclusion& run, const Highlights& highlights, uint64_t used) {
  const uint64_t room = std::min(maxPerRun, githubLimit - std::min(githubLimit, used));
  std::string out = heading(run);
  if (out.size() > room) return "";
  const auto add = [&](const std::string& text) {
    const bool fits = out.size() + text.size() + roomForNotes <= room;
    if (fits) out += text;
    return fits;
  };
  const auto addTests = [&](const std::vector<Highlight>& tests, size_t count, const char* word,
                            const char* what) {
    for (const Highlight& test : tests) {
      const char* failure = test.verdict.status == Status::fail ? "FAIL" : "ERROR";
      if (count == 0 || !add(block(word != nullptr ? word : failure, test))) break;
      --count;
    }
    if (count == 0) return;
    const std::string note = fmt::format("The log has {} more that {}.\n\n", count, what);
    if (out.size() + note.size() <= room) out += note;
  };

  for (const RunProblem& problem : run.problems)
    add(block(problem.title, clip(problem.detail, summaryBlockBytes)));
  addTests(highlights.failures(), run.counts.failed + run.counts.errors, nullptr, "did not pass");
  addTests(highlights.flaky(), run.counts.flaky, "FLAKY", "passed only on a retry");
  if (!run.warnings.empty()) add(block("warnings", trim(clip(run.warnings, summaryBlockBytes))));
  addTests(highlights.xfailed(), run.counts.xfailed, "XFAIL", "failed as expected");
  addTests(highlights.quarantined(), run.counts.quarantined, "QUARANTINED", "failed in quarantine");
  return out;
}

}  // namespace testd
