#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "proto/base/bounds.h"
#include "proto/base/file.h"
#include "proto/content/snapshot.h"

namespace testd {

class StoreFolder;

/// Content by its SHA-256, in a folder that any number of threads and processes may share. Copies are
/// cheap.
class ContentStore {
 public:
  /// Makes the folder, for this user alone. Throws Error.
  explicit ContentStore(std::filesystem::path folder);

  /// Cheap, since it reads no entry that is untouched since it was verified. Drops a damaged one.
  [[nodiscard]] bool has(const Blob& blob) const;

  /// One entry on its way in. Nothing of it is left unless it is committed.
  class Intake {
   public:
    Intake(std::shared_ptr<const StoreFolder> folder, const Blob& blob);
    ~Intake();

    /// Throws InputError past the stated size, and Error if the disk refuses.
    void add(std::string_view part);
    /// Throws InputError if the bytes do not have the stated digest, and Error if the disk refuses.
    void commit();

   private:
    std::shared_ptr<const StoreFolder> folder_;
    Blob blob_;
    /// Empty once committed.
    std::string temporary_;
    Descriptor fd_;
    Hasher hasher_;
    uint64_t received_ = 0;
  };
  /// Throws Error if the disk refuses. Hold a pin that covers the entry, or a trim may drop it at once.
  [[nodiscard]] std::unique_ptr<Intake> receive(const Blob& blob) const;

  /// Hands an entry over in parts of at most `partBytes`, and then checks its digest. False if it is
  /// missing, or damaged and now dropped: the parts are then worthless.
  bool stream(const Blob& blob, size_t partBytes, const std::function<void(std::string_view)>& part) const;

  /// The whole of an entry, verified. Nothing if it is missing, or damaged and now dropped.
  [[nodiscard]] std::optional<std::string> read(const Blob& blob) const;

  /// While one lives in any process, `trim` keeps that snapshot and all that it names, whether it has
  /// arrived yet or not. Counts as a use. Throws Error.
  using Pin = std::shared_ptr<void>;
  [[nodiscard]] Pin pin(const Blob& snapshot) const;

  /// Drops what no snapshot in use names, the longest unused first, until the store is within `bounds`.
  /// Drops no entry while a pinned snapshot has yet to arrive, since it could name any of them.
  /// Returns the bytes that are left. Never throws.
  uint64_t trim(const Bounds& bounds) const;

 private:
  std::shared_ptr<const StoreFolder> folder_;
};

}  // namespace testd
