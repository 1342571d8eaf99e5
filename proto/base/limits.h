#pragma once

#include <cstddef>

/// The limits that docs/running.md states.
namespace testd::limits {

inline constexpr size_t kib = 1024;
inline constexpr size_t mib = 1024 * kib;

inline constexpr size_t scriptBytes = 16 * mib;
inline constexpr size_t sceneBytes = 256 * mib;
inline constexpr size_t dataBytes = 8 * mib;
inline constexpr size_t defaultHeapBytes = 512 * mib;
inline constexpr size_t nameBytes = 4 * kib;
inline constexpr size_t messageBytes = 64 * kib;
inline constexpr size_t outputBytes = mib;
inline constexpr size_t traceBytesPerRun = 512 * mib;
inline constexpr size_t screenshotBytes = 2 * mib;
inline constexpr size_t screenshotBytesPerTest = 8 * mib;
inline constexpr size_t screenshotBytesPerRun = 128 * mib;
inline constexpr size_t testsPerRun = 2'000'000;
/// The number of passes is the number of --each combinations times --repeat.
inline constexpr size_t passesPerRun = 100'000;
/// This applies separately to objects, tasks, timers, tweens, subscriptions and queued events.
inline constexpr size_t thingsPerWorld = 1'000'000;

}  // namespace testd::limits
