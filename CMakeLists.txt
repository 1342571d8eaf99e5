cmake_minimum_required(VERSION 3.25)
project(orkige-testd VERSION 0.2.0 LANGUAGES CXX)

option(ORKIGE_SCRIPTING "Link Lua into the player. Without it the player refuses to test." ON)
option(ORKIGE_JOLT "Use Jolt 5.5 if it is found. Without it the headless engine has only Bullet." ON)
option(ORKIGE_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)
option(ORKIGE_UNITY "Compile the files of a folder in batches, with precompiled headers" ON)
set(ORKIGE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # These make ccache keep what uses a precompiled header, and spare it a run of the preprocessor.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# No fused multiply-add: a simulation must round the same way on every machine.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 raises these inside the standard library, on any use of std::variant or std::string.
  add_compile_options(-Wno-array-bounds -Wno-maybe-uninitialized -Wno-restrict)
endif()
# The programs bind every symbol as they start, so calls into shared libraries need no stubs.
add_compile_options(-fno-plt)
add_link_options(-Wl,--gc-sections -Wl,--as-needed)
if(ORKIGE_WERROR)
  add_compile_options(-Werror)
endif()
if(ORKIGE_SANITIZE)
  add_compile_options(-fsanitize=${ORKIGE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ORKIGE_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tinyxml2 REQUIRED)
find_package(CLI11 REQUIRED)
include(player_agent/jolt/find.cmake)

# The programs find Jolt's module here, and a package's own copies of shared libraries. RPATH, unlike RUNPATH, also
# holds for what those libraries need of each other.
include(GNUInstallDirs)
set(PRIVATE_LIBRARIES ${CMAKE_INSTALL_LIBDIR}/orkige-testd)
set(CMAKE_BUILD_RPATH ${PROJECT_BINARY_DIR}/${PRIVATE_LIBRARIES})
add_link_options(-Wl,--disable-new-dtags)

if(BUILD_TESTING)
  enable_testing()
  find_package(GTest REQUIRED)
endif()

block()
  include(layers.cmake)
endblock()

include(targets.cmake)

add_subdirectory(proto)
add_subdirectory(orchestrator)
add_subdirectory(player_agent)
include(deploy/install.cmake)
if(ORKIGE_SCRIPTING)
  add_subdirectory(lua_vocab)
  include(player_agent/package.cmake)
  if(BUILD_TESTING)
    add_subdirectory(projects)
    add_subdirectory(integration)
  endif()
endif()
