add_test(NAME jumper-lua COMMAND orkige_player --project ${CMAKE_CURRENT_SOURCE_DIR}/jumper-lua --run-tests)

get_property(suites DIRECTORY PROPERTY TESTS)
set_tests_properties(${suites} PROPERTIES ENVIRONMENT ORKIGE_TEST_REPORT_DIR=${PROJECT_BINARY_DIR}/reports)
