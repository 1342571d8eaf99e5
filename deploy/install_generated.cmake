# Runs during `cmake --install`. Installs what `program --generate format` prints, as `path` under the prefix.
function(install_generated program format path)
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
  cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${prefix}/")
  cmake_path(GET path PARENT_PATH folder)
  set(staged "$ENV{DESTDIR}${path}")
  message(STATUS "Installing: ${staged}")
  # With no files, this makes the folder as the other rules would.
  file(INSTALL DESTINATION "${folder}" TYPE DIRECTORY FILES "" MESSAGE_NEVER)
  execute_process(COMMAND "${program}" --generate ${format} OUTPUT_FILE "${staged}" COMMAND_ERROR_IS_FATAL ANY)
  file(CHMOD "${staged}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${path}" PARENT_SCOPE)
endfunction()
