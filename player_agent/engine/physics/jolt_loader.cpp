#include "player_agent/engine/physics/jolt_loader.h"

#include <dlfcn.h>

#include <filesystem>

#include "player_agent/engine/physics/physics.h"
#include "player_agent/lua/memory_meter.h"
#include "player_agent/lua/sandbox.h"
#include "proto/results/physics.h"

namespace testd::engine {
namespace {

constexpr const char* moduleFile = "liborkige_jolt.so";

struct Loaded {
  const JoltModule* module = nullptr;
  std::string problem;
};

Loaded load() {
  const Unmetered unmetered;
  if (const char* obstacle = joltObstacle()) return {nullptr, obstacle};
  void* const library = dlopen(moduleFile, RTLD_LAZY);
  const auto* module = static_cast<JoltModule*>(library != nullptr ? dlsym(library, "orkigeJolt") : nullptr);
  if (module == nullptr) return {nullptr, dlerror()};
  // Jolt is not exception-safe, so its allocations never throw at the memory limit.
  const auto allocate = [](size_t bytes) { return MemoryMeter::allocate(bytes, /*refusable=*/false); };
  if (!module->start(allocate, MemoryMeter::release))
    return {nullptr, "libJolt.so is not the build of Jolt that this player was compiled for"};
  return {module};
}

}  // namespace

const char* whyNoJolt() {
  if (const char* obstacle = joltObstacle()) return obstacle;
  const Unmetered unmetered;
  // Loading takes 4 ms, so only a program that is not in its usual place has to try.
  std::error_code ignored;
  const auto program = std::filesystem::read_symlink("/proc/self/exe", ignored);
  if (exists(program.parent_path() / "../lib/orkige-testd" / moduleFile, ignored)) return nullptr;
  return dlopen(moduleFile, RTLD_LAZY) != nullptr ? nullptr : "Jolt is missing from ../lib/orkige-testd";
}

std::unique_ptr<Backend> makeJoltWorld(const Layers& layers) {
  static const Loaded loaded = load();
  if (loaded.module == nullptr)
    throw ScriptError("Jolt cannot be used: " + loaded.problem + "; try --physics bullet");
  return loaded.module->makeWorld(layers, Physics::mostBodies);
}

}  // namespace testd::engine
