#include "proto/results/physics.h"

#include "orkige/test/v1/agent.plain.h"

namespace testd {

const char* joltObstacle() {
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

PhysicsEngine defaultPhysics() {
  return joltObstacle() == nullptr ? PhysicsEngine::jolt : PhysicsEngine::bullet;
}

}  // namespace testd
