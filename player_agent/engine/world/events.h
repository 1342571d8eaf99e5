#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "player_agent/engine/world/job.h"

namespace testd::engine {

/// An event's data. It is a copy, so that later changes by the sender do not reach the handlers.
struct Payload {
  struct Field;
  std::vector<Field> fields;

  /// Throws ScriptError for anything but booleans, numbers, strings and one level of tables of those.
  static Payload copyOf(lua_State* lua, int table);
  void push(lua_State* lua) const;
  /// Formats the payload as a Lua table with sorted keys, or returns "" if it is empty.
  [[nodiscard]] std::string text() const;
};

struct Payload::Field {
  std::variant<std::string, int64_t> key;
  std::variant<bool, double, std::string, Payload> value;
};

class Subscription final : public Job {
 public:
  /// A world's subscriptions by event, and then by serial. Each is listed until it is released.
  using Index = std::map<std::pair<std::string_view, uint64_t>, Subscription*>;

  Subscription(const Caller& caller, std::string_view eventName, Ref function);
  ~Subscription() override;

  void release() override;
  [[nodiscard]] std::string_view luaType() const override { return "EventSubscription"; }

  const std::string event;
  Ref handler;

 private:
  const std::shared_ptr<Index> index_;
};

/// A world's message bus.
class Events {
 public:
  explicit Events(World& world) : world_(world) {}

  /// Queues an event for the next `deliver`. As in Orkige, no handler gets it unless `listenFor` has been
  /// called with its name. If a script's event is lost in that way, there is a warning.
  void emit(std::string_view name, Payload payload = {}, bool byScript = false);
  void listenFor(std::string_view name);

  /// Runs step 5 of World::tick. Events that the handlers emit wait for the next frame.
  void deliver();

  /// Drops the queued events with a later serial.
  void dropNewerThan(uint64_t serial);

  JobList<Subscription> subscriptions{"subscriptions"};

 private:
  friend class Subscription;

  struct Queued {
    std::string name;
    Payload payload;
    uint64_t serial;
    bool isHeard;
    /// For a script's event that nobody listened for: its "file:line: ".
    std::optional<std::string> where;
  };

  void callHandlers(const Queued& event);

  World& world_;
  const std::shared_ptr<Subscription::Index> index_ = std::make_shared<Subscription::Index>();
  std::vector<Queued> queue_;
  std::set<std::string, std::less<>> listenedFor_;
};

}  // namespace testd::engine
