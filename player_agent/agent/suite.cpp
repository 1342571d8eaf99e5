#include "player_agent/agent/suite.h"

#include <fmt/core.h>
#include <lua.hpp>

#include <algorithm>

#include "player_agent/lua/stack.h"
#include "proto/base/text.h"

namespace testd {
namespace {

/// Calls `visit` with each key at -2 and its value at -1 of the table in `field`, if there is one.
template <class Visit>
void forEachIn(lua_State* lua, int table, const char* field, Visit visit) {
  if (rawField(lua, table, field) == LUA_TTABLE) {
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) visit();
  }
  lua_pop(lua, 1);
}

std::vector<std::string> stringsIn(lua_State* lua, int table, const char* field) {
  std::vector<std::string> strings;
  if (rawField(lua, table, field) == LUA_TTABLE) {
    for (int index = 1; lua_rawgeti(lua, -1, index) != LUA_TNIL; ++index, lua_pop(lua, 1)) {
      strings.push_back(plainText(lua, -1));
    }
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  return strings;
}

Preset readPreset(lua_State* lua, int table) {
  Preset preset;
  forEachIn(lua, table, "cvars", [&] { preset.cvars[plainText(lua, -2)] = plainText(lua, -1); });
  forEachIn(lua, table, "save", [&] {
    auto& value = preset.save[plainText(lua, -2)];
    value = plainText(lua, -1);
    if (lua_type(lua, -1) == LUA_TNUMBER) value = lua_tonumber(lua, -1);
    if (lua_isboolean(lua, -1)) value = lua_toboolean(lua, -1) != 0;
  });
  if (const auto level = numberField(lua, table, "level")) preset.level = static_cast<int>(*level);
  forEachIn(lua, table, "screen", [&] { preset.screen[plainText(lua, -2)] = plainText(lua, -1); });
  forEachIn(lua, table, "simulate", [&] { preset.simulate[plainText(lua, -2)] = plainText(lua, -1); });
  return preset;
}

void checkLength(const std::string& name) {
  if (name.size() <= limits::nameBytes) return;
  throw ScriptError(
      fmt::format("a test's name is {} bytes, over the {} byte limit", name.size(), limits::nameBytes));
}

}  // namespace

uint64_t Test::seed(uint64_t fileSeed) const { return options->seed.value_or(stableHash(name, fileSeed)); }

TestOptions TestOptions::read(lua_State* lua, int table) {
  TestOptions options;
  options.scene = stringField(lua, table, "scene").value_or("");
  options.preset = readPreset(lua, table);
  options.frames = static_cast<uint32_t>(numberField(lua, table, "frames").value_or(options.frames));
  options.timeoutSeconds = numberField(lua, table, "timeout");
  if (const auto seed = numberField(lua, table, "seed")) options.seed = static_cast<uint64_t>(*seed);
  if (const auto tries = numberField(lua, table, "retries")) options.retries = static_cast<uint32_t>(*tries);
  options.quarantine = stringField(lua, table, "quarantine");
  options.tags = stringsIn(lua, table, "tags");
  options.priority = static_cast<int32_t>(numberField(lua, table, "priority").value_or(0));
  options.skip = stringField(lua, table, "skip");
  options.xfail = stringField(lua, table, "xfail");
  forEachIn(lua, table, "requires", [&] { options.needs[plainText(lua, -2)] = plainText(lua, -1); });
  options.allowScriptErrors = isSet(lua, table, "allowScriptErrors");
  options.where = currentLine(lua).prefix();
  options.problem = stringField(lua, table, "problem").value_or("");
  options.beyondOrkige = stringsIn(lua, table, "beyondOrkige");
  options.declaredByIt = isSet(lua, table, "declaredByIt");
  return options;
}

bool Group::contains(const Group* other) const {
  while (other != nullptr && other != this) other = other->parent;
  return other == this;
}

size_t Suite::addGroup(size_t parent, std::string_view name, TestOptions options, uint32_t line) {
  Group* outer = groups_.at(parent).get();
  std::string prefix = outer->prefix + std::string(name) + " > ";
  checkLength(prefix);
  groups_.push_back(std::make_unique<Group>(Group{.parent = outer,
                                                  .prefix = std::move(prefix),
                                                  .preset = std::move(options.preset),
                                                  .allowScriptErrors = options.allowScriptErrors,
                                                  .line = line}));
  outer->hasMembers = true;
  calls_.push_back(
      {Declares::describe, static_cast<uint32_t>(parent), static_cast<uint32_t>(name.size()), line});
  return groups_.size() - 1;
}

void Suite::addHook(size_t group, Hook kind, Ref function, uint32_t line) {
  groups_.at(group)->hooks.at(static_cast<size_t>(kind)).push_back(std::move(function));
  calls_.push_back({Declares::hook, static_cast<uint32_t>(group), 0, line});
}

void Suite::addTest(size_t group, std::string_view name, uint32_t line, Ref body,
                    std::shared_ptr<const TestOptions> options) {
  if (tests_.size() >= limits::testsPerRun) {
    throw ScriptError(
        fmt::format("this file declares more than {} tests, the limit of a run", limits::testsPerRun));
  }
  Group* owner = groups_.at(group).get();
  // In a record, an empty name means the file itself.
  std::string whole = owner->prefix + std::string(name.empty() ? "(unnamed)" : name);
  checkLength(whole);
  const std::string spelled = printable(whole);
  if (uint32_t& asked = names_[spelled]; ++asked > 1) {
    while (names_.contains(fmt::format("{} [{}]", spelled, asked))) ++asked;
    const std::string suffix = fmt::format(" [{}]", asked);
    whole += suffix;
    names_[spelled + suffix] = 1;
  }
  tests_.push_back({std::move(whole), line, owner, std::move(body), std::move(options)});
  owner->hasMembers = true;
  calls_.push_back({Declares::test, static_cast<uint32_t>(group), static_cast<uint32_t>(name.size()), line});
}

void Suite::numberAfterAlls() {
  // Each possible run of an afterAll gets a number, counted for each name. A describe's frameless tests share
  // one run, which is numbered at the first of them.
  for (Test& test : tests_) {
    const bool plays = !test.options->scene.empty();
    for (Group* group = test.group; group != nullptr; group = group->parent) {
      if (group->hooksOf(Hook::afterAll).empty() || (!plays && group->afterAllNumber != 0)) continue;
      const uint32_t number = ++names_[printable(group->prefix + "afterAll")];
      if (plays) test.afterAllNumbers.push_back(number);
      if (!plays) group->afterAllNumber = number;
    }
  }
}

void Suite::renameOnlyTest(std::string name, std::vector<uint32_t> afterAllNumbers) {
  tests_.front().name = std::move(name);
  tests_.front().afterAllNumbers = std::move(afterAllNumbers);
}

void Suite::releaseAllBut(const std::string& name) {
  for (Test& test : tests_) {
    if (test.name != name) test.body = Ref();
  }
}

const Test* Suite::find(const std::string& name) const {
  const auto found = std::ranges::find(tests_, name, &Test::name);
  return found != tests_.end() ? &*found : nullptr;
}

std::vector<Declaration> Suite::declarations(const std::string& file, const Selection& selection) const {
  std::vector<Declaration> declared;
  declared.reserve(tests_.size());
  for (const Test& test : tests_) {
    const TestOptions& options = *test.options;
    declared.push_back({test.name, options.scene, true, test.line, options.priority, options.tags});
    declared.back().selected = selection.selects(file, declared.back());
    declared.back().skipped = options.skip.has_value();
    declared.back().retries = options.retries;
    if (options.problem.empty()) declared.back().quarantine = options.quarantine;
    // A test that will not run needs no labels, because any player can report it.
    if (!options.skip && options.problem.empty()) declared.back().needs = options.needs;
  }
  return declared;
}

std::string Suite::afterAllName(const Group& group, const Test& test) const {
  const std::string plain = group.prefix + "afterAll";
  uint32_t number = group.afterAllNumber;
  if (!test.options->scene.empty()) {
    size_t inner = 0;
    for (const Group* each = test.group; each != &group; each = each->parent)
      inner += each->hooksOf(Hook::afterAll).empty() ? 0 : 1;
    number = test.afterAllNumbers.at(inner);
  }
  return number > 1 ? fmt::format("{} [{}]", plain, number) : plain;
}

}  // namespace testd
