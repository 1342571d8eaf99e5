#include <Jolt/Jolt.h>

#include "player_agent/jolt/allocator.h"

#include <cstring>
#include <memory>

namespace testd::engine {
namespace {

/// The address of the whole block is kept just before its aligned part.
void* allocateAligned(size_t bytes, size_t alignment) {
  size_t room = bytes + alignment;
  void* const block = JPH::Allocate(sizeof(void*) + room);
  void* aligned = static_cast<char*>(block) + sizeof(void*);
  std::align(alignment, bytes, aligned, room);
  static_cast<void**>(aligned)[-1] = block;
  return aligned;
}

void releaseAligned(void* aligned) {
  if (aligned != nullptr) JPH::Free(static_cast<void**>(aligned)[-1]);
}

void* reallocate(void* old, size_t oldBytes, size_t bytes) {
  void* const block = JPH::Allocate(bytes);
  if (old != nullptr) std::memcpy(block, old, std::min(oldBytes, bytes));
  JPH::Free(old);
  return block;
}

}  // namespace

void allocateJoltWith(void* (*allocate)(size_t), void (*release)(void*)) {
  JPH::Allocate = allocate;
  JPH::Free = release;
  JPH::Reallocate = reallocate;
  JPH::AlignedAllocate = allocateAligned;
  JPH::AlignedFree = releaseAligned;
}

}  // namespace testd::engine
