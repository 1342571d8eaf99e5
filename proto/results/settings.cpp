#include "proto/results/settings.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/results/labels.h"

namespace testd {
namespace {

constexpr uint32_t mostRetries = 100;

bool isEngineVariable(std::string_view name) {
  return name == "ORKIGE_CVARS" || name == "ORKIGE_LANGUAGE" || name == "ORKIGE_WINDOW_SIZE" ||
         name.starts_with("ORKIGE_CVAR_");
}

void addEach(RunSettings& settings, const std::string& given) {
  StringMap pair;
  parsePair(given, pair);
  const auto& [key, list] = *pair.begin();
  checkLabel(key);
  std::vector<std::string>& values = settings.each[key];
  for (const std::string_view value : split(list, ',')) {
    checkLabel(value);
    if (std::find(values.begin(), values.end(), value) == values.end()) values.emplace_back(value);
  }
}

void addCvar(RunSettings& settings, const std::string& value) {
  StringMap checked;
  parsePair(value, checked);
  if (value.find(',') != std::string::npos)
    throw InputError("a cvar cannot hold a comma; repeat the flag for more");
  std::string& list = settings.environment["ORKIGE_CVARS"];
  list += (list.empty() ? "" : ",") + value;
}

}  // namespace

const char* nameOf(Tracing tracing) {
  return tracing == Tracing::failed ? "failed" : tracing == Tracing::all ? "all" : "off";
}

Tracing tracingNamed(std::string_view name) {
  for (const Tracing each : {Tracing::off, Tracing::failed, Tracing::all}) {
    if (name == nameOf(each)) return each;
  }
  throw InputError("it takes one of off, failed, all");
}

RunSettings settingsFromEnvironment() {
  RunSettings settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const size_t equals = text.find('=');
        equals != std::string_view::npos && isEngineVariable(text.substr(0, equals)))
      parsePair(*entry, settings.environment);
  }
  return settings;
}

Flags settingFlags(RunSettings& settings) {
  using Value = const std::string&;
  Selection& selection = settings.selection;
  return {
      flag::texts("--test-filter", "TEXT", selection.filters,
                  "Take only the tests whose \"<file>::<name>\" contains TEXT"),
      flag::texts("--test", "FILE[::NAME]", selection.exact,
                  "Take the test of exactly this name, or this whole file"),
      flag::texts("--exclude", "TEXT", selection.excludes,
                  "Leave out the tests whose \"<file>::<name>\" contains TEXT"),
      flag::texts("--tag", "TAG", selection.tags,
                  "Take only the tests that have TAG; repeat it for any of several"),
      flag::texts("--skip-tag", "TAG", selection.skipTags, "Leave out the tests that have TAG"),
      flag::labels("--require", settings.needs, "Use only players that have this label"),
      {"--each", "KEY=A,B", "Run the suite once for each value of a label",
       [&](Value value) { addEach(settings, value); }},
      flag::count("--repeat", settings.repeat, 1, limits::passesPerRun, "Run the suite this many times"),
      flag::count("--retries", settings.retries, 0, mostRetries,
                  "Give a test that fails this many more tries"),
      {"--fail-fast", "[=N]", "Stop at the first failure, or at the Nth",
       [&](Value value) {
         settings.failFast = value == "false"  ? 0
                             : value == "true" ? 1
                                               : static_cast<uint32_t>(flag::parseCount(value, 1, INT32_MAX));
       }},
      flag::seconds("--run-timeout", settings.runSeconds,
                    "Real time for the whole run, past which it exits 3"),
      {"--trace", "WHICH", "Which play-mode tests get their frames recorded: off, failed (default) or all",
       [&](Value value) { settings.trace = tracingNamed(value); }},
      flag::count("--seed", settings.seed, 0, INT64_MAX, "Seed for math.random (default 0)"),
      flag::seconds("--timeout", settings.timeoutSeconds,
                    "Real time for one frame or one frameless test (default 60)"),
      flag::seconds("--timeout-grace", settings.graceSeconds,
                    "Further time before a test that will not stop costs its player (default 5)"),
      flag::size("--memory-limit", settings.memoryLimitBytes,
                 "The most that one Lua state may hold, as 256M or 2G (default 512M)"),
      {"--cvar", "NAME=VALUE", "Set a cvar, over the manifest and ORKIGE_CVARS",
       [&](Value value) { addCvar(settings, value); }},
      {"--language", "TAG", "The language that loc() starts in, over ORKIGE_LANGUAGE",
       [&](Value value) { settings.environment["ORKIGE_LANGUAGE"] = value; }},
  };
}

void checkSettings(const RunSettings& settings) {
  // A stock player gets these as its environment, where LD_PRELOAD would choose a program to run.
  for (const auto& [name, value] : settings.environment) {
    if (!isEngineVariable(name) || name.find('=') != std::string::npos)
      throw InputError("a run cannot set the variable " + name,
                       "it can set only those of Orkige's that affect verdicts");
  }
  if (!(settings.timeoutSeconds > 0 && settings.graceSeconds > 0 && settings.memoryLimitBytes >= limits::mib))
    throw InputError("a run needs a timeout and a grace above zero, and a memory limit of at least 1 MiB");
  for (const auto& [key, values] : settings.each) {
    checkLabel(key);
    for (const std::string& value : values) checkLabel(value);
    if (std::set(values.begin(), values.end()).size() < values.size())
      throw InputError("--each names a value of " + key + " twice");
  }
  if (settings.retries > mostRetries)
    throw InputError(fmt::format("a run takes {} retries at most", mostRetries));
  if (!(settings.runSeconds >= 0 && settings.runSeconds <= 1e6))
    throw InputError("the run's time limit is out of range");
  variantsOf(settings);
}

std::string commandWithSettings(const std::string& program, const RunSettings& settings) {
  const RunSettings usual;
  // Through env, since a shell cannot set a variable with a dot in its name.
  std::string command = settings.environment.empty() ? "" : "env ";
  for (const auto& [name, value] : settings.environment)
    command += shellQuote(fmt::format("{}={}", name, value)) + " ";
  command += program;
  if (settings.seed != usual.seed) command += fmt::format(" --seed {}", settings.seed);
  if (settings.timeoutSeconds != usual.timeoutSeconds)
    command += fmt::format(" --timeout {}", settings.timeoutSeconds);
  if (settings.memoryLimitBytes != usual.memoryLimitBytes) {
    command +=
        fmt::format(" --memory-limit {}M", static_cast<double>(settings.memoryLimitBytes) / limits::mib);
  }
  for (const auto& label : settings.needs) command += " --require " + shellQuote(labelText({label}));
  if (settings.checkDeterminism) command += " --check-determinism";
  if (settings.smokeFrames > 0) command += fmt::format(" --smoke --smoke-frames {}", settings.smokeFrames);
  return command;
}

}  // namespace testd
