#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Orkige's names for keys and gamepad controls. Keys are DirectInput scan codes.
namespace testd::engine {

namespace keys {
inline constexpr int escape = 1, backspace = 14, tab = 15, w = 17, enter = 28, a = 30, s = 31, d = 32,
                     space = 57;
inline constexpr int home = 199, up = 200, left = 203, right = 205, end = 207, down = 208, del = 211,
                     webBack = 234;
/// One past the highest code that a platform can press.
inline constexpr int count = 238;
}  // namespace keys

namespace pad {
inline constexpr int south = 0, start = 6, up = 11, down = 12, left = 13, right = 14;
inline constexpr int leftX = 0, leftY = 1, firstTrigger = 4, axisCount = 6, buttonCount = 15;
}  // namespace pad

/// Names ignore case, and a key's may start with KC_.
std::optional<int> keyNamed(std::string_view name);
std::optional<int> padAxisNamed(std::string_view name);
std::optional<int> padButtonNamed(std::string_view name);

/// These return the name in capitals, or "#" and the code if there is no name.
std::string keyName(int code);
std::string padAxisName(int axis);
std::string padButtonName(int button);

}  // namespace testd::engine
