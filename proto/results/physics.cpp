#include "proto/results/physics.h"

#include <dlfcn.h>

#include <filesystem>

#include "orkige/test/v1/agent.plain.h"

namespace testd {

namespace {

const char* whyJoltCannotRun() {
#ifndef ORKIGE_HAS_JOLT
  return "this build has no Jolt";
#elif defined(__x86_64__)
  // This may run before the constructor that would otherwise read the processor's features.
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") ? nullptr
                                                                         : "this processor has no AVX2";
#else
  return nullptr;
#endif
}

bool findsJolt() {
  // Loading takes 4 ms, so only a program that is not in its usual place has to try.
  std::error_code ignored;
  const auto folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  return exists(folder / "../lib/orkige-testd" / joltModule, ignored) ||
         dlopen(joltModule, RTLD_LAZY) != nullptr;
}

}  // namespace

const char* joltObstacle() {
  if (const char* obstacle = whyJoltCannotRun()) return obstacle;
  static const bool isFound = findsJolt();
  return isFound ? nullptr : "Jolt is missing from ../lib/orkige-testd";
}

PhysicsEngine defaultPhysics() {
  return joltObstacle() == nullptr ? PhysicsEngine::jolt : PhysicsEngine::bullet;
}

}  // namespace testd
