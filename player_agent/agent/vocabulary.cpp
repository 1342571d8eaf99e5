#include "player_agent/agent/vocabulary.h"

#include <fmt/core.h>
#include <lua.hpp>

#include <algorithm>

#include "lua_vocab/modules.h"
#include "player_agent/agent/session.h"
#include "player_agent/lua/protected_call.h"
#include "player_agent/lua/stack.h"
#include "player_agent/lua/task.h"
#include "proto/results/features.h"

namespace testd {
namespace {

constexpr const char* loadedKey = "testd.vocabulary";

Session& sessionOf(lua_State* lua) {
  return *static_cast<Session*>(lua_touserdata(lua, lua_upvalueindex(1)));
}

size_t indexAt(lua_State* lua, int index) { return static_cast<size_t>(lua_tointeger(lua, index)); }

Suite& suiteOf(lua_State* lua) {
  Session& session = sessionOf(lua);
  if (!session.declaring())
    throw ScriptError("tests and hooks are declared while the file loads, not from inside a test");
  return session.suite();
}

uint32_t lineInTestFile(lua_State* lua) {
  return static_cast<uint32_t>(currentLineIn(lua, sessionOf(lua).file()).line);
}

int addGroup(lua_State* lua) {
  const size_t group = suiteOf(lua).addGroup(indexAt(lua, 1), plainText(lua, 2),
                                             lua_istable(lua, 3) ? TestOptions::read(lua, 3) : TestOptions(),
                                             lineInTestFile(lua));
  lua_pushinteger(lua, static_cast<lua_Integer>(group));
  return 1;
}

int addHook(lua_State* lua) {
  suiteOf(lua).addHook(indexAt(lua, 1), static_cast<Hook>(lua_tointeger(lua, 2)), Ref(lua, 3),
                       lineInTestFile(lua));
  return 0;
}

int addTest(lua_State* lua) {
  static const auto plain = std::make_shared<const TestOptions>();
  suiteOf(lua).addTest(
      indexAt(lua, 1), stringAt(lua, 2).value_or(""), lineInTestFile(lua), Ref(lua, 3),
      lua_istable(lua, 4) ? std::make_shared<const TestOptions>(TestOptions::read(lua, 4)) : plain);
  return 0;
}

int where(lua_State* lua) {
  pushString(lua, currentLine(lua).prefix());
  return 1;
}

/// Fills in `function` for the first argument. Returns false unless that is a function from a project file.
bool describeFunction(lua_State* lua, lua_Debug& function) {
  lua_settop(lua, 1);
  lua_pushvalue(lua, 1);
  return lua_isfunction(lua, 1) && lua_getinfo(lua, ">S", &function) != 0 && function.source[0] == '@';
}

int definedAt(lua_State* lua) {
  lua_Debug function;
  if (!describeFunction(lua, function)) return 0;
  pushString(lua, fmt::format("{}:{}", function.source + 1, function.linedefined));
  return 1;
}

int sourceOf(lua_State* lua) {
  lua_Debug function;
  if (!describeFunction(lua, function)) return 0;
  pushString(lua,
             sessionOf(lua).sourceOf(function.source + 1, function.linedefined, function.lastlinedefined));
  return 1;
}

int sourceLine(lua_State* lua) {
  const auto line = static_cast<int>(lua_tointeger(lua, 2));
  pushString(lua, sessionOf(lua).sourceOf(plainText(lua, 1), line, line));
  return 1;
}

int requestReview(lua_State* lua) {
  sessionOf(lua).judge().refused(plainText(lua, 1));
  return 0;
}

int warn(lua_State* lua) {
  sessionOf(lua).judge().warn(clip(plainText(lua, 1), limits::messageBytes));
  return 0;
}

int scope(lua_State* lua) {
  const uint64_t number = sessionOf(lua).scopeNumber();
  lua_pushinteger(lua, static_cast<lua_Integer>(number));
  return number != 0 ? 1 : 0;
}

int frame(lua_State* lua) {
  lua_pushinteger(lua, static_cast<lua_Integer>(sessionOf(lua).frames()));
  return 1;
}

/// Gives the first argument, a function, to one of the methods that add it to the innermost scope.
template <void (Session::*Add)(Ref)>
int addToScope(lua_State* lua) {
  (sessionOf(lua).*Add)(Ref(lua, 1));
  return 0;
}

int watchErrors(lua_State* lua) {
  lua_settop(lua, 3);
  setRawField(lua, LUA_REGISTRYINDEX, tablePrinterKey);
  setRawField(lua, LUA_REGISTRYINDEX, errorDescriberKey);
  setCatchObserver(lua);
  return 0;
}

int caught(lua_State* lua) {
  sessionOf(lua).caught(plainText(lua, 1));
  return 0;
}

int upvalues(lua_State* lua) {
  pushUpvalues(lua, 1);
  return 1;
}

int printed(lua_State* lua) {
  pushString(lua, sessionOf(lua).judge().printed());
  return 1;
}

int measureFrames(lua_State* lua) {
  sessionOf(lua).measureFrames(lua_toboolean(lua, 1) != 0);
  return 0;
}

int frameCost(lua_State* lua) {
  const LuaCost& cost = Sandbox::of(lua).cost;
  lua_pushinteger(lua, static_cast<lua_Integer>(cost.instructions));
  lua_pushinteger(lua, static_cast<lua_Integer>(cost.allocations));
  return 2;
}

int readSnapshot(lua_State* lua) {
  const FileRead file = sessionOf(lua).run().project.content->read(plainText(lua, 1), limits::scriptBytes);
  if (file) pushString(lua, file.bytes);
  return file ? 1 : 0;
}

int storeSnapshot(lua_State* lua) {
  Session& session = sessionOf(lua);
  if (!session.run().settings.updateSnapshots || session.judge().isKnownToFail()) return 0;
  session.judge().keepSnapshot({plainText(lua, 1), plainText(lua, 2)});
  lua_pushboolean(lua, 1);
  return 1;
}

int skip(lua_State* lua) {
  const std::string message = currentLine(lua).prefix() + "skipped";
  sessionOf(lua).judge().skipped(clip(plainText(lua, 1), limits::messageBytes), message);
  throw PlacedError(message);
}

int expectScriptError(lua_State* lua) {
  sessionOf(lua).judge().expectScriptError(plainText(lua, 1), currentLine(lua).prefix());
  return 0;
}

int injectKey(lua_State* lua) {
  sessionOf(lua).stage().injectKey(stringAt(lua, 1).value_or(""), lua_toboolean(lua, 2) != 0);
  return 0;
}

int compile(lua_State* lua) {
  lua_newtable(lua);
  if (const auto problem = Sandbox::of(lua).load(plainText(lua, 1), -1)) throw PlacedError(*problem);
  return 0;
}

int note(lua_State* lua) {
  const Unmetered unmetered;
  Note note{plainText(lua, 1)};
  for (int index = 2; index <= lua_gettop(lua); ++index) note.values.push_back(plainText(lua, index));
  sessionOf(lua).note(std::move(note));
  return 0;
}

int lineFeatures(lua_State* lua) {
  std::vector<uint64_t> features;
  for (const auto& [path, line, count] : sessionOf(lua).lineCounter().takeMilestones()) {
    if (isGameScript(path))
      features.push_back(
          featureOf(FeatureKind::line, stableHash(fmt::format("{}:{} {}", path, line, count))));
  }
  pushString(lua, packWords(features));
  return 1;
}

int canWait(lua_State* lua) {
  lua_pushboolean(lua, lua_isyieldable(lua));
  return 1;
}

int callUpvalue(lua_State* lua) {
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  return forwardCall(lua);
}

int verb(lua_State* lua) {
  lua_settop(lua, 1);
  lua_pushcclosure(lua, callUpvalue, 1);
  return 1;
}

/// Upvalues: the vocabulary's function, the session, and the kind of declaration.
int declare(lua_State* lua) {
  Redeclaration* pass = static_cast<Session*>(lua_touserdata(lua, lua_upvalueindex(2)))->redeclaration();
  if (pass == nullptr) return callUpvalue(lua);
  const auto kind = static_cast<Declares>(lua_tointeger(lua, lua_upvalueindex(3)));
  if (kind == Declares::test && lua_gettop(lua) == 0 && pass->source() != nullptr) {
    lua_pushboolean(lua, pass->needsNextTest() ? 1 : 0);
    return 1;
  }
  if (pass->needs(kind, stringAt(lua, 1).value_or(""))) return callUpvalue(lua);
  // The body of any describe may set variables that the test reads, so it still runs.
  if (kind == Declares::describe && !pass->strayed()) {
    lua_settop(lua, lua_isnoneornil(lua, 3) ? 2 : 3);
    lua_call(lua, 0, 0);
  }
  return 0;
}

int declarer(lua_State* lua) {
  lua_settop(lua, 2);
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 2);
  lua_pushcclosure(lua, declare, 3);
  return 1;
}

int finally(lua_State* lua) {
  lua_settop(lua, 2);
  lua_createtable(lua, 0, 1);
  lua_pushvalue(lua, 2);
  lua_setfield(lua, -2, "__close");
  lua_pushvalue(lua, -1);
  lua_setmetatable(lua, -2);
  lua_toclose(lua, -1);
  lua_pushvalue(lua, 1);
  lua_call(lua, 0, 0);
  return 0;
}

/// Returns a module's bytecode, which is compiled once per thread when first required. It is stripped, so
/// that no message or stack trace names a line of the vocabulary.
const std::string& bytecodeOf(const std::string& name) {
  thread_local NameMap<std::string> compiled;
  if (const auto* known = findIn(compiled, name)) return *known;
  const Unmetered unmetered;
  const std::unique_ptr<lua_State, void (*)(lua_State*)> lua(luaL_newstate(), lua_close);
  for (const VocabularyModule& module : vocabularyModules()) {
    if (module.name != name) continue;
    if (luaL_loadbufferx(lua.get(), module.source.data(), module.source.size(), module.name, "t") != LUA_OK)
      throw std::logic_error("the vocabulary does not compile: " + plainText(lua.get(), -1));
    return compiled[name] = dumpFunction(lua.get(), true);
  }
  throw std::logic_error("the vocabulary has no module " + name);
}

/// The vocabulary's own `require`. Its table of loaded modules is also their environment.
int requireModule(lua_State* lua) {
  const std::string name = "module " + plainText(lua, 1);
  lua_settop(lua, 1);
  rawField(lua, LUA_REGISTRYINDEX, loadedKey);
  if (rawField(lua, 2, name.c_str()) != LUA_TNIL) return 1;
  const std::string& code = bytecodeOf(plainText(lua, 1));
  luaL_loadbufferx(lua, code.data(), code.size(), "=vocabulary", "b");
  lua_pushvalue(lua, 2);
  lua_setupvalue(lua, -2, 1);
  if (const auto raised = Sandbox::of(lua).call(0, 1)) throw PlacedError(raised->message);
  lua_pushvalue(lua, -1);
  setRawField(lua, 2, name);
  return 1;
}

void pushNatives(Session& session) {
  static constexpr std::array<luaL_Reg, 33> natives{{
      {"addGroup", nativeFunction<addGroup>},
      {"addHook", nativeFunction<addHook>},
      {"addTest", nativeFunction<addTest>},
      {"atScopeEnd", nativeFunction<addToScope<&Session::atScopeEnd>>},
      {"beforeScopeEnd", nativeFunction<addToScope<&Session::beforeScopeEnd>>},
      {"canWait", canWait},
      {"caught", nativeFunction<caught>},
      {"compile", nativeFunction<compile>},
      {"declarer", declarer},
      {"definedAt", nativeFunction<definedAt>},
      {"everyFrame", nativeFunction<addToScope<&Session::checkEveryFrame>>},
      {"expectScriptError", nativeFunction<expectScriptError>},
      {"finally", finally},
      {"frame", frame},
      {"frameCost", frameCost},
      {"injectKey", nativeFunction<injectKey>},
      {"lineFeatures", nativeFunction<lineFeatures>},
      {"measureFrames", nativeFunction<measureFrames>},
      {"note", nativeFunction<note>},
      {"printed", nativeFunction<printed>},
      {"readSnapshot", nativeFunction<readSnapshot>},
      {"requestReview", nativeFunction<requestReview>},
      {"scope", scope},
      {"skip", nativeFunction<skip>},
      {"sourceLine", nativeFunction<sourceLine>},
      {"sourceOf", nativeFunction<sourceOf>},
      {"storeSnapshot", nativeFunction<storeSnapshot>},
      {"upvalues", nativeFunction<upvalues>},
      {"verb", verb},
      {"warn", nativeFunction<warn>},
      {"watchErrors", watchErrors},
      {"where", nativeFunction<where>},
      {nullptr, nullptr},
  }};
  lua_State* lua = session.sandbox().lua();
  lua_createtable(lua, 0, 64);
  lua_pushlightuserdata(lua, &session);
  luaL_setfuncs(lua, natives.data(), 1);
  Task::addWaits(lua);
  lua_createtable(lua, 0, 8);
  session.stage().addVerbs();
  setRawField(lua, -2, "hostVerbs");
}

/// Pushes the modules' environment: a copy of the standard library functions that they use, taken before any
/// test runs. So stubbing string.format cannot affect an assertion, however late its module is loaded.
void pushPristineLibrary(lua_State* lua) {
  constexpr int room = 32;
  lua_createtable(lua, 0, room);
  lua_pushglobaltable(lua);
  for (const char* name : {"_G", "error", "getmetatable", "ipairs", "next", "pcall", "rawequal", "rawget",
                           "rawset", "select", "setmetatable", "tonumber", "tostring", "type"}) {
    rawField(lua, -1, name);
    setRawField(lua, -3, name);
  }
  for (const char* name : {"math", "string", "table"}) {
    lua_createtable(lua, 0, room);
    rawField(lua, -2, name);
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_rawset(lua, -5)) {
      lua_pushvalue(lua, -2);
      lua_insert(lua, -2);
    }
    lua_pop(lua, 1);
    setRawField(lua, -3, name);
  }
  lua_pop(lua, 1);
}

/// Calls the function that a module returns, with the environment and `arguments` more values.
std::optional<Raised> callModule(Sandbox& sandbox, const char* name, int arguments, int results) {
  lua_State* lua = sandbox.lua();
  lua_pushcfunction(lua, nativeFunction<requireModule>);
  lua_pushstring(lua, name);
  if (auto raised = sandbox.call(1, 1)) return raised;
  lua_pushvalue(lua, -arguments - 2);
  lua_rotate(lua, -arguments - 2, 2);
  return sandbox.call(arguments + 1, results);
}

}  // namespace

std::optional<Raised> installVocabulary(Session& session) {
  lua_State* lua = session.sandbox().lua();
  pushPristineLibrary(lua);
  lua_pushcfunction(lua, nativeFunction<requireModule>);
  setRawField(lua, -2, "require");
  pushNatives(session);
  setRawField(lua, -2, "module native");
  setRawField(lua, LUA_REGISTRYINDEX, loadedKey);
  return callModule(session.sandbox(), "install", 0, 1);
}

bool pushVocabularyFunction(Sandbox& sandbox, const char* module, const char* name) {
  lua_State* lua = sandbox.lua();
  lua_pushcfunction(lua, nativeFunction<requireModule>);
  lua_pushstring(lua, module);
  if (sandbox.call(1, 1)) return false;
  rawField(lua, -1, name);
  lua_remove(lua, -2);
  return true;
}

std::optional<Raised> prepareToExplore(Session& session) {
  return callModule(session.sandbox(), session.source.empty() ? "record_input" : "walk", 0, 0);
}

std::optional<Raised> declareSmokeTest(Session& session) {
  lua_State* lua = session.sandbox().lua();
  pushString(lua, session.file());
  lua_pushinteger(lua, session.run().settings.smokeFrames);
  if (!session.run().settings.check) return callModule(session.sandbox(), "smoke", 2, 0);
  lua_newtable(lua);
  for (const auto& [name, text] : session.screen) {
    pushString(lua, text);
    setRawField(lua, -2, name);
  }
  lua_pushboolean(lua, std::ranges::all_of(session.run().settings.matrix,
                                           [&](const auto& each) {
                                             return lookup(session.screen, each.first) == each.second.front();
                                           })
                           ? 1
                           : 0);
  return callModule(session.sandbox(), "check", 4, 0);
}

}  // namespace testd
