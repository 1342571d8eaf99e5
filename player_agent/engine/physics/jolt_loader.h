#pragma once

#include <memory>

#include "player_agent/engine/physics/backend.h"

/// Jolt is compiled for AVX2, so all the code that uses it is in a module (../../jolt/), which is loaded only
/// on a processor that has those instructions.
namespace testd::engine {

struct Layers;

/// `layers` must outlive the result. The first call loads the module, which takes milliseconds. Throws
/// ScriptError if it cannot be loaded.
std::unique_ptr<Backend> makeJoltWorld(const Layers& layers);

/// The module's one symbol, which it exports as `orkigeJolt`.
struct JoltModule {
  /// Call this once. Returns false if the library is not the build of Jolt that the module was compiled for.
  bool (*start)(void* (*allocate)(size_t bytes), void (*release)(void* block));
  std::unique_ptr<Backend> (*makeWorld)(const Layers& layers, unsigned mostBodies);
};

}  // namespace testd::engine
