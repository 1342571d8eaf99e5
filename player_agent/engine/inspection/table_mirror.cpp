#include "player_agent/engine/inspection/table_mirror.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "player_agent/engine/binding/userdata.h"
#include "player_agent/engine/inspection/lua_values.h"
#include "player_agent/engine/inspection/quick_hash.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {
namespace {

/// Changes whenever the value's text does. For a table it covers only the type.
uint64_t exactHashAt(lua_State* lua, int index, int type, uint64_t seed) {
  seed += static_cast<uint64_t>(type);
  if (type == LUA_TNUMBER) {
    return lua_isinteger(lua, index) != 0 ? quickHashOf(lua_tointeger(lua, index), ~seed)
                                          : quickHashOf(lua_tonumber(lua, index), seed);
  }
  if (type == LUA_TSTRING) return quickHash(stringAt(lua, index).value_or(""), seed);
  if (type != LUA_TUSERDATA) return quickHashOf(lua_toboolean(lua, index), seed);
  const auto* vector = userdataAt<Vec3>(lua, index);
  return vector != nullptr ? quickHashOf(*vector, seed) : quickHash(valueText(lua, index), seed);
}

bool canBeAStep(int keyType) {
  return keyType == LUA_TSTRING || keyType == LUA_TNUMBER || keyType == LUA_TBOOLEAN;
}

bool isData(lua_State* lua, int index) {
  if (lua_type(lua, index) != LUA_TUSERDATA) return !lua_isfunction(lua, index);
  return userdataAt<Vec3>(lua, index) != nullptr || userdataAt<Vec2>(lua, index) != nullptr ||
         userdataAt<Quat>(lua, index) != nullptr;
}

}  // namespace

/// One table at one path.
struct TableMirror::Node {
  struct Entry {
    std::string step;
    std::string text;
    /// If the value is a table, its place among the tables that `lua_next` gives, from 1. Otherwise 0.
    int slot = 0;
    bool isShown = false;
    std::unique_ptr<Node> child;
  };

  void hide(Entry& entry, Changes& changes) const {
    if (std::exchange(entry.isShown, false)) changes.try_emplace(path + entry.step);
    if (const std::unique_ptr<Node> child = std::move(entry.child)) child->collapse("", changes);
  }

  /// Sets the text at the table's own path, or with "[...]" after it. An empty text is none.
  void show(std::string& shown, const char* step, const std::string& text, Changes& changes) const {
    if (shown == text) return;
    shown = text;
    text.empty() ? (void)changes.try_emplace(path + step) : (void)changes.insert_or_assign(path + step, text);
  }

  /// Shows `text` in place of the table's content.
  void collapse(const std::string& text, Changes& changes) {
    for (Entry& entry : std::exchange(entries, {})) hide(entry, changes);
    hash = 0;
    show(others, "[...]", "", changes);
    show(summary, "", text, changes);
  }

  std::string path;
  /// Of the table's entries, in the order of `lua_next`. It is 0 if they are not listed.
  uint64_t hash = 0;
  /// Sorted by step.
  std::vector<Entry> entries;
  const void* table = nullptr;
  Visits::Visit* visit = nullptr;
  uint64_t lookedUpIn = 0;
  bool isAllShown = false;
  std::string summary;
  std::string others;
};

class TableMirror::Walk {
 public:
  Walk(lua_State* lua, Visits& visits, Changes& changes, Scope scope)
      : lua_(lua), visits_(visits), changes_(changes), isForFields_(scope == Scope::fields) {}

  /// Reads the table at `table`.
  void enter(Node& node, int table, int depth) {
    if (const std::string* first = visit(node, lua_topointer(lua_, table)))
      return node.collapse(*first, changes_);
    const int top = lua_gettop(lua_);
    const uint64_t hash = depth < deepest_ ? scan(table) : 0;
    if (hash == 0) {
      lua_settop(lua_, top);
      return node.collapse("{...}", changes_);
    }
    // Most tables hold no other and have not changed, so their entries need not be fetched from memory.
    if (hash == node.hash && node.isAllShown && lua_gettop(lua_) == top && left_ >= node.entries.size()) {
      left_ -= node.entries.size();
      return;
    }
    node.isAllShown = true;
    if (hash != node.hash) list(node, table, isForFields_ && depth == 0);
    node.hash = hash;
    for (Node::Entry& entry : node.entries) {
      if (left_ == 0) {
        node.isAllShown = false;
        node.hide(entry, changes_);
        continue;
      }
      --left_;
      if (entry.slot != 0) {
        if (!entry.child) entry.child = std::make_unique<Node>(Node{node.path + entry.step});
        enter(*entry.child, top + entry.slot, depth + 1);
      } else if (!std::exchange(entry.isShown, true)) {
        // Paths come almost in their sorted order, so most belong at the end.
        changes_.insert_or_assign(changes_.end(), node.path + entry.step, entry.text);
      }
    }
    lua_settop(lua_, top);
  }

 private:
  /// Returns the path by which this round has already reached the table, or else records the node's.
  const std::string* visit(Node& node, const void* table) {
    // Looking each table up would take a quarter of the walk's time.
    if (std::exchange(node.table, table) != table || node.lookedUpIn < visits_.emptiedIn_) {
      node.visit = &visits_.tables_[table];
      node.lookedUpIn = visits_.round_;
    }
    if (std::exchange(node.visit->round, visits_.round_) == visits_.round_) return node.visit->path;
    ++visits_.entered_;
    node.visit->path = &node.path;
    return nullptr;
  }

  /// Hashes the table's entries, and pushes those that are tables. Returns 0 if the stack has no room.
  uint64_t scan(int table) {
    uint64_t hash = 0;
    if (lua_checkstack(lua_, LUA_MINSTACK) == 0) return 0;
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0;) {
      const int keyType = lua_type(lua_, -2);
      const int type = lua_type(lua_, -1);
      hash = exactHashAt(lua_, -1, type, exactHashAt(lua_, -2, keyType, hash));
      if (type != LUA_TTABLE || !canBeAStep(keyType)) {
        lua_pop(lua_, 1);
        continue;
      }
      lua_insert(lua_, -2);
      if (lua_checkstack(lua_, LUA_MINSTACK) == 0) return 0;
    }
    return hash | 1U;
  }

  /// Lists the entries afresh, and carries over those that have not changed.
  void list(Node& node, int table, bool onlyData) {
    std::vector<Node::Entry> entries;
    size_t others = 0;
    int slots = 0;
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0; lua_pop(lua_, 1)) {
      if (!canBeAStep(lua_type(lua_, -2))) {
        ++others;
      } else if (lua_istable(lua_, -1)) {
        entries.push_back({stepAt(lua_, -2), "", ++slots});
      } else if (!onlyData || (isData(lua_, -1) && stringAt(lua_, -2) != "id")) {
        entries.push_back({stepAt(lua_, -2), valueText(lua_, -1)});
      }
    }
    std::ranges::sort(entries, {}, &Node::Entry::step);
    auto next = entries.begin();
    for (Node::Entry& old : node.entries) {
      while (next != entries.end() && next->step < old.step) ++next;
      if (next != entries.end() && next->step == old.step && next->text == old.text) {
        next->isShown = old.isShown;
        next->child = std::move(old.child);
      } else {
        node.hide(old, changes_);
      }
    }
    node.entries = std::move(entries);
    node.show(node.others, "[...]", others > 0 ? fmt::format("<{} under other keys>", others) : "", changes_);
    node.show(node.summary, "", others == 0 && node.entries.empty() && !onlyData ? "{}" : "", changes_);
  }

  lua_State* lua_;
  Visits& visits_;
  Changes& changes_;
  const bool isForFields_;
  const int deepest_ = isForFields_ ? 4 : 16;
  size_t left_ = isForFields_ ? 200 : 100'000;
};

void TableMirror::Visits::beginRound() {
  ++round_;
  // Most of the tables of a game that makes new ones in each frame are gone.
  if (tables_.size() > 2 * std::exchange(entered_, 0) + 1000) {
    tables_.clear();
    emptiedIn_ = round_;
  }
}

TableMirror::TableMirror(std::string path, Scope scope)
    : root_(std::make_unique<Node>(Node{std::move(path)})), scope_(scope) {}
TableMirror::TableMirror(TableMirror&&) noexcept = default;
TableMirror& TableMirror::operator=(TableMirror&&) noexcept = default;
TableMirror::~TableMirror() = default;

void TableMirror::update(lua_State* lua, Visits& visits, Changes& changes) {
  Walk(lua, visits, changes, scope_).enter(*root_, lua_gettop(lua), 0);
}

void TableMirror::clear(Changes& changes) { root_->collapse("", changes); }

}  // namespace testd::engine
