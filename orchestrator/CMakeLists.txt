find_package(Boost 1.74 REQUIRED CONFIG)

include(reports/page_assets.cmake)

# These two have no I/O, no clock and no threads.
orkige_library(testd_explore COLD FOLDERS explore PUBLIC testd_core)
orkige_library(testd_schedule FOLDERS schedule PUBLIC testd_explore)
if(ORKIGE_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Every result passes through here. In so large a batch, GCC would stop inlining even the moves of strings, and it
  # ignores this parameter under a precompiled header.
  target_compile_options(testd_schedule PRIVATE $<$<CONFIG:Release>:--param=inline-unit-growth=150>)
  set_target_properties(testd_schedule PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()

# What one process needs in order to drive a run and report it. runStandalone links this too.
orkige_library(testd_run FOLDERS project run reports reports/console
  PUBLIC testd_content testd_schedule
  PRIVATE testd_grpc nlohmann_json::nlohmann_json tinyxml2::tinyxml2)
orkige_page_assets(${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp)
target_sources(testd_run PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp)

orkige_library(testd_cli COLD FOLDERS cli PUBLIC testd_run PRIVATE CLI11::CLI11)
# The headers alone: toml++'s own CMake target would add a shared library to every start.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
target_include_directories(testd_cli SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
target_compile_definitions(testd_cli PRIVATE TOML_HEADER_ONLY=1 TOML_ENABLE_FORMATTERS=0)

include(run/history/history.cmake)
include(server/operator/operator.cmake)

# Text alone, so it is there with or without ORKIGE_SCRIPTING.
add_subdirectory(${PROJECT_SOURCE_DIR}/lua_vocab/starter starter)

orkige_library(testd_players FOLDERS loop players players/launch
  PUBLIC testd_link testd_run
  PRIVATE Boost::headers spdlog::spdlog)

orkige_library(testd_bridges COLD FOLDERS engines PUBLIC testd_players PRIVATE nlohmann_json::nlohmann_json)

# The bridge to a guest judges with the agent's code, so it is a part of orkige_player.
if(ORKIGE_SCRIPTING)
  orkige_library(testd_guest_bridge COLD FOLDERS engines/guest engines/love engines/orkige
    PUBLIC testd_bridges testd_engine nlohmann_json::nlohmann_json
    PRIVATE testd_guests testd_vocabulary)
endif()

orkige_library(testd_orchestrator COLD
  FOLDERS cli/commands cli/watch client players/launch/nomad reports/trace run/failures run/merge run/replay server server/grpc
  PUBLIC testd_bridges testd_cli testd_history testd_link testd_operator testd_players
  PRIVATE testd_starter testd_service_contract testd_reflection Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog)

add_executable(orkige-testd main.cpp)
target_link_libraries(orkige-testd PRIVATE testd_orchestrator)
