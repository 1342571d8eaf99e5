include(grpc.cmake)
include(schema/generate.cmake)

# testd_grpc brings Abseil, and OpenSSL's libcrypto.
orkige_library(testd_core
  FOLDERS base project results
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE testd_grpc nlohmann_json::nlohmann_json tinyxml2::tinyxml2
  TEST_WITH nlohmann_json::nlohmann_json)
add_dependencies(testd_core generated_headers)
target_include_directories(testd_core SYSTEM PUBLIC $<BUILD_INTERFACE:${GENERATED}>)
# The first would make its batch the slowest of all, and the second writes each record faster if compiled alone.
set_source_files_properties(results/settings.cpp results/jsonl.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS TESTD_VERSION="${PROJECT_VERSION}")
if(ORKIGE_HAS_JOLT)
  set_source_files_properties(results/physics.cpp PROPERTIES COMPILE_DEFINITIONS ORKIGE_HAS_JOLT)
endif()

orkige_library(testd_content FOLDERS content PUBLIC testd_core PRIVATE testd_grpc TEST_WITH testd_run)

orkige_library(testd_wire FOLDERS wire PUBLIC testd_content PRIVATE testd_contract TEST_WITH testd_contract)
