#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "proto/content/entry_table.h"

/// The encoding of a snapshot. Numbers are unsigned LEB128, in as few bytes as they need.
///
///     "orkige-snapshot\n"  version  count  entry...
///     entry:  bytes shared with the path before (all that are)  length of the rest  the rest  tag
///
/// Entries are sorted bytewise by path, and each folder above one is an entry too. After the tags `f`
/// (a file) and `x` (an executable one) come a size and a raw SHA-256; after `l` (a link), the length and
/// the text of the real path at which it ends. The other tags stand alone. A tree has just one encoding.
namespace testd {

std::string encodeEntries(const EntryTable& table);

/// Throws InputError.
std::shared_ptr<const EntryTable> decodeEntries(std::string_view encoded, const SnapshotLimits& limits);

/// Whether the encoding has a tag for this kind of node with this errno.
bool isEncodable(NodeKind kind, int error);

}  // namespace testd
