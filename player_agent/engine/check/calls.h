#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The arguments of the engine's functions that name something, and the calls that a script's source shows.
namespace testd::engine::check {

enum class Named {
  /// A file under assets/, by its bare name or its path.
  asset,
  atlas,
  /// A file by its path. A game may ask whether a data file is there.
  path,
  dataFile,
  action,
  key,
  layer,
  translation,
  sprite,
  /// A component's type, followed by one of its properties.
  property,
  /// An object, a tag, a widget or an event, which scripts can also make up as they run.
  thing,
};

struct NamedArgument {
  /// A function is "table.name" or "name", and a method is ":name".
  std::string_view callee;
  /// From 0, not counting a method's object.
  size_t index;
  Named kind;
};

std::vector<NamedArgument> namedArgumentsOf(std::string_view callee);

struct Literal {
  /// A part of the source.
  std::string_view text;
  /// If it is a whole argument: the call, its place there, and the argument after it if that is a literal.
  std::string callee;
  size_t index = 0;
  std::optional<std::string_view> next;
};

/// Returns the string literals of Lua source that have no escapes.
std::vector<Literal> literalsOf(std::string_view source);

/// Returns the names in a script's `properties` table, or nothing if its source does not show all of them.
std::optional<std::vector<std::string>> propertiesDeclaredIn(std::string_view source);

}  // namespace testd::engine::check
