# Each module becomes a string constant, so a player needs no file beside it.
# native.lua only describes the agent's functions to the type checker.
file(GLOB modules CONFIGURE_DEPENDS *.lua)
list(FILTER modules EXCLUDE REGEX "/native\\.lua$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})

set(MODULE_LIST "")
foreach(module IN LISTS modules)
  get_filename_component(name ${module} NAME_WE)
  file(READ ${module} source)
  string(APPEND MODULE_LIST "      {\"${name}\", R\"vocabulary(${source})vocabulary\"},\n")
endforeach()
configure_file(modules.cpp.in modules.cpp @ONLY)

add_library(testd_vocabulary STATIC ${CMAKE_CURRENT_BINARY_DIR}/modules.cpp)
target_include_directories(testd_vocabulary PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
