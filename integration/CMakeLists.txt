add_test(NAME integration
  COMMAND ${ORKIGE_PYTHON} -B -m pytest -q -rs -n 2 -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/tests)
set_tests_properties(integration PROPERTIES ENVIRONMENT ORKIGE_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 7200)

orkige_unit_test(rifle SOURCES worlds/rifle_test.cpp LINK testd_engine)
target_compile_definitions(rifle_test PRIVATE RIFLE_RANGE="${PROJECT_SOURCE_DIR}/projects/rifle-range")

pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET bullet)
foreach(name bare_step returning worlds)
  add_executable(${name}_bench bench/${name}.cpp)
  target_link_libraries(${name}_bench PRIVATE testd_engine PkgConfig::BULLET)
endforeach()
add_executable(scheduler_bench bench/scheduler.cpp)
target_link_libraries(scheduler_bench PRIVATE testd_schedule)
set_target_properties(bare_step_bench returning_bench scheduler_bench worlds_bench
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
# The simulation aborts if a run stalls, or if a test gets two results.
add_test(NAME scheduler_bench COMMAND scheduler_bench 1000 10 1 60 1)

# A test builds this one outside the tree, against the installed package. It is named here for the linters.
add_library(embedding_sources OBJECT EXCLUDE_FROM_ALL embedding/lane.cpp)
target_link_libraries(embedding_sources PRIVATE testd_agent_core)

add_subdirectory(fuzz)
add_subdirectory(stand_in)
add_subdirectory(threads)
