# Makes a library in which each Lua module under `folder` is a string constant, so a player needs no file beside it.
# `function` is the one in modules.h that returns them.
function(orkige_lua_modules target function folder pattern)
  file(GLOB modules RELATIVE ${folder} CONFIGURE_DEPENDS ${folder}/${pattern})
  # This one only describes the agent's functions to the type checker.
  list(REMOVE_ITEM modules native.lua)
  set(MODULE_LIST "")
  foreach(module IN LISTS modules)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${module})
    string(REGEX REPLACE "\\.lua$" "" name ${module})
    string(REPLACE "/" "." name ${name})
    file(READ ${folder}/${module} source)
    string(APPEND MODULE_LIST "      {\"${name}\", R\"vocabulary(${source})vocabulary\"},\n")
  endforeach()
  configure_file(modules.cpp.in ${function}.cpp @ONLY)
  add_library(${target} STATIC ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
endfunction()

orkige_lua_modules(testd_vocabulary vocabularyModules ${CMAKE_CURRENT_SOURCE_DIR} *.lua)
orkige_lua_modules(testd_guests guestModules ${PROJECT_SOURCE_DIR}/player_agent/guests */*.lua)
