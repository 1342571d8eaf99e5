#pragma once

#include "orchestrator/cli/commands/options.h"

/// Decides which engine a command's own players have, from its flags, its config and the environment.
namespace testd {

/// Adds --engine and the --engine-* flags.
void addEngineFlags(Flags& flags, PlayerOptions& players);

/// Returns the name of --engine or of an --engine-* flag that is among `given`, or "".
std::string engineFlagIn(const Given& given);

/// Drops what a project's config says about players, where the command line overrides it: its `engine` if the
/// players are `elsewhere` or are another program, and its `jobs` if the engine is one device or one port.
/// A run on LÖVE gets the label that says so, wherever its players are.
void overrideProjectsChoice(SuiteOptions& suite, const Given& given, bool elsewhere = false);

/// Fills in a missing command, and then throws InputError unless the engine can be
/// started as `players` says and supports `settings`. Messages name `chosenBy` as the flag that chose it.
void settleEngine(PlayerOptions& players, const RunSettings& settings, const Given& given,
                  const std::string& chosenBy = "--engine");

/// Returns the --engine-* flags as they would be typed, each after a space.
std::string engineCommandFlags(const EngineOptions& engine);

}  // namespace testd
