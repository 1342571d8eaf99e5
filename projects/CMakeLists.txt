add_test(NAME jumper-lua COMMAND orkige_player --project ${CMAKE_CURRENT_SOURCE_DIR}/jumper-lua --run-tests)
add_test(NAME rifle-range COMMAND orkige_player --project ${CMAKE_CURRENT_SOURCE_DIR}/rifle-range --run-tests)
add_test(NAME tilt-maze COMMAND orkige_player --project ${CMAKE_CURRENT_SOURCE_DIR}/tilt-maze --run-tests)

get_property(suites DIRECTORY PROPERTY TESTS)
set_tests_properties(${suites} PROPERTIES ENVIRONMENT ORKIGE_TEST_REPORT_DIR=${PROJECT_BINARY_DIR}/reports)
