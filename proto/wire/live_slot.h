#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "proto/base/file.h"
#include "proto/wire/messages.h"

namespace testd {

/// A page of memory that a player shares with its supervisor. The agent writes there before each body,
/// and the supervisor reads it after a death, so the batching of records never decides who is blamed.
class LiveSlot {
 public:
  /// The environment variable that tells a player which inherited descriptor holds its slot.
  static constexpr const char* variable = "ORKIGE_TEST_SLOT_FD";

  /// A slot that goes nowhere.
  LiveSlot() = default;
  /// For a supervisor. Throws Error.
  static LiveSlot create();
  /// For a player: the slot that it inherited, or one that goes nowhere.
  static LiveSlot inherit();

  LiveSlot(LiveSlot&& other) noexcept;
  LiveSlot& operator=(LiveSlot&&) = delete;
  ~LiveSlot();

  [[nodiscard]] int descriptor() const { return fd_.get(); }

  /// Lease 0 means idle.
  void write(LeaseId lease, std::string_view name);

  /// Nothing if the player never wrote here. Meaningful once the player has died.
  [[nodiscard]] std::optional<LiveTest> read() const;

  /// A player calls this many times a second, from a thread that no test can hold up.
  void pulse();
  /// How often it has. A count that stands still gives away a frozen player.
  [[nodiscard]] uint64_t pulses() const;

  /// The supervisor asks the player to finish the work in hand and go.
  void askToRetire();
  [[nodiscard]] bool askedToRetire() const;

 private:
  struct Page;
  explicit LiveSlot(Descriptor fd);

  Descriptor fd_;
  Page* page_ = nullptr;
};

}  // namespace testd
