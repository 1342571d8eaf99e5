#include "player_agent/lua/heap.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

namespace testd {
namespace {

constexpr size_t mostSpareSlabs = 64;

}  // namespace

struct Heap::Slab {
  alignas(grain) std::array<std::byte, 32768> bytes;
};

/// Kept for the next state on this thread, so that the system need not hand out the same pages again.
std::vector<std::unique_ptr<Heap::Slab>>& Heap::spareSlabs() {
  thread_local std::vector<std::unique_ptr<Slab>> spare;
  return spare;
}

Heap::~Heap() {
  for (Slab* slab : slabs_) {
    std::unique_ptr<Slab> owned(slab);
    if (spareSlabs().size() < mostSpareSlabs) spareSlabs().push_back(std::move(owned));
  }
}

bool Heap::isSmall([[maybe_unused]] size_t size) {
#ifdef __SANITIZE_ADDRESS__
  // The sanitizer can watch only what comes from malloc.
  return false;
#else
  return size <= grain * sizeClasses;
#endif
}

void* Heap::take(size_t size) {
  if (!isSmall(size)) return std::malloc(size);
  const size_t grains = (size + grain - 1) / grain;
  if (void* block = free_[grains]) {
    free_[grains] = *static_cast<void**>(block);
    return block;
  }
  if (unusedBytes_ < grains * grain) {
    auto& spare = spareSlabs();
    Slab* slab = spare.empty() ? new (std::nothrow) Slab : spare.back().release();
    if (!spare.empty()) spare.pop_back();
    if (slab == nullptr) return nullptr;
    slabs_.push_back(slab);
    unused_ = slab->bytes.data();
    unusedBytes_ = slab->bytes.size();
  }
  unusedBytes_ -= grains * grain;
  return std::exchange(unused_, unused_ + grains * grain);
}

void Heap::give(void* block, size_t size) {
  if (block == nullptr) return;
  if (!isSmall(size)) return std::free(block);
  *static_cast<void**>(block) = std::exchange(free_[(size + grain - 1) / grain], block);
}

void* Heap::resize(void* block, size_t oldSize, size_t newSize) {
  if (newSize > 0 && !isSmall(oldSize) && !isSmall(newSize)) return std::realloc(block, newSize);
  void* moved = newSize > 0 ? take(newSize) : nullptr;
  if (newSize > 0 && moved == nullptr) return nullptr;
  if (moved != nullptr && block != nullptr) std::memcpy(moved, block, std::min(oldSize, newSize));
  give(block, oldSize);
  return moved;
}

}  // namespace testd
