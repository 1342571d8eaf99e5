#pragma once

#include <set>
#include <string>
#include <vector>

#include "proto/base/string_map.h"

struct lua_State;

namespace testd {

class Session;
struct Test;

/// Says why Orkige's own player could not run the tests of a file that has been declared.
///
/// How a test was declared is known exactly. Which verbs it uses is read from the source of its body and of
/// the local functions that the body names, so a verb that is reached in some other way is missed.
class Portability {
 public:
  explicit Portability(Session& session);

  /// Nothing if it could.
  std::vector<std::string> objectionsTo(const Test& test);

 private:
  /// Takes the function on top of the stack.
  void findVerbs(lua_State* lua, std::set<const void*>& seen, std::set<std::string>& verbs);
  const std::vector<std::string>& linesOf(const std::string& file);

  Session& session_;
  /// The globals that the file calls and Orkige lacks.
  std::set<std::string> globals_;
  NameMap<std::vector<std::string>> sources_;
};

}  // namespace testd
