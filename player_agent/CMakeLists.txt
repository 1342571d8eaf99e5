# The orchestrator's bridge and its client connect in the same way, so this is built with or without Lua.
orkige_library(testd_link FOLDERS link PUBLIC testd_wire PRIVATE testd_contract)

add_executable(orkige_player player/main.cpp)
target_link_libraries(orkige_player PRIVATE testd_cli)

if(NOT ORKIGE_SCRIPTING)
  # Of the wire it needs only the flags, and so no gRPC.
  target_sources(orkige_player PRIVATE player/without_scripting.cpp ${PROJECT_SOURCE_DIR}/player_agent/link/dial_options.cpp)
  return()
endif()

# The C build of Lua: the C++ build yields by throwing, which is sixty times slower.
pkg_check_modules(LUA REQUIRED lua5.4)
find_library(LUA_LIBRARY NAMES liblua5.4.a lua5.4 HINTS ${LUA_LIBRARY_DIRS} REQUIRED)
add_library(testd_lua INTERFACE)
target_include_directories(testd_lua SYSTEM INTERFACE ${LUA_INCLUDE_DIRS})
target_link_libraries(testd_lua INTERFACE ${LUA_LIBRARY} m)

# What an engine has to link. It knows only the Host interface, and has no scheduler, console or report.
orkige_library(testd_agent_core
  FOLDERS agent lua
  PUBLIC testd_link testd_lua
  PRIVATE testd_vocabulary spdlog::spdlog)

orkige_library(testd_agent FOLDERS player/standalone PUBLIC testd_agent_core testd_run)

find_package(glm REQUIRED)
pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET bullet)
orkige_library(testd_engine
  FOLDERS engine engine/*
  PUBLIC testd_agent glm::glm
  PRIVATE PkgConfig::BULLET nlohmann_json::nlohmann_json tinyxml2::tinyxml2 ${CMAKE_DL_LIBS})
if(ORKIGE_HAS_JOLT)
  add_subdirectory(jolt)
  add_dependencies(testd_engine orkige_jolt)
  target_link_options(testd_engine INTERFACE $<INSTALL_INTERFACE:LINKER:--disable-new-dtags>
    $<INSTALL_INTERFACE:LINKER:-rpath=$<INSTALL_PREFIX>/${PRIVATE_LIBRARIES}>)
endif()

if(BUILD_TESTING)
  orkige_unit_test(testd_player SOURCES player/frameless_entry_test.cpp LINK testd_engine)
endif()

target_sources(orkige_player PRIVATE player/with_scripting.cpp)
target_link_libraries(orkige_player PRIVATE testd_engine testd_guest_bridge)
# ThreadSanitizer ignores what gRPC allocates only if the call comes straight from gRPC, and not through our
# operator new. So that build counts only Lua's memory against the limit.
if(NOT ORKIGE_SANITIZE STREQUAL "thread")
  target_sources(orkige_player PRIVATE player/metered_memory.cpp)
endif()
