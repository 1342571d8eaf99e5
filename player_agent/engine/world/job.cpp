#include "player_agent/engine/world/job.h"

#include <fmt/core.h>

#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {

void checkRoom(size_t count, const char* what) {
  if (count < limits::thingsPerWorld) return;
  throw ScriptError(fmt::format("a world cannot hold more than {} {}", limits::thingsPerWorld, what));
}

Job::Job(const Caller& caller)
    : scope_(caller.scope), serial_(caller.world.nextSerial()), owned_(!scope_->ended) {
  const SourceLine at = currentLine(caller.world.runtime().lua());
  if (at.line > 0) origin_ = fmt::format("{}:{}", at.file, at.line);
}

Job::Job(World& world) : scope_(std::make_shared<Scope>(world)), serial_(world.nextSerial()) {}

bool Job::active() const { return !ended_ && !(owned_ && scope_->ended); }

}  // namespace testd::engine
