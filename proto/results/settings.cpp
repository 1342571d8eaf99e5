#include "proto/results/settings.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/results/labels.h"
#include "proto/results/screen.h"

namespace testd {
namespace {

bool isEngineVariable(std::string_view name) {
  return name == "ORKIGE_CVARS" || name == "ORKIGE_LANGUAGE" || name == "ORKIGE_WINDOW_SIZE" ||
         name.starts_with("ORKIGE_CVAR_");
}

void addValues(ValueLists& lists, const std::string& given) {
  StringMap pair;
  parsePair(given, pair);
  const auto& [key, list] = *pair.begin();
  checkLabel(key);
  std::vector<std::string>& values = lists[key];
  for (const std::string_view value : split(list, ',')) {
    checkLabel(value);
    if (std::find(values.begin(), values.end(), value) == values.end()) values.emplace_back(value);
  }
}

void checkMatrix(const ValueLists& matrix) {
  for (const auto& [name, values] : matrix) {
    for (const std::string& value : values) checkScreenOption(name, value);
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

uint32_t parseFailFast(const std::string& value) {
  if (value == "true" || value == "false") return value == "true" ? 1 : 0;
  return static_cast<uint32_t>(flag::parseCount(value, 1, INT32_MAX));
}

/// The table's accessors take non-const settings, but the callers of this function only read them.
SettingValue valueIn(const Setting& setting, const RunSettings& settings) {
  return setting.in(const_cast<RunSettings&>(settings));
}

template <class Enum>
Enum named(std::string_view name, const std::string& choices) {
  for (const auto& [each, word] : namesOf(Enum())) {
    if (name == word) return each;
  }
  throw InputError("it takes one of " + choices);
}

/// Most flags are parsed according to the type of their field. These few have a syntax of their own.
std::function<void(const std::string&)> specialParser(const std::string& flag, RunSettings& settings) {
  using Value = const std::string&;
  if (flag == "--each") return [&](Value value) { addValues(settings.each, value); };
  if (flag == "--matrix") {
    return [&](Value value) {
      addValues(settings.matrix, value);
      checkMatrix(settings.matrix);
    };
  }
  if (flag == "--window") return [&](Value value) { parseWindow(settings.window = value); };
  if (flag == "--scale") return [&](Value value) { parseScale(settings.scale = value); };
  if (flag == "--safe-area") return [&](Value value) { parseSafeArea(settings.safeArea = value); };
  if (flag == "--fail-fast") return [&](Value value) { settings.failFast = parseFailFast(value); };
  if (flag == "--trace") return [&](Value value) { settings.trace = tracingNamed(value); };
  if (flag == "--isolation")
    return [&](Value value) { settings.isolation = named<Isolation>(value, "reset, process"); };
  if (flag == "--physics")
    return [&](Value value) { settings.physics = named<PhysicsEngine>(value, "jolt, bullet"); };
  if (flag == "--cvar") return [&](Value value) { addCvar(settings, value); };
  if (flag == "--language") return [&](Value value) { settings.environment["ORKIGE_LANGUAGE"] = value; };
  return nullptr;
}

template <class Value>
Flag parserFor(const Setting& setting, Value& value) {
  if constexpr (std::is_same_v<Value, bool>) {
    return flag::toggle("", value, "");
  } else if constexpr (std::is_integral_v<Value>) {
    if constexpr (std::is_same_v<Value, uint64_t>) {
      if (setting.value == "SIZE") return flag::size("", value, "");
    }
    const auto most = static_cast<int64_t>(std::min<uint64_t>(std::numeric_limits<Value>::max(), INT64_MAX));
    return flag::count("", value, setting.min, setting.max != 0 ? setting.max : most, "");
  } else if constexpr (std::is_same_v<Value, double>) {
    return flag::seconds("", value, "");
  } else if constexpr (std::is_same_v<Value, std::string>) {
    return flag::text("", "", value, "");
  } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
    return flag::texts("", "", value, "");
  } else if constexpr (std::is_same_v<Value, StringMap>) {
    return flag::labels("", value, "");
  } else {
    throw std::logic_error(setting.flag + " needs a line in specialParser");
  }
}

template <class Value>
std::vector<std::string> textsOf(const Setting& setting, const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return {nameOf(value)};
  } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
    return value;
  } else if constexpr (requires { typename Value::mapped_type; }) {
    std::vector<std::string> pairs;
    for (const auto& [key, each] : value) pairs.push_back(key + "=" + join(textsOf(setting, each), ","));
    return pairs;
  } else {
    if constexpr (std::is_same_v<Value, uint64_t>) {
      if (setting.value == "SIZE") return {fmt::format("{}M", static_cast<double>(value) / limits::mib)};
    }
    return {fmt::format("{}", value)};
  }
}

}  // namespace

const std::vector<Setting>& settingsTable() {
  static const std::vector<Setting> table{
#include "orkige/test/v1/settings.inc"
  };
  return table;
}

const Setting* findSetting(std::string_view flag) {
  const auto& table = settingsTable();
  const auto found =
      std::find_if(table.begin(), table.end(), [&](const Setting& row) { return row.flag == flag; });
  return found != table.end() ? &*found : nullptr;
}

std::vector<std::string> flagValues(const Setting& setting, const RunSettings& settings) {
  return std::visit([&](const auto* value) { return textsOf(setting, *value); }, valueIn(setting, settings));
}

bool isVariable(const Setting& setting) {
  RunSettings settings;
  return setting.in(settings) == SettingValue(&settings.environment);
}

bool isDefault(const Setting& setting, const RunSettings& settings) {
  static const RunSettings defaults;
  const auto equalsDefault = [&](auto* value) {
    return *value == *std::get<decltype(value)>(valueIn(setting, defaults));
  };
  return std::visit(equalsDefault, valueIn(setting, settings));
}

RunSettings settingsForReplay(RunSettings settings) {
  RunSettings replay;
  for (const Setting& setting : settingsTable()) {
    const auto copy = [&](auto* value) { *std::get<decltype(value)>(setting.in(replay)) = *value; };
    if (affectsVerdicts(setting)) std::visit(copy, setting.in(settings));
  }
  return replay;
}

Tracing tracingNamed(std::string_view name) { return named<Tracing>(name, "off, failed, all"); }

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
  std::multimap<uint32_t, Flag> ranked;
  for (const Setting& setting : settingsTable()) {
    if (setting.help.empty()) continue;
    Flag flag{setting.flag, setting.value, setting.help, specialParser(setting.flag, settings)};
    if (!flag.set)
      flag.set =
          std::visit([&](auto* value) { return parserFor(setting, *value).set; }, setting.in(settings));
    ranked.emplace(setting.rank != 0 ? setting.rank : UINT32_MAX, std::move(flag));
  }
  Flags flags;
  for (auto& [rank, flag] : ranked) flags.push_back(std::move(flag));
  return flags;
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
  for (const ValueLists* lists : {&settings.each, &settings.matrix}) {
    for (const auto& [key, values] : *lists) {
      checkLabel(key);
      for (const std::string& value : values) checkLabel(value);
      if (std::set(values.begin(), values.end()).size() < values.size())
        throw InputError(fmt::format("{} names a value of {} twice",
                                     lists == &settings.each ? "--each" : "--matrix", key));
    }
  }
  if ((settings.draw || !settings.traceValues.empty()) && !isForLove(settings))
    throw InputError(std::string(settings.draw ? "--draw" : "--trace-value") + " is only for LÖVE",
                     "leave it out, or add --engine love");
  checkMatrix(settings.matrix);
  for (const auto& [name, text] : screenOf(settings, {})) checkScreenOption(name, text);
  if (!(settings.runSeconds >= 0 && settings.runSeconds <= 1e6))
    throw InputError("the run's time limit is out of range");
  if (settings.seeds > 0 && settings.seed > uint64_t{INT64_MAX} - settings.seeds + 1)
    throw InputError("--seeds would pass the largest seed", "give a lower --seed");
  variantsOf(settings);
  for (const Setting& setting : settingsTable()) {
    if (setting.max != 0 &&
        parseInteger(flagValues(setting, settings).front()).value_or(INT64_MAX) > setting.max)
      throw InputError(fmt::format("a run takes {} {} at most", setting.max, setting.flag.substr(2)));
  }
}

const char* commandNameOf(const RunSettings& settings) {
  return settings.check ? "check" : settings.explore ? "explore" : "run";
}

std::string commandWithSettings(const std::string& program, const RunSettings& settings) {
  // The command uses env, because a shell cannot set a variable with a dot in its name.
  std::string command = settings.environment.empty() ? "" : "env ";
  for (const auto& [name, value] : settings.environment)
    command += shellQuote(fmt::format("{}={}", name, value)) + " ";
  command += program;
  // The flags that need a switch come last.
  std::string switched;
  for (const Setting& setting : settingsTable()) {
    const bool isRepeated = affectsVerdicts(setting) || setting.effect == SettingEffect::players;
    if (settings.check && setting.flag == "--smoke-frames") continue;
    if (!isRepeated || isVariable(setting) || isDefault(setting, settings)) continue;
    std::string& flags = setting.switchedOnBy.empty() ? command : switched.append(" " + setting.switchedOnBy);
    for (const std::string& value : flagValues(setting, settings))
      flags += " " + setting.flag + (setting.value.empty() ? "" : " " + shellQuote(value));
  }
  return command + switched;
}

}  // namespace testd
