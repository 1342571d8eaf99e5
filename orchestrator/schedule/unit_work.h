#pragma once

#include "orchestrator/schedule/test_results.h"

namespace testd {

/// The part of a Unit that depends on its kind. This base tracks which test is running, and blames a lost
/// player on it. Each method does what Unit's method of that name says.
class UnitWork {
 public:
  /// `lease` belongs to the Unit, and outlives this.
  UnitWork(SuitePass& pass, Lease& lease, std::string scene = "")
      : results(pass, lease.file, std::move(scene)), pass_(pass), lease_(lease) {
    results.isDeclared = lease.namesDigest.has_value();
  }
  virtual ~UnitWork() = default;

  /// Prepares the lease for another try.
  virtual void beginTry();
  virtual void declare(Declared /*part*/) {}
  void start(const Started& started, const std::string& player);
  virtual void finish(Finished&& finished, const std::string& player);
  /// A frameless test sends its trace just before its result.
  virtual void trace(Traced traced) { traceAhead_ = std::move(traced.trace); }
  virtual void note(Noted /*noted*/) {}
  virtual void lose(const Death& death, const std::string& player);
  virtual bool close(const std::string& player) = 0;

  [[nodiscard]] virtual size_t outstanding() const = 0;
  [[nodiscard]] virtual const std::string& avoids() const;
  [[nodiscard]] const std::vector<Declaration>& tests() const { return tests_; }

  TestResults results;

 protected:
  /// Blames a lost player on a test, or on the file if `name` is empty.
  void blame(const std::string& name, const Death& death, const std::string& player);
  virtual void crashed(Finished crash, const std::string& player) { finish(std::move(crash), player); }
  /// Makes a test an error if the player ended the lease without its result.
  void requireResult(const std::string& name, const std::string& player,
                     const char* missing = "a result for this test");

  SuitePass& pass_;
  Lease& lease_;
  /// The tests of a file or a group. A play-mode unit has none here.
  std::vector<Declaration> tests_;
  /// The last test that this try reported as started and not as finished.
  std::string running_;

 private:
  std::shared_ptr<const Trace> traceAhead_;
  bool anyStarted_ = false;
  uint32_t lossesBeforeStart_ = 0;
};

/// Frameless tests that run in one Lua state. Used directly, it holds a file's tests that need extra labels.
class GroupWork : public UnitWork {
 public:
  using UnitWork::UnitWork;

  /// The first call gives it the file's tests, with those that it is to run marked as selected.
  void declare(Declared part) override;
  bool close(const std::string& player) override;
  [[nodiscard]] size_t outstanding() const override;
};

/// A test file. Its player declares its tests and runs the frameless ones. Other units run the rest.
class FileWork final : public GroupWork {
 public:
  using GroupWork::GroupWork;

  void beginTry() override;
  void declare(Declared part) override;
  bool close(const std::string& player) override;
  [[nodiscard]] size_t outstanding() const override;
  std::vector<std::unique_ptr<Unit>> spawn(const PlayOrder& order);
  [[nodiscard]] UnitFinished counts() const;

 private:
  enum class State : uint8_t {
    /// No try has sent all of the declarations.
    declaring,
    declared,
    /// The other units have been made.
    spawned,
  };

  void crashed(Finished crash, const std::string& player) override;
  void completeDeclaration();
  void addEarlyCrashes();
  void requireNamedTests(const std::string& player);
  [[nodiscard]] bool runsHere(const Declaration& test) const;

  State state_ = State::declaring;
  /// Crashes that happened before the declarations arrived, each with its player. Only the declarations show
  /// whether the name is that of a hook or of a test, and whether that is retried or in quarantine.
  std::vector<std::pair<Finished, std::string>> earlyCrashes_;
};

/// One play-mode test.
class PlayWork final : public UnitWork {
 public:
  using UnitWork::UnitWork;

  void beginTry() override;
  /// Takes the declaration of its test, if that has options for the orchestrator.
  void declare(Declared part) override;
  void finish(Finished&& finished, const std::string& player) override;
  void trace(Traced traced) override;
  void lose(const Death& death, const std::string& player) override;
  bool close(const std::string& player) override;
  [[nodiscard]] size_t outstanding() const override { return results.lacksResult(lease_.test) ? 1 : 0; }
  [[nodiscard]] const std::string& avoids() const override;

 private:
  void stopAwaitingTrace();

  /// A result whose trace is on its way. It is kept back so that the run cannot end between the two.
  std::unique_ptr<TryResult> awaitingTrace_;
  DeterminismCheck check_;
};

}  // namespace testd
