#include "player_agent/engine/api/gui.h"
#include "player_agent/engine/gui/gui.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/gui/motion.h"
#include "player_agent/engine/world/runtime.h"

namespace testd::engine {
namespace {

using gui::Channel;
using gui::Gui;
using gui::Screens;
using gui::Widget;

/// Calls a method of the manager's screens. Without a manager it returns "", 0 or nothing.
template <auto method, class... Arguments>
auto withScreens(World& world, Arguments... arguments) {
  using Result = std::invoke_result_t<decltype(method), Screens&, Arguments...>;
  const auto manager = Gui::managerOf(world);
  return manager ? (manager->screens.*method)(arguments...) : Result();
}

Widget* findWidget(const World& world, Text id) {
  const auto manager = Gui::managerOf(world);
  return manager ? manager->find(id) : nullptr;
}

/// Reads `seconds, ease?, delay?, onDone?`, and starts the tween.
std::shared_ptr<Tween> tweenTo(Call& call, Text id, Channel channel, Vec2 to) {
  TweenSpec timing{.seconds = call.number()};
  timing.ease = easeNamed(read<std::optional<Text>>(call).value_or(""));
  timing.delay = read<std::optional<double>>(call).value_or(0);
  timing.onDone = read<std::optional<Ref>>(call).value_or(Ref());
  const Caller caller = call.caller();
  if (Widget* widget = findWidget(caller.world, id))
    return animate(*widget, channel, to, std::move(timing), &caller);
  auto inactive = std::make_shared<Tween>(caller, TweenSpec());
  inactive->cancel();
  return inactive;
}

template <Channel channel>
std::shared_ptr<Tween> tweenNumber(Call& call, Text id, float to) {
  return tweenTo(call, id, channel, Vec2(to));
}

template <Channel channel>
std::shared_ptr<Tween> tweenPair(Call& call, Text id, float x, float y) {
  return tweenTo(call, id, channel, {x, y});
}

template <void (*act)(Widget&)>
bool withWidget(World& world, Text id) {
  Widget* widget = findWidget(world, id);
  if (widget != nullptr) act(*widget);
  return widget != nullptr;
}

}  // namespace

void bindGuiScreens(Api& api) {
  api.table("screens", Fidelity::model)
      .note("Inert without a GuiManager. Only the top screen has widgets.")
      .function("define(name, ouiFile)", withScreens<&Screens::define, Text, Text>)
      .function("defineBuilder(name, fn)",
                [](Call& call, Text name, Ref builder) {
                  if (const auto manager = Gui::managerOf(call.world()))
                    manager->screens.defineBuilder(name, builder, call.caller().scope);
                })
      .function("push(name)", withScreens<&Screens::push, Text>)
      .function("replace(name)", withScreens<&Screens::replace, Text>)
      .function("pop()", withScreens<&Screens::pop>)
      .function("current()", withScreens<&Screens::current>)
      .function("depth()", withScreens<&Screens::depth>)
      .function("clear()", withScreens<&Screens::clear>)
      .function("setBackHandler(fn?)",
                [](Call& call, std::optional<Ref> handler) {
                  if (const auto manager = Gui::managerOf(call.world()))
                    manager->screens.setBackHandler(std::move(handler).value_or(Ref()), call.caller().scope);
                })
      .note("Building a screen ends by clearing it.");

  api.table("guitween", Fidelity::model)
      .note("A new tween of a property cancels the one before. With no such widget, the handle is inactive.")
      .function("alpha(id, alpha, seconds, ease?, delay?, onDone?)", tweenNumber<Channel::alpha>)
      .function("scale(id, factor, seconds, ease?, delay?, onDone?)", tweenNumber<Channel::scale>)
      .function("rotate(id, degrees, seconds, ease?, delay?, onDone?)", tweenNumber<Channel::rotation>)
      .function("move(id, x, y, seconds, ease?, delay?, onDone?)", tweenPair<Channel::position>)
      .function("size(id, width, height, seconds, ease?, delay?, onDone?)", tweenPair<Channel::size>)
      .function("color(id, r, g, b, a, seconds, ease?, delay?, onDone?)",
                [](Call& call, Text id, float, float, float, float alpha) {
                  return tweenTo(call, id, Channel::colour, Vec2(alpha));
                })
      .function("show(id)", withWidget<gui::playEnter>)
      .function("hide(id)", withWidget<gui::playExit>)
      .function("stop(id)", [](World& world, Text id) { withWidget<gui::stopAnimating>(world, id); });
}

}  // namespace testd::engine
