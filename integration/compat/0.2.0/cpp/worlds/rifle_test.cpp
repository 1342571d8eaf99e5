// The rifle of projects/rifle-range, tested from C++.
#include <gmock/gmock.h>

#include "player_agent/engine/testing/registry.h"

namespace {

using namespace testd::engine;

class Rifle : public testing::Test {
 protected:
  static WorldRegistry& registry() {
    static WorldRegistry worlds(RIFLE_RANGE);
    return worlds;
  }

  void SetUp() override {
    registry().beginTest();
    world = registry().sharedWorld();
    gun = &world.spawn("Gun");
  }

  void TearDown() override {
    world.destroy(*gun);
    EXPECT_THAT(registry().endTest(), testing::IsEmpty());
  }

  WorldHandle world;
  GameObject* gun = nullptr;
};

TEST_F(Rifle, FiresAgainOnlyAfterItsCooldown) {
  ScriptHandle rifle = world.attachScript(*gun, "rifle", {{"roundsPerMinute", 600}});
  rifle.call("fire");
  world.tick();
  rifle.call("fire");
  EXPECT_EQ(rifle.number("shots"), 1);
  world.tick(0.1);
  rifle.call("fire");
  EXPECT_EQ(rifle.number("shots"), 2);
}

TEST_F(Rifle, FiresWhileTheTriggerIsHeld) {
  const ScriptHandle rifle = world.attachScript(*gun, "rifle");
  world.press("SPACE");
  world.tick(0.25);
  world.tick(0.25);
  EXPECT_EQ(rifle.number("shots"), 2);
}

/// A component in C++, which swings its object aside at a steady speed.
class Drift final : public Component {
 public:
  explicit Drift(float speed) : speed_(speed) {}

 private:
  void update(double dt) override {
    Component& transform = *object().find("TransformComponent");
    transform.set("position",
                  transform.getAs<Vec3>("position") + Vec3(0, 0, speed_ * static_cast<float>(dt)));
  }

  float speed_;
};

TEST(Range, TheRifleHitsTheNearTargetUntilItHasDriftedAway) {
  WorldRegistry registry(RIFLE_RANGE);
  WorldHandle range = registry.privateWorld("range", "scenes/range.oscene");
  GameObject& gun = range.spawn("Second gun", {.position = Vec3(0, 1, 0)});
  ScriptHandle rifle = range.attachScript(gun, "rifle");
  range.attach<Drift>(gun, 5.0F);

  rifle.call("fire");
  range.tick(1);
  rifle.call("fire");
  EXPECT_EQ(rifle.number("shots"), 2);
  EXPECT_EQ(rifle.number("hits"), 1);
  EXPECT_EQ(range->frame(), 1);
}

}  // namespace
