#pragma once

#include <set>

#include "orchestrator/explore/route.h"
#include "orchestrator/explore/trials.h"

namespace testd::explore {

/// The file that the source of a lease stands for.
inline constexpr const char* walkFile = "tests/(explore).lua";

/// A frame that takes this long is a hang.
inline constexpr int hangSeconds = 2;

/// One play of a game in a fresh Lua state. See Walk in lua_vocab/walk.lua.
struct Walk {
  const Origin* origin = nullptr;
  Route route;
  uint32_t watch = 0;
  uint32_t random = 0;
  uint32_t seed = 0;
  uint32_t style = 0;
  bool census = false;
  uint32_t rounds = 0;
  bool seeksGoal = false;
  /// A frame that runs more lines of Lua is stopped. With zero, it is stopped only after `hangSeconds`.
  uint64_t lineLimit = 0;
};

/// Returns the "file:line" that a message starts with, or "".
std::string placeIn(std::string_view message);

/// Something that a walk ran into.
struct Symptom {
  /// One of the kinds of finding in docs/explore.md, "goal", or "strays" for a body that may be lost.
  std::string kind;
  /// With the kind, this tells one bug from another. It is a line, an object or a value.
  std::string subject;
  std::string message;
  /// Lua for its test, if that needs any. See Symptom in lua_vocab/walk.lua.
  std::string check;
  bool isError = true;
  /// It is not known when a warning, a leak or an error in a `shutdown` came about.
  std::optional<Moment> at;

  [[nodiscard]] std::string signature() const { return kind + ' ' + subject; }
};

/// What happened on a walk.
struct Walked {
  struct State {
    Moment at;
    std::vector<uint64_t> features;
    std::vector<uint64_t> cells;
    /// An index into `scenes`.
    size_t scene = 0;
  };
  struct Scene {
    std::string path;
    /// The JSON of a trace with its objects, unless the scene was known.
    std::string objects;
  };

  /// The steps that were played: those of the route, with each round of a loop, and then the random ones.
  std::vector<Step> steps;
  Moment end;
  std::vector<State> states;
  std::vector<Scene> scenes;
  /// These are in the order in which they happened, and then the warnings.
  std::vector<Symptom> symptoms;
  std::vector<std::string> grown;
  /// The error of each expression that always raised one. Number 0 is the goal.
  std::map<size_t, std::string> raised;
  bool hasGoalRaised = false;
  bool hasFailed = false;

  [[nodiscard]] const Symptom* find(const std::string& signature) const;
};

/// Has players play walks, and reads what they noted.
class Walker {
 public:
  /// Both arguments must outlive the walker.
  Walker(Trials& trials, const RunSettings& settings)
      : lineLimit(settings.coverage ? usualLineLimit : 0), trials_(trials), settings_(settings) {}

  void play(Walk walk, std::function<void(const Walked&)> then);
  /// Reads the notes of a walk, or of one of the project's tests.
  Walked read(const Walk& walk, TrialResult result);

  /// The pointer stays valid for as long as the walker does.
  const Input* input(Input value) { return &*inputs_.insert(std::move(value)).first; }

  /// The options of a walk from `origin`, and of its test, as Lua source without the braces.
  [[nodiscard]] std::string optionsOf(const Origin& origin) const;
  [[nodiscard]] const RunSettings& settings() const { return settings_; }

  /// A frame with more lines may be a hang. Counting lines is quick and repeatable, which timing them is not.
  /// The limit rises when such a frame turns out to end. It is zero if the players count no lines.
  static constexpr uint64_t usualLineLimit = 20'000;
  uint64_t lineLimit;
  /// The scenes whose objects walks need not send.
  std::set<std::string> mapped;

 private:
  [[nodiscard]] std::string sourceOf(const Walk& walk) const;

  Trials& trials_;
  const RunSettings& settings_;
  std::set<Input> inputs_;
};

}  // namespace testd::explore
