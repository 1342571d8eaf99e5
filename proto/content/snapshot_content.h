#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "proto/content/store.h"
#include "proto/project/content.h"

namespace testd {

/// A project as it was in a snapshot. It answers just as FolderContent would have for that folder.
class SnapshotContent final : public Content {
 public:
  /// Brings an entry that is missing or damaged into the store again. Throws Error. Called on the
  /// thread that reads, one call at a time.
  using Refetch = std::function<void(const Blob&)>;

  /// Keeps `pin` for as long as it lives.
  SnapshotContent(Snapshot snapshot, ContentStore store, ContentStore::Pin pin, Refetch refetch);

  /// Throws Error if the store has lost the file and `refetch` does not bring it back.
  [[nodiscard]] FileRead read(std::string_view path, size_t limit) const override;
  [[nodiscard]] Listing list(std::string_view folder) const override;

  /// Writes a copy of the project into a new or empty folder, for a program that needs real files. What
  /// cannot be read, such as a link out of the project, is left out. Throws Error.
  void checkOut(const std::filesystem::path& folder) const;

  /// The first time that a file could not be had, if there was one. No result since then can be trusted,
  /// for a script may have caught the error.
  [[nodiscard]] std::optional<std::string> fault() const;

 private:
  /// Calls `attempt`, which is false if the store lacks `blob`, with a refetch if that is needed.
  void obtain(std::string_view path, const Blob& blob, const std::function<bool()>& attempt) const;

  Snapshot snapshot_;
  ContentStore store_;
  ContentStore::Pin pin_;
  Refetch refetch_;
  mutable std::mutex refetching_;
  mutable std::mutex faultMutex_;
  mutable std::optional<std::string> fault_;
};

}  // namespace testd
