#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "player_agent/engine/binding/convert.h"
#include "player_agent/engine/binding/lua_types.h"

/// The single table of the Lua API. The globals of each Lua state, docs/api.md, the definitions for editors
/// and the test that no name is missing are all derived from it. A binding is one call:
///
///     api.table("world", Fidelity::real)
///         .function("get(id)", [](World& world, Text id) { return world.objects().find(id); });
///
/// convert.h describes how parameters and results are converted. A dead handle or any
/// exception automatically becomes a Lua error.
namespace testd::engine {

enum class Fidelity {
  /// The binding behaves like Orkige's.
  real,
  /// The binding checks its arguments and keeps the state that scripts read, but draws and plays nothing.
  model,
  /// The binding raises an error that says why it is not available.
  refused,
};

class Section;

struct Binding {
  enum class Form { function, method, field, constructor, constants };
  using Target = void (*)();

  const Section* section = nullptr;
  Form form = Form::function;
  Fidelity fidelity = Fidelity::real;
  /// "name(parameters)", or just the name.
  std::string signature;
  /// A note for the API reference. For a refused binding, the reason.
  const char* note = "";
  int (*invoke)(Call& call) = nullptr;
  Target target = nullptr;
  /// Orkige has no such binding, so a wrong argument is never converted.
  bool strict = false;
  /// For a getter or a setter, the component property that it accesses.
  std::string property;
  std::vector<std::pair<std::string, int>> constants;
  /// This is null unless the binding was made from a function.
  LuaTypes (*types)() = nullptr;

  [[nodiscard]] std::string_view name() const {
    return std::string_view(signature).substr(0, signature.find('('));
  }
  [[nodiscard]] bool takesSelf() const { return form == Form::method || form == Form::field; }
  /// Returns the name as a script writes it: "world.exists(id)", "GameObject:setActive(active)".
  [[nodiscard]] std::string title() const;
};

template <class Result, class... Parameters>
int invokeWith(Call& call) {
  const auto target = reinterpret_cast<Result (*)(Parameters...)>(call.binding().target);
  // Braces guarantee that the arguments are read from left to right.
  std::tuple<Parameters...> arguments{read<Parameters>(call)...};
  if constexpr (std::is_void_v<Result>) {
    std::apply(target, std::move(arguments));
    return 0;
  } else {
    return push(call.lua(), std::apply(target, std::move(arguments)));
  }
}

/// A global table, or a type with its methods. Each `fn` is a function or a lambda that captures nothing.
class Section {
 public:
  enum class Place {
    /// A global table of this name holds its functions, constants and constructor.
    global,
    /// Its functions are themselves globals.
    globals,
    /// It has no global. Scripts get it only as the result of a call.
    hidden,
    /// It is only for lua_vocab/, and is left out of the API reference.
    vocabulary,
  };

  Section(std::string_view sectionName, Place where, Fidelity fidelity)
      : name(sectionName), place(where), next_(fidelity) {}

  template <class F>
  Section& function(const char* signature, F fn) {
    return bind(Binding::Form::function, signature, +fn);
  }
  /// Adds a method. The first parameter of `fn` that consumes a Lua argument is the object.
  template <class F>
  Section& method(const char* signature, F fn) {
    return bind(Binding::Form::method, signature, +fn);
  }
  /// Adds a field that scripts read as `object.name`.
  template <class F>
  Section& field(const char* fieldName, F fn) {
    return bind(Binding::Form::field, fieldName, +fn);
  }
  /// Adds `Type(...)`. `parameters` is for the reference, for example "(x, y)".
  template <class F>
  Section& constructor(const char* parameters, F fn) {
    return bind(Binding::Form::constructor, parameters, +fn);
  }

  /// Adds a table of integers, which scripts read as `Type.<tableName>.<KEY>`.
  Section& constants(const char* tableName, std::vector<std::pair<std::string, int>> values);
  /// Like `constants`, for space-separated names whose values count up from 0.
  Section& enumeration(const char* tableName, std::string_view names);

  /// These add a method that reads or writes a component's property. A colour's setter takes its numbers as
  /// separate arguments, and alpha may be left out.
  Section& getter(std::string signature, std::string property);
  Section& setter(std::string signature, std::string property);
  /// For each space-separated Name, adds getName and setName for the property `name`.
  Section& accessors(std::string_view names);

  /// These add space-separated functions or methods that raise `why` and suggest workarounds.
  Section& refuseFunctions(std::string_view names, const char* why);
  Section& refuseMethods(std::string_view names, const char* why);

  /// Makes the bindings that are added after this call strict, until the section is opened again.
  Section& strict(bool isStrict = true) {
    strict_ = isStrict;
    return *this;
  }
  Section& withNumberFields(const char* names) {
    numberFields = names;
    return *this;
  }
  /// Sets the fidelity of the bindings that are added after this call.
  Section& as(Fidelity fidelity);
  /// Adds a note in the API reference to the last binding, or to the section if it has no bindings yet.
  Section& note(const char* text);

  const std::string name;
  const Place place;
  const char* remark = "";
  /// The space-separated names of the numbers that `customise` gives its values as fields.
  const char* numberFields = "";
  std::deque<Binding> bindings;
  /// If set, this overrides metamethods in the type's metatable, which is on top of the stack.
  void (*customise)(lua_State* lua) = nullptr;

 private:
  Binding& add(Binding::Form form, std::string signature, int (*invoke)(Call&));
  Section& refuse(Binding::Form form, std::string_view names, const char* why);

  template <class Result, class... Parameters>
  Section& bind(Binding::Form form, const char* signature, Result (*target)(Parameters...)) {
    Binding& binding = add(form, signature, invokeWith<Result, Parameters...>);
    binding.target = reinterpret_cast<Binding::Target>(target);
    binding.types = luaTypesFor<Result, Parameters...>;
    return *this;
  }

  Fidelity next_;
  bool strict_ = false;
};

class Api {
 public:
  /// Each of these returns the section of that name, and creates it if necessary.
  Section& table(std::string_view name, Fidelity fidelity) {
    return open(name, Section::Place::global, fidelity);
  }
  Section& type(std::string_view name, Fidelity fidelity) { return table(name, fidelity); }
  Section& hiddenType(std::string_view name, Fidelity fidelity) {
    return open(name, Section::Place::hidden, fidelity);
  }
  Section& globals(Fidelity fidelity) { return open("globals", Section::Place::globals, fidelity); }
  Section& forVocabulary() { return open("vocabulary", Section::Place::vocabulary, Fidelity::real).strict(); }
  /// The verbs that tests call as `t.name`.
  Section& verbs() { return hiddenType("t", Fidelity::real).strict(); }

  [[nodiscard]] const Section* find(std::string_view name) const;
  [[nodiscard]] const std::deque<Section>& sections() const { return sections_; }

 private:
  Section& open(std::string_view name, Section::Place place, Fidelity fidelity);

  std::deque<Section> sections_;
};

/// Returns the whole table, which is built on first use and never changed. api/all.cpp lists its parts.
const Api& luaApi();

/// Sets the API's globals in a state.
void installApi(lua_State* lua);

/// Sets a section's functions in the table on top of the stack.
void addFunctions(lua_State* lua, const Section& section);

/// Pushes the table of a type's methods in this state.
void pushMethods(lua_State* lua, const Section& type);

}  // namespace testd::engine
