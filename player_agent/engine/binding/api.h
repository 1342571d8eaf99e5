#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "player_agent/engine/binding/convert.h"

/// The one table of the Lua API. What a state is given, docs/api.md and the test that no name is missing
/// all come from it. A binding is one line:
///
///     api.table("world", Fidelity::real)
///         .function("exists(id)", [](World& world, Text id) { return world.objects().find(id) != nullptr;
///         });
///
/// Parameters and results convert as convert.h says. A wrong argument or a dead handle raises by itself,
/// and so does any exception.
namespace testd::engine {

enum class Fidelity {
  /// It does what Orkige's does.
  real,
  /// It checks its arguments and keeps the state that scripts read back, but draws and plays nothing.
  model,
  /// It raises an error that says why.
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
  /// For the reference. For a refusal, why.
  const char* note = "";
  int (*invoke)(Call& call) = nullptr;
  Target target = nullptr;
  /// For an accessor: the component property behind it.
  std::string property;
  std::vector<std::pair<std::string, int>> constants;

  [[nodiscard]] std::string_view name() const {
    return std::string_view(signature).substr(0, signature.find('('));
  }
  [[nodiscard]] bool takesSelf() const { return form == Form::method || form == Form::field; }
  /// As a script writes it: "world.exists(id)", "GameObject:setActive(active)".
  [[nodiscard]] std::string title() const;
};

template <class Result, class... Parameters>
int invokeWith(Call& call) {
  const auto target = reinterpret_cast<Result (*)(Parameters...)>(call.binding().target);
  // Braces, so that the arguments are read from left to right.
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
    /// No global names it: scripts meet it only as a result.
    hidden,
    /// For lua_vocab/ alone, and not in the reference.
    vocabulary,
  };

  Section(std::string_view sectionName, Place where, Fidelity fidelity)
      : name(sectionName), place(where), next_(fidelity) {}

  template <class F>
  Section& function(const char* signature, F fn) {
    return bind(Binding::Form::function, signature, +fn);
  }
  /// The first parameter that takes an argument is the object.
  template <class F>
  Section& method(const char* signature, F fn) {
    return bind(Binding::Form::method, signature, +fn);
  }
  /// Read as `object.name`.
  template <class F>
  Section& field(const char* fieldName, F fn) {
    return bind(Binding::Form::field, fieldName, +fn);
  }
  /// Called as `Type(...)` or `Type.new(...)`; `parameters` is such as "(x, y)".
  template <class F>
  Section& constructor(const char* parameters, F fn) {
    return bind(Binding::Form::constructor, parameters, +fn);
  }

  /// A table of integers, `Type.<tableName>.<KEY>`.
  Section& constants(const char* tableName, std::vector<std::pair<std::string, int>> values);
  /// The same for space-separated names that count up from 0.
  Section& enumeration(const char* tableName, std::string_view names);

  /// Methods of a component that read and write one of its properties. A colour's setter takes its numbers
  /// one by one, and alpha may be left out.
  Section& getter(std::string signature, std::string property);
  Section& setter(std::string signature, std::string property);
  /// For each space-separated Name: getName and setName, for the property `name`.
  Section& accessors(std::string_view names);

  /// Space-separated functions, or methods, that raise `why` and point to the ways around it.
  Section& refuseFunctions(std::string_view names, const char* why);
  Section& refuseMethods(std::string_view names, const char* why);

  /// The fidelity of the bindings that follow.
  Section& as(Fidelity fidelity);
  /// A remark in the reference, for the binding before; or for the section, if there is none yet.
  Section& note(const char* text);

  const std::string name;
  const Place place;
  const char* remark = "";
  std::deque<Binding> bindings;
  /// Sets metamethods in the metatable on top of the stack, over the usual ones.
  void (*customise)(lua_State* lua) = nullptr;

 private:
  Binding& add(Binding::Form form, std::string signature, int (*invoke)(Call&));
  Section& refuse(Binding::Form form, std::string_view names, const char* why);

  template <class Result, class... Parameters>
  Section& bind(Binding::Form form, const char* signature, Result (*target)(Parameters...)) {
    add(form, signature, invokeWith<Result, Parameters...>).target =
        reinterpret_cast<Binding::Target>(target);
    return *this;
  }

  Fidelity next_;
};

class Api {
 public:
  /// Each finds the section of that name if there is one already.
  Section& table(std::string_view name, Fidelity fidelity) {
    return open(name, Section::Place::global, fidelity);
  }
  Section& type(std::string_view name, Fidelity fidelity) { return table(name, fidelity); }
  Section& hiddenType(std::string_view name, Fidelity fidelity) {
    return open(name, Section::Place::hidden, fidelity);
  }
  Section& globals(Fidelity fidelity) { return open("globals", Section::Place::globals, fidelity); }
  Section& forVocabulary() { return open("vocabulary", Section::Place::vocabulary, Fidelity::real); }

  [[nodiscard]] const Section* find(std::string_view name) const;
  [[nodiscard]] const std::deque<Section>& sections() const { return sections_; }

 private:
  Section& open(std::string_view name, Section::Place place, Fidelity fidelity);

  std::deque<Section> sections_;
};

/// The whole table, made on first use and never changed. api/all.cpp lists its parts.
const Api& luaApi();

/// Sets the API's globals in a state.
void installApi(lua_State* lua);

/// Sets a section's functions in the table on top of the stack.
void addFunctions(lua_State* lua, const Section& section);

/// Pushes the table of a type's methods in this state.
void pushMethods(lua_State* lua, const Section& type);

}  // namespace testd::engine
