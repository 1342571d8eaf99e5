#include "proto/content/snapshot.h"

#include <fmt/core.h>

#include "proto/base/error.h"
#include "proto/content/disk.h"
#include "proto/content/file_hashing.h"
#include "proto/content/snapshot_codec.h"
#include "proto/project/folder_tree.h"

namespace testd {

namespace fs = std::filesystem;

Snapshot Snapshot::take(const fs::path& folder, const fs::path& memo, const SnapshotLimits& limits) {
  std::error_code problem;
  if (const fs::directory_iterator probe(folder, problem); problem) {
    throw InputError(fmt::format("cannot read {}: {}", folder.string(), problem.message()));
  }
  const int64_t now = nanosecondsNow();
  const FolderTree tree(folder);
  auto table = std::make_shared<EntryTable>(limits);
  auto files = scanFolder(tree, *table);
  hashFiles(tree.root(), files, memo, now);
  table->sort();
  return Snapshot(std::move(table));
}

Snapshot Snapshot::decode(std::string_view encoded, const SnapshotLimits& limits) {
  return Snapshot(decodeEntries(encoded, limits));
}

std::string Snapshot::encode() const { return encodeEntries(*entries_); }

std::vector<Snapshot::File> Snapshot::distinctFiles() const {
  const auto sorted = entries_->byDigest();
  std::vector<File> files;
  files.reserve(sorted.size());
  for (const Entry* entry : sorted) {
    if (files.empty() || files.back().blob != entry->blob) {
      files.push_back({std::string(entry->path()), entry->blob});
    }
  }
  return files;
}

}  // namespace testd
