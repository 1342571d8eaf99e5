#include "player_agent/agent/rules.h"

#include <lua.hpp>

#include <initializer_list>

#include "player_agent/agent/vocabulary.h"
#include "player_agent/lua/stack.h"

namespace testd {
namespace {

/// Calls a function of the vocabulary. `read` converts its result, which is on top of the stack.
template <class Result, class Read>
std::optional<Result> ask(Sandbox& sandbox, const char* module, const char* function,
                          std::initializer_list<std::string_view> arguments, Read read) {
  lua_State* lua = sandbox.lua();
  if (lua_checkstack(lua, LUA_MINSTACK) == 0 || !pushVocabularyFunction(sandbox, module, function))
    return std::nullopt;
  for (const std::string_view argument : arguments) pushString(lua, argument);
  if (sandbox.call(static_cast<int>(arguments.size()), 1)) return std::nullopt;
  std::optional<Result> result;
  if (lua_toboolean(lua, -1) != 0) result = read(lua);
  lua_pop(lua, 1);
  return result;
}

std::string readText(lua_State* lua) { return plainText(lua, -1); }

/// `push` pushes the function's arguments, and returns their number.
std::string callExplainer(Sandbox& sandbox, const char* function, const auto& push) {
  lua_State* lua = sandbox.lua();
  if (lua_checkstack(lua, LUA_MINSTACK) == 0 || !pushVocabularyFunction(sandbox, "explain", function))
    return "";
  if (sandbox.call(push(lua), 1)) return "";
  std::string text(stringAt(lua, -1).value_or(""));
  lua_pop(lua, 1);
  return text;
}

auto pushing(const Ref& value) {
  return [&value](lua_State* lua) {
    value.push(lua);
    return 1;
  };
}

}  // namespace

std::string Rules::explainError(lua_State* thread, const std::string& message) {
  return callExplainer(sandbox_, "forError", [&](lua_State* lua) {
    pushString(lua, message);
    pushFrames(thread, lua);
    return 2;
  });
}

std::string Rules::explainWait(const Ref& condition) {
  return callExplainer(sandbox_, "forWait", pushing(condition));
}

void Rules::sampleWait(const Ref& condition) { callExplainer(sandbox_, "sample", pushing(condition)); }

std::optional<Ruling> Rules::ruling(const Raised& error) {
  return ask<Ruling>(sandbox_, "blame", "ruling", {error.message, error.stack}, [](lua_State* lua) {
    return Ruling{isSet(lua, -1, "isFailure"),
                  isSet(lua, -1, "xfail"),
                  isSet(lua, -1, "allowed"),
                  isSet(lua, -1, "expected"),
                  stringField(lua, -1, "doubt").value_or(""),
                  stringField(lua, -1, "doubtIfAllowed").value_or("")};
  });
}

std::optional<std::string> Rules::nextHidden() {
  return ask<std::string>(sandbox_, "blame", "nextHidden", {}, readText);
}

bool Rules::mentions(std::string_view text, std::string_view wanted) {
  return ask<bool>(sandbox_, "errors", "mentions", {text, wanted}, [](lua_State*) { return true; })
      .has_value();
}

std::optional<std::string> Rules::checkCvar(std::string_view name) {
  return ask<std::string>(sandbox_, "presets", "checkCvar", {name}, readText);
}

std::optional<std::string> Rules::hint(std::string_view message) {
  return ask<std::string>(sandbox_, "hints", "forError", {message}, readText);
}

}  // namespace testd
