#include "proto/reports/ci_reports.h"

#include <fmt/core.h>
#include <unistd.h>

#include "proto/base/error.h"
#include "proto/reports/annotations.h"
#include "proto/reports/highlights.h"
#include "proto/reports/html_page.h"
#include "proto/reports/junit.h"
#include "proto/reports/lcov.h"
#include "proto/reports/report_file.h"
#include "proto/reports/step_summary.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

bool areOneFile(const std::string& a, const std::string& b) {
  std::error_code absent;
  const auto resolved = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, absent), absent);
  };
  return fs::equivalent(a, b, absent) || (!resolved(a).empty() && resolved(a) == resolved(b));
}

void requireOwnFiles(const ReportOptions& options, const std::vector<std::string>& artifacts) {
  std::vector<std::pair<std::string, std::string>> taken;
  taken.reserve(artifacts.size());
  for (const std::string& artifact : artifacts) taken.emplace_back(artifact, "is an artifact");
  for (const auto& [flag, path] :
       {std::pair{"--junit", options.junit}, {"--html", options.html}, {"--coverage", options.coverage}}) {
    if (path.empty() || ReportFile::isStream(path)) continue;
    for (const auto& [other, role] : taken) {
      if (!other.empty() && areOneFile(path, other))
        throw InputError(fmt::format("{} names {}, which {}", flag, other, role),
                         "give each report a file of its own");
    }
    taken.emplace_back(path, fmt::format("{} names too", flag));
  }
}

std::string repositoryRoot() {
  const std::string gitlab = environmentValue("CI_PROJECT_DIR");
  return gitlab.empty() ? environmentValue("GITHUB_WORKSPACE") : gitlab;
}

std::string cannotWriteJUnit(const std::string& path, const Error& why) {
  return fmt::format("cannot write the JUnit report {}: {}", printable(path), why.what());
}

template <class Report>
void writeReport(Report& report, const Conclusion& run, const std::string& path) {
  ReportFile file(path, ReportFile::Mode::replace);
  report.write(run, [&](std::string_view text) { file.write(text); });
  file.close();
}

std::string cannotWritePage(const std::string& path, const Error& why) {
  return fmt::format("cannot write the HTML report {}: {}", printable(path), why.what());
}

std::string cannotWriteLcov(const std::string& path, const Error& why) {
  return fmt::format("cannot write the coverage report {}: {}", printable(path), why.what());
}

void writeLcov(const Lcov& lcov, const std::string& path) {
  ReportFile file(path, ReportFile::Mode::replace);
  lcov.write([&](std::string_view text) { file.write(text); });
  file.close();
}

template <class Report>
void writeUnfinished(Report empty, const std::string& path) {
  if (!ReportFile::isStream(path)) writeReport(empty, Concluder().conclude(), path);
}

}  // namespace

CiReports::CiReports(ReportOptions options, const std::string& project,
                     const std::vector<std::string>& artifacts)
    : options_(std::move(options)) {
  requireOwnFiles(options_, artifacts);
  if (options_.github == "always" ||
      (options_.github == "auto" && environmentValue("GITHUB_ACTIONS") == "true"))
    highlights_ = std::make_unique<Highlights>(Checkout(project, environmentValue("GITHUB_WORKSPACE")));
  if (const std::string& path = options_.junit; !path.empty()) {
    try {
      writeUnfinished(JUnit(), path);
    } catch (const Error& error) {
      throw Error(cannotWriteJUnit(path, error), "name another place with --junit FILE");
    }
    junit_ = options_.junitFiles ? std::make_unique<JUnit>(Checkout(project, repositoryRoot()))
                                 : std::make_unique<JUnit>();
  }
  if (const std::string& path = options_.html; !path.empty()) {
    try {
      writeUnfinished(HtmlPage(project), path);
    } catch (const Error& error) {
      throw Error(cannotWritePage(path, error), "name another place with --html FILE");
    }
    page_ = std::make_unique<HtmlPage>(project);
  }
  if (const std::string& path = options_.coverage; !path.empty()) {
    lcov_ = std::make_unique<Lcov>(project);
    try {
      if (!ReportFile::isStream(path)) writeLcov(*lcov_, path);
    } catch (const Error& error) {
      throw Error(cannotWriteLcov(path, error), "name another place with --coverage FILE");
    }
  }
  if (junit_ || page_ || lcov_ || highlights_) concluder_ = std::make_unique<Concluder>();
}

CiReports::~CiReports() = default;

void CiReports::record(const Record& record) {
  if (!concluder_) return;
  concluder_->record(record);
  summarised_ = summarised_ || std::holds_alternative<SummaryRecord>(record);
  if (const auto* coverage = std::get_if<CoverageRecord>(&record); coverage != nullptr && lcov_)
    lcov_->add(*coverage);
  try {
    if (page_) page_->add(record);
  } catch (const Error& error) {
    page_.reset();
    complain(cannotWritePage(options_.html, error));
  }
  const auto* test = std::get_if<TestRecord>(&record);
  if (test == nullptr) return;
  if (highlights_) highlights_->add(*test);
  try {
    if (junit_) junit_->add(*test);
  } catch (const Error& error) {
    junit_.reset();
    complain(cannotWriteJUnit(options_.junit, error));
  }
}

void CiReports::flush() {
  if (summarised_) write();
}

int CiReports::finish(int exitCode) {
  write();
  return failed_ && exitCode != exitBadInput && exitCode < exitSignalBase ? exitNoVerdict : exitCode;
}

void CiReports::complain(const std::string& problem) {
  failed_ = true;
  writeAll(STDERR_FILENO, "error: " + problem + "\n");
}

void CiReports::writeCoverage(const Conclusion& run) {
  const std::string& path = options_.coverage;
  try {
    if (!run.meta.settings.coverage && !run.meta.utc.empty())
      throw Error("the run counted no lines", "run the tests with --coverage FILE");
    writeLcov(*lcov_, path);
  } catch (const Error& error) {
    return complain(cannotWriteLcov(path, error));
  }
  if (run.meta.settings.coverage && !ReportFile::isStream(path)) {
    writeAll(STDOUT_FILENO, fmt::format("{}{}: {}\n", lcov_->totals(),
                                        run.unfinished ? ", as far as the run got" : "", printable(path)));
  }
}

void CiReports::writePage(const Conclusion& run) {
  const std::string& path = options_.html;
  try {
    writeReport(*page_, run, path);
  } catch (const Error& error) {
    return complain(cannotWritePage(path, error));
  }
  if (!ReportFile::isStream(path)) writeAll(STDOUT_FILENO, fmt::format("page: {}\n", printable(path)));
}

void CiReports::write() {
  if (!concluder_) return;
  Conclusion run = std::exchange(concluder_, nullptr)->conclude();
  try {
    if (junit_) writeReport(*junit_, run, options_.junit);
  } catch (const Error& error) {
    complain(cannotWriteJUnit(options_.junit, error));
  }
  if (lcov_) writeCoverage(run);
  if (page_) writePage(run);
  if (!highlights_) return;

  if (failed_) run.problems.push_back({"a report was not written", "the job's log says why"});
  writeAll(STDOUT_FILENO, annotations(run, *highlights_));
  const std::string path = environmentValue("GITHUB_STEP_SUMMARY");
  if (path.empty()) return;
  try {
    ReportFile file(path, ReportFile::Mode::append);
    file.write(stepSummary(run, *highlights_, file.initialSize()));
    file.close();
  } catch (const Error& error) {
    complain(Error(fmt::format("cannot write the step summary {}: {}", printable(path), error.what()),
                   "GITHUB_STEP_SUMMARY names it; --github never does without")
                 .what());
  }
}

}  // namespace testd
