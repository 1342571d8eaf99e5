#pragma once

#include <memory>
#include <string>
#include <vector>

#include "player_agent/lua/ref.h"
#include "proto/base/string_map.h"

namespace testd::engine {
struct Scope;
}

namespace testd::engine::gui {

class Manager;

/// The stack of screens. Only the top one has widgets.
class Screens {
 public:
  explicit Screens(Manager& manager) : manager_(manager) {}

  void define(std::string_view name, std::string_view layoutFile);
  void defineBuilder(std::string_view name, const Ref& builder, std::shared_ptr<Scope> scope);
  /// An empty `handler` clears it.
  void setBackHandler(const Ref& handler, std::shared_ptr<Scope> scope);

  /// These may run a builder.
  void push(std::string_view name);
  void replace(std::string_view name);
  /// Returns the name of the screen that was removed, or "".
  std::string pop();
  void clear();
  /// Handles ESCAPE or WEBBACK when no modal is open.
  void goBack();
  /// Brings the widgets a step closer to those of the top screen.
  void tick();

  [[nodiscard]] std::string current() const { return stack_.empty() ? "" : stack_.back(); }
  [[nodiscard]] size_t depth() const { return stack_.size(); }

  /// A table of the builders by name, and the back handler. Gui::collect explains how it is kept alive.
  Ref functions;

 private:
  struct Definition {
    std::string layoutFile;
    /// Non-null if the screen has a builder function.
    std::shared_ptr<Scope> scope;
  };

  /// Pops a key, and stores `function` under it.
  void store(const Ref& function);
  /// Pops a key, and calls the function under it.
  void call(const std::shared_ptr<Scope>& scope, const std::string& context);

  template <class Visit>
  void forEachWidget(Visit visit);
  [[nodiscard]] bool isAnimating();
  void build(const std::string& name);

  Manager& manager_;
  NameMap<Definition> definitions_;
  std::vector<std::string> stack_;
  std::vector<std::string> widgetIds_;
  /// Non-null while there is a back handler.
  std::shared_ptr<Scope> backScope_;
  /// The screen whose widgets exist, and whether they are playing their exit.
  std::string built_;
  bool leaving_ = false;
  bool building_ = false;
};

}  // namespace testd::engine::gui
