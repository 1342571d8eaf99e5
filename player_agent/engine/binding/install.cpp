// Turns the API table into Lua values. Every test gets a new Lua state, so only global tables are filled at
// once. A type's methods are added when a state first uses that type.
#include <algorithm>

#include "player_agent/engine/binding/api.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {
namespace {

using Form = Binding::Form;

template <class T>
const T& pointerAt(lua_State* lua, int index) {
  return *static_cast<const T*>(lua_touserdata(lua, index));
}

void pushPointer(lua_State* lua, const void* pointer) {
  lua_pushlightuserdata(lua, const_cast<void*>(pointer));
}

int invoke(lua_State* lua, const Binding& binding) {
  if (Sandbox::of(lua).hostData == nullptr) throw ScriptError("the engine has shut down");
  Call call(lua, binding);
  if (binding.form == Form::constructor) call.any();
  CallWatcher* watcher = Runtime::of(lua).watcher;
  if (watcher == nullptr) return binding.invoke(call);
  watcher->called(lua, binding);
  try {
    return binding.invoke(call);
  } catch (const std::runtime_error& error) {
    watcher->raised(binding, error.what());
    throw;
  }
}

int callBinding(lua_State* lua) { return invoke(lua, pointerAt<Binding>(lua, lua_upvalueindex(1))); }

int refuseNew(lua_State* lua) {
  const std::string& type = pointerAt<Binding>(lua, lua_upvalueindex(1)).section->name;
  throw ScriptError("Orkige has no " + type + ".new; write " + type + "(...)");
}

void pushBinding(lua_State* lua, const Binding& binding,
                 lua_CFunction function = nativeFunction<callBinding>) {
  pushPointer(lua, &binding);
  lua_pushcclosure(lua, function, 1);
}

/// The __index of a table of methods, which makes each when it is first needed. Upvalue: the type.
int makeMethod(lua_State* lua) {
  const auto name = stringAt(lua, 2);
  for (const Binding& binding : pointerAt<Section>(lua, lua_upvalueindex(1)).bindings) {
    if (binding.form != Form::method || !name || !binding.signature.starts_with(*name) ||
        binding.name() != *name)
      continue;
    lua_settop(lua, 2);
    pushBinding(lua, binding);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, 3);
    lua_rawset(lua, 1);
    return 1;
  }
  return 0;
}

/// Pushes the type's one table of methods, which may not have all of them yet.
void pushMethodsSoFar(lua_State* lua, const Section& type) {
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &type.bindings) != LUA_TNIL) return;
  lua_pop(lua, 1);
  lua_createtable(lua, 0, 4);
  lua_createtable(lua, 0, 1);
  pushPointer(lua, &type);
  lua_pushcclosure(lua, makeMethod, 1);
  setRawField(lua, -2, "__index");
  lua_setmetatable(lua, -2);
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &type.bindings);
}

/// Upvalues: the type's methods, and the type.
int indexWithFields(lua_State* lua) {
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 1;
  for (const Binding& binding : pointerAt<Section>(lua, lua_upvalueindex(2)).bindings) {
    if (binding.form == Form::field && stringAt(lua, 2) == binding.signature) return invoke(lua, binding);
  }
  lua_pushvalue(lua, 2);
  lua_gettable(lua, lua_upvalueindex(1));
  return 1;
}

/// Makes `Type.method(object)` work. Upvalue: the type.
int indexType(lua_State* lua) {
  pushMethods(lua, pointerAt<Section>(lua, lua_upvalueindex(1)));
  lua_pushvalue(lua, 2);
  lua_rawget(lua, -2);
  return 1;
}

/// Two aliases are never equal, which is a likely mistake if a project's own code compares two of one thing.
int compareAliases(lua_State* lua) {
  lua_Debug caller;
  const bool inProject =
      lua_getstack(lua, 1, &caller) != 0 && lua_getinfo(lua, "S", &caller) != 0 && caller.source[0] == '@';
  if (inProject && Sandbox::of(lua).hostData != nullptr && Exposed::at(lua, 1) == Exposed::at(lua, 2)) {
    Runtime::of(lua).observer().warn(currentLine(lua).prefix() +
                                     "these two handles name the same thing, but in Orkige no two handles "
                                     "are ==; compare ids, as in a.id == b.id, or use t.eq");
  }
  return push(lua, false);
}

bool has(const Section& section, Form form) {
  return std::ranges::find(section.bindings, form, &Binding::form) != section.bindings.end();
}

/// The members of a section's table. They are collected once per process, not for each Lua state.
struct Layout {
  explicit Layout(const Section& of)
      : section(of), isType(has(of, Form::method) || has(of, Form::constructor)) {
    for (const Binding& binding : section.bindings) {
      if (binding.form == Form::constructor) constructor = &binding;
      if (binding.form == Form::function || binding.form == Form::constants)
        members.emplace_back(binding.name(), &binding);
    }
  }

  const Section& section;
  bool isType;
  const Binding* constructor = nullptr;
  std::vector<std::pair<std::string_view, const Binding*>> members;
};

void pushConstants(lua_State* lua, const Binding& binding) {
  lua_createtable(lua, 0, static_cast<int>(binding.constants.size()));
  for (const auto& [key, value] : binding.constants) {
    pushString(lua, key);
    lua_pushinteger(lua, value);
    lua_rawset(lua, -3);
  }
}

void addMembers(lua_State* lua, const Layout& layout) {
  for (const auto& [name, binding] : layout.members) {
    pushString(lua, name);
    if (binding->form == Form::function) {
      pushBinding(lua, *binding);
    } else {
      pushConstants(lua, *binding);
    }
    lua_rawset(lua, -3);
  }
}

void pushGlobalTable(lua_State* lua, const Layout& layout) {
  const int constructors = layout.constructor != nullptr ? 1 : 0;
  lua_createtable(lua, 0, static_cast<int>(layout.members.size()) + constructors);
  addMembers(lua, layout);
  if (!layout.isType) return;

  lua_createtable(lua, 0, 1 + constructors);
  pushPointer(lua, &layout.section);
  lua_pushcclosure(lua, nativeFunction<indexType>, 1);
  lua_setfield(lua, -2, "__index");
  if (layout.constructor != nullptr) {
    pushBinding(lua, *layout.constructor);
    lua_setfield(lua, -2, "__call");
    pushBinding(lua, *layout.constructor, nativeFunction<refuseNew>);
    lua_setfield(lua, -3, "new");
  }
  lua_setmetatable(lua, -2);
}

}  // namespace

void addFunctions(lua_State* lua, const Section& section) { addMembers(lua, Layout(section)); }

void pushMethods(lua_State* lua, const Section& type) {
  pushMethodsSoFar(lua, type);
  if (lua_getmetatable(lua, -1) == 0) return;
  lua_pop(lua, 1);
  for (const Binding& binding : type.bindings) {
    if (binding.form != Form::method) continue;
    pushString(lua, binding.name());
    lua_gettable(lua, -2);
    lua_pop(lua, 1);
  }
  lua_pushnil(lua);
  lua_setmetatable(lua, -2);
}

void pushMetatable(lua_State* lua, std::string_view type) {
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, type.data()) != LUA_TNIL) return;
  lua_pop(lua, 1);
  static const Section memberless("", Section::Place::hidden, Fidelity::real);
  const Section* section = luaApi().find(type);
  if (section == nullptr) section = &memberless;

  lua_createtable(lua, 0, 6);
  pushString(lua, type);
  setRawField(lua, -2, "__name");
  // Hide the metatable, so that no script can call __gc itself.
  pushString(lua, type);
  setRawField(lua, -2, "__metatable");
  pushMethodsSoFar(lua, *section);
  if (has(*section, Form::field)) {
    pushPointer(lua, section);
    lua_pushcclosure(lua, nativeFunction<indexWithFields>, 2);
  }
  setRawField(lua, -2, "__index");
  lua_pushcfunction(lua, Exposed::collect);
  setRawField(lua, -2, "__gc");
  if (section->customise != nullptr) section->customise(lua);
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, type.data());
}

void pushAliasMetatable(lua_State* lua, std::string_view type) {
  const void* const key = type.data() + 1;
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, key) != LUA_TNIL) return;
  lua_pop(lua, 1);
  lua_createtable(lua, 0, 4);
  pushMetatable(lua, type);
  for (const char* field : {"__name", "__metatable", "__index"}) {
    rawField(lua, -1, field);
    setRawField(lua, -3, field);
  }
  lua_pop(lua, 1);
  lua_pushcfunction(lua, nativeFunction<compareAliases>);
  setRawField(lua, -2, "__eq");
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, key);
}

void installApi(lua_State* lua) {
  static const std::vector<Layout> layouts(luaApi().sections().begin(), luaApi().sections().end());
  lua_pushglobaltable(lua);
  for (const Layout& layout : layouts) {
    if (layout.section.place == Section::Place::globals) addMembers(lua, layout);
    if (layout.section.place != Section::Place::global) continue;
    pushString(lua, layout.section.name);
    pushGlobalTable(lua, layout);
    lua_rawset(lua, -3);
  }
  lua_pop(lua, 1);
}

}  // namespace testd::engine
