#include "orchestrator/engines/guest/engine_folder.h"

#include <fcntl.h>

#include <cerrno>

#include "proto/base/error.h"
#include "proto/base/file.h"
#include "proto/base/text.h"
#include "proto/project/content.h"

namespace testd::guest {
namespace {

namespace fs = std::filesystem;

constexpr double slowestBytesPerSecond = 50'000;
/// More removed paths than this might not fit on a command line.
constexpr size_t mostRemovals = 500;

}  // namespace

EngineFolder::EngineFolder(fs::path root, std::optional<Device> device)
    : root_(std::move(root)), device_(std::move(device)) {
  fs::create_directories(local());
}

EngineFolder::~EngineFolder() {
  std::error_code ignored;
  fs::create_directory(root_ / "empty", ignored);
  if (device_ && hasFlushed_) device_->clear(root_ / "empty");
  fs::remove_all(root_, ignored);
}

void EngineFolder::write(const std::string& path, std::string_view bytes) {
  const uint64_t digest = stableHash(bytes) | 1U;
  if (const auto known = files_.find(path); known != files_.end() && known->second == digest) return;
  const fs::path draft = root_ / "draft";
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644));
  if (const int problem = file ? writeAll(file.get(), bytes) : errno; problem != 0)
    throw Error("cannot write " + draft.string() + ": " + errnoText(problem),
                "free some space, or set TMPDIR");
  if (!files_.contains(path)) fs::create_directories((local() / path).parent_path());
  // Some file systems write a file to disk at once if it is renamed over another.
  fs::remove(local() / path);
  fs::rename(draft, local() / path);
  files_[path] = digest;
  changed_.insert(path);
}

void EngineFolder::link(const std::string& path, const fs::path& target) {
  fs::create_directories((local() / path).parent_path());
  fs::remove(local() / path);
  fs::create_symlink(target, local() / path);
  files_[path] = 0;
}

void EngineFolder::remove(const std::string& path) {
  // A later project may have a file where this one has a folder, so empty folders go too.
  std::error_code notEmpty;
  fs::path each = path;
  for (; !each.empty() && fs::remove(local() / each, notEmpty); each = each.parent_path())
    removed_.insert(each);
  changed_.erase(path);
}

void EngineFolder::erase(const std::string& path) {
  fs::remove(local() / path);
  files_.erase(path);
  changed_.erase(path);
  removed_.insert(path);
}

void EngineFolder::keepOnly(const std::set<std::string>& kept) {
  std::erase_if(files_, [&](const auto& file) {
    if (!kept.contains(file.first)) remove(file.first);
    return !kept.contains(file.first);
  });
  if (removed_.size() > mostRemovals) forgetDevice();
}

void EngineFolder::forgetDevice() {
  removed_ = {"."};
  for (const auto& file : files_) changed_.insert(file.first);
}

void EngineFolder::flush(double seconds) {
  if (device_ && !changed_.empty()) {
    const fs::path outbox = root_ / "outbox";
    fs::remove_all(outbox);
    for (const std::string& path : changed_) {
      fs::create_directories((outbox / path).parent_path());
      fs::create_hard_link(local() / path, outbox / path);
      seconds += static_cast<double>(fs::file_size(outbox / path)) / slowestBytesPerSecond;
    }
    device_->push(outbox, removed_, seconds);
    hasFlushed_ = true;
  }
  changed_.clear();
  removed_.clear();
}

std::optional<std::string> EngineFolder::take(const std::string& path, size_t limit, double seconds) {
  if (path.find('/') != std::string::npos || !isProjectRelative(path)) return std::nullopt;
  if (device_) device_->pull(path, local() / path, seconds);
  FileRead read = FolderContent(local()).read(path, limit);
  remove(path);
  return read ? std::optional(std::move(read.bytes)) : std::nullopt;
}

}  // namespace testd::guest
