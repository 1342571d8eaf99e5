#include "orchestrator/engines/orkige/recording.h"

#include <algorithm>

#include "orchestrator/engines/guest/guest_message.h"
#include "proto/base/text.h"

namespace testd::guest {
namespace {

/// The player writes numbers that are not finite as C prints them, which is not JSON.
std::string withNulls(std::string line) {
  for (const std::string_view word : {"-nan", "nan", "-inf", "inf"}) {
    for (size_t at = 1; (at = line.find(word, at)) != std::string::npos; ++at) {
      const char before = line[at - 1];
      const char after = line[at + word.size()];
      if ((before == '[' || before == ',') && (after == ']' || after == ','))
        line.replace(at, word.size(), "null");
    }
  }
  return line;
}

std::array<float, 3> vectorOf(const Json& parts) {
  std::array<float, 3> vector{};
  for (size_t i = 0; parts.is_array() && i < std::min(parts.size(), vector.size()); ++i)
    vector.at(i) = parts[i].is_number() ? parts[i].get<float>() : NAN;
  return vector;
}

}  // namespace

bool addOrkigeRecording(std::string_view jsonLines, std::vector<TraceFrame>& frames) {
  size_t samples = 0;
  bool isWhole = true;
  for (const std::string_view text : split(jsonLines, '\n')) {
    const Message line{.fields =
                           Json::parse(withNulls(validUtf8(text)), nullptr, /*allow_exceptions=*/false)};
    if (!line.fields.is_object()) continue;
    const bool isSample = !line.fields.contains("event") && line.fields.contains("objects");
    if (isSample && ++samples > frames.size()) break;
    if (samples == 0) continue;
    TraceFrame& frame = frames[samples - 1];
    const std::string event = line.text("event");
    if (isSample) {
      isWhole = isWhole && !line.fields.contains("capped");
      for (const Json& each : line.part("objects")) {
        const Message object{.fields = each};
        frame.objects[object.text("id")] = ObjectState{.position = vectorOf(object.part("pos")),
                                                       .velocity = vectorOf(object.part("vel")),
                                                       .active = object.number("active") != 0};
      }
    } else if (event == "contactBegin" || event == "contactEnd") {
      frame.contacts.push_back({line.text("a"), line.text("b"), event == "contactBegin"});
    } else if (!event.empty() && event != "warning" && event != "scriptError") {
      frame.events.push_back(event);
    }
  }
  return isWhole && samples >= frames.size();
}

}  // namespace testd::guest
