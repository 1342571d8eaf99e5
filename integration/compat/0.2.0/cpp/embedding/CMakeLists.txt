cmake_minimum_required(VERSION 3.25)
project(lane LANGUAGES CXX)

find_package(OrkigeTestd REQUIRED)

add_executable(lane lane.cpp)
target_link_libraries(lane PRIVATE OrkigeTestd::agent_core)
