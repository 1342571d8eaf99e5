#include <fmt/core.h>

#include "player_agent/engine/api/gui.h"
#include "player_agent/engine/gui/manager.h"

namespace testd::engine {
namespace {

using gui::Group;
using gui::Manager;
using gui::Modal;
using gui::Widget;
using gui::WidgetKind;

template <WidgetKind... kinds>
Widget* findOf(Manager& manager, Text id) {
  Widget* widget = manager.find(id);
  return widget != nullptr && ((widget->kind == kinds) || ...) ? widget : nullptr;
}

void setDesignResolution(Manager& manager, float width, float height, OrZero<float> match) {
  manager.setDesign({{width, height}, match.value, manager.design().mode});
}

void setMatchMode(Manager& manager, int mode) {
  Manager::Design design = manager.design();
  design.mode = static_cast<Manager::Design::Mode>(mode == 1 || mode == 2 ? mode : 0);
  manager.setDesign(design);
}

void addTab(Call& call, Group& bar, Text checkBoxId, Text panelId) {
  Widget* checkBox = bar.manager.find(checkBoxId);
  if (checkBox == nullptr) call.fail(fmt::format("there is no widget '{}'", checkBoxId));
  bar.add(*checkBox, std::string(panelId));
}

void bindLookups(Section& type) {
  type.method("widgetExists(id)", [](Manager& manager, Text id) { return manager.find(id) != nullptr; })
      .method("findWidget(id)", [](Manager& manager, Text id) { return manager.find(id); })
      .method("findLabel(id)", findOf<WidgetKind::label>)
      .method("findButton(id)", findOf<WidgetKind::button, WidgetKind::dropDown>)
      .method("findCheckBox(id)", findOf<WidgetKind::checkBox>)
      .method("findSlider(id)", findOf<WidgetKind::slider>)
      .method("findSelectMenu(id)", findOf<WidgetKind::selectMenu, WidgetKind::slider>)
      .method("findProgressBar(id)", findOf<WidgetKind::progressBar>)
      .method("findDecor(id)", findOf<WidgetKind::decor>)
      .method("findTextEntry(id)", findOf<WidgetKind::textEntry>)
      .method("findScrollView(id)", findOf<WidgetKind::scrollView, WidgetKind::listView>)
      .method("destroyWidget(id)", [](Manager& manager, Text id) { return manager.destroy(id); })
      .method("destroyAllWidgets()", [](Manager& manager) { manager.destroyAll(); })
      .method("createToggleGroup(id)",
              [](Manager& manager, Text id) { return &manager.createGroup(id, false); })
      .method("getToggleGroup(id)", [](Manager& manager, Text id) { return manager.findGroup(id, false); })
      .method("destroyToggleGroup(id)", [](Manager& manager, Text id) { manager.destroyGroup(id, false); })
      .method("createTabBar(id)", [](Manager& manager, Text id) { return &manager.createGroup(id, true); })
      .method("getTabBar(id)", [](Manager& manager, Text id) { return manager.findGroup(id, true); })
      .method("destroyTabBar(id)", [](Manager& manager, Text id) { manager.destroyGroup(id, true); });
}

void bindModals(Section& type) {
  type.method("showModal(id, lightDismiss)",
              [](Manager& manager, Text id, OrZero<bool> light) {
                return manager.modals.show(std::string(id), light.value).id;
              })
      .method("getModalContentZ(id)",
              [](Manager& manager, Text id) {
                const Modal* modal = manager.modals.find(id);
                return modal != nullptr ? modal->contentZ() : 0;
              })
      .method("registerModalWidget(id, widgetId)",
              [](Manager& manager, Text id, Text widgetId) {
                if (Modal* modal = manager.modals.find(id)) modal->widgets.emplace_back(widgetId);
              })
      .method("dismissModal(id)", [](Manager& manager, Text id) { return manager.modals.dismiss(id); })
      .method("dismissTopModal()", [](Manager& manager) { manager.modals.dismissTop(); })
      .method("dismissAllModals()", [](Manager& manager) { manager.modals.dismissAll(); })
      .method("isModalActive()", [](Manager& manager) { return !manager.modals.open().empty(); })
      .method("getTopModalId()",
              [](Manager& manager) {
                return manager.modals.open().empty() ? "" : manager.modals.open().back().id;
              })
      .method("getModalCount()", [](Manager& manager) { return manager.modals.open().size(); })
      .method("showConfirm(title, message, yes, no)",
              [](Manager& manager, Text title, Text message, Text yes, Text no) {
                return manager.modals.showDialog(title, message, {yes, no});
              })
      .method("showAlert(title, message, ok)",
              [](Manager& manager, Text title, Text message, Text ok) {
                return manager.modals.showDialog(title, message, {ok});
              })
      .method("getDialogResult(id)", [](Manager& manager, Text id) { return manager.modals.takeResult(id); })
      .note("0 for none, 1 for yes or ok, 2 for no. Reading clears it.")
      .method("showToast(text, seconds)",
              [](Manager& manager, Text text, double seconds) { manager.showToast(text, seconds); })
      .method("isToastVisible()", [](Manager& manager) { return manager.isToastVisible(); });
}

void bindInputAndDrawing(Section& type) {
  type.method("enableInputEvents()", [](Manager& manager) { manager.inputChoice = true; })
      .method("disableInputEvents()", [](Manager& manager) { manager.inputChoice = false; })
      .method("cancelCurrentInputUpdate()", [](Manager&) {})
      .method("isPointOverWidget(point)",
              [](Manager& manager, Vec2 point) { return manager.pointer.isOverWidget(point); })
      .method("hideAllViews()", [](Manager& manager) { manager.viewsHidden = true; })
      .method("showAllViews()", [](Manager& manager) { manager.viewsHidden = false; })
      .method("setDesignResolution(width, height, match?)", setDesignResolution)
      .method("setLayoutMatchMode(mode)", setMatchMode)
      .note("0 blends by `match`, 1 shrinks to fit, and 2 expands to fill.")
      .method("setRootSpace(space)", [](Manager& manager, Text space) { manager.setRootSpace(space); })
      .method("getLayoutScale()", [](Manager& manager) { return manager.layoutScale; })
      .method("getUiScale()", [](Manager& manager) { return manager.uiScale; });
  for (const char* counter :
       {"getLastBatchCount()", "getRebuildCount()", "getGeometryRebuildCount()", "getScratchCapacity()"}) {
    type.method(counter, [](Manager&) { return 0; }).note("Always 0.");
  }
}

void bindGroups(Api& api) {
  api.type("GuiToggleGroup", Fidelity::model)
      .method("addMember(checkbox)", [](Group& group, Widget& checkBox) { group.add(checkBox); })
      .method("setAllowNone(allow)", [](Group& group, bool allow) { group.allowNone = allow; })
      .method("getMemberCount()", [](Group& group) { return group.count(); });
  api.type("GuiTabBar", Fidelity::model)
      .method("addTab(checkboxId, panelId)", addTab)
      .method("getTabCount()", [](Group& bar) { return bar.count(); });
  for (const char* type : {"GuiToggleGroup", "GuiTabBar"}) {
    api.type(type, Fidelity::model)
        .method("getSelected()", [](Group& group) { return group.selected(); })
        .method("setSelected(index)", [](Group& group, int index) { group.select(index); })
        .method("pollChanged()", [](Group& group) { return std::exchange(group.changed, false); });
  }
}

}  // namespace

void bindGuiManager(Api& api) {
  Section& type = api.type("GuiManager", Fidelity::model);
  bindLookups(type);
  bindModals(type);
  bindInputAndDrawing(type);
  bindGroups(api);
}

}  // namespace testd::engine
