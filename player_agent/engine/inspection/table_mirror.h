#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "proto/base/string_map.h"

struct lua_State;

namespace testd::engine {

/// Remembers what a Lua table and those inside it held, in order to report only the values that change. An
/// unchanged table costs one hash of its entries.
///
/// It walks depth first, sorted by the keys' text. So it stops at the same place in every process, and a
/// table that is reached twice always gets the same name.
class TableMirror {
 public:
  /// Values by path. An empty optional marks a removal.
  using Changes = NameMap<std::optional<std::string>>;

  /// The tables that one round of updates has entered. Several mirrors can share it.
  class Visits {
   public:
    void beginRound();

   private:
    friend class TableMirror;
    struct Visit {
      uint64_t round = 0;
      const std::string* path = nullptr;
    };

    std::unordered_map<const void*, Visit> tables_;
    uint64_t round_ = 1;
    /// The round in which `tables_` was last emptied.
    uint64_t emptiedIn_ = 0;
    size_t entered_ = 0;
  };

  enum class Scope : uint8_t {
    /// 100,000 values, to a depth of 16.
    everything,
    /// 200 values, to a depth of 4, and no functions or handles directly in the table.
    fields,
  };

  explicit TableMirror(std::string path, Scope scope = Scope::everything);
  TableMirror(TableMirror&& other) noexcept;
  TableMirror& operator=(TableMirror&& other) noexcept;
  ~TableMirror();

  /// Reads the table on top of the stack, and adds what has changed since the last call.
  void update(lua_State* lua, Visits& visits, Changes& changes);
  /// Adds the removal of every value, unless `changes` already has that path.
  void clear(Changes& changes);

 private:
  struct Node;
  class Walk;

  std::unique_ptr<Node> root_;
  Scope scope_;
};

}  // namespace testd::engine
