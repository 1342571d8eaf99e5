#include "player_agent/engine/explore/census.h"

#include <lua.hpp>

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "player_agent/engine/components/script.h"
#include "player_agent/engine/gui/gui.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/inspection/lua_values.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"
#include "proto/base/text.h"

namespace testd::engine::explore {
namespace {

/// Counts the entries of all tables that can be reached from some roots, through fields and upvalues. It goes
/// breadth first and by sorted names, so a table that can be reached in two ways always has the same name.
class EntryCounter {
 public:
  EntryCounter(lua_State* lua, NameMap<size_t>& counts) : lua_(lua), counts_(counts) {}

  /// Takes the value on top of the stack. `path` is empty for an environment, whose fields are variables.
  void addRoot(std::string path, std::string file) {
    queue_.push_back({Ref::pop(lua_), std::move(path), std::move(file)});
  }

  void run() {
    for (; !queue_.empty(); queue_.pop_front()) {
      const Item& item = queue_.front();
      item.value.push(lua_);
      if (seen_.insert(lua_topointer(lua_, -1)).second) {
        if (lua_istable(lua_, -1)) countTable(item);
        if (lua_isfunction(lua_, -1)) followUpvalues();
      }
      lua_pop(lua_, 1);
    }
  }

 private:
  /// Below this depth, or in a table with more fields, what a table holds counts under the table's own name.
  static constexpr int deepestNamed = 3;
  static constexpr size_t mostNamedFields = 64;
  /// A string counts as one entry for each so many bytes.
  static constexpr size_t bytesPerEntry = 16;

  struct Item {
    Ref value;
    std::string path;
    std::string file;
    int depth = 0;
  };

  size_t& countOf(const std::string& path, const std::string& file) {
    return counts_["entries of " + (path.empty() ? "the globals" : path) +
                   (file.empty() ? "" : " in " + file)];
  }

  /// Whether the value on top of the stack holds anything that counts.
  [[nodiscard]] bool holdsMore() const {
    return lua_istable(lua_, -1) || (lua_isfunction(lua_, -1) && lua_iscfunction(lua_, -1) == 0) ||
           (lua_type(lua_, -1) == LUA_TSTRING && lua_rawlen(lua_, -1) >= bytesPerEntry);
  }

  void follow(Item item) {
    item.value.push(lua_);
    const auto text = stringAt(lua_, -1);
    if (text) countOf(item.path, item.file) += text->size() / bytesPerEntry;
    lua_pop(lua_, 1);
    if (!text) queue_.push_back(std::move(item));
  }

  void countTable(const Item& table) {
    std::vector<std::pair<std::string, Ref>> children;
    size_t entries = 0;
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
      ++entries;
      if (holdsMore()) children.emplace_back(stepAt(lua_, -2), Ref(lua_, -1));
    }
    countOf(table.path, table.file) += entries;
    std::ranges::sort(children, {}, &std::pair<std::string, Ref>::first);
    const bool namesFields = table.depth < deepestNamed && (entries <= mostNamedFields || table.path.empty());
    for (auto& [step, value] : children) {
      // A key with a number in it is usually data, such as an object's id.
      const bool isNamed = namesFields && step.starts_with('.') && withoutNumbers(step) == step;
      const std::string path = !isNamed             ? table.path
                               : table.path.empty() ? step.substr(1)
                                                    : table.path + step;
      follow({std::move(value), path, table.file, isNamed ? table.depth + 1 : deepestNamed});
    }
  }

  void followUpvalues() {
    lua_Debug function;
    lua_pushvalue(lua_, -1);
    lua_getinfo(lua_, ">S", &function);
    const std::string file = function.source[0] == '@' ? function.source + 1 : "";
    if (!isGameScript(file)) return;
    for (int index = 1; const char* name = lua_getupvalue(lua_, -1, index); ++index) {
      if (holdsMore()) follow({Ref(lua_, -1), std::string_view(name) == "_ENV" ? "" : name, file});
      lua_pop(lua_, 1);
    }
  }

  lua_State* lua_;
  NameMap<size_t>& counts_;
  std::deque<Item> queue_;
  std::unordered_set<const void*> seen_;
};

void countEntries(World& world, NameMap<size_t>& counts) {
  // A weak table still has the entries that the next collection removes.
  world.runtime().sandbox().collectGarbage();
  lua_State* lua = world.runtime().lua();
  EntryCounter counter(lua, counts);
  world.shared.push(lua);
  counter.addRoot("shared", "");
  for (const auto& object : world.objects().all()) {
    for (const auto& component : object->components()) {
      const auto* script = dynamic_cast<const Script*>(component.get());
      if (script == nullptr || !script->self()) continue;
      const auto file = script->getAs<std::string>("script");
      script->self().push(lua);
      counter.addRoot("self", file);
      script->environment().push(lua);
      counter.addRoot("", file);
    }
  }
  world.events.subscriptions.forEachAfter(0, [&](const Subscription& subscription) {
    subscription.handler.push(lua);
    counter.addRoot("", "");
  });
  lua_pushglobaltable(lua);
  counter.addRoot("", "");
  counter.run();
}

}  // namespace

NameMap<size_t> censusOf(World& world) {
  NameMap<size_t> counts;
  world.objects().forEach(
      [&](const GameObject& object) { ++counts["objects named " + withoutNumbers(object.id())]; });
  // These are for ids and keys that are not just numbered. They sort after the others.
  counts["objects of all kinds"] = world.objects().size();
  counts["saved values of all kinds"] = world.saved.size();
  const auto countJobs = [&](auto& jobs, const char* noun) {
    jobs.forEachAfter(0, [&](const Job& job) {
      ++counts[noun + (job.origin().empty() ? "" : " made at " + job.origin())];
    });
  };
  countJobs(world.timers, "timers");
  countJobs(world.tasks, "tasks");
  countJobs(world.tweens, "tweens");
  countJobs(world.events.subscriptions, "subscriptions");
  if (const auto manager = gui::Gui::managerOf(world)) counts["widgets"] = manager->widgets().size();
  for (const auto& [key, value] : world.saved) ++counts["saved values named " + withoutNumbers(key)];
  countEntries(world, counts);
  return counts;
}

}  // namespace testd::engine::explore
