#include "orchestrator/reports/annotations.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "orchestrator/reports/conclusion.h"
#include "orchestrator/reports/highlights.h"

namespace testd {
namespace {

/// GitHub drops anything in a step that exceeds these limits.
constexpr size_t maxOfALevel = 10;
constexpr size_t messageBytes = 4096;
constexpr size_t titleBytes = 255;

std::string asProperty(const std::string& text) {
  return absl::StrReplaceAll(text, {{"%", "%25"}, {":", "%3A"}, {",", "%2C"}});
}

/// Truncates `text` to `limit` bytes without splitting a character.
std::string head(const std::string& text, size_t limit) {
  constexpr std::string_view mark = "...";
  if (text.size() <= limit) return text;
  return std::string(wholeCharacters(text, limit - mark.size())).append(mark);
}

std::string command(std::string_view level, const SourcePlace& place, std::string_view title,
                    std::string_view message) {
  std::string out = fmt::format("::{} ", level);
  if (!place.file.empty()) out += "file=" + asProperty(printable(place.file)) + ",";
  if (!place.file.empty() && place.line > 0) out += fmt::format("line={},", place.line);
  // GitHub ignores an annotation with no message.
  const std::string text = printableLines(trim(message).empty() ? title : message);
  return fmt::format("{}title={}::{}\n", out, asProperty(head(printable(title), titleBytes)),
                     absl::StrReplaceAll(head(text, messageBytes), {{"%", "%25"}, {"\n", "%0A"}}));
}

}  // namespace

std::string annotations(const Conclusion& run, const Highlights& highlights) {
  std::string out;
  size_t errors = 0;
  for (const RunProblem& problem : run.problems) {
    if (++errors <= maxOfALevel) out += command("error", {}, problem.title, problem.detail);
  }
  for (const Highlight& test : highlights.failures()) {
    if (++errors <= maxOfALevel) out += command("error", test.place, test.key, test.verdict.message);
  }

  size_t warnings = 0;
  for (const Highlight& test : highlights.flaky()) {
    if (++warnings <= maxOfALevel)
      out += command("warning", test.place, test.key, "passed only on a retry\n" + test.verdict.message);
  }
  for (const Highlight& test : highlights.quarantined()) {
    if (++warnings <= maxOfALevel)
      out += command("warning", test.place, test.key, "failed in quarantine\n" + test.verdict.message);
  }
  for (const std::string_view warning : split(run.warnings, '\n')) {
    if (!warning.empty() && ++warnings <= maxOfALevel) out += command("warning", {}, "orkige-testd", warning);
  }

  if (errors > maxOfALevel || warnings > maxOfALevel) {
    out += command(
        "notice", {}, "orkige-testd",
        fmt::format("GitHub shows {} annotations of a kind. In all, {} did not pass and {} passed only on a "
                    "retry; the log has them all, and every warning.",
                    maxOfALevel, counted(run.counts.failed + run.counts.errors, "test"), run.counts.flaky));
  }
  return out;
}

}  // namespace testd
