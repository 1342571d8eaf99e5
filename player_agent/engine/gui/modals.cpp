#include "player_agent/engine/gui/modals.h"

#include <fmt/core.h>

#include <algorithm>

#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/locale/locale.h"
#include "player_agent/engine/search.h"
#include "player_agent/lua/sandbox.h"

namespace testd::engine::gui {
namespace {

constexpr int lowestZ = 1000;
constexpr int zPerModal = 100;
constexpr size_t maxModals = 1000;
constexpr size_t rowsOfAMenu = 6;
constexpr std::array answers{".yes", ".no"};

std::string menuId(const Widget& dropDown) { return dropDown.id + ".menu"; }
std::string optionSuffix(size_t index) { return fmt::format(".opt{}", index); }

}  // namespace

Modal& Modals::show(std::string id, bool lightDismiss) {
  if (id.empty()) id = fmt::format("modal#{}", ++serial_);
  if (Modal* known = find(id)) return *known;
  if (open_.size() >= maxModals) throw ScriptError(fmt::format("more than {} modals are open", maxModals));
  if (open_.empty()) focusBefore_ = std::exchange(manager_.focus, {});
  const int z = lowestZ + zPerModal * static_cast<int>(open_.size());
  Modal& modal = open_.emplace_back(Modal{std::move(id), lightDismiss, z});
  if (manager_.find(modal.scrimId()) != nullptr) return modal;
  Widget& scrim =
      manager_.create({.kind = WidgetKind::scrim, .id = modal.scrimId(), .size = manager_.window, .z = z});
  scrim.opacity = 0.5F;
  scrim.editLayout().setAnchorPreset("stretchall");
  return modal;
}

Widget& Modals::add(Modal& modal, const std::string& suffix, WidgetSpec spec) {
  spec.id = modal.widgets.emplace_back(modal.id + suffix);
  spec.z = modal.contentZ();
  return manager_.create(std::move(spec));
}

Modal* Modals::find(std::string_view id) { return findBy(open_, &Modal::id, id); }

const Modal* Modals::blocking() const {
  const Modal* highest = nullptr;
  for (const Modal& each : open_) {
    if ((highest == nullptr || each.z >= highest->z) && manager_.find(each.scrimId()) != nullptr)
      highest = &each;
  }
  return highest;
}

bool Modals::dismiss(std::string_view id) {
  Modal* modal = find(id);
  if (modal != nullptr) modal->isDismissed = true;
  return modal != nullptr;
}

void Modals::dismissTop() {
  if (!open_.empty()) dismiss(open_.back().id);
}

void Modals::dismissAll() {
  for (Modal& each : open_) each.isDismissed = true;
}

void Modals::closeAmong(const std::vector<std::string>& widgetIds) {
  for (const Modal& each : open_) {
    if (std::find(widgetIds.begin(), widgetIds.end(), each.scrimId()) != widgetIds.end()) dismiss(each.id);
  }
  destroyDismissed();
}

void Modals::destroyDismissed() {
  for (const Modal& each : open_) {
    if (!each.isDismissed) continue;
    manager_.destroy(each.scrimId());
    for (const std::string& id : each.widgets) manager_.destroy(id);
  }
  std::erase_if(open_, [](const Modal& each) { return each.isDismissed; });
  if (open_.empty() && !focusBefore_.expired()) manager_.focus = std::exchange(focusBefore_, {});
}

std::string Modals::showDialog(std::string_view title, std::string_view message,
                               const std::vector<std::string_view>& captions) {
  Modal& modal = show("", false);
  modal.isDialog = true;
  const float margin = 20 * manager_.uiScale;
  const Vec2 size = Vec2(400, 240) * manager_.uiScale;
  const Vec2 button = Vec2(140, 44) * manager_.uiScale;
  const Vec2 corner = glm::floor((manager_.window - size) / 2.0F);
  const auto addText = [&](WidgetKind kind, const char* suffix, std::string_view text, Vec2 at, Vec2 extent) {
    add(modal, suffix,
        {.kind = kind,
         .sprite = kind == WidgetKind::button ? "button" : "",
         .font = defaultFont,
         .text = resolveText(manager_.world(), text),
         .position = corner + at,
         .size = extent});
  };
  add(modal, ".panel", {.kind = WidgetKind::decor, .sprite = "panel", .position = corner, .size = size});
  addText(WidgetKind::textbox, ".title", title, Vec2(margin), Vec2(0));
  addText(WidgetKind::textbox, ".message", message, {margin, 3 * margin}, Vec2(0));
  const Vec2 last = size - button - margin;
  const std::array lefts{captions.size() > 1 ? last.x : (size.x - button.x) / 2, margin};
  for (size_t i = 0; i < captions.size(); ++i)
    addText(WidgetKind::button, answers.at(i), captions[i], {lefts.at(i), last.y}, button);
  return modal.id;
}

int Modals::takeResult(std::string_view id) {
  const auto found = results_.find(id);
  return found != results_.end() ? results_.extract(found).mapped() : 0;
}

bool Modals::isDialogButton(const Widget& widget) const {
  return std::ranges::any_of(open_, [&](const Modal& each) {
    return each.isDialog && (widget.id == each.id + answers[0] || widget.id == each.id + answers[1]);
  });
}

bool Modals::takeClick(const std::string& id) {
  Widget* button = manager_.find(id);
  return button != nullptr && std::exchange(button->latch, false);
}

bool Modals::resolveDialog(const Modal& modal) {
  for (size_t i = 0; i < answers.size(); ++i) {
    if (!takeClick(modal.id + answers.at(i))) continue;
    const int result = results_[modal.id] = static_cast<int>(i) + 1;
    manager_.world().events.emit("gui.dialogResult",
                                 {{{"id", modal.id}, {"result", static_cast<double>(result)}}});
    return true;
  }
  return false;
}

void Modals::requestMenu(Widget& dropDown) { menuRequests_.push_back(share(dropDown)); }

bool Modals::isMenuOpen(const Widget& dropDown) const { return menus_.contains(menuId(dropDown)); }

void Modals::openMenu(Widget& dropDown) {
  if (!dropDown.alive() || dropDown.items.empty() || isMenuOpen(dropDown)) return;
  Modal& menu = show(menuId(dropDown), true);
  menu.isMenu = true;
  menus_.insert(menu.id);
  menu.dropDown = share(dropDown);
  const Vec2 corner = dropDown.position + Vec2(0, dropDown.size.y);
  const auto sizeOf = [&](size_t rows) { return dropDown.size * Vec2(1, rows) * manager_.uiScale; };
  const size_t count = dropDown.items.size();
  Widget& view =
      add(menu, ".scroll",
          {.kind = WidgetKind::scrollView, .position = corner, .size = sizeOf(std::min(count, rowsOfAMenu))});
  Widget& content =
      add(menu, ".content", {.kind = WidgetKind::decor, .position = corner, .size = sizeOf(count)});
  content.opacity = 0;
  content.setParent(&view);
  content.editLayout() = {.anchorMax = {1, 0},
                          .fits = {false, true},
                          .flow = LayoutRules::Flow::vertical,
                          .stretchesChildren = true};
  for (size_t i = 0; i < count; ++i) {
    add(menu, optionSuffix(i),
        {.kind = WidgetKind::button,
         .sprite = "button",
         .font = dropDown.font,
         .text = dropDown.items[i],
         .position = corner,
         .size = sizeOf(1)})
        .setParent(&content);
  }
}

bool Modals::resolveMenu(const Modal& modal) {
  const auto dropDown = modal.dropDown.lock();
  if (!dropDown || !dropDown->alive()) return false;
  for (size_t i = 0; i < dropDown->items.size(); ++i) {
    if (!takeClick(modal.id + optionSuffix(i))) continue;
    dropDown->selectItem(static_cast<int>(i), false);
    menus_.erase(modal.id);
    return true;
  }
  return false;
}

void Modals::tick() {
  for (const auto& dropDown : std::exchange(menuRequests_, {})) openMenu(*dropDown);
  std::erase_if(menus_, [&](const std::string& id) { return find(id) == nullptr; });
  for (Modal& each : open_) {
    if (each.isDialog ? resolveDialog(each) : each.isMenu && resolveMenu(each)) each.isDismissed = true;
  }
  destroyDismissed();
}

}  // namespace testd::engine::gui
