#include "player_agent/lua/heap.h"

#include <algorithm>
#include <cstring>
#include <new>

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

bool Heap::addSlab() {
  auto& spare = spareSlabs();
  Slab* slab = spare.empty() ? new (std::nothrow) Slab : spare.back().release();
  if (!spare.empty()) spare.pop_back();
  if (slab == nullptr) return false;
  slabs_.push_back(slab);
  unused_ = slab->bytes.data();
  unusedBytes_ = slab->bytes.size();
  return true;
}

void* Heap::move(void* block, size_t oldSize, size_t newSize) {
  if (!isSmall(oldSize) && !isSmall(newSize)) return std::realloc(block, newSize);
  void* moved = take(newSize);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block, std::min(oldSize, newSize));
  give(block, oldSize);
  return moved;
}

}  // namespace testd
