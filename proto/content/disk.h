#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>

#include "proto/base/file.h"

namespace testd {

/// Enough to make system calls rare, and little enough to stay in the processor's cache.
inline constexpr size_t diskPartBytes = size_t{128} << 10U;

using PartSink = std::function<void(std::string_view)>;

/// Follows no link at the last segment, and does not wait for a named pipe's writer. Sets errno.
Descriptor openToRead(const std::string& path);

/// Fills `into`. Returns 0, or the errno that stopped it: ENODATA if the file ended first.
int readExactly(int fd, void* into, size_t size);

/// Hands over the next `size` bytes in parts of at most `partBytes`. Returns as readExactly does.
int readParts(int fd, uint64_t size, size_t partBytes, const PartSink& sink);

/// Gives `file` these bytes; a reader sees all of the old or all of the new. Returns 0, or an errno.
int replaceFile(const std::filesystem::path& file, std::initializer_list<std::string_view> parts);

/// flock, resumed after a signal. Sets errno.
bool lockFile(int fd, int operation);

/// The wall clock, on the scale of a file's times: nanoseconds since 1970.
int64_t nanosecondsNow();
int64_t nanosecondsOf(const timespec& time);

}  // namespace testd
