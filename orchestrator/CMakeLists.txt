find_package(Boost 1.74 REQUIRED CONFIG)

# Pure: no I/O, no clock, no threads.
orkige_library(testd_scheduler FOLDERS scheduler PUBLIC testd_core)

orkige_library(testd_orchestrator
  FOLDERS bridge commands core launch transport
  PUBLIC testd_scheduler testd_wire
  PRIVATE testd_contract Boost::headers spdlog::spdlog)

add_executable(orkige-testd main.cpp)
target_link_libraries(orkige-testd PRIVATE testd_orchestrator CLI11::CLI11)
