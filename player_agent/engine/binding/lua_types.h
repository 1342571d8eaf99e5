#pragma once

#include <typeinfo>
#include <vector>

#include "player_agent/engine/binding/convert.h"

/// Works out the Lua types of a binding from its C++ types, for the definitions that editors read.
namespace testd::engine {

class World;

struct LuaType {
  /// As lua-language-server spells it. It is "any" for a handle, whose class only the whole API can tell.
  std::string_view name = "any";
  /// For a handle, the type of a pointer to its object.
  const std::type_info* handle = nullptr;
  bool isOptional = false;
  bool isList = false;
};

struct LuaTypes {
  std::vector<LuaType> parameters;
  std::vector<LuaType> results;
};

template <class P>
LuaType luaTypeFor() {
  using T = std::remove_cvref_t<P>;
  LuaType type;
  if constexpr (std::is_same_v<T, bool>) {
    type.name = "boolean";
  } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    type.name = "number";
  } else if constexpr (std::is_convertible_v<T, Text>) {
    type.name = "string";
  } else if constexpr (std::is_same_v<T, Callback>) {
    type.name = "function";
  } else if constexpr (std::is_same_v<T, Table>) {
    type.name = "table";
  } else if constexpr (IsUserdata<T> && !requires(T & value) { value.use_count(); }) {
    type.name = UserdataOf<T>::name;
  } else if constexpr (std::is_base_of_v<Exposed, std::remove_pointer_t<T>>) {
    type.handle = &typeid(std::remove_cv_t<std::remove_pointer_t<T>>*);
    type.isOptional = std::is_pointer_v<T>;
  } else if constexpr (requires { typename T::element_type; }) {
    type = luaTypeFor<typename T::element_type*>();
  } else if constexpr (isOptional<T>) {
    type = luaTypeFor<typename T::value_type>();
    type.isOptional = true;
  } else if constexpr (requires { requires std::is_same_v<T, OrZero<decltype(T::value)>>; }) {
    type = luaTypeFor<std::optional<decltype(T::value)>>();
  } else if constexpr (requires { T::items; }) {
    type = luaTypeFor<decltype(T::items)>();
  } else if constexpr (requires(T & list) { list.emplace_back(); }) {
    type = luaTypeFor<typename T::value_type>();
    type.isList = true;
  }
  return type;
}

template <class... Values>
std::vector<LuaType> luaTypesOfTuple(const std::tuple<Values...>* /*tuple*/) {
  return {luaTypeFor<Values>()...};
}

template <class Result, class... Parameters>
LuaTypes luaTypesFor() {
  LuaTypes types;
  [[maybe_unused]] const auto add = [&]<class P>(std::type_identity<P> /*parameter*/) {
    using T = std::remove_cvref_t<P>;
    if constexpr (!std::is_same_v<T, Call> && !std::is_same_v<T, World> && !std::is_same_v<T, Runtime>)
      types.parameters.push_back(luaTypeFor<T>());
  };
  (add(std::type_identity<Parameters>()), ...);
  using R = std::remove_cvref_t<Result>;
  if constexpr (requires(const R* result) { luaTypesOfTuple(result); }) {
    types.results = luaTypesOfTuple(static_cast<const R*>(nullptr));
  } else if constexpr (std::is_same_v<R, Pushed>) {
    types.results = {{"..."}};
  } else if constexpr (!std::is_void_v<R>) {
    types.results = {luaTypeFor<R>()};
  }
  return types;
}

}  // namespace testd::engine
