# The module liborkige_jolt.so. It is apart from the engine so that no instruction for AVX2 can reach a program.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(orkige_jolt MODULE ${sources})
add_dependencies(orkige_jolt layers)
orkige_batch(orkige_jolt none)
target_include_directories(orkige_jolt PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(orkige_jolt PRIVATE Jolt::Jolt glm::glm)
set(folder ${PROJECT_BINARY_DIR}/${PRIVATE_LIBRARIES})
set_target_properties(orkige_jolt PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder}
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON INSTALL_RPATH $ORIGIN/ BUILD_WITH_INSTALL_RPATH ON)
if(ORKIGE_SANITIZE)
  # This check needs the type information that Jolt is built without.
  target_compile_options(orkige_jolt PRIVATE -fno-sanitize=vptr)
endif()

# Jolt's package chooses some definitions by our build type. They change the layout of its classes, so they have to
# be chosen by the build type of the library instead.
get_target_property(built_as Jolt::Jolt IMPORTED_CONFIGURATIONS)
list(GET built_as 0 built_as)
get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
string(TOUPPER "${definitions}" definitions)
string(REGEX REPLACE "[$]<CONFIG:([A-Z]+,)*${built_as}(,[A-Z]+)*>" 1 definitions "${definitions}")
string(REGEX REPLACE "[$]<CONFIG:[A-Z,]+>" 0 definitions "${definitions}")
set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions}")

set(files $<TARGET_FILE:orkige_jolt>)
get_target_property(kind Jolt::Jolt TYPE)
if(kind STREQUAL "SHARED_LIBRARY")
  # Most of the library is debug information.
  set(copy ${folder}/$<TARGET_SONAME_FILE_NAME:Jolt::Jolt>)
  add_custom_command(TARGET orkige_jolt POST_BUILD COMMAND ${CMAKE_STRIP} -o ${copy} $<TARGET_FILE:Jolt::Jolt>)
  list(APPEND files ${copy})
endif()
foreach(part programs worlds)
  install(FILES ${files} DESTINATION ${PRIVATE_LIBRARIES} COMPONENT ${part})
endforeach()
find_file(JOLT_LICENSE LICENSE PATHS ${JOLT_INCLUDES}/../share/doc PATH_SUFFIXES Jolt JoltPhysics NO_DEFAULT_PATH)
