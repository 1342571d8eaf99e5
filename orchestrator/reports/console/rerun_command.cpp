#include "orchestrator/reports/console/rerun_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "proto/base/text.h"
#include "proto/project/content.h"
#include "proto/results/labels.h"

namespace testd {
namespace {

/// The keys that the project's config sets, each with the start of its value. This library has no TOML
/// parser. A line that is wrongly taken for a key only adds a flag that changes nothing.
StringMap configKeys(const Content* content) {
  StringMap keys;
  const FileRead file = content != nullptr ? content->readText("orkige-test.toml", limits::mib) : FileRead();
  for (std::string_view line : split(file.bytes, '\n')) {
    line = line.substr(0, line.find('#'));
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t[\"'")));
    const size_t equals = line.find('=');
    keys.emplace(line.substr(0, line.find_first_of(" \t.]\"'=")),
                 equals != std::string_view::npos ? trim(line.substr(equals + 1)) : "");
  }
  return keys;
}

/// The config's `cvar` and `language` win over Orkige's variables, so those have to become flags.
std::string takeVariablesAsFlags(const StringMap& config, StringMap& environment) {
  std::string flags;
  if (config.contains("cvar")) {
    const std::string list = lookup(environment, "ORKIGE_CVARS");
    for (const std::string_view entry : split(list, ',')) {
      if (entry.find('=') != std::string_view::npos && !entry.starts_with('='))
        flags += " --cvar " + shellQuote(entry);
    }
    environment.erase("ORKIGE_CVARS");
  }
  if (config.contains("language") && environment.contains("ORKIGE_LANGUAGE")) {
    flags += " --language " + shellQuote(environment.at("ORKIGE_LANGUAGE"));
    environment.erase("ORKIGE_LANGUAGE");
  }
  return flags;
}

/// Returns the flags that commandWithSettings omits as defaults, but that the config sets differently.
std::string configOverrides(const StringMap& config, const RunSettings& settings) {
  std::string flags;
  const auto pin = [&](const std::string& flag, const std::string& value) {
    if (lookup(config, flag.substr(2), value) != value) flags += fmt::format(" {}={}", flag, value);
  };
  for (const Setting& setting : settingsTable()) {
    if (!affectsVerdicts(setting) || isVariable(setting) || !isDefault(setting, settings)) continue;
    if (setting.flag == "--trace-value") continue;
    if (!setting.switchedOnBy.empty()) {
      pin(setting.switchedOnBy, "false");
    } else {
      pin(setting.flag, join(flagValues(setting, settings), ","));
    }
  }
  if (settings.explore) return flags;
  pin("--retries", std::to_string(settings.retries));
  pin("--repeat", "1");
  return flags;
}

}  // namespace

std::string narrowingFlags(const Selection& selection) {
  std::string flags;
  for (const std::string& tag : selection.tags) flags += " --tag " + shellQuote(tag);
  for (const std::string& tag : selection.skipTags) flags += " --skip-tag " + shellQuote(tag);
  for (const std::string& text : selection.excludes) flags += " --exclude " + shellQuote(text);
  return flags;
}

RerunCommand::RerunCommand(const std::string& program, RunSettings settings, const Content* content) {
  StringMap config = configKeys(content);
  // Under --seeds, each test's own flags give its seed.
  if (std::exchange(settings.seeds, 0) > 0) {
    settings.seed = 0;
    config.erase("seed");
  }
  explores_ = settings.explore;
  configHasEach_ = config.contains("each");
  configHasEngine_ = config.contains("engine");
  if (isForLove(settings) && (configHasEngine_ || program.find(" --engine love") != std::string::npos))
    settings.needs.erase("engine");
  // These change no verdict.
  if (config.contains("trace-value")) settings.traceValues.clear();
  const std::string variables = takeVariablesAsFlags(config, settings.environment);
  start_ = printable(commandWithSettings(program, settings) + variables + configOverrides(config, settings) +
                     narrowingFlags(settings.selection));
}

std::string RerunCommand::flagsFor(const TestRecord& test) const {
  // A search cannot be told to find just one thing.
  if (explores_) return "";
  const TestId id = test.id();
  std::string flags;
  // Only --each replaces the config's `each`, which would otherwise conflict with --require.
  for (const auto& label : id.variant.values)
    flags += (configHasEach_ ? "--each " : "--require ") + shellQuote(labelText({label})) + " ";
  if (id.variant.seed) flags += fmt::format("--seed {} ", *id.variant.seed);
  return flags + selectorFor(id);
}

std::string RerunCommand::engineFlag(const std::string& engines) const {
  const std::string name = soleEngine(engines);
  return name == "orkige" || name == loveEngine || (name == "headless" && configHasEngine_)
             ? " --engine " + name
             : "";
}

std::string soleEngine(const std::string& engines) {
  return engines.find(", ") == std::string::npos ? engines.substr(0, engines.find(' ')) : "";
}

std::string selectorFor(const TestId& test) {
  // Only a run that looks at every file finds a folder that cannot be searched.
  if (test.kind == TestKind::folder) return "--test-filter " + shellQuote(printable(test.file + "/"));
  // A hook cannot be selected by name, so its whole file is selected.
  return "--test " + shellQuote(printable(testKey(test.file, test.kind == TestKind::hook ? "" : test.name)));
}

}  // namespace testd
