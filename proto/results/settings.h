#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "proto/base/flag.h"
#include "proto/base/limits.h"
#include "proto/results/declaration.h"

namespace testd {

/// The Kth of N shares of a suite, from 1. With a count of zero, a run is no shard.
struct Shard {
  uint32_t index = 0;
  uint32_t count = 0;
  bool operator==(const Shard&) const = default;
};

/// Which play-mode tests get a trace. Numbered as on the wire.
enum class Tracing : uint8_t { failed, off, all };

const char* nameOf(Tracing tracing);
/// Throws InputError.
Tracing tracingNamed(std::string_view name);

/// Everything that can change a verdict. It travels with the run; agent.proto describes each field.
struct RunSettings {
  uint64_t seed = 0;
  double timeoutSeconds = 60;
  double graceSeconds = 5;
  uint64_t memoryLimitBytes = limits::defaultHeapBytes;
  Selection selection;
  StringMap environment;
  uint32_t smokeFrames = 0;
  /// Labels that every player of the run must have.
  StringMap needs;
  /// For each of these labels, the values to run the suite once for.
  NameMap<std::vector<std::string>> each;
  uint32_t repeat = 1;
  uint32_t retries = 0;
  /// Stop at this many failures. Zero: never.
  uint32_t failFast = 0;
  /// For the whole run. Zero: no limit.
  double runSeconds = 0;
  Tracing trace = Tracing::failed;
  bool checkDeterminism = false;
  bool coverage = false;
  /// Does not travel: a server takes no shard.
  Shard shard;

  bool operator==(const RunSettings&) const = default;
};

/// The defaults, with those of Orkige's variables in this process's environment that affect verdicts.
RunSettings settingsFromEnvironment();

/// The flags that both programs take.
Flags settingFlags(RunSettings& settings);

/// Throws InputError for settings that no flags could have made, as may come from a client.
void checkSettings(const RunSettings& settings);

/// A shell command that gives `program` these settings, less the selection, --each and --repeat.
std::string commandWithSettings(const std::string& program, const RunSettings& settings);

}  // namespace testd
