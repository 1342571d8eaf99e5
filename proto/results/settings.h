#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "orkige/test/v1/agent.plain.h"
#include "proto/base/flag.h"
#include "proto/results/declaration.h"
#include "proto/results/engine_traits.h"
#include "proto/results/verdict.h"

/// The settings of a run. The message Settings in agent.proto declares each one, and these functions apply
/// that table to flags, reruns and engines.
namespace testd {

/// Returns a row for each flag, in the order of the fields.
const std::vector<Setting>& settingsTable();

/// Returns the row of a flag such as "--seed", or null.
const Setting* findSetting(std::string_view flag);

/// Whether the flag sets one of the engine's environment variables.
bool isVariable(const Setting& setting);

bool isDefault(const Setting& setting, const RunSettings& settings);

/// Returns the setting's value as flag arguments, with one string for each use of the flag.
std::vector<std::string> flagValues(const Setting& setting, const RunSettings& settings);

/// Whether the setting can change a test's verdict, so that a rerun has to use the same value.
inline bool affectsVerdicts(const Setting& setting) {
  return setting.effect == SettingEffect::game || setting.effect == SettingEffect::limit;
}

/// Returns default settings, except that those which affect verdicts are copied from `settings`.
RunSettings settingsForReplay(RunSettings settings);

inline EngineTraits traitsOf(const RunSettings& settings) {
  return traitsOf(lookup(settings.needs, "engine"));
}

/// Whether the run is of a LÖVE project, which no other engine can take. Its players must have that label.
inline bool isForLove(const RunSettings& settings) { return lookup(settings.needs, "engine") == loveEngine; }

/// Throws InputError if there is no such value.
Tracing tracingNamed(std::string_view name);

/// Returns default settings, plus the Orkige variables in this process's environment that affect verdicts.
RunSettings settingsFromEnvironment();

/// Returns the flags that every command that runs tests takes.
Flags settingFlags(RunSettings& settings);

/// Throws InputError for settings that no command line could produce. A client may send such settings.
void checkSettings(const RunSettings& settings);

/// Returns a shell command that gives `program` the settings that affect verdicts or choose players.
std::string commandWithSettings(const std::string& program, const RunSettings& settings);

/// Returns the command of orkige-testd that makes a run with these settings.
const char* commandNameOf(const RunSettings& settings);

}  // namespace testd
