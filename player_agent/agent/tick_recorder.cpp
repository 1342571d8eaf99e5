#include "player_agent/agent/tick_recorder.h"

#include <utility>

#include "player_agent/agent/unit_run.h"
#include "player_agent/lua/stack.h"

namespace testd {

TickRecorder::TickRecorder(Session& session, uint32_t line)
    : session_(session), watcher_(session.file(), line, /*traces=*/true) {
  feed(watcher_, session);
  session.onHandTick = std::bind_front(&TickRecorder::look, this);
}

TickRecorder::~TickRecorder() {
  session_.onPrint = nullptr;
  session_.onEvent = nullptr;
  session_.onHandTick = nullptr;
}

void TickRecorder::look(bool isAfterTick) {
  // Frame 0 is the world before its first tick.
  if (std::exchange(hasBegun_, true) && !isAfterTick) return;
  const Unmetered unmetered;
  const int line = currentLineIn(session_.sandbox().lua(), session_.file()).line;
  const Uncounted uncounted(session_.sandbox().cost);
  if (Inspector* inspector = session_.stage().inspector())
    watcher_.look(*inspector, static_cast<uint32_t>(line));
}

std::shared_ptr<Trace> TickRecorder::finish(const Verdict& verdict) {
  auto trace = std::make_shared<Trace>(watcher_.takeTrace(verdict));
  return trace->frames.empty() ? nullptr : trace;
}

}  // namespace testd
