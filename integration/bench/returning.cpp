// Prints the microseconds that it takes to play on from a state of a level: in this process, and in a fork of
// it.
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>

#include "player_agent/engine/testing/registry.h"
#include "proto/base/stopwatch.h"

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  constexpr int rounds = 200;
  const int frames = std::stoi(argv[3]);
  testd::engine::WorldRegistry registry(argv[1]);
  const auto play = [&](testd::engine::WorldHandle& world) {
    for (int frame = 0; frame < frames; ++frame) world.tick(1.0 / 60);
  };
  double hereMs = 0;
  double forkedMs = 0;
  for (int round = 0; round < rounds; ++round) {
    testd::engine::WorldHandle world = registry.privateWorld("", argv[2]);
    play(world);
    const testd::Stopwatch forked;
    const pid_t child = ::fork();
    if (child == 0) {
      play(world);
      ::_exit(0);
    }
    int status = -1;
    if (::waitpid(child, &status, 0) != child || status != 0) return 1;
    forkedMs += forked.ms();
    // After a fork the parent's pages fault once too, so it plays before it is timed.
    play(world);
    const testd::Stopwatch here;
    play(world);
    hereMs += here.ms();
  }
  std::cout << hereMs * 1000 / rounds << ' ' << forkedMs * 1000 / rounds << '\n';
}
