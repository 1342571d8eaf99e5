#pragma once

#include "proto/content/digest.h"
#include "proto/project/content.h"

namespace testd {

/// Whether pictures, sounds and models count by their content, or only by their names.
enum class MediaFiles : uint8_t { read, named };

/// A digest of the game's files and its tests. It leaves out the reports and build products that a CI job may
/// put in the project.
Digest projectDigest(const Content& content, MediaFiles media);

}  // namespace testd
