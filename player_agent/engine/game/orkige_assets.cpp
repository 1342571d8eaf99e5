#include "player_agent/engine/game/orkige_assets.h"

#include "player_agent/engine/formats/words.h"

namespace testd::engine {

bool comesWithOrkige(std::string_view name) {
  constexpr std::string_view shipped =
      "EditorCube.mesh Nunito-Regular.ttf decal_blob.png decal_mark.png water_normal.png water_plane.glb "
      "world_text.ogui";
  constexpr std::string_view ofSamples =
      "crate.png demo_blob.oshape demo_mat_albedo.png demo_mat_emissive.png demo_mat_leaf.png "
      "demo_mat_normal.png demo_material.omat demo_material_cube.glb demo_material_flat.omat "
      "demo_material_ground.omat demo_material_leaf.glb demo_material_leaf.omat demo_terrain.glb "
      "demo_terrain.omat demo_terrain_albedo.png demo_terrain_normal.png gui_default.ogui gui_default.png "
      "gui_ttf_demo.ogui jumper_crate.glb jumper_platform.glb jumper_player.glb music_loop.ogg "
      "particle_dot.png particle_rain.png platform.png player.png sky_day.dds sky_faces.dds sky_night.dds "
      "test_mesh.glb uvcheck_mesh.glb";
  return hasWord(shipped, name) || hasWord(ofSamples, name);
}

}  // namespace testd::engine
