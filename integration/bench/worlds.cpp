// Prints the microseconds of a bare Lua state plus a small Bullet world, and of a private world from C++.
#include <btBulletDynamicsCommon.h>
#include <lua.hpp>

#include <iostream>

#include "player_agent/engine/testing/registry.h"
#include "proto/base/stopwatch.h"

namespace {

template <class Body>
double microseconds(Body body) {
  constexpr int rounds = 20'000;
  const testd::Stopwatch clock;
  for (int i = 0; i < rounds; ++i) body();
  return clock.ms() * 1000 / rounds;
}

void bare() {
  lua_State* lua = luaL_newstate();
  luaL_openlibs(lua);
  lua_close(lua);

  btDefaultCollisionConstructionInfo pools;
  pools.m_defaultMaxPersistentManifoldPoolSize = 32;
  pools.m_defaultMaxCollisionAlgorithmPoolSize = 32;
  btDefaultCollisionConfiguration configuration(pools);
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  const btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
}

}  // namespace

int main() {
  testd::engine::WorldRegistry registry;
  std::cout << microseconds(bare) << ' ' << microseconds([&] {
    testd::engine::WorldHandle world = registry.privateWorld();
    world.attach(world.spawn("Ball"), "rigidbody");
    world.tick(1.0 / 60);
  }) << '\n';
}
