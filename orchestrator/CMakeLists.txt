find_package(Boost 1.74 REQUIRED CONFIG)

# Pure: no I/O, no clock, no threads.
orkige_library(testd_scheduler FOLDERS scheduler PUBLIC testd_plan)

# The archive where there is one: each shared library delays every start.
find_path(SQLITE_HEADERS sqlite3.h REQUIRED)
find_library(SQLITE_LIBRARY NAMES libsqlite3.a sqlite3 REQUIRED)
orkige_library(testd_history
  FOLDERS history
  PUBLIC testd_core
  PRIVATE spdlog::spdlog ${SQLITE_LIBRARY} ${CMAKE_DL_LIBS}
  TEST_WITH spdlog::spdlog)
target_include_directories(testd_history SYSTEM PRIVATE ${SQLITE_HEADERS})

orkige_library(testd_operator
  FOLDERS operator
  PUBLIC testd_core
  PRIVATE testd_grpc Boost::headers spdlog::spdlog
  TEST_WITH testd_grpc)

# Text alone, so it is there with or without ORKIGE_SCRIPTING.
add_subdirectory(${PROJECT_SOURCE_DIR}/lua_vocab/starter starter)

orkige_library(testd_orchestrator
  FOLDERS bridge client commands core failures launch loop merge replay service transport watch worker
  PUBLIC testd_cli testd_history testd_operator testd_reports testd_scheduler testd_wire
  PRIVATE testd_starter testd_service_contract testd_reflection Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog)

add_executable(orkige-testd main.cpp)
target_link_libraries(orkige-testd PRIVATE testd_orchestrator)
