#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "proto/base/string_map.h"

namespace testd::engine::gui {

class Manager;
class Widget;
struct WidgetSpec;

struct Modal {
  [[nodiscard]] std::string scrimId() const { return id + ".scrim"; }
  [[nodiscard]] int contentZ() const { return z + 1; }

  std::string id;
  bool lightDismiss = false;
  /// The z order of its scrim, the backdrop that blocks input.
  int z = 0;
  /// The ids of the widgets to destroy with it.
  std::vector<std::string> widgets;
  bool isDismissed = false;
  bool isDialog = false;
  bool isMenu = false;
  /// For a menu, the dropdown that it belongs to.
  std::weak_ptr<Widget> dropDown;
};

/// The stack of modals, and the dialogs and dropdown menus that are built on it. A dismissed modal stays,
/// with its widgets, until the next `tick`.
class Modals {
 public:
  explicit Modals(Manager& manager) : manager_(manager) {}

  /// Opens a modal, or reuses an open one. "" generates an id. The result is valid until the stack changes.
  Modal& show(std::string id, bool lightDismiss);
  bool dismiss(std::string_view id);
  void dismissTop();
  void dismissAll();
  /// Closes the modals whose scrim is among `widgetIds`, without waiting for `tick`. Kept for 0.1.0's
  /// headers.
  void closeAmong(const std::vector<std::string>& widgetIds);

  [[nodiscard]] const std::vector<Modal>& open() const { return open_; }
  Modal* find(std::string_view id);
  /// Returns the modal with the highest scrim, which blocks input to everything below it, or null.
  [[nodiscard]] const Modal* blocking() const;

  /// Takes the captions of one button or two, and returns the modal's id.
  std::string showDialog(std::string_view title, std::string_view message,
                         const std::vector<std::string_view>& captions);
  /// Returns a dialog's result and clears it: 0 for none, 1 for yes, 2 for no.
  int takeResult(std::string_view id);
  [[nodiscard]] bool isDialogButton(const Widget& widget) const;

  /// Opens a dropdown's menu at the next `tick`.
  void requestMenu(Widget& dropDown);
  [[nodiscard]] bool isMenuOpen(const Widget& dropDown) const;

  /// Opens the menus that were asked for, and reads the buttons of dialogs and menus.
  void tick();

 private:
  /// Returns whether the button with this id was clicked, and clears its click flag.
  bool takeClick(const std::string& id);
  /// Each returns true if the modal is finished and should be dismissed.
  bool resolveDialog(const Modal& modal);
  bool resolveMenu(const Modal& modal);
  /// Creates a widget that is destroyed with the modal, on its content's layer.
  Widget& add(Modal& modal, const std::string& suffix, WidgetSpec spec);
  void openMenu(Widget& dropDown);
  void destroyDismissed();

  Manager& manager_;
  std::vector<Modal> open_;

  std::vector<std::shared_ptr<Widget>> menuRequests_;
  /// The menus whose dropdowns take them for open. One that is dismissed stays here for a tick longer.
  std::set<std::string> menus_;
  std::weak_ptr<Widget> focusBefore_;
  NameMap<int> results_;
  uint64_t serial_ = 0;
};

}  // namespace testd::engine::gui
