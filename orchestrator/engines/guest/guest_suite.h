#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "orchestrator/engines/guest/guest_message.h"
#include "player_agent/agent/steps.h"

namespace testd::guest {

/// What a file declared inside a guest. The functions stay there, so the guest knows each by its number.
class GuestSuite {
 public:
  /// Reads a `declared` message. Throws ScriptError if a name or the file is over its limit.
  explicit GuestSuite(const Message& declared);

  Suite& suite() { return suite_; }

  /// Whether the declaration pass may have looked at the main scene.
  [[nodiscard]] bool readsWorld() const { return readsWorld_; }

  /// Returns a test's number, from 1.
  [[nodiscard]] size_t numberOf(const Test& test) const {
    return static_cast<size_t>(&test - suite_.tests().data()) + 1;
  }
  /// Returns null if the file has no such test.
  [[nodiscard]] const Test* find(const std::string& name) const;

  /// Whether a pass that declared only `test` agrees with this one.
  [[nodiscard]] bool agreesWith(const Message& declared, const Test& test) const;

  /// Returns the source of a test's body, if the guest was asked for that.
  [[nodiscard]] std::string sourceOf(const Test& test) const;

  /// Returns a step as player_agent/guests/common/commands.lua reads it.
  [[nodiscard]] Json describe(const TestStep& step) const;

 private:
  Suite suite_;
  /// Each test's name as the file gave it.
  std::vector<std::string> ownNames_;
  std::vector<std::string> sources_;
  bool readsWorld_;
  std::unordered_map<std::string, const Test*> byName_;
  std::unordered_map<const Group*, size_t> groupNumbers_;
};

}  // namespace testd::guest
