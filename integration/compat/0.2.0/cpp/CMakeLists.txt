# Builds a release's two example programs against an installed package. record.py copies their sources beside this file.
cmake_minimum_required(VERSION 3.25)
project(recorded_programs LANGUAGES CXX)

add_subdirectory(embedding)

find_package(OrkigeTestd REQUIRED COMPONENTS worlds)
find_package(GTest REQUIRED)
add_executable(rifle_test worlds/rifle_test.cpp)
target_link_libraries(rifle_test PRIVATE OrkigeTestd::worlds GTest::gmock_main)
target_compile_definitions(rifle_test PRIVATE RIFLE_RANGE="${PROJECT_SOURCE_DIR}/../examples/rifle-range")
