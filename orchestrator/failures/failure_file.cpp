#include "orchestrator/failures/failure_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <sys/stat.h>

#include "proto/base/file.h"
#include "proto/base/limits.h"
#include "proto/base/text.h"
#include "proto/project/content.h"

namespace testd {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int format = 1;
constexpr size_t mostBytes = 256 * limits::mib;

struct Damaged : InputError {
  explicit Damaged(const fs::path& path)
      : InputError(fmt::format("the list of failures {} is damaged", path.string()),
                   "a run without --failed writes a new one") {}
};

std::string encode(const std::string& project, const Failures& failures) {
  Json list = Json::array();
  for (const Failure& each : failures)
    list.push_back({{"file", each.file}, {"name", each.name}, {"labels", each.labels}});
  const Json whole{{"format", format}, {"project", project}, {"failures", std::move(list)}};
  return whole.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

FailureFile::FailureFile(const fs::path& state, const fs::path& project, bool smoke)
    : project_(validUtf8(project.native())) {
  if (state.empty()) return;
  path_ = state / folderName / fmt::format("{:016x}{}.json", stableHash(project_), smoke ? "-smoke" : "");
}

std::optional<Failures> FailureFile::read() const {
  std::error_code absent;
  if (!fs::exists(path_, absent)) return std::nullopt;
  const FileRead file = readFile(path_, mostBytes);
  if (!file) {
    throw InputError(fmt::format("the list of failures {} {}", path_.string(), file.problem),
                     "remove it, or use another --state-dir");
  }
  try {
    const Json whole = Json::parse(file.bytes);
    if (const auto found = whole.at("format").get<int64_t>(); found > format) {
      throw InputError(fmt::format("the list of failures {} has format {}, and this release reads format {}",
                                   path_.string(), found, format),
                       "use the newer orkige-testd that wrote it, or remove it");
    }
    Failures failures;
    for (const Json& each : whole.at("failures")) {
      failures.insert({each.at("file").get<std::string>(), each.at("name").get<std::string>(),
                       each.at("labels").get<StringMap>()});
    }
    return failures;
  } catch (const Json::exception&) {
    throw Damaged(path_);
  }
}

void FailureFile::update(const Failures& removed, const Failures& added) const {
  if (path_.empty()) return;
  const auto cannotWrite = [&](int number) {
    return Error(fmt::format("cannot write the list of failures {}: {}", path_.string(), errnoText(number)),
                 "--failed will not know of this run; check the folder, or use another --state-dir");
  };
  std::error_code problem;
  fs::create_directories(path_.parent_path(), problem);
  if (problem) throw cannotWrite(problem.value());
  const Descriptor lock(::open(path_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Without locks, as on some network file systems, the later of two runs wins.
  ::flock(lock.get(), LOCK_EX);

  std::optional<Failures> before;
  try {
    before = read();
  } catch (const Damaged&) {
    before.reset();
  }
  Failures after = before.value_or(Failures());
  for (const Failure& each : removed) after.erase(each);
  after.insert(added.begin(), added.end());
  // The state folder is tidied by age.
  if (before == after && ::utimensat(AT_FDCWD, path_.c_str(), nullptr, 0) == 0) return;

  const std::string draft = path_.native() + ".new";
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file) throw cannotWrite(errno);
  if (const int number = writeAll(file.get(), encode(project_, after))) throw cannotWrite(number);
  if (::rename(draft.c_str(), path_.c_str()) != 0) throw cannotWrite(errno);
}

}  // namespace testd
