#pragma once

#include <deque>
#include <memory_resource>
#include <vector>

#include "proto/content/snapshot.h"
#include "proto/project/file_tree.h"

namespace testd {

/// One path of a snapshot. Its text belongs to its table.
struct Entry {
  Blob blob;
  const char* text = nullptr;
  uint16_t pathSize = 0;
  uint16_t targetSize = 0;
  /// Why it is broken, or a closed folder, or a file that cannot be read: an errno value.
  uint16_t error = 0;
  NodeKind kind = NodeKind::file;
  bool executable = false;

  [[nodiscard]] std::string_view path() const { return {text, pathSize}; }
  /// The real path at which a link ends.
  [[nodiscard]] std::string_view target() const { return {text + pathSize, targetSize}; }
  [[nodiscard]] bool hasBlob() const { return kind == NodeKind::file && error == 0; }
};

/// The longest path and the longest name that Linux takes.
inline constexpr size_t mostPathBytes = 4095;
inline constexpr size_t mostNameBytes = 255;

/// The entries of a snapshot, held to its limits as they are added.
class EntryTable final : public FileTree {
 public:
  explicit EntryTable(const SnapshotLimits& limits) : limits_(limits) {}

  /// `size` is a file's. The entry stays where it is until `sort`. Throws InputError past a limit.
  Entry& add(std::string_view path, const Node& node, uint64_t size);

  /// Puts entries that were added in any order into that of their paths, less those with no path. Their
  /// sizes may have changed, so it throws InputError past the limit.
  void sort();

  [[nodiscard]] const std::deque<Entry>& all() const { return entries_; }

  /// The entries that have content, by digest and then by path.
  [[nodiscard]] std::vector<const Entry*> byDigest() const;

  /// Null if there is none. This and what follows need the entries to be in order.
  [[nodiscard]] const Entry* find(std::string_view path) const;
  [[nodiscard]] Node look(const std::string& path) const override;
  [[nodiscard]] std::optional<std::vector<Child>> children(const std::string& folder) const override;

 private:
  [[nodiscard]] std::deque<Entry>::const_iterator firstFrom(std::string_view path) const;
  void countBytes(std::string_view path, uint64_t size);

  SnapshotLimits limits_;
  std::pmr::monotonic_buffer_resource text_;
  std::deque<Entry> entries_;
  uint64_t files_ = 0;
  uint64_t folders_ = 0;
  uint64_t bytes_ = 0;
  uint64_t ownBytes_ = 0;
};

}  // namespace testd
