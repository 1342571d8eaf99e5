// A stand-in for Orkige's own player: `orkige_stand_in --project PATH [SCENE] --run-tests [--debug-port N]`.
#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "integration/stand_in/folder.h"
#include "integration/stand_in/modules.h"
#include "integration/stand_in/player.h"
#include "player_agent/lua/stack.h"

namespace testd::stand_in {
namespace {

int run(const std::vector<std::string>& words) {
  std::filesystem::path manifest;
  std::string scene;
  std::optional<int> port;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "--project") {
      manifest = words.at(++i);
    } else if (words[i] == "--debug-port") {
      port = std::stoi(words.at(++i));
    } else if (!words[i].starts_with("--")) {
      scene = words[i];
    } else if (words[i] != "--run-tests") {
      throw std::runtime_error("unknown argument '" + words[i] + "'");
    }
  }
  if (const char* display = std::getenv("DISPLAY"); display == nullptr || *display == '\0') {
    std::fputs("[error][engine] AppHost: SDL_Init failed: x11 not available\n", stderr);
    return 1;
  }

  manifest = std::filesystem::absolute(manifest);
  if (std::filesystem::is_directory(manifest)) manifest /= "project.orkproj";
  Project project = openProject(std::make_shared<Folder>(manifest.parent_path()), manifest.filename(), "");
  project.location = manifest;
  if (scene.empty()) scene = project.manifest.mainScene;
  Player player(project);
  player.sandbox.onPrint = [](std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    if (text.ends_with('\n')) std::fflush(stdout);
  };

  lua_State* lua = player.sandbox.lua();
  const std::string_view source = moduleSource("main");
  if (luaL_loadbuffer(lua, source.data(), source.size(), "=main") != LUA_OK)
    throw std::runtime_error(plainText(lua, -1));
  pushNatives(lua);
  const int arguments = 1 + engine::push(lua, std::tuple(project.folder().string(), scene, port));
  if (const auto raised = player.sandbox.call(arguments, 1)) throw std::runtime_error(raised->message);
  return lua_toboolean(lua, -1) != 0 ? 0 : 1;
}

}  // namespace
}  // namespace testd::stand_in

int main(int argc, char** argv) {
  try {
    return testd::stand_in::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "orkige_player: FAILED - {}\n", error.what());
    return 1;
  }
}
