# The CMake package OrkigeTestd: OrkigeTestd::agent for an engine that hosts the agent, and, only for
# those who ask for the component, OrkigeTestd::worlds with the headless engine and Bullet. The component
# ctest is orkige_add_tests() alone, which comes with the programs.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/orkige-testd)
set(libraries ${CMAKE_INSTALL_LIBDIR}/orkige-testd)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/OrkigeTestd)

function(orkige_install_part part)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "TARGETS;FOLDERS")
  install(TARGETS ${ARG_TARGETS} EXPORT ${part}
    ARCHIVE DESTINATION ${libraries} COMPONENT ${part} INCLUDES DESTINATION ${headers})
  install(EXPORT ${part} NAMESPACE OrkigeTestd:: DESTINATION ${package} COMPONENT ${part})
  foreach(folder IN LISTS ARG_FOLDERS)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder}/ DESTINATION ${headers}/${folder} COMPONENT ${part}
      FILES_MATCHING PATTERN *.h)
  endforeach()
endfunction()

set_target_properties(testd_agent PROPERTIES EXPORT_NAME agent)
set_target_properties(testd_engine PROPERTIES EXPORT_NAME worlds)
orkige_install_part(agent
  TARGETS testd_agent testd_vocabulary testd_lua testd_plan testd_reports testd_wire testd_content
          testd_contract testd_grpc testd_core
  FOLDERS proto/base proto/console proto/content proto/plan proto/project proto/reports proto/results proto/run
          proto/wire player_agent/agent player_agent/lua player_agent/standalone)
orkige_install_part(worlds TARGETS testd_engine FOLDERS player_agent/engine)

write_basic_package_version_file(OrkigeTestdConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
foreach(part agent programs)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/OrkigeTestdConfig.cmake ${CMAKE_CURRENT_LIST_DIR}/OrkigeAddTests.cmake
                ${PROJECT_BINARY_DIR}/OrkigeTestdConfigVersion.cmake
    DESTINATION ${package} COMPONENT ${part})
endforeach()
