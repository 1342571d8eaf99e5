include(grpc.cmake)

orkige_library(testd_core
  FOLDERS base console project results
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json tinyxml2::tinyxml2)
set_source_files_properties(base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS TESTD_VERSION="${PROJECT_VERSION}")

set(contract ${CMAKE_CURRENT_SOURCE_DIR}/orkige/test/v1/agent.proto)
set(generated ${PROJECT_BINARY_DIR}/generated)
set(stem ${generated}/orkige/test/v1/agent)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${stem}.pb.cc ${stem}.pb.h ${stem}.grpc.pb.cc ${stem}.grpc.pb.h
  COMMAND ${PROTOC} -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated} --grpc_out=${generated}
          --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN} ${contract}
  DEPENDS ${contract}
  COMMENT "Generating the wire contract")
add_library(testd_contract STATIC ${stem}.pb.cc ${stem}.grpc.pb.cc)
target_include_directories(testd_contract SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(testd_contract PUBLIC testd_grpc)

orkige_library(testd_wire
  FOLDERS wire
  PUBLIC testd_core
  PRIVATE testd_contract
  TEST_WITH testd_contract)
