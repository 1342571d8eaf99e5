#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace testd {

/// The memory of one Lua state. A state lives for one file or one test and is thousands of small blocks, so
/// those come from slabs that go back whole; with malloc they cost a quarter of a short run.
class Heap {
 public:
  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  /// As a lua_Alloc: null frees, or means that there is no memory. `oldSize` is 0 for a new block.
  void* resize(void* block, size_t oldSize, size_t newSize);

 private:
  static constexpr size_t grain = 16;
  static constexpr size_t sizeClasses = 16;
  struct Slab;

  static bool isSmall(size_t size);
  static std::vector<std::unique_ptr<Slab>>& spareSlabs();
  void* take(size_t size);
  void give(void* block, size_t size);

  /// For each size, the first free block, which holds the address of the next.
  std::array<void*, sizeClasses + 1> free_{};
  std::vector<Slab*> slabs_;
  std::byte* unused_ = nullptr;
  size_t unusedBytes_ = 0;
};

}  // namespace testd
