#include "player_agent/engine/physics/jolt_loader.h"

#include <dlfcn.h>

#include "player_agent/engine/physics/physics.h"
#include "player_agent/lua/memory_meter.h"
#include "player_agent/lua/sandbox.h"
#include "proto/results/physics.h"

namespace testd::engine {
namespace {

struct Loaded {
  const JoltModule* module = nullptr;
  std::string problem;
};

Loaded load() {
  const Unmetered unmetered;
  if (const char* obstacle = joltObstacle()) return {nullptr, obstacle};
  void* const library = dlopen(joltModule, RTLD_LAZY);
  const auto* module = static_cast<JoltModule*>(library != nullptr ? dlsym(library, "orkigeJolt") : nullptr);
  if (module == nullptr) return {nullptr, dlerror()};
  // Jolt is not exception-safe, so its allocations never throw at the memory limit.
  const auto allocate = [](size_t bytes) { return MemoryMeter::allocate(bytes, /*refusable=*/false); };
  if (!module->start(allocate, MemoryMeter::release))
    return {nullptr, "libJolt.so is not the build of Jolt that this player was compiled for"};
  return {module};
}

}  // namespace

std::unique_ptr<Backend> makeJoltWorld(const Layers& layers) {
  static const Loaded loaded = load();
  if (loaded.module == nullptr)
    throw ScriptError("Jolt cannot be used: " + loaded.problem + "; try --physics bullet");
  return loaded.module->makeWorld(layers, Physics::mostBodies);
}

}  // namespace testd::engine
