#include "orchestrator/explore/route.h"

#include <fmt/core.h>

#include "proto/base/one_of.h"
#include "proto/base/text.h"

namespace testd::explore {

std::string Input::control() const {
  if (isOneOf(verb, {"press", "release"})) return "key " + arguments;
  if (isOneOf(verb, {"padDown", "padUp"})) return "pad " + arguments;
  if (verb == "axis") return "axis " + arguments.substr(0, arguments.rfind(','));
  if (verb == "click") return "click " + arguments;
  return verb.starts_with("finger") ? "finger" : verb.starts_with("mouse") ? "mouse" : verb;
}

uint64_t Route::waitedFrames(size_t from) const {
  uint64_t frames = wait;
  for (size_t i = from; i < steps.size(); ++i) frames += steps[i].wait;
  return frames;
}

Route routeTo(const std::vector<Step>& steps, const Moment& moment) {
  return {{steps.begin(), steps.begin() + static_cast<ptrdiff_t>(moment.steps)}, moment.wait};
}

std::string luaQuoted(std::string_view text) {
  const bool isText = isValidUtf8(text);
  std::string quoted = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += byte < ' ' || (byte > '~' && !isText) ? fmt::format("\\{:03}", byte) : std::string(1, c);
  }
  return quoted + '"';
}

std::string luaFunction(const std::string& expression, const std::string& indent) {
  // A comment would hide the rest of its line.
  if (expression.find("--") == std::string::npos) return "function() return " + expression + " end";
  return fmt::format("function()\n{0}    return {1}\n{0}end", indent, expression);
}

}  // namespace testd::explore
