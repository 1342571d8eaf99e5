#pragma once

#include <optional>

#include "player_agent/lua/sandbox.h"

/// Loads lua_vocab/ into a session, and gives it the native functions that lua_vocab/native.lua describes.
namespace testd {

class Session;

/// Sets `test`, `it`, `describe` and the hooks in the environment on top of the stack, and pushes `t`.
[[nodiscard]] std::optional<Raised> installVocabulary(Session& session);

/// Declares the single test of a smoke run's script or scene, in the environment on top of the stack.
[[nodiscard]] std::optional<Raised> declareSmokeTest(Session& session);

/// Pushes a function of a vocabulary module. If the state has been stopped, pushes nothing and returns false.
bool pushVocabularyFunction(Sandbox& sandbox, const char* module, const char* name);

/// With the test file's environment on top of the stack, gives it the globals of a lease's source, or has the
/// input of the file's own tests noted.
std::optional<Raised> prepareToExplore(Session& session);

}  // namespace testd
