#include "proto/results/artifact.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <array>
#include <cerrno>

#include "proto/base/error.h"
#include "proto/results/jsonl.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

Error cannotWrite(const std::string& path, int number) {
  return Error(fmt::format("cannot write the report {}: {}", path, errnoText(number)),
               "name another place with --report FILE or ORKIGE_TEST_REPORT_DIR");
}

fs::path reportFolder(const ArtifactPlace& place) {
  if (auto folder = environmentValue("ORKIGE_TEST_REPORT_DIR"); !folder.empty()) return folder;
  if (!place.stateDir.empty()) return fs::path(place.stateDir) / "runs";
  if (auto state = environmentValue("XDG_STATE_HOME"); !state.empty())
    return fs::path(state) / "orkige-testd/runs";
  if (auto home = environmentValue("HOME"); !home.empty())
    return fs::path(home) / ".local/state/orkige-testd/runs";
  throw Error("there is nowhere to write the report: HOME is not set",
              "name a place with --report FILE, --state-dir or ORKIGE_TEST_REPORT_DIR");
}

Descriptor create(const fs::path& path, int flags) {
  std::error_code problem;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), problem);
  if (problem) throw cannotWrite(path, problem.value());
  Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666));
  if (!file && errno != EEXIST) throw cannotWrite(path, errno);
  return file;
}

}  // namespace

Artifact::Artifact(const ArtifactPlace& place, std::time_t started) : path_(place.report) {
  if (!path_.empty()) {
    file_ = create(path_, O_TRUNC);
    return;
  }
  const std::string stem = reportFolder(place) / formatUtc(started, "tests-%Y%m%dT%H%M%SZ");
  for (int number = 1; !file_; ++number) {
    // "_" sorts after ".", so the later run is also the later name.
    path_ = number == 1 ? stem + ".jsonl" : fmt::format("{}_{:03}.jsonl", stem, number);
    file_ = create(path_, O_EXCL);
  }
}

void Artifact::append(const Record& record) {
  if (file_) appendRecord(pending_, record);
}

void Artifact::flush() {
  const int problem = writeAll(file_.get(), pending_);
  pending_.clear();
  if (problem == 0) return;
  file_ = Descriptor();
  throw cannotWrite(path_, problem);
}

std::string formatUtc(std::time_t time, const char* pattern) {
  std::tm parts{};
  ::gmtime_r(&time, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), pattern, &parts)};
}

}  // namespace testd
