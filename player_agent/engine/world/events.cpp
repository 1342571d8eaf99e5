#include "player_agent/engine/world/events.h"

#include <fmt/core.h>

#include <algorithm>

#include "player_agent/engine/binding/convert.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"
#include "proto/base/overloaded.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

Payload copyTable(lua_State* lua, int table, bool nested) {
  Payload payload;
  table = lua_absindex(lua, table);
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    Payload::Field field;
    if (lua_isinteger(lua, -2) != 0) {
      field.key = static_cast<int64_t>(lua_tointeger(lua, -2));
    } else if (lua_type(lua, -2) == LUA_TSTRING) {
      field.key = plainText(lua, -2);
    } else {
      throw ScriptError(fmt::format("events.emit: a payload's keys are strings or integers, not {}",
                                    luaL_typename(lua, -2)));
    }
    const int type = lua_type(lua, -1);
    if (type == LUA_TBOOLEAN) {
      field.value = lua_toboolean(lua, -1) != 0;
    } else if (type == LUA_TNUMBER) {
      field.value = lua_tonumber(lua, -1);
    } else if (type == LUA_TSTRING) {
      field.value = plainText(lua, -1);
    } else if (type == LUA_TTABLE && !nested) {
      field.value = copyTable(lua, -1, true);
    } else {
      throw ScriptError(fmt::format(
          "events.emit: the payload's field '{}' is a {}; a payload holds booleans, numbers, strings and one "
          "nested level of those",
          plainText(lua, -2), typeNameAt(lua, -1)));
    }
    payload.fields.push_back(std::move(field));
  }
  return payload;
}

}  // namespace

Payload Payload::copyOf(lua_State* lua, int table) { return copyTable(lua, table, false); }

void Payload::push(lua_State* lua) const {
  const auto pushPart = Overloaded{[&](const Payload& nested) { nested.push(lua); },
                                   [&](const auto& plain) { engine::push(lua, plain); }};
  lua_createtable(lua, 0, static_cast<int>(fields.size()));
  for (const Field& field : fields) {
    std::visit(pushPart, field.key);
    std::visit(pushPart, field.value);
    lua_rawset(lua, -3);
  }
}

std::string Payload::text() const {
  const auto spell =
      Overloaded{[](const Payload& nested) { return nested.fields.empty() ? "{}" : nested.text(); },
                 [](const std::string& text) { return '"' + text + '"'; },
                 [](const auto& plain) { return fmt::format("{}", plain); }};
  std::vector<std::string> parts;
  for (const Field& field : fields) {
    const auto* name = std::get_if<std::string>(&field.key);
    parts.push_back((name != nullptr ? *name : "[" + std::visit(spell, field.key) + "]") + " = " +
                    std::visit(spell, field.value));
  }
  std::sort(parts.begin(), parts.end());
  return parts.empty() ? "" : "{ " + join(parts, ", ") + " }";
}

Subscription::Subscription(const Caller& caller, std::string_view eventName, Ref function)
    : Job(caller), event(eventName), handler(std::move(function)), index_(caller.world.events.index_) {
  index_->try_emplace({event, serial()}, this);
}

Subscription::~Subscription() { index_->erase({event, serial()}); }

void Subscription::release() {
  index_->erase({event, serial()});
  handler = {};
}

void Events::listenFor(std::string_view name) {
  if (!listenedFor_.contains(name)) listenedFor_.emplace(name);
}

void Events::emit(std::string_view name, Payload payload, bool byScript) {
  checkRoom(queue_.size(), "queued events");
  const bool isHeard = listenedFor_.contains(name);
  queue_.push_back({std::string(name), std::move(payload), world_.nextSerial(), isHeard});
  if (byScript && !isHeard) queue_.back().where = currentLine(world_.runtime().lua()).prefix();
}

void Events::dropNewerThan(uint64_t serial) {
  std::erase_if(queue_, [&](const Queued& event) { return event.serial > serial; });
}

void Events::deliver() {
  if (queue_.empty()) return;
  for (const auto& event : std::exchange(queue_, {})) {
    // Contacts were already added to the journal when they happened.
    if (world_.journal != nullptr && !event.name.starts_with("physics.contact"))
      world_.note(event.name, event.payload.text());
    if (event.isHeard) callHandlers(event);
    if (event.where && listenedFor_.contains(event.name))
      world_.warn(*event.where + "the event '" + event.name +
                  "' was emitted before its first subscription, so Orkige drops it");
    subscriptions.sweepSometimes();
  }
}

void Events::callHandlers(const Queued& event) {
  // A subscription that a handler makes does not get this event.
  const uint64_t newest = subscriptions.newestSerial();
  // Look up each subscription afresh, because a handler may add or cancel subscriptions.
  for (uint64_t last = 0;;) {
    const auto next = index_->upper_bound({event.name, last});
    if (next == index_->end() || next->first.first != event.name || next->first.second > newest) return;
    const std::shared_ptr<Subscription> subscription = share(*next->second);
    last = subscription->serial();
    if (!subscription->active()) {
      subscription->release();
      continue;
    }
    lua_State* lua = world_.runtime().lua();
    subscription->handler.push(lua);
    event.payload.push(lua);
    if (!world_.callBack(*subscription, 1, 0, "in a handler of '" + event.name + "'")) subscription->cancel();
  }
}

}  // namespace testd::engine
