#pragma once

#include <set>

#include "player_agent/engine/formats/media_files.h"
#include "player_agent/engine/formats/vector_shape.h"
#include "player_agent/engine/world/world.h"

namespace testd::engine {

/// Facts about assets, by bare name or path. A file is read when a world first needs it. A missing or damaged
/// file gives an empty result, not an error.
class Media final : public System {
 public:
  using System::System;

  [[nodiscard]] bool exists(std::string_view name) const;
  [[nodiscard]] std::string bytes(std::string_view name) const;

  /// Returns true once for each name, so that a file that many objects miss gets one warning.
  bool isFirstMiss(const std::string& name) { return missed_.insert(name).second; }

  std::optional<Vec2> textureSize(std::string_view name);
  std::optional<double> trackSeconds(std::string_view name);
  /// The results stay valid for as long as the world.
  const std::vector<Clip>& clipsOfMesh(std::string_view name);
  const std::vector<Clip>& clipsOfAnimation(std::string_view name);
  const std::optional<VectorShape>& vectorShape(std::string_view name);

 private:
  template <class T>
  const T& cached(NameMap<T>& cache, std::string_view name, T (*parse)(std::string_view));

  NameMap<std::optional<Vec2>> textures_;
  NameMap<std::optional<double>> tracks_;
  NameMap<std::vector<Clip>> meshes_;
  NameMap<std::vector<Clip>> animations_;
  NameMap<std::optional<VectorShape>> shapes_;
  std::set<std::string> missed_;
};

}  // namespace testd::engine
