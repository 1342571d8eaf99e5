#include "player_agent/engine/api/gui.h"
#include "player_agent/engine/gui/gui.h"
#include "player_agent/engine/gui/layout.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/lua/sandbox.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {
namespace {

using gui::Gui;
using gui::Manager;
using gui::Widget;
using gui::WidgetKind;
using gui::WidgetSpec;
using std::string;

/// The result of `GuiManager:getFactory()`. In Orkige its methods differ slightly from a GuiFactory's.
struct ManagersFactory final : System {
  using System::System;
  [[nodiscard]] std::string_view luaType() const override { return "GuiManagerFactory"; }
};

Manager& managerFor(Call& call, const System& factory) {
  const auto manager = Gui::managerOf(factory.world());
  if (!manager) call.fail("there is no GuiManager: create one first, and keep a reference to it");
  return *manager;
}

Widget* create(Call& call, const System& factory, WidgetSpec spec) {
  Manager& manager = managerFor(call, factory);
  spec.size *= manager.uiScale;
  spec.origin = currentLine(call.lua()).prefix();
  if (manager.find(spec.id) == nullptr) return &manager.create(std::move(spec));
  call.warn("the widget id '" + spec.id + "' is taken, so Orkige creates nothing and returns nil");
  return nullptr;
}

/// Reads the arguments that all captioned widgets share, and creates the widget.
template <WidgetKind kind>
Widget* captioned(Call& call, System& factory, Text id) {
  WidgetSpec spec{kind, string(id)};
  if (kind == WidgetKind::selectMenu || kind == WidgetKind::slider) spec.valueButtonId = call.text();
  spec.sprite = call.text();
  spec.font = read<int>(call);
  spec.text = call.text();
  spec.position = read<Vec2>(call);
  read<int>(call);
  spec.size = read<Vec2>(call);
  spec.atlas = call.text();
  spec.z = read<int>(call);
  spec.hasMark = kind == WidgetKind::checkBox && read<OrZero<bool>>(call).value;
  return create(call, factory, std::move(spec));
}

Widget* label(Call& call, System& factory, Text id, int font, Text text, Vec2 position, Text atlas, int z) {
  return create(call, factory,
                {WidgetKind::label, string(id), "", font, string(text), position, Vec2(0), string(atlas), z});
}

Widget* decor(Call& call, System& factory, Text id, Text sprite, Vec2 position, Vec2 size, Text atlas,
              int z) {
  return create(call, factory,
                {WidgetKind::decor, string(id), string(sprite), 0, "", position, size, string(atlas), z});
}

Widget* textEntry(Call& call, System& factory, Text id, Text sprite, int font, Text /*placeholder*/,
                  Vec2 position, Vec2 size, Text atlas, int z, std::optional<int> maxLength) {
  Widget* entry =
      create(call, factory,
             {WidgetKind::textEntry, string(id), string(sprite), font, "", position, size, string(atlas), z});
  if (entry != nullptr) entry->maxLength = maxLength.value_or(0);
  return entry;
}

template <WidgetKind kind>
Widget* scrolling(Call& call, System& factory, Text id, Vec2 position, Vec2 size, Text atlas, int z,
                  std::optional<int> font) {
  return create(call, factory,
                {kind, string(id), "", font.value_or(0), "", position, size, string(atlas), z});
}

Section& withCreators(Section& type) {
  return type.method("createLabel(id, font, text, pos, atlas, z, scaled)", label)
      .method("createButton(id, sprite, font, text, pos, align, size, atlas, z, noStateSprites, blink)",
              captioned<WidgetKind::button>)
      .method("createCheckBox(id, sprite, font, text, pos, align, size, atlas, z, withSymbol)",
              captioned<WidgetKind::checkBox>)
      .method("createProgressBar(id, sprite, font, text, pos, align, size, atlas, z)",
              captioned<WidgetKind::progressBar>)
      .method("createDropDown(id, sprite, font, text, pos, align, size, atlas, z)",
              captioned<WidgetKind::dropDown>)
      .method("createSelectMenu(id, buttonId, sprite, font, text, pos, align, size, atlas, z)",
              captioned<WidgetKind::selectMenu>)
      .method("createSlider(id, buttonId, sprite, font, text, pos, align, size, atlas, z)",
              captioned<WidgetKind::slider>)
      .method("createDecorWidget(id, sprite, pos, size, atlas, z)", decor)
      .method("createTextEntry(id, sprite, font, placeholder, pos, size, atlas, z, maxLength)", textEntry)
      .method("createScrollView(id, pos, size, atlas, z)", scrolling<WidgetKind::scrollView>);
}

Pushed pushManager(Call& call) {
  call.world().system<Gui>().pushManager(call.lua());
  return {1};
}

}  // namespace

void bindGuiFactory(Api& api) {
  Section& factory =
      api.type("GuiFactory", Fidelity::model)
          .note("Builds into the live manager. A taken id gives nil and a warning. See [the GUI](gui.md).")
          .constructor("()", [](World& world) { return &world.system<Gui>(); });
  withCreators(factory).method("loadLayout(file)", [](Call& call, Gui& self, Text file) {
    gui::loadLayout(managerFor(call, self), file);
  });

  withCreators(
      api.hiddenType("GuiManagerFactory", Fidelity::model).note("What `GuiManager:getFactory()` gives."))
      .method("createListView(id, pos, size, atlas, z, font)", scrolling<WidgetKind::listView>);

  api.type("GuiManager", Fidelity::model)
      .note("It lives for as long as a script holds it, and its widgets, modals and screens with it.")
      .constructor("(factory, atlas, group)",
                   [](Call& call, System&, Text atlas, std::optional<Text>) {
                     call.world().system<Gui>().createManager(string(atlas));
                     return pushManager(call);
                   })
      .function("getSingleton()", pushManager)
      .method("getFactory()", [](Manager& manager) { return &manager.world().system<ManagersFactory>(); });
}

}  // namespace testd::engine
