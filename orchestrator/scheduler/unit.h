#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "orchestrator/scheduler/events.h"

namespace testd {

/// One unit of work, a file or a play-mode test, over all of its tries. It sees to it that each of its
/// tests gets exactly one result, whatever its players report or fail to.
class Unit {
 public:
  /// A player that is lost this often during one test makes that test an error.
  static constexpr uint32_t mostLosses = 3;

  /// `lease` says what to do; its id is set for each try.
  Unit(Lease lease, PlayOrder order, StringMap needs);

  [[nodiscard]] Lease nextLease(LeaseId id);

  void declare(Declared part, Actions& out);
  void start(const Started& started, const std::string& player, Actions& out);
  void finish(Finished finished, const std::string& player, Actions& out);
  void warn(Warned warned, Actions& out) const;

  /// The player died while on `name`; or, with no name given, at some point that nobody saw.
  void lose(const Lost& lost, std::optional<std::string> name, const std::string& player, Actions& out);

  /// False once another try could add nothing.
  [[nodiscard]] bool worthRetrying() const { return !settled_; }

  /// Ends the unit: a test still without a result gets an error. Returns the play-mode tests that the file
  /// declared, as units.
  std::vector<Unit> close(const std::string& player, Actions& out);

  /// Selected tests that it knows of and that have no result, the play-mode ones of a file included.
  [[nodiscard]] size_t outstanding() const;

  [[nodiscard]] size_t declaredCount() const { return declared_.size(); }
  [[nodiscard]] RunId run() const { return lease_.run; }
  [[nodiscard]] bool plays() const { return lease_.kind == Lease::Kind::play; }
  [[nodiscard]] const PlayOrder& order() const { return order_; }
  [[nodiscard]] const StringMap& needs() const { return needs_; }

 private:
  enum class State { awaited, recorded, elsewhere };

  void completeDeclaration(Actions& out);
  [[nodiscard]] bool awaits(const std::string& name) const;
  [[nodiscard]] TestRecord recordFor(std::string name, Verdict verdict, const std::string& player) const;

  Lease lease_;
  PlayOrder order_;
  StringMap needs_;
  std::vector<Declaration> declared_;
  std::unordered_map<std::string, State> states_;
  std::map<std::string, uint32_t> losses_;
  /// The last test that this try was heard to start and not to finish.
  std::string live_;
  bool settled_ = false;
};

}  // namespace testd
