#include "player_agent/engine/gui/motion.h"

#include "player_agent/engine/formats/words.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/gui/text.h"
#include "player_agent/engine/search.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "proto/base/text.h"

namespace testd::engine::gui {
namespace {

Vec2 valueOf(const Widget& widget, Channel channel) {
  switch (channel) {
    case Channel::alpha:
      return {widget.alpha, 0};
    case Channel::scale:
      return widget.scale;
    case Channel::rotation:
      return {widget.rotation, 0};
    case Channel::position:
      return widget.layout ? widget.layout->anchoredPosition() : widget.position;
    case Channel::size:
      return widget.layout ? widget.layout->sizeDelta() : widget.measuredSize();
    case Channel::colour:
      break;
  }
  return {widget.opacity, 0};
}

void setValue(Widget& widget, Channel channel, Vec2 value) {
  switch (channel) {
    case Channel::alpha:
      widget.alpha = value.x;
      break;
    case Channel::scale:
      widget.scale = value;
      break;
    case Channel::rotation:
      widget.rotation = value.x;
      break;
    case Channel::position:
      widget.layout ? widget.editLayout().setAnchoredPosition(value) : widget.moveTo(value);
      break;
    case Channel::size:
      widget.layout ? widget.editLayout().setSizeDelta(value) : widget.resize(value);
      break;
    case Channel::colour:
      if (widget.kind == WidgetKind::decor) widget.opacity = value.x;
      break;
  }
}

void stop(Widget& widget, Channel channel) {
  if (const auto tween = std::exchange(widget.tweens.at(static_cast<size_t>(channel)), nullptr))
    tween->cancel();
  if (channel == Channel::position) widget.rest.reset();
}

struct Clause {
  double seconds = 0.2;
  std::string ease;
  /// For a slide: the offset from the widget's resting position to its hidden position.
  Vec2 away{0};

  [[nodiscard]] TweenSpec timing(const char* usualEase, const char* easeIfUnknown) const {
    return {.seconds = seconds,
            .ease = easeNamed(ease.empty()   ? usualEase
                              : isEase(ease) ? ease
                                             : easeIfUnknown)};
  }
};

/// A parsed transition such as "fade 0.3 | slide-up". Unknown clauses are ignored.
struct Transition {
  Transition(std::string_view text, Vec2 size) {
    size = {size.x > 0 ? size.x : 64, size.y > 0 ? size.y : 64};
    for (const std::string_view clause : words(text, "|")) read(words(clause), size);
  }

  void read(const std::vector<std::string_view>& parts, Vec2 size) {
    if (parts.empty()) return;
    Clause clause;
    std::vector<double> numbers;
    for (size_t i = 1; i < parts.size(); ++i) {
      if (const auto number = parseFloat(parts[i])) {
        numbers.push_back(*number);
      } else if (!std::exchange(clause.ease, parts[i]).empty()) {
        return;
      }
    }
    std::string name = lowercase(parts[0]);
    std::ranges::replace(name, '_', '-');
    const NameMap<Vec2> directions{
        {"slide-up", {0, 1}}, {"slide-down", {0, -1}}, {"slide-left", {1, 0}}, {"slide-right", {-1, 0}}};
    const bool isOffset = name == "slide" && numbers.size() >= 2;
    clause.away = isOffset ? Vec2(numbers[0], numbers[1]) : findOr(directions, name, Vec2(0)) * size;
    if (const size_t at = isOffset ? 2 : 0; at < numbers.size()) clause.seconds = std::max(numbers[at], 0.0);
    if (name == "fade") fade = clause;
    if (name == "pop") pop = clause;
    if (isOffset || directions.contains(name)) slide = clause;
  }

  std::optional<Clause> fade;
  std::optional<Clause> pop;
  std::optional<Clause> slide;
};

void play(Widget& widget, bool enters) {
  const Transition transition(enters ? widget.enterTransition : widget.exitTransition, widget.measuredSize());
  const char* const plainEase = enters ? "quadOut" : "quadIn";
  bool isAnimated = false;
  const auto start = [&](const Clause& clause, Channel channel, Vec2 shown, Vec2 hidden, const char* ease) {
    TweenSpec timing = clause.timing(ease, plainEase);
    if (!std::exchange(isAnimated, true) && !enters) timing.finished = [&widget] { widget.alpha = 0; };
    setValue(widget, channel, enters ? hidden : shown);
    animate(widget, channel, enters ? shown : hidden, std::move(timing), nullptr);
  };
  if (enters) widget.alpha = 1;
  if (transition.fade) start(*transition.fade, Channel::alpha, Vec2(1), Vec2(0), plainEase);
  if (transition.pop) start(*transition.pop, Channel::scale, Vec2(1), Vec2(0), enters ? "backOut" : "backIn");
  if (transition.slide) {
    const Vec2 rest = widget.rest.value_or(valueOf(widget, Channel::position));
    start(*transition.slide, Channel::position, rest, rest + transition.slide->away, plainEase);
    widget.rest = rest;
  }
  if (!isAnimated && enters) widget.scale = Vec2(1);
  if (!isAnimated && !enters) widget.alpha = 0;
}

}  // namespace

std::shared_ptr<Tween> animate(Widget& widget, Channel channel, Vec2 to, TweenSpec timing,
                               const Caller* caller) {
  stop(widget, channel);
  // Destroying a widget cancels its tweens, so this callback never outlives the widget.
  timing.apply = [&widget, channel, from = valueOf(widget, channel), to](const Job&, double progress) {
    setValue(widget, channel, blend(from, to, progress));
    return true;
  };
  World& world = widget.manager.world();
  return widget.tweens.at(static_cast<size_t>(channel)) = caller != nullptr
                                                              ? world.tweens.add(*caller, std::move(timing))
                                                              : world.tweens.add(world, std::move(timing));
}

bool isAnimated(const Widget& widget) {
  return std::ranges::any_of(widget.tweens, [](const auto& tween) { return tween && tween->active(); });
}

void stopAnimating(Widget& widget) {
  for (size_t i = 0; i < widget.tweens.size(); ++i) stop(widget, static_cast<Channel>(i));
}

void snapAlpha(Widget& widget, float alpha) {
  stop(widget, Channel::alpha);
  widget.alpha = alpha;
}

bool isTransition(std::string_view text) {
  const Transition transition(text, Vec2(0));
  return transition.fade || transition.pop || transition.slide;
}

void playEnter(Widget& widget) { play(widget, true); }

void playExit(Widget& widget) { play(widget, false); }

void reveal(Widget& widget) {
  if (widget.effectiveAlpha() >= faintest) playEnter(widget);
}

}  // namespace testd::engine::gui
