#include "proto/results/settings.h"

#include <fmt/core.h>
#include <unistd.h>

#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd {
namespace {

uint64_t parseSeed(const std::string& value) {
  const auto seed = parseInteger(value);
  if (!seed || *seed < 0) throw InputError("it takes a whole number, 0 or more");
  return static_cast<uint64_t>(*seed);
}

uint64_t parseSize(const std::string& value) {
  const size_t unitStart = std::min(value.find_first_not_of("0123456789."), value.size());
  const auto number = parseNumber(value.substr(0, unitStart));
  const std::string unit = lowercase(trim(std::string_view(value).substr(unitStart)));
  double scale = 0;
  if (unit.empty() || unit == "m" || unit == "mb" || unit == "mib") scale = limits::mib;
  if (unit == "g" || unit == "gb" || unit == "gib") scale = limits::mib * limits::kib;
  const double bytes = number.value_or(0) * scale;
  if (bytes < limits::mib || bytes > 1e15)
    throw InputError("it takes a size of at least 1 MiB, such as 256M or 2G");
  return static_cast<uint64_t>(bytes);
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

RunSettings settingsFromEnvironment() {
  RunSettings settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    for (const char* start : {"ORKIGE_CVARS=", "ORKIGE_CVAR_", "ORKIGE_LANGUAGE=", "ORKIGE_WINDOW_SIZE="}) {
      if (text.starts_with(start)) parsePair(*entry, settings.environment);
    }
  }
  return settings;
}

const std::vector<SettingOption>& settingOptions() {
  using Value = const std::string&;
  static const std::vector<SettingOption> options{
      {"--test-filter", "TEXT", "Take only the tests whose \"<file>::<name>\" contains TEXT",
       [](RunSettings& s, Value value) { s.selection.filters.push_back(value); }},
      {"--tag", "TAG", "Take only the tests that have TAG; repeat it for any of several",
       [](RunSettings& s, Value value) { s.selection.tags.push_back(value); }},
      {"--skip-tag", "TAG", "Leave out the tests that have TAG",
       [](RunSettings& s, Value value) { s.selection.skipTags.push_back(value); }},
      {"--seed", "N", "Seed for math.random (default 0)",
       [](RunSettings& s, Value value) { s.seed = parseSeed(value); }},
      {"--timeout", "SECONDS", "Real time for one frame or one frameless test (default 60)",
       [](RunSettings& s, Value value) { s.timeoutSeconds = parseSeconds(value); }},
      {"--timeout-grace", "SECONDS",
       "Further time before a test that will not stop costs its player (default 5)",
       [](RunSettings& s, Value value) { s.graceSeconds = parseSeconds(value); }},
      {"--memory-limit", "SIZE", "The most that one Lua state may hold, as 256M or 2G (default 512M)",
       [](RunSettings& s, Value value) { s.memoryLimitBytes = parseSize(value); }},
      {"--cvar", "NAME=VALUE", "Set a cvar, over the manifest and ORKIGE_CVARS", addCvar},
      {"--language", "TAG", "The language that loc() starts in, over ORKIGE_LANGUAGE",
       [](RunSettings& s, Value value) { s.environment["ORKIGE_LANGUAGE"] = value; }},
  };
  return options;
}

void applyOption(const SettingOption& option, const std::string& value, RunSettings& settings) {
  try {
    option.apply(settings, value);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} cannot be \"{}\"", option.flag, value), error.what());
  }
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
  if (settings.smokeFrames > 0) command += fmt::format(" --smoke --smoke-frames {}", settings.smokeFrames);
  return command;
}

double parseSeconds(const std::string& value) {
  const auto seconds = parseNumber(value.ends_with('s') ? value.substr(0, value.size() - 1) : value);
  if (!seconds || *seconds <= 0 || *seconds > 1e6) {
    throw InputError("it takes a number of seconds above zero, such as 30 or 0.5");
  }
  return *seconds;
}

void parsePair(const std::string& text, StringMap& map) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) throw InputError("it takes the form name=value");
  map[text.substr(0, equals)] = text.substr(equals + 1);
}

}  // namespace testd
