#pragma once

#include <memory>
#include <string>
#include <vector>

#include "proto/base/string_map.h"

namespace testd::engine::gui {

class Manager;
class Widget;

struct Modal {
  [[nodiscard]] std::string scrimId() const { return id + ".scrim"; }
  [[nodiscard]] int contentZ() const { return z + 1; }

  std::string id;
  bool lightDismiss = false;
  /// Its scrim's.
  int z = 0;
  /// The ids to destroy with it.
  std::vector<std::string> widgets;
  bool isDialog = false;
  bool isMenu = false;
  /// The dropdown whose menu it is.
  std::weak_ptr<Widget> dropDown;
};

/// The stack of modals, with the dialogs and dropdown menus that are built on it. A dismissed modal leaves
/// the stack at once, and its widgets go at the tick.
class Modals {
 public:
  explicit Modals(Manager& manager) : manager_(manager) {}

  /// Makes up an id for "", and reuses a modal that is open. The result is valid until the stack changes.
  Modal& show(std::string id, bool lightDismiss);
  bool dismiss(std::string_view id);
  void dismissTop();
  void dismissAll();
  /// Closes those whose scrim is among `widgetIds`, with no wait for the tick.
  void closeAmong(const std::vector<std::string>& widgetIds);

  [[nodiscard]] const std::vector<Modal>& open() const { return open_; }
  Modal* find(std::string_view id);
  /// The one whose scrim is the highest, where input ends; or null.
  [[nodiscard]] const Modal* blocking() const;

  /// Takes the captions of one button or two, and returns the modal's id.
  std::string showDialog(std::string_view title, std::string_view message,
                         const std::vector<std::string_view>& captions);
  /// 0 for none, 1 for yes, 2 for no. Reading clears it.
  int takeResult(std::string_view id);
  [[nodiscard]] bool isDialogButton(const Widget& widget) const;

  /// Opens a dropdown's menu at the tick.
  void requestMenu(Widget& dropDown);
  [[nodiscard]] bool isMenuOpen(const Widget& dropDown) const;

  void tick();

 private:
  /// Reads and clears the latch of the button with this id.
  bool takeClick(const std::string& id);
  /// Each returns whether the modal has done its job.
  bool resolveDialog(const Modal& modal);
  bool resolveMenu(const Modal& modal);
  void openMenu(Widget& dropDown);
  void destroyDismissed();

  Manager& manager_;
  std::vector<Modal> open_;
  std::vector<Modal> dismissed_;
  std::vector<std::shared_ptr<Widget>> menuRequests_;
  NameMap<int> results_;
  uint64_t serial_ = 0;
};

}  // namespace testd::engine::gui
