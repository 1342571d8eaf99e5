#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "proto/base/limits.h"
#include "proto/results/declaration.h"

namespace testd {

/// Everything that can change a verdict. It travels with the run; agent.proto describes each field.
struct RunSettings {
  uint64_t seed = 0;
  double timeoutSeconds = 60;
  double graceSeconds = 5;
  uint64_t memoryLimitBytes = limits::defaultHeapBytes;
  Selection selection;
  StringMap environment;
  uint32_t smokeFrames = 0;

  bool operator==(const RunSettings&) const = default;
};

/// The defaults, with those of Orkige's variables in this process's environment that affect verdicts.
RunSettings settingsFromEnvironment();

/// One flag that both programs take. Each takes a value.
struct SettingOption {
  const char* flag;
  const char* valueName;
  const char* help;
  /// Throws InputError that says what the value should be.
  void (*apply)(RunSettings& settings, const std::string& value);
};

const std::vector<SettingOption>& settingOptions();

/// Throws InputError that names the flag and the value.
void applyOption(const SettingOption& option, const std::string& value, RunSettings& settings);

/// A shell command that gives `program` these settings, less the selection.
std::string commandWithSettings(const std::string& program, const RunSettings& settings);

/// Reads a flag's value as a time above zero. Throws InputError.
double parseSeconds(const std::string& value);

/// Reads "key=value" into `map`. Throws InputError.
void parsePair(const std::string& text, StringMap& map);

}  // namespace testd
