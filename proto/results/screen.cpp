#include "proto/results/screen.h"

#include <fmt/core.h>

#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/results/settings.h"

namespace testd {
namespace {

constexpr int mostPixels = 32768;

template <size_t count>
std::array<int, count> parsePixels(std::string_view text, char separator, int least, const char* form) {
  const std::string lower = lowercase(text);
  const auto parts = split(lower, separator);
  std::array<int, count> pixels{};
  for (size_t i = 0; i < count; ++i) {
    const int64_t value = parts.size() == count ? parseInteger(parts[i]).value_or(-1) : -1;
    if (value < least || value > mostPixels) throw InputError(fmt::format("'{}' is not {}", text, form));
    pixels.at(i) = static_cast<int>(value);
  }
  return pixels;
}

}  // namespace

std::array<int, 2> parseWindow(std::string_view text) {
  return parsePixels<2>(text, 'x', 1, "a window's size in pixels, such as 390x844");
}

float parseScale(std::string_view text) {
  const double scale = parseNumber(text).value_or(0);
  if (!(scale > 0 && scale <= 16))
    throw InputError(fmt::format("'{}' is not a scale above 0 and up to 16, such as 3", text));
  return static_cast<float>(scale);
}

std::array<int, 4> parseSafeArea(std::string_view text) {
  return parsePixels<4>(text, ':', 0, "a safe area's insets as LEFT:TOP:RIGHT:BOTTOM, such as 0:47:0:34");
}

void checkScreenOption(std::string_view name, std::string_view text) {
  if (name == "window") {
    parseWindow(text);
  } else if (name == "scale") {
    parseScale(text);
  } else if (name == "safeArea") {
    parseSafeArea(text);
  } else if (name != "language") {
    throw InputError(fmt::format("'{}' is not one of window, scale, safeArea and language", name));
  }
}

StringMap screenOf(const RunSettings& settings, StringMap chosen) {
  chosen.insert({{"window", settings.window}, {"scale", settings.scale}, {"safeArea", settings.safeArea}});
  std::erase_if(chosen, [](const auto& each) { return each.second.empty(); });
  return chosen;
}

}  // namespace testd
