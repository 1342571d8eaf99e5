#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "player_agent/engine/binding/userdata.h"
#include "player_agent/engine/formats/value.h"
#include "player_agent/lua/sandbox.h"

/// Converts Lua arguments to C++ parameters, and C++ results to Lua values.
namespace testd::engine {

struct Binding;
struct Caller;
class Runtime;

/// A string argument. It is valid until the call returns.
using Text = std::string_view;

/// An argument of any type, possibly missing, that the binding inspects itself.
struct Any {
  lua_State* lua;
  int index;
  [[nodiscard]] int type() const { return lua_type(lua, index); }
};

/// A table argument.
struct Table : Any {};

/// An argument that Orkige requires, but that scripts commonly leave out. It is then zero, with no warning.
template <class T>
struct OrZero {
  T value;
};
/// A callback. If the argument is no function, this is empty and there is a warning.
struct Callback : Ref {};
/// A result that Orkige returns as a userdata, which works as an array except under `next` and `type`.
template <class T>
struct List {
  std::vector<T> items;
};
/// A result type which means that the binding has pushed `count` values itself.
struct Pushed {
  int count;
};

/// One call of a binding, whose arguments are read in order.
///
/// A release of Orkige converts any value to a number, a boolean or a string, so that is done here too, with
/// a warning. Any other wrong argument would crash it, and throws ScriptError. So does every wrong argument
/// of a binding that only tests have.
class Call {
 public:
  Call(lua_State* lua, const Binding& binding) : lua_(lua), binding_(binding) {}

  [[nodiscard]] lua_State* lua() const { return lua_; }
  [[nodiscard]] const Binding& binding() const { return binding_; }
  [[nodiscard]] Runtime& runtime() const;
  [[nodiscard]] Caller caller() const;
  [[nodiscard]] World& world() const;

  /// Skips the next argument and returns true if it is nil or missing.
  bool skipNil();
  Any any() { return {lua_, next_++}; }
  Any ofType(int type);
  /// Like `skipNil`, but it also skips, with a warning, an argument that does not have this type.
  bool skipUnless(int type);
  double number() {
    if (lua_type(lua_, next_++) != LUA_TNUMBER) doubt("number");
    return lua_tonumber(lua_, next_ - 1);
  }
  /// Reads a number, and rounds it.
  int integer();
  Callback callback();
  /// Reads a boolean. An explicit nil counts as false.
  bool boolean();
  Text text();
  /// Reads a live handle. A method's own object must have the method's type.
  Exposed& handle();

  template <class T>
  T& userdata() {
    T* value = userdataAt<T>(lua_, next_++);
    if (value == nullptr) refuse(UserdataOf<T>::name);
    return *value;
  }

  /// Throws an error saying that the last argument read should have been `expected`, such as "string".
  [[noreturn]] void refuse(std::string_view expected) const;
  /// Throws `problem`, prefixed with the function's name.
  [[noreturn]] void fail(const std::string& problem) const;
  /// Warns of `problem`, prefixed with the calling line and the function's name.
  void warn(std::string_view problem) const;

 private:
  [[nodiscard]] int lastPosition() const;
  /// Warns that the last argument read should have been `expected`, or refuses it if the binding is strict.
  void doubt(std::string_view expected, std::string_view outcome = "converts it") const;

  lua_State* lua_;
  const Binding& binding_;
  int next_ = 1;
};

template <class T>
inline constexpr bool isOptional = false;
template <class T>
inline constexpr bool isOptional<std::optional<T>> = true;

template <class T>
inline constexpr int luaTypeOf = std::is_same_v<T, bool>   ? LUA_TBOOLEAN
                                 : std::is_arithmetic_v<T> ? LUA_TNUMBER
                                 : std::is_same_v<T, Text> ? LUA_TSTRING
                                 : std::is_same_v<T, Ref>  ? LUA_TFUNCTION
                                                           : LUA_TTABLE;

template <class T>
concept IsUserdata = requires {
  UserdataOf<T>::tag;
};

template <class T>
T& readHandle(Call& call) {
  T* object = dynamic_cast<T*>(&call.handle());
  if (object == nullptr) call.refuse("handle of another type");
  return *object;
}

/// Reads a parameter of type P. `World&` (the caller's world), `Runtime&` and `Call&` consume no argument. A
/// Ref must be a function. A pointer to an Exposed may be nil, unless it is a method's own object.
template <class P>
P read(Call& call) {
  using T = std::remove_cvref_t<P>;
  if constexpr (std::is_same_v<T, Call>) {
    return call;
  } else if constexpr (std::is_same_v<T, World>) {
    return call.world();
  } else if constexpr (std::is_same_v<T, Runtime>) {
    return call.runtime();
  } else if constexpr (std::is_same_v<T, Any>) {
    return call.any();
  } else if constexpr (std::is_same_v<T, Table>) {
    return {call.ofType(LUA_TTABLE)};
  } else if constexpr (std::is_same_v<T, Ref>) {
    return {call.lua(), call.ofType(LUA_TFUNCTION).index};
  } else if constexpr (std::is_same_v<T, Text>) {
    return call.text();
  } else if constexpr (std::is_same_v<T, bool>) {
    return call.boolean();
  } else if constexpr (std::is_same_v<T, int>) {
    return call.integer();
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(call.number());
  } else if constexpr (isOptional<T>) {
    using Inner = typename T::value_type;
    return call.skipUnless(luaTypeOf<Inner>) ? T() : T(read<Inner>(call));
  } else if constexpr (std::is_same_v<T, Callback>) {
    return call.callback();
  } else if constexpr (requires { requires std::is_same_v<T, OrZero<decltype(T::value)>>; }) {
    return call.skipNil() ? T() : T{read<decltype(T::value)>(call)};
  } else if constexpr (IsUserdata<T>) {
    return call.userdata<T>();
  } else if constexpr (std::is_pointer_v<T>) {
    return call.skipNil() ? nullptr : &readHandle<std::remove_pointer_t<T>>(call);
  } else {
    return readHandle<T>(call);
  }
}

/// Pushes a result, and returns the number of values pushed. Null and an empty optional become nil, a
/// std::vector becomes an array, and a tuple becomes several results.
int push(lua_State* lua, Text text);
int push(lua_State* lua, Exposed* object);
/// Replaces the array on top of the stack with a List of it.
void wrapAsList(lua_State* lua);
/// If the value at `index` is a List, pushes its array.
bool pushItemsOfList(lua_State* lua, int index);
/// Pushes a property's value. A Vec3 becomes a Vector3, and a colour becomes a plain array.
int pushValue(lua_State* lua, const Value& value);

template <class T>
requires(!std::is_convertible_v<T, Text> && !std::is_convertible_v<T, Exposed*>) int push(lua_State* lua,
                                                                                          const T& value) {
  if constexpr (std::is_same_v<T, Pushed>) {
    return value.count;
  } else if constexpr (std::is_same_v<T, Value>) {
    return pushValue(lua, value);
  } else if constexpr (std::is_same_v<T, bool>) {
    lua_pushboolean(lua, value ? 1 : 0);
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    lua_pushinteger(lua, static_cast<lua_Integer>(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    lua_pushnumber(lua, value);
  } else if constexpr (std::is_same_v<T, Ref>) {
    value.push(lua);
  } else if constexpr (requires { value.use_count(); }) {
    return push(lua, value.get());
  } else if constexpr (requires { value.items; }) {
    push(lua, value.items);
    wrapAsList(lua);
  } else if constexpr (IsUserdata<T>) {
    pushUserdata(lua, value);
  } else if constexpr (isOptional<T>) {
    return value ? push(lua, *value) : push(lua, static_cast<Exposed*>(nullptr));
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    std::apply([&](const auto&... each) { (push(lua, each), ...); }, value);
    return std::tuple_size_v<T>;
  } else {
    lua_createtable(lua, static_cast<int>(value.size()), 0);
    lua_Integer index = 0;
    for (const auto& each : value) {
      push(lua, each);
      lua_rawseti(lua, -2, ++index);
    }
  }
  return 1;
}

/// Converts the value at `index` to a property of that kind, or returns nullopt if it does not fit. A kind
/// with several numbers accepts an array of numbers as well as a Vector3 or a Quaternion.
std::optional<Value> valueAt(lua_State* lua, int index, Kind kind);

/// Formats the Vector2, Vector3 or Quaternion at `index`, or returns nullopt for any other value.
std::optional<std::string> mathText(lua_State* lua, int index);

/// Returns the type name of the value at `index`: the engine's name for its own userdata, else Lua's.
std::string typeNameAt(lua_State* lua, int index);

}  // namespace testd::engine
