#include "player_agent/engine/gui/manager.h"

#include <fmt/core.h>

#include "player_agent/engine/formats/keys.h"
#include "player_agent/engine/gui/arrangement.h"
#include "player_agent/engine/gui/atlas_files.h"
#include "player_agent/engine/gui/motion.h"
#include "player_agent/engine/gui/text_entry.h"
#include "player_agent/engine/locale/locale.h"
#include "player_agent/engine/presentation/render.h"
#include "player_agent/engine/world/input.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/sandbox.h"
#include "proto/base/text.h"

namespace testd::engine::gui {

namespace {

Rect safeAreaOf(const Window& window) {
  const auto& [left, top, right, bottom] = window.insets;
  return {Vec2(left, top), Vec2(window.width - left - right, window.height - top - bottom)};
}

Manager::Controls::key_type inputOrderOf(const Widget& widget) { return {-int64_t{widget.z}, widget.serial}; }

}  // namespace

Manager::Manager(World& home, std::string atlasName)
    : Singleton(home),
      window(home.system<Window>().width, home.system<Window>().height),
      safeArea(safeAreaOf(home.system<Window>())),
      uiScale(std::max(std::round(home.system<Window>().contentScale), 1.0F)),
      atlasName_(std::move(atlasName)) {
  atlas("");
}

const Atlas& Manager::atlas(const std::string& name) {
  const std::string& wanted = name.empty() ? atlasName_ : name;
  if (const Atlas* known = findIn(atlases_, wanted)) return *known;
  return atlases_.emplace(wanted, loadAtlas(world(), wanted)).first->second;
}

void Manager::setDesign(const Design& design) {
  design_ = design;
  isLayoutDue = true;
  const Vec2 ratio = window / design.size;
  const float weight = bounded(design.weight, 0, 1);
  const std::array byMode{ratio.x * (1 - weight) + ratio.y * weight, std::min(ratio.x, ratio.y),
                          std::max(ratio.x, ratio.y)};
  layoutScale = design.size.x > 0 && design.size.y > 0 ? byMode.at(static_cast<size_t>(design.mode)) : 1;
}

void Manager::setRootSpace(std::string_view name) {
  usesSafeArea = lowercase(name) == "safearea" || lowercase(name) == "safe";
  isLayoutDue = true;
}

std::shared_ptr<Layer> Manager::layer(const std::string& atlasName, int z) {
  auto& slot = layers_[{atlasName, z}];
  if (!slot) slot = std::make_shared<Layer>();
  return slot;
}

Widget& Manager::create(WidgetSpec spec) {
  if (const Widget* holder = find(spec.id))
    throw ScriptError(fmt::format("the widget id '{}' is taken by a {}", spec.id, nameOf(holder->kind)));
  checkRoom(widgets_.size(), "widgets");
  if (spec.atlas.empty()) spec.atlas = atlasName_;
  const auto widget = std::make_shared<Widget>(*this, std::move(spec), ++widgetsMade_);
  widgets_.emplace(widget->id, widget);
  hasInteractive_ = hasInteractive_ || (widget->interactive() && widget->kind != WidgetKind::scrim);
  if (widget->interactive()) controls_.emplace(inputOrderOf(*widget), widget.get());
  if (widget->scrolls()) scrolling_.emplace(widget->serial, widget.get());
  if (widget->kind == WidgetKind::listView) widget->rows.createContent();
  return *widget;
}

Widget* Manager::find(std::string_view id) const {
  const auto* found = findIn(widgets_, id);
  return found != nullptr ? found->get() : nullptr;
}

bool Manager::destroy(std::string_view id) {
  const auto found = widgets_.find(id);
  if (found == widgets_.end()) return false;
  const std::shared_ptr<Widget> widget = found->second;
  widgets_.erase(found);
  controls_.erase(inputOrderOf(*widget));
  scrolling_.erase(widget->serial);
  widget->rows.destroyContent();
  stopAnimating(*widget);
  widget->retire();
  return true;
}

void Manager::destroyAll() {
  while (!widgets_.empty()) destroy(widgets_.begin()->second->id);
}

Group& Manager::createGroup(std::string_view id, bool isTabBar) {
  checkRoom(groups(isTabBar).size(), "groups of checkboxes");
  auto& slot = groups(isTabBar)[std::string(id)];
  if (!slot) slot = std::make_shared<Group>(*this, std::string(id), isTabBar);
  return *slot;
}

Group* Manager::findGroup(std::string_view id, bool isTabBar) {
  const auto* found = findIn(groups(isTabBar), id);
  return found != nullptr ? found->get() : nullptr;
}

void Manager::destroyGroup(std::string_view id, bool isTabBar) {
  if (Group* group = findGroup(id, isTabBar)) group->retire();
  groups(isTabBar).erase(std::string(id));
}

void Manager::showToast(std::string_view text, double seconds) {
  checkRoom(toasts_.size(), "toasts");
  toasts_.push_back(seconds > 0 ? seconds : 0);
  world().events.emit("gui.toastShown", {{{"text", resolveText(world(), text)}}});
}

void Manager::advanceToasts(double delta) {
  while (!toasts_.empty() && delta >= toasts_.front()) {
    delta -= toasts_.front();
    toasts_.pop_front();
  }
  showsToast_ = !toasts_.empty();
  if (showsToast_) toasts_.front() -= delta;
}

void Manager::layOut() {
  isLayoutDue = false;
  const std::vector<Placed> placed = arrange(*this);
  for (const Placed& each : placed) {
    each.widget->moveTo(glm::floor(each.rect.position));
    each.widget->resize(glm::floor(each.rect.size));
    if (each.widget->scrolls()) each.widget->scroller.setExtents(each.rect.size.y, each.contentHeight);
  }
  for (const auto& each : scrolling_) each.second->rows.refresh();
}

void Manager::tick(double delta) {
  for (const auto& [serial, view] : scrolling_) {
    const float before = view->scroll();
    view->scroller.advance(static_cast<float>(delta));
    isLayoutDue = isLayoutDue || view->scroll() != before;
    view->rows.refresh();
  }
  for (const auto& bar : tabBars_) bar.second->showPanels();
  modals.tick();
  advanceToasts(delta);
  screens.tick();
  if (isLayoutDue) layOut();
  widgetsDrawn_ = widgetsMade_;
}

Widget* Manager::focused() const {
  const auto entry = focus.lock();
  return entry && entry->alive() ? entry.get() : nullptr;
}

void Manager::keyPressed(int code) {
  if (!takesInput()) return;
  if (code != keys::escape && code != keys::webBack) {
    if (Widget* entry = focused(); entry != nullptr && entry->acceptsInput()) {
      ++world().devices().reads;
      editEntry(*entry, code);
    }
  } else if (modals.open().empty()) {
    screens.goBack();
  } else if (modals.open().back().lightDismiss) {
    modals.dismissTop();
  }
}

void Manager::close() {
  destroyAll();
  for (const auto& each : layers_) each.second->retire();
  for (const bool isTabBar : {false, true}) {
    for (const auto& each : groups(isTabBar)) each.second->retire();
  }
  screens.functions = {};
  retire();
}

}  // namespace testd::engine::gui
