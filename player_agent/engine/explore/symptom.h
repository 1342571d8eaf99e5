#pragma once

#include <string>
#include <vector>

namespace testd::engine::explore {

/// See Symptom in lua_vocab/walk.lua.
struct Symptom {
  std::string kind;
  std::string subject;
  std::string message;
  std::string check;
  bool isError = true;
};

using Symptoms = std::vector<Symptom>;

}  // namespace testd::engine::explore
