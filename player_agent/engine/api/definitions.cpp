#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <typeindex>

#include "player_agent/engine/api/reference.h"
#include "player_agent/engine/binding/api.h"
#include "player_agent/engine/components/component_types.h"
#include "proto/base/one_of.h"
#include "proto/base/text.h"
#include "proto/project/lua_lexer.h"

namespace testd::engine {
namespace {

constexpr const char* definitionsPreface = R"(---@meta
-- The engine's API, for lua-language-server. `orkige_player --api-definitions` prints it, `orkige-testd init`
-- writes it, and it is never run. A handle that a function returns may be nil, although its type does not say so.

---@type table<any, any>
shared = {}
)";

/// vocabulary.lua describes the worlds of tests.
std::string classOf(const Section& section) {
  return "orkige." + (section.name == "TestWorld" ? "World" : section.name);
}

LuaType typeOfKind(Kind kind) {
  constexpr std::array names{"number", "number",  "boolean",    "string",
                             "string", "Vector3", "Quaternion", "any"};
  return {names.at(static_cast<size_t>(kind))};
}

LuaTypes typesOf(const Binding& binding) {
  if (binding.types != nullptr) return binding.types();
  const ComponentType* component = findComponentType(binding.section->name);
  const PropertySpec* property = component != nullptr ? component->property(binding.property) : nullptr;
  const LuaType type = property != nullptr ? typeOfKind(property->kind) : LuaType();
  if (binding.property.empty() || binding.signature.ends_with("()")) return {{}, {type}};
  return {{LuaType(), type}, {}};
}

class DefinitionWriter {
 public:
  /// Finds the class of each C++ type: the section whose methods take it, unless several do.
  DefinitionWriter() {
    for (const Section& section : luaApi().sections()) {
      for (const Binding& binding : section.bindings) {
        const auto parameters = binding.takesSelf() ? typesOf(binding).parameters : std::vector<LuaType>();
        if (parameters.empty() || parameters.front().handle == nullptr) continue;
        std::string& name = classes_.try_emplace(*parameters.front().handle, classOf(section)).first->second;
        if (name != classOf(section)) name = "any";
      }
    }
  }

  [[nodiscard]] std::string write(const Section& section) const {
    if (section.place == Section::Place::globals) return writeGlobals(section);
    std::string text = "\n";
    if (*section.remark != 0) text += fmt::format("--- {}\n", section.remark);
    text += "---@class " + classOf(section) + "\n";
    for (const std::string_view field : split(section.numberFields, ' ')) {
      if (!field.empty()) text += fmt::format("---@field {} number\n", field);
    }
    if (section.name == "self") text += selfFields();
    std::string constructor;
    for (const Binding& binding : section.bindings) {
      if (binding.form == Binding::Form::constructor) {
        constructor += "---@overload " + typeOf(binding) + "\n";
      } else {
        text += fmt::format("---@field {} {}{}{}\n", binding.name(), typeOf(binding),
                            *binding.note != 0 ? " # " : "", binding.note);
      }
    }
    return text + constructor + (section.place == Section::Place::global ? section.name + " = {}\n" : "");
  }

 private:
  [[nodiscard]] std::string writeGlobals(const Section& section) const {
    std::string text = "\n";
    for (const Binding& binding : section.bindings)
      text += fmt::format("---@type {}\n{} = nil\n", typeOf(binding), binding.name());
    return text;
  }

  static std::string selfFields() {
    std::string text =
        "---@field [string] any\n---@field id string\n---@field gameObject orkige.GameObject\n";
    for (const ComponentType& type : componentTypes()) {
      if (type.onSelf && luaApi().find(type.name) != nullptr)
        text += fmt::format("---@field {} orkige.{}\n", type.shortName, type.name);
    }
    return text;
  }

  [[nodiscard]] std::string spell(const LuaType& type) const {
    const auto known = type.handle != nullptr ? classes_.find(*type.handle) : classes_.end();
    const bool isClass = type.name.front() >= 'A' && type.name.front() <= 'Z';
    const std::string name =
        known != classes_.end() ? known->second : (isClass ? "orkige." : "") + std::string(type.name);
    return name + (type.isList ? "[]" : "");
  }

  /// The names come from the signature. If they are not one for each C++ parameter, their types are `any`.
  [[nodiscard]] std::vector<std::string> parametersOf(const Binding& binding,
                                                      std::vector<LuaType> types) const {
    std::vector<std::string> spelled;
    if (binding.takesSelf()) spelled.push_back("self: " + classOf(*binding.section));
    if (binding.takesSelf() && !types.empty()) types.erase(types.begin());
    const std::string_view list = std::string_view(binding.signature).substr(binding.name().size());
    const auto names =
        list.empty() ? std::vector<std::string_view>{"..."} : split(list.substr(1, list.size() - 2), ',');
    for (size_t i = 0; i < names.size() && list != "()"; ++i) {
      std::string_view name = trim(names[i]);
      const LuaType type = names.size() == types.size() ? types[i] : LuaType();
      const bool isOptional = name.ends_with('?') || (type.isOptional && type.handle == nullptr);
      if (name.ends_with('?')) name.remove_suffix(1);
      if (!std::ranges::all_of(name, LuaLexer::isWordByte)) {
        spelled.emplace_back("...: any");
        break;
      }
      spelled.push_back(fmt::format("{}{}: {}{}", name, isOptional ? "?" : "", spell(type),
                                    type.isOptional && !isOptional ? "|nil" : ""));
    }
    return spelled;
  }

  [[nodiscard]] std::string typeOf(const Binding& binding) const {
    if (binding.form == Binding::Form::constants) {
      std::vector<std::string> keys;
      keys.reserve(binding.constants.size());
      for (const auto& [key, value] : binding.constants) keys.push_back(key + ": integer");
      return keys.empty() ? "table" : "{ " + join(keys, ", ") + " }";
    }
    const LuaTypes types = typesOf(binding);
    std::vector<std::string> results;
    results.reserve(types.results.size());
    for (const LuaType& type : types.results)
      results.push_back(type.name == "..." ? "...: any" : spell(type));
    // Such a function returns any component, as far as its C++ type tells.
    if (binding.name().starts_with("get") && results == std::vector<std::string>{"any"}) {
      if (const Section* part = luaApi().find(std::string(binding.name().substr(3)) + "Component"))
        results = {classOf(*part)};
    }
    if (binding.form == Binding::Form::field)
      return results.size() == 1 && results[0] != "...: any" ? results[0] : "any";
    return fmt::format("fun({}){}", join(parametersOf(binding, types.parameters), ", "),
                       results.empty() ? "" : ": (" + join(results, ", ") + ")");
  }

  std::map<std::type_index, std::string> classes_;
};

}  // namespace

std::string apiDefinitions() {
  const DefinitionWriter writer;
  std::string text = definitionsPreface;
  for (const Section& section : luaApi().sections()) {
    if (!isOneOf(section.name, {"vocabulary", "t", "TestWorld"})) text += writer.write(section);
  }
  return text;
}

}  // namespace testd::engine
