#include "orchestrator/reports/html_page.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "orchestrator/reports/markup.h"
#include "orchestrator/reports/page_assets.h"
#include "proto/base/text.h"
#include "proto/results/jsonl.h"
#include "proto/results/screenshots.h"
#include "proto/results/trace.h"
#include "proto/results/trace_json.h"

namespace testd {
namespace {

constexpr size_t blockBytes = limits::mib;
constexpr size_t keptTextBytes = 64 * limits::kib;
constexpr size_t keptWithoutRoomBytes = 300;

/// Wraps JSON in a script element. Only "<" is escaped, since nothing else can affect the HTML parser.
std::string dataBlock(std::string_view attributes, const std::string& json) {
  return fmt::format(R"(<script type="application/json" {}>)", attributes) +
         absl::StrReplaceAll(json, {{"<", "\\u003c"}}) + "</script>\n";
}

/// How a Content-Security-Policy names an asset: by its digest, in base 64.
std::string policySource(const PageAsset& asset) {
  return "'sha256-" + absl::Base64Escape(absl::HexStringToBytes(std::string(asset.sha256))) + "'";
}

/// The command to show when the page is made from an artifact, which does not record the real one.
std::string usualCommand(const std::string& project, const RunSettings& settings) {
  return std::string("orkige-testd ") + commandNameOf(settings) +
         (project.empty() ? "" : " --project " + shellQuote(project));
}

double roundedMs(double ms) { return std::round(plausibleMs(ms) * 1000) / 1000; }

const char* verdictOf(const Conclusion& run) {
  if (run.unfinished) return "Did not finish";
  if (run.failed()) return "Failed";
  return run.counts.total() == 0 ? "No test ran" : "Passed";
}

/// Returns the page up to its data. The script replaces the body, a fallback for viewers that block scripts.
std::string opening(const Conclusion& run) {
  const SummaryRecord& counts = run.counts;
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src {script}; style-src {style}; )"
      R"(img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{verdict}: {project}</title>
<style>{css}</style>
</head>
<body>
<div id="plain">
<h1>{verdict}: {project}</h1>
<p>{passed} passed, {failed} failed, {errors}, {xfailed}{quarantined}{skipped} skipped.</p>
<p>If this text stays, the file is incomplete or its script may not run here. Download it, and open it in a browser.</p>
</div>
)",
      fmt::arg("script", policySource(pageScript())), fmt::arg("style", policySource(pageStyle())),
      fmt::arg("css", pageStyle().text), fmt::arg("verdict", verdictOf(run)),
      fmt::arg("project", run.meta.project.empty() ? "tests" : markupLine(run.meta.project)),
      fmt::arg("passed", counts.passed - counts.xfailed),
      fmt::arg("quarantined",
               counts.quarantined > 0 ? fmt::format("{} failed in quarantine, ", counts.quarantined) : ""),
      fmt::arg("xfailed", counts.xfailed > 0 ? counted(counts.xfailed, "expected failure") + ", " : ""),
      fmt::arg("failed", counts.failed), fmt::arg("errors", counted(counts.errors, "error")),
      fmt::arg("skipped", counts.skipped));
}

}  // namespace

void HtmlPage::add(const Record& record) {
  if (const auto* meta = std::get_if<MetaRecord>(&record)) {
    begin(*meta);
  } else if (const auto* test = std::get_if<TestRecord>(&record)) {
    if (!endsRun(*test)) addTest(*test);
  } else if (const auto* warning = std::get_if<WarningRecord>(&record)) {
    addWarning(warning->file, warning->name, warning->message);
  } else if (const auto* traced = std::get_if<TraceRecord>(&record)) {
    addTrace(*traced);
  } else if (const auto* finding = std::get_if<FindingRecord>(&record)) {
    sources_.provide(finding->path, finding->source);
  } else if (std::holds_alternative<MapRecord>(record)) {
    addBlock("map", record);
  } else if (const auto* coverage = std::get_if<CoverageRecord>(&record); coverage != nullptr && explores_) {
    sources_.want(coverage->file);
    addBlock("coverage", record);
  }
}

void HtmlPage::addBlock(std::string_view name, const Record& record) {
  std::string json;
  appendRecord(json, record);
  spooled_ += spool_.add(dataBlock(fmt::format(R"(class="{}")", name), json)).size;
}

void HtmlPage::begin(const MetaRecord& meta) {
  explores_ = meta.settings.explore;
  const auto content = projectContent(project_);
  rerun_ = RerunCommand(command_.empty() ? usualCommand(project_, meta.settings) : command_, meta.settings,
                        content.get());
}

size_t HtmlPage::numberOf(const std::string& word) {
  return words_.try_emplace(word, words_.size()).first->second;
}

std::string HtmlPage::fitted(const std::string& text, bool failure) {
  size_t& room = (failure ? failures_ : others_).text;
  std::string kept = clip(text, std::clamp(room, keptWithoutRoomBytes, keptTextBytes));
  room -= std::min(room, kept.size());
  return kept;
}

void HtmlPage::beginRow(std::string_view kind, const std::string& file, const std::string& name) {
  if (rows_.size() >= blockBytes) endBlock();
  rows_ += fmt::format(R"({}["{}",{},)", rows_.empty() ? '[' : ',', kind, numberOf(file));
  appendString(rows_, name);
}

void HtmlPage::endBlock() {
  if (!rows_.empty()) spooled_ += spool_.add(dataBlock(R"(class="rows")", rows_ + "]")).size;
  rows_.clear();
}

void HtmlPage::addTest(const TestRecord& test) {
  const Verdict& verdict = test.verdict;
  lastFailed_ = verdict.isFailure();
  beginRow(nameOf(verdict.status), test.file, test.name);
  rows_ += fmt::format(",{},{},{},", numberOf(test.player), roundedMs(verdict.ms), roundedMs(test.atMs));
  {
    JsonLine more(rows_, "]");
    more.textIfAny("message", fitted(verdict.message, lastFailed_));
    more.textIfAny("stack", fitted(verdict.stack, lastFailed_));
    more.textIfAny("details", fitted(verdict.details, lastFailed_));
    if (test.failsInQuarantine()) more.text("quarantine", *test.quarantine);
    more.textIfAny("output", fitted(verdict.output, lastFailed_));
    more.textIfAny("cause", nameOf(verdict.cause)).textIfAny("scene", test.scene);
    if (!test.scene.empty()) more.integer("frames", verdict.frames);
    // The page's script derives the flags of most tests from their keys, so only the others are stored.
    if (const std::string flags = rerun_.flagsFor(test);
        flags != "--test '" + test.file + "::" + test.name + "'" &&
        flags != "--test " + test.file + "::" + test.name)
      more.text("rerun", flags);
    if (test.replaced) more.raw("replaced", "true");
    if (verdict.failedAsExpected()) more.raw("xfail", "true");
    if (test.flaky) more.raw("flaky", "true");
    if (!verdict.screenshots.empty()) {
      more.member("screenshots");
      addScreenshots(verdict.screenshots);
    }
  }
  for (const std::string& warning : verdict.warnings) addWarning(test.file, test.name, warning);
  if (!lastFailed_) return;
  sources_.want(test.file);
  sources_.wantPlacesIn(verdict.message);
  sources_.wantPlacesIn(verdict.stack);
}

void HtmlPage::addScreenshots(const std::vector<Screenshot>& screenshots) {
  size_t& room = (lastFailed_ ? failures_ : others_).screenshots;
  appendArray(rows_, screenshots, [&](const Screenshot& shot) {
    appendString(rows_ += '[', fitted(shot.name, lastFailed_));
    rows_ += fmt::format(",{},{}]", shot.frame, ++screenshots_);
    if (weigh(shot) > room) return;
    room -= weigh(shot);
    const std::string id = fmt::format(R"(id="screenshot-{}")", screenshots_);
    spooled_ += spool_.add(dataBlock(id, '"' + toBase64(shot.png) + '"')).size;
  });
}

void HtmlPage::addWarning(const std::string& file, const std::string& name, const std::string& message) {
  beginRow("warning", file, name);
  appendString(rows_ += ',', fitted(message, false));
  rows_ += ']';
}

void HtmlPage::addTrace(const TraceRecord& traced) {
  size_t& room = (lastFailed_ ? failures_ : others_).traces;
  const std::string text = room > 0 ? traceText(*traced.trace) : "";
  room -= std::min(room, text.size());
  beginRow("trace", traced.file, traced.name);
  rows_ += fmt::format(",{}]", ++traces_);
  if (text.empty()) return;
  spooled_ += spool_.add(dataBlock(fmt::format(R"(id="trace-{}")", traces_), text)).size;
  std::string_view last;
  for (const TraceFrame& frame : traced.trace->frames) {
    if (frame.at != std::exchange(last, frame.at)) sources_.wantPlacesIn(frame.at);
  }
}

std::string HtmlPage::describe(const Conclusion& run) const {
  const MetaRecord& meta = run.meta;
  const SummaryRecord& counts = run.counts;
  std::string out;
  {
    JsonLine object(out, "");
    object.text("verdict", verdictOf(run)).raw("failed", run.failed() ? "true" : "false");
    object.text("project", meta.project).text("utc", meta.utc).text("id", meta.run);
    object.text("engine", counts.engine).decimal("ms", roundedMs(counts.ms)).text("warnings", run.warnings);
    object.raw("filtered", std::to_string(counts.filtered)).raw("notRun", std::to_string(counts.notRun));
    object.text("seed", meta.run.empty() ? "" : std::to_string(meta.settings.seed));
    object.text("filters", join(meta.settings.selection.filters, ", "));
    const Shard& shard = meta.settings.shard;
    object.text("shard", shard.count > 0 ? fmt::format("{} of {}", shard.index, shard.count) : "");
    const std::string engine = command_.empty() ? rerun_.engineFlag(counts.engine) : "";
    object.text("command",
                (rerun_.start().empty() ? usualCommand(project_, meta.settings) : rerun_.start()) + engine);
    appendArray(object.member("problems"), run.problems, [&](const RunProblem& problem) {
      JsonLine(out, "").text("title", problem.title).text("detail", problem.detail);
    });
    std::vector<std::string_view> words(words_.size());
    for (const auto& [word, number] : words_) words[number] = word;
    appendArray(object.member("words"), words, [&](std::string_view word) { appendString(out, word); });
  }
  return out;
}

void HtmlPage::write(const Conclusion& run, const Spool::Sink& sink) {
  endBlock();
  sink(opening(run));
  sink(dataBlock(R"(id="run")", describe(run)));
  spool_.read({0, spooled_}, sink);
  sources_.read([&](const std::string& path, const FileRead& file) {
    std::string json;
    JsonLine(json, "").text("path", path).text(file ? "text" : "problem", file ? file.bytes : file.problem);
    sink(dataBlock(R"(class="source")", json));
  });
  sink(fmt::format("<script type=\"module\">{}</script>\n</body>\n</html>\n", pageScript().text));
}

}  // namespace testd
