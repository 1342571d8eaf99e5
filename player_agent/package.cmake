# The CMake package OrkigeTestd. An engine that hosts the agent links OrkigeTestd::agent_core, or OrkigeTestd::agent
# if it wants runStandalone too. The component `worlds` adds OrkigeTestd::worlds, which has the headless engine and
# its physics. The component `ctest` has only orkige_add_tests(), and comes with the programs.
include(CMakePackageConfigHelpers)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/orkige-testd)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/OrkigeTestd)

# docs/embedding.md lists the same public headers.
set(public_headers
  player_agent/agent/agent.h player_agent/agent/host.h player_agent/engine/testing/registry.h
  player_agent/lua/memory_meter.h player_agent/lua/metered_new.h player_agent/lua/sandbox.h player_agent/lua/stack.h
  player_agent/player/standalone/standalone.h proto/base/error.h proto/base/text.h)
include(${CMAKE_CURRENT_LIST_DIR}/compat/headers.cmake)

# Those headers are installed, with the ones that they include and no others.
set(pending ${public_headers} ${RELEASED_HEADERS})
set(installed "")
while(pending)
  list(POP_FRONT pending header)
  if(header IN_LIST installed OR NOT EXISTS ${PROJECT_SOURCE_DIR}/${header})
    continue()
  endif()
  list(APPEND installed ${header})
  file(STRINGS ${PROJECT_SOURCE_DIR}/${header} includes REGEX "^#include \"")
  list(TRANSFORM includes REPLACE "^#include \"([^\"]+).*" "\\1")
  list(APPEND pending ${includes})
  cmake_path(GET header PARENT_PATH folder)
  set(part agent)
  if(folder MATCHES "^player_agent/engine")
    set(part worlds)
  endif()
  install(FILES ${header} DESTINATION ${headers}/${folder} COMPONENT ${part})
endwhile()
install(FILES ${GENERATED}/orkige/test/v1/agent.plain.h ${GENERATED}/orkige/test/v1/service.plain.h
  DESTINATION ${headers}/orkige/test/v1 COMPONENT agent)
install(DIRECTORY ${FORWARDING_HEADERS}/ ${CMAKE_CURRENT_LIST_DIR}/compat/include/ DESTINATION ${headers} COMPONENT agent)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/compat/old_targets.cmake DESTINATION ${package} COMPONENT agent)

function(orkige_install_part part)
  install(TARGETS ${ARGN} EXPORT ${part} ARCHIVE DESTINATION ${PRIVATE_LIBRARIES} COMPONENT ${part} INCLUDES DESTINATION ${headers})
  install(EXPORT ${part} NAMESPACE OrkigeTestd:: DESTINATION ${package} COMPONENT ${part})
endfunction()

set_target_properties(testd_agent PROPERTIES EXPORT_NAME agent)
set_target_properties(testd_agent_core PROPERTIES EXPORT_NAME agent_core)
set_target_properties(testd_engine PROPERTIES EXPORT_NAME worlds)
orkige_install_part(agent testd_agent testd_agent_core testd_content testd_contract testd_core testd_grpc testd_link
  testd_lua testd_run testd_schedule testd_explore testd_vocabulary testd_wire)
orkige_install_part(worlds testd_engine)

write_basic_package_version_file(OrkigeTestdConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
foreach(part agent programs)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/OrkigeTestdConfig.cmake ${CMAKE_CURRENT_LIST_DIR}/OrkigeAddTests.cmake
                ${PROJECT_BINARY_DIR}/OrkigeTestdConfigVersion.cmake
    DESTINATION ${package} COMPONENT ${part})
endforeach()
