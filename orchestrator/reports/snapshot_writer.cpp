#include "orchestrator/reports/snapshot_writer.h"

#include <fmt/core.h>

#include "orchestrator/reports/report_file.h"
#include "proto/base/text.h"
#include "proto/project/content.h"

namespace testd {

namespace fs = std::filesystem;

void SnapshotWriter::record(const Record& record) {
  const auto* test = std::get_if<TestRecord>(&record);
  if (test == nullptr || test->replaced) return;
  for (const SnapshotFile& file : test->verdict.snapshots) {
    try {
      write(file, testKey(test->file, test->name));
    } catch (const Error& error) {
      const char* outcome = written_.contains(file.path) ? "may be wrong" : "was not updated";
      failure_.emplace(fmt::format("{} {}: {}", printable(file.path), outcome, error.problem()),
                       error.hint());
    }
  }
}

void SnapshotWriter::write(const SnapshotFile& file, const std::string& test) {
  // A player, or a server, must not choose what else is overwritten.
  std::error_code problem;
  const fs::path path = fs::weakly_canonical(project_ / file.path, problem);
  if (problem || !isProjectRelative(file.path) || fs::is_symlink(fs::symlink_status(path, problem)) ||
      !path.native().starts_with((project_ / "tests/snapshots/").native()) ||
      !(file.path.ends_with(".png") || file.path.ends_with(".txt")))
    throw Error("it is not a snapshot inside the project's own tests/snapshots/");
  const auto [earlier, isFirst] = written_.emplace(file.path, Written{test, stableHash(file.content)});
  if (earlier->second.digest != stableHash(file.content)) {
    throw Error(
        fmt::format("{} and {} give it different content", printable(earlier->second.test), printable(test)),
        "give each snapshot a name of its own, and a value that is the same in every pass");
  }
  if (!isFirst) return;
  ReportFile target(path, ReportFile::Mode::replace);
  target.write(file.content);
  target.close();
  console_.notice("updated " + file.path);
}

int SnapshotWriter::finish(int exitCode) const {
  if (failure_) throw Error(failure_->problem(), failure_->hint());
  return exitCode;
}

}  // namespace testd
