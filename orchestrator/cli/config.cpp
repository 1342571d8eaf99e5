#include "orchestrator/cli/config.h"

#include <algorithm>
#include <filesystem>

#include "orchestrator/cli/config_file.h"
#include "orchestrator/project/test_paths.h"
#include "proto/base/error.h"
#include "proto/base/limits.h"
#include "proto/base/one_of.h"
#include "proto/base/text.h"
#include "proto/project/content.h"
#include "proto/results/settings.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

constexpr const char* projectConfig = "orkige-test.toml";

/// Returns the keys that a project may set. A project may be untrusted, so it cannot choose what is started,
/// connected to or overwritten, nor whether tests run at all. A flag that is not a setting of agent.proto is
/// rejected unless it is listed here.
const std::vector<std::string>& allowedKeys() {
  static const std::vector<std::string> keys = [] {
    std::vector<std::string> all{"allow-empty", "strict", "fail-on-flaky", "smoke",
                                 // Players and servers.
                                 "jobs", "engine", "label", "heartbeat-timeout", "connect-timeout",
                                 "link-timeout", "server-timeout", "max-project-size", "max-project-files",
                                 // Output.
                                 "log-level", "color", "quiet", "verbose", "slow-after", "github",
                                 "junit-files"};
    for (const Setting& setting : settingsTable()) {
      if (setting.project) all.push_back(setting.flag.substr(2));
    }
    return all;
  }();
  return keys;
}

/// Returns the specific reason why a key is not allowed, or "" if there is none.
std::string objection(const ConfigEntry& entry) {
  if (isOneOf(entry.key, {"player", "stock-player", "launcher", "compare-with"}) ||
      entry.key.starts_with("engine-"))
    return "a project cannot choose a program to run";
  if (isOneOf(entry.key, {"workers", "player-wait"}) || entry.key.starts_with("worker-") ||
      entry.key.starts_with("nomad-"))
    return "a project cannot choose what a cluster runs";
  if (isOneOf(entry.key, {"server", "credentials", "agent"})) return "a project cannot choose whom to dial";
  if (isOneOf(entry.key, {"project", "state-dir", "report", "junit", "html", "coverage"}))
    return "a project cannot choose where to read or write";
  if (isOneOf(entry.key, {"shard", "timings"})) return "it differs from one job to the next";
  if (entry.key == "update-snapshots") return "no snapshot would ever fail a test";
  if (entry.key == "tolerance") return "it goes with --compare-with, which a project cannot set";
  if (isOneOf(entry.key, {"watch", "failed"}))
    return "it is for one person's run, and would apply to CI's too";
  return "";
}

const Flag* flagFor(const ConfigEntry& entry, const Flags& flags) {
  const auto flag = std::ranges::find(flags, "--" + entry.key, &Flag::name);
  return flag != flags.end() ? &*flag : nullptr;
}

std::vector<std::string> keysOf(const Flags& flags) {
  std::vector<std::string> keys;
  for (const Flag& each : flags) keys.push_back(each.name().substr(2));
  return keys;
}

InputError unknownKey(const ConfigEntry& entry, const std::vector<std::string>& keys) {
  return InputError(entry.where + ": unknown key \"" + entry.key + "\"",
                    didYouMean(entry.key, keys, "a key is the long name of a flag, without its dashes"));
}

void applyEntry(const ConfigEntry& entry, const Flag& flag, const Given& given) {
  // --test and --test-filter add to each other, so either one on the command line overrides both keys.
  const bool selects = isOneOf(entry.key, {"test", "test-filter"});
  if (given.contains(flag.name()) ||
      (selects && (given.contains("--test") || given.contains("--test-filter"))))
    return;
  for (const std::string& value : entry.values) {
    try {
      flag.set(value);
    } catch (const InputError& error) {
      throw InputError(entry.where + ": " + entry.key + " cannot be \"" + value + "\"", error.what());
    }
  }
}

InputError cannotSet(const ConfigEntry& entry, const std::string& why) {
  return InputError(entry.where + ": " + entry.key + " cannot be set here: " + why,
                    "give --" + entry.key + " on the command line");
}

void requireAllowed(const ConfigEntry& entry, const Flags& flags) {
  // `smoke = false` changes nothing, so it stays allowed.
  if (entry.key == "smoke" && std::ranges::count(entry.values, "true") > 0)
    throw cannotSet(entry, "the project's tests would never run");
  if (std::ranges::count(allowedKeys(), entry.key) > 0) return;
  if (const std::string why = objection(entry); !why.empty()) throw cannotSet(entry, why);
  if (flagFor(entry, flags) != nullptr) throw cannotSet(entry, "it is not a setting of a run");
  throw unknownKey(entry, allowedKeys());
}

}  // namespace

void addConfigFlag(CommandSpec& command) {
  command.flags.insert(
      command.flags.begin(),
      {"--config", "FILE", "A TOML file with any of these options; flags win", [](const std::string&) {}});
  command.configure = [](const Flags& flags, const Given& given) {
    const std::string* file = findIn(given, "--config");
    if (file == nullptr) return;
    const FileRead read = readFile(*file, limits::mib);
    if (!read) throw InputError("--config: " + *file + " " + read.problem);
    for (const ConfigEntry& entry : parseConfig(read.bytes, *file)) {
      if (entry.key == "config") throw cannotSet(entry, "one file cannot name another");
      const Flag* flag = flagFor(entry, flags);
      if (flag == nullptr) throw unknownKey(entry, keysOf(flags));
      applyEntry(entry, *flag, given);
    }
  };
}

void addSuiteConfig(CommandSpec& command, bool projectRequired, bool anyEngine) {
  command.configure = [projectRequired, anyEngine](const Flags& flags, const Given& given) {
    if (projectRequired && !given.contains("--project")) return;
    std::error_code problem;
    fs::path folder = locateProject(given).project;
    if (fs::is_regular_file(folder, problem)) folder = folder.has_parent_path() ? folder.parent_path() : ".";
    // A missing project is reported later, when it is opened.
    if (!fs::exists(fs::symlink_status(folder / projectConfig, problem)) || folder.empty()) return;
    const std::string name = (folder / projectConfig).lexically_normal();
    const FileRead read = FolderContent(folder).readText(projectConfig, limits::mib);
    if (!read) throw InputError(name + " " + read.problem);
    for (const ConfigEntry& entry : parseConfig(read.bytes, name)) {
      requireAllowed(entry, flags);
      if (const Flag* flag = flagFor(entry, flags)) {
        applyEntry(entry, *flag, given);
      } else if (entry.key == "engine" && !entry.values.empty() && entry.values.back() == loveEngine) {
        throw InputError(entry.where + ": this is a project for LÖVE, and this command is only for Orkige's",
                         "use `orkige-testd run`, `run --smoke` or `explore`");
      } else if (entry.key == "engine" && !anyEngine && !entry.values.empty() &&
                 entry.values.back() != "headless") {
        throw InputError(entry.where + ": the project asks for another engine, and this player is headless",
                         "use `orkige-testd run`, which also takes --engine headless");
      }
    }
  };
}

}  // namespace testd
