find_package(glm REQUIRED)

# In any other build, these are named for the linters.
add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL engine_targets.cpp main.cpp proto_targets.cpp stand_ins.cpp)
target_link_libraries(fuzz_sources PUBLIC testd_run testd_lua glm::glm)

if(NOT ORKIGE_SANITIZE MATCHES "fuzzer-no-link")
  return()
endif()

# The engine's parsers are named one by one, since its library would bring gRPC's generated code, the
# Lua bindings and the physics into the build. stand_ins.cpp has what they want of the rest.
set(parsers
  formats/archive formats/config_files formats/keys formats/media_files formats/scene_file formats/value
  formats/catalog formats/vector_shape formats/words gui/typesetting
  game/assets game/blueprint game/game_data gui/atlas gui/layout_file gui/text locale/xliff
  world/input world/input_targets world/pointing)
list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/player_agent/engine/\\0.cpp")

add_executable(orkige_fuzz ${parsers} ${PROJECT_SOURCE_DIR}/player_agent/lua/memory_meter.cpp)
target_link_libraries(orkige_fuzz PRIVATE fuzz_sources nlohmann_json::nlohmann_json tinyxml2::tinyxml2)
target_link_options(orkige_fuzz PRIVATE -fsanitize=fuzzer)
# UBSan's check of dynamic types would need the classes that are left out.
set_source_files_properties(${PROJECT_SOURCE_DIR}/player_agent/engine/world/input.cpp
  PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
