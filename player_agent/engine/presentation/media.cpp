#include "player_agent/engine/presentation/media.h"

#include "player_agent/engine/game/game_data.h"
#include "proto/base/limits.h"

namespace testd::engine {

bool Media::exists(std::string_view name) const { return world().game().assets().resolves(name); }

std::string Media::bytes(std::string_view name) const {
  if (name.empty()) return "";
  GameData& game = world().game();
  const std::string path = game.assets().pathOfName(name);
  return path.empty() ? "" : game.content().read(path, limits::sceneBytes).bytes;
}

template <class T>
const T& Media::cached(NameMap<T>& cache, std::string_view name, T (*parse)(std::string_view)) {
  if (const T* known = findIn(cache, name)) return *known;
  checkRoom(cache.size(), "assets of one kind");
  return cache.emplace(name, parse(bytes(name))).first->second;
}

std::optional<Vec2> Media::textureSize(std::string_view name) { return cached(textures_, name, pngSize); }

std::optional<double> Media::trackSeconds(std::string_view name) { return cached(tracks_, name, oggSeconds); }

const std::vector<Clip>& Media::clipsOfMesh(std::string_view name) {
  return cached(meshes_, name, meshClips);
}

const std::vector<Clip>& Media::clipsOfAnimation(std::string_view name) {
  return cached(animations_, name, vectorClips);
}

const std::optional<VectorShape>& Media::vectorShape(std::string_view name) {
  return cached(shapes_, name, parseVectorShape);
}

}  // namespace testd::engine
