#pragma once

#include "player_agent/engine/inspection/table_mirror.h"

namespace testd::engine {

class Component;
class Script;

/// Reports what changes in one component, as the `fields` of a trace: whether it is enabled, the properties
/// that differ from their defaults, and for a script its `self`, its globals and the locals that `update`
/// uses.
class ComponentMirror {
 public:
  explicit ComponentMirror(const Component& component);

  void update(const Component& component, TableMirror::Visits& visits, TableMirror::Changes& changes);
  /// See TableMirror::clear.
  void clear(TableMirror::Changes& changes);

 private:
  void readProperties(const Component& component, TableMirror::Changes& changes);
  void readScript(const Script& script, TableMirror::Visits& visits, TableMirror::Changes& changes);

  std::string path_;
  std::optional<uint64_t> revision_;
  TableMirror::Changes properties_;
  TableMirror::Changes locals_;
  /// For a script that has started: its `self`, and its environment.
  std::vector<TableMirror> tables_;
};

/// Adds to `changes` how `now` differs from `shown`, which it then replaces.
void replaceValues(TableMirror::Changes& shown, TableMirror::Changes now, TableMirror::Changes& changes);

}  // namespace testd::engine
