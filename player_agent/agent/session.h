#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player_agent/agent/host.h"
#include "player_agent/agent/judge.h"
#include "player_agent/agent/opened_run.h"
#include "player_agent/agent/suite.h"

namespace testd {

class Watchdog;

/// One test file in one fresh Lua state: the engine's stage, the vocabulary, and what the file declared.
class Session final : private StageObserver {
 public:
  Session(OpenedRun& run, std::string file, Watchdog& watchdog);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() override;

  /// Runs the file, and returns a verdict if it fails to load. With `only`, just that one test is declared.
  [[nodiscard]] std::optional<Verdict> declare(Redeclaration* only = nullptr);

  /// Seeds math.random, and applies the test's preset.
  void prepare(const Test& test);
  /// Seeds math.random and applies the preset for the beforeAll hooks that frameless tests share.
  void prepare(const Group& group);

  /// These call Stage::play and Stage::stop. If a scene is still playing when the session ends, as happens
  /// when the run is cancelled, the destructor stops it without running any script.
  void play(const std::string& scene);
  void stop();

  /// If the sandbox has been stopped, reports that to the judge and returns true. `line` is the test's line,
  /// which is used if the place of the stop is unknown.
  bool reportStop(double timeoutSeconds, uint32_t line);

  /// Returns "file:line: " for a line of the test file, or "file: " for line 0.
  [[nodiscard]] std::string placeOf(uint32_t line) const;

  /// The screen of the tests that choose none.
  StringMap screen;
  /// See Lease::source.
  std::string source;
  /// Whether a failure is being played again. Only then are the values of a wait read in every frame.
  bool isRerun = false;

  /// Replaces the run's seed. Call this before `declare`.
  void setSeed(uint64_t seed) { fileSeed_ = stableHash(file_, seed); }
  /// Reports an error that the game has caught.
  void caught(std::string message);
  /// While more calls have had `true` than `false`, Sandbox::cost is that of the game's last frame.
  void measureFrames(bool wanted);

  void note(Note note) { run_.notes.push_back(std::move(note)); }
  LineCounter& lineCounter() { return run_.coverage.counter(); }

  /// Pushes `t`.
  void pushVerbs() { verbs_.push(sandbox_.lua()); }

  /// See Stage::beginScope. Stubs and t.always last as long as the scope that they were made in.
  void beginScope(ScopeKind kind);
  void endScope();
  void endAllScopes();
  void atScopeEnd(Ref function);
  /// `check` runs before the scope's scene or worlds shut down, unless the test has failed or was skipped.
  void beforeScopeEnd(Ref check);
  /// Runs the checks given to `beforeScopeEnd` now, because the scene is about to stop.
  void runClosingChecks();
  /// Returns a unique number for the innermost scope, or zero outside any scope.
  [[nodiscard]] uint64_t scopeNumber() const { return scopes_.empty() ? 0 : scopes_.back().number; }
  /// The number of frames that have been played, or ticked manually by a test.
  [[nodiscard]] uint64_t frames() const { return frames_; }

  /// Call this when the engine has finished a frame of the scene.
  void endFrame() { ++framesEnded_; }

  void checkEveryFrame(Ref function);
  /// Which t.always checks to run: `all` after a frame, `last` when the body ends, and `untried` when a later
  /// hook ends. `untried` is only the hook's own checks, as it may have removed what the others read.
  enum class Checks { all, last, untried };
  void checkInvariants(Checks which = Checks::all);

  /// Returns lines `first` to `last` of a project file, counted from 1.
  [[nodiscard]] std::string sourceOf(const std::string& file, int first, int last) const;

  /// Non-null while the file is being declared for a single test.
  [[nodiscard]] Redeclaration* redeclaration() const { return redeclaration_; }
  [[nodiscard]] bool declaring() const { return declaring_; }
  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] const OpenedRun& run() const { return run_; }
  Sandbox& sandbox() { return sandbox_; }
  Stage& stage() { return *stage_; }
  Suite& suite() { return suite_; }
  Judge& judge() { return judge_; }
  Rules& rules() { return rules_; }

  /// Called in the script phase of each frame.
  std::function<void(float)> onScriptPhase;
  /// Called with the printed text, which the judge also receives.
  std::function<void(std::string_view)> onPrint;
  /// Called with each event for a trace that the engine does not know of.
  std::function<void(std::string)> onEvent;
  /// Called before and after a test ticks a world.
  std::function<void(bool isAfter)> onHandTick;

 private:
  struct Scope {
    uint64_t number = 0;
    std::vector<Ref> closingChecks;
    std::vector<Ref> atEnd;
    std::vector<Ref> everyFrame;
    /// How many of `everyFrame` have already run at the end of a body or a hook.
    size_t settled = 0;
  };

  void scriptPhase(float dt) override;
  void scriptError(const Raised& error, std::string_view context) override;
  void quit() override;
  void warn(std::string message) override { judge_.warn(std::move(message)); }
  void handMoved(bool ticked) override;
  void aboutToTick() override;
  std::optional<Raised> runFile();
  /// Applies `preset` until the innermost scope ends. If the stage rejects it, the error points at `line`.
  void apply(Preset preset, uint32_t line);
  Scope& innermostScope();
  void runClosingChecks(Scope& scope);

  OpenedRun& run_;
  std::string file_;
  uint64_t fileSeed_;
  Watchdog& watchdog_;
  const TestOptions noOptions_;
  Judge judge_;
  // The members after the sandbox hold Lua values, so they must be destroyed before it.
  Sandbox sandbox_;
  Rules rules_{sandbox_};
  std::unique_ptr<Stage> stage_;
  Suite suite_;
  Ref verbs_;
  std::vector<Scope> scopes_;
  Redeclaration* redeclaration_ = nullptr;
  uint64_t scopesBegun_ = 0;
  uint64_t frames_ = 0;
  uint64_t framesEnded_ = 0;
  int measurers_ = 0;
  bool declaring_ = false;
  bool checking_ = false;
  bool playing_ = false;
};

}  // namespace testd
