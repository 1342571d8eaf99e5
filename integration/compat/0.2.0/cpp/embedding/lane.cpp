// Lane: a whole engine in one file. A scene is a number, where a runner starts; holding "run" moves it on by
// one in each frame, and scripts read it with position(). docs/embedding.md walks through it.
#include <lua.hpp>

#include "player_agent/agent/agent.h"
#include "proto/base/error.h"
#include "proto/base/text.h"

namespace {

class LaneStage final : public testd::Stage {
 public:
  LaneStage(const testd::Content& content, testd::Sandbox& sandbox, testd::StageObserver& observer,
            LaneStage*& playing)
      : content_(content), sandbox_(sandbox), observer_(observer), playing_(playing) {
    sandbox.hostData = this;
    lua_register(sandbox.lua(), "position", testd::nativeFunction<position>);
  }

  void pushTestEnvironment() override { sandbox_.pushEnvironment(); }

  void play(const std::string& scene) override {
    const auto start = testd::parseInteger(content_.readText(scene, 100).bytes);
    if (!start) throw testd::InputError("a lane's scene is a whole number");
    position_ = *start;
    playing_ = this;
  }

  void stop() override { playing_ = nullptr; }

  void injectKey(std::string_view target, bool down) override {
    if (target != "run")
      throw testd::ScriptError("'" + std::string(target) + "' is no action of this engine");
    running_ = down;
  }

  void endScope() override { running_ = false; }

  void addVerbs() override {
    lua_pushcfunction(sandbox_.lua(), testd::nativeFunction<position>);
    lua_setfield(sandbox_.lua(), -2, "position");
  }

  void frame() {
    if (running_) ++position_;
    observer_.scriptPhase(1.0F / 60);
  }

 private:
  static int position(lua_State* lua) {
    const auto* stage = static_cast<LaneStage*>(testd::Sandbox::of(lua).hostData);
    if (stage == nullptr) throw testd::ScriptError("the engine has shut down");
    lua_pushinteger(lua, stage->position_);
    return 1;
  }

  const testd::Content& content_;
  testd::Sandbox& sandbox_;
  testd::StageObserver& observer_;
  LaneStage*& playing_;
  int64_t position_ = 0;
  bool running_ = false;
};

class LaneGame final : public testd::Game {
 public:
  LaneGame(const testd::Project& project, LaneStage*& playing) : project_(project), playing_(playing) {}

  std::unique_ptr<testd::Stage> makeStage(testd::Sandbox& sandbox, testd::StageObserver& observer) override {
    return std::make_unique<LaneStage>(*project_.content, sandbox, observer, playing_);
  }

 private:
  const testd::Project& project_;
  LaneStage*& playing_;
};

class LaneHost final : public testd::Host {
 public:
  [[nodiscard]] testd::EngineInfo engine() const override { return {"lane", "1.0"}; }

  std::unique_ptr<testd::Game> open(const testd::Project& project,
                                    const testd::RunSettings& /*settings*/) override {
    return std::make_unique<LaneGame>(project, playing);
  }

  LaneStage* playing = nullptr;
};

int play(int argc, char** argv) {
  LaneHost host;
  const auto link = testd::dialIfAsked(host, argc, argv);
  if (!link) throw testd::InputError("nothing to do", "orkige-testd run --player lane");

  testd::Agent agent(host, *link);
  using Poll = testd::Agent::Poll;
  for (Poll state = agent.poll(); state != Poll::finished; state = agent.poll()) {
    if (state == Poll::playing) host.playing->frame();
    if (state == Poll::idle) agent.wait();
  }
  return agent.exitCode();
}

}  // namespace

int main(int argc, char** argv) { return testd::runProgram(play, argc, argv); }
