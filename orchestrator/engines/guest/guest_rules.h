#pragma once

#include <deque>
#include <set>
#include <string>
#include <utility>

#include "orchestrator/engines/guest/guest_message.h"
#include "player_agent/agent/rules.h"

namespace testd::guest {

/// Gives the judge the rulings that the vocabulary made inside the guest. Each came with its error.
class GuestRules final : public Rulebook {
 public:
  /// Notes the ruling and the hint in a message that reports an error, and returns the error.
  Raised note(const Message& report);
  void addHidden(std::string message) { hidden_.push_back(std::move(message)); }
  void addUnmentioned(const Message& report);

  /// Whether a line of the engine's log only repeats an error that the guest has reported.
  [[nodiscard]] bool repeatsAReport(std::string_view line) const;

  /// An error that only the engine's log shows is the game's, and any option may excuse it.
  std::optional<Ruling> ruling(const Raised& error) override;
  std::optional<std::string> nextHidden() override;
  bool mentions(std::string_view text, std::string_view wanted) override;
  std::optional<std::string> hint(std::string_view message) override;

 private:
  struct Known {
    std::string message;
    Ruling ruling;
    std::string hint;
  };

  /// The latest errors, newest first.
  std::deque<Known> known_;
  std::deque<std::string> hidden_;
  std::set<std::pair<std::string, std::string>> unmentioned_;
};

}  // namespace testd::guest
