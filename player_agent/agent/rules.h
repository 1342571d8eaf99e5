#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "player_agent/lua/ref.h"
#include "player_agent/lua/sandbox.h"

namespace testd {

/// How an error is classified, and which test options may excuse it.
struct Ruling {
  /// An assertion failed, so the status is `fail` and not `error`.
  bool isFailure = false;
  bool xfailMayExcuse = true;
  bool mayBeAllowed = true;
  bool mayBeExpected = true;
  /// A warning to report if xfail excuses the error.
  std::string doubt;
  /// A warning to report if allowScriptErrors excuses the error.
  std::string doubtIfAllowed;
};

/// Classifies errors. The rules are in blame.lua, errors.lua and hints.lua, so that every engine has the same
/// ones.
class Rulebook {
 public:
  virtual ~Rulebook() = default;

  virtual std::optional<Ruling> ruling(const Raised& error) = 0;
  /// Returns the next error that a verb raised and the game caught. The same error is returned until it has
  /// been passed to `ruling`.
  virtual std::optional<std::string> nextHidden() = 0;
  /// Whether an error's text contains `wanted`, by the rules of t.expectScriptError.
  virtual bool mentions(std::string_view text, std::string_view wanted) = 0;
  virtual std::optional<std::string> hint(std::string_view message) = 0;
};

/// Calls the vocabulary in a Lua state of this process. If that is stopped, every method returns nullopt or
/// false.
class Rules final : public Rulebook {
 public:
  explicit Rules(Sandbox& sandbox) : sandbox_(sandbox) {}

  std::optional<Ruling> ruling(const Raised& error) override;
  std::optional<std::string> nextHidden() override;
  bool mentions(std::string_view text, std::string_view wanted) override;
  std::optional<std::string> hint(std::string_view message) override;
  /// Returns a warning if a cvar that the test's options set had no effect.
  std::optional<std::string> checkCvar(std::string_view name);

  /// These call explain.lua. `thread` has just raised the error.
  std::string explainError(lua_State* thread, const std::string& message);
  std::string explainWait(const Ref& condition);
  void sampleWait(const Ref& condition);

 private:
  Sandbox& sandbox_;
};

}  // namespace testd
