# Debian's own Python comes first: it is the one that has Debian's pytest.
find_program(TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

add_test(NAME integration
  COMMAND ${TEST_PYTHON} -B -m pytest -q -rs -n 2 -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/tests)
set_tests_properties(integration PROPERTIES ENVIRONMENT ORKIGE_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 2400)
