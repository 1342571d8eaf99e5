#pragma once

#include <string>

#include "proto/results/run_log.h"
#include "proto/results/settings.h"

namespace testd {

struct StandaloneOptions {
  /// The command that starts this program's tests, for the line that reruns a failure.
  std::string command;
  std::string project;
  RunSettings settings;
  ExitPolicy exitPolicy;
  ArtifactPlace artifact;
  std::string colour = "auto";
  bool quiet = false;
  bool verbose = false;
  /// Play no frames: each play-mode test is an error that says so.
  bool frameless = false;
};

}  // namespace testd
