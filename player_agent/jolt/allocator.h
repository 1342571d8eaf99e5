#pragma once

#include <cstddef>

namespace testd::engine {

/// Makes Jolt allocate through these two, which work as malloc and free do.
void allocateJoltWith(void* (*allocate)(size_t bytes), void (*release)(void* block));

}  // namespace testd::engine
