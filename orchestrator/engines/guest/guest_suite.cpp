#include "orchestrator/engines/guest/guest_suite.h"

#include <array>

namespace testd::guest {
namespace {

/// Leaves out the options that the guest applies by itself.
TestOptions optionsOf(const Message& call) {
  const Message given{.fields = call.part("options")};
  const auto reason = [&](const char* key) {
    return given.fields.contains(key) ? std::optional(given.text(key)) : std::nullopt;
  };
  TestOptions options{.scene = given.text("scene"),
                      .tags = given.texts("tags"),
                      .priority = given.fields.value("priority", 0),
                      .skip = reason("skip"),
                      .xfail = reason("xfail"),
                      .allowScriptErrors = given.flag("allowScriptErrors"),
                      .where = call.text("where"),
                      .problem = given.text("problem")};
  options.frames = given.fields.value("frames", options.frames);
  if (given.fields.contains("seed")) options.seed = given.fields.at("seed");
  if (given.fields.contains("retries")) options.retries = given.fields.at("retries");
  options.quarantine = reason("quarantine");
  if (given.fields.contains("timeout")) options.timeoutSeconds = given.fields.at("timeout");
  for (const auto& [key, value] : given.part("requires").items()) options.needs[key] = value;
  for (const auto& [key, value] : given.part("screen").items()) options.preset.screen[key] = value;
  return options;
}

}  // namespace

GuestSuite::GuestSuite(const Message& declared)
    : sources_(declared.texts("sources")), readsWorld_(declared.flag("readsWorld")) {
  for (const Json& each : declared.part("calls")) {
    const Message call{.fields = each};
    const uint32_t group = call.number("group");
    if (each.contains("hook")) {
      suite_.addHook(group, static_cast<Hook>(call.number("hook")), Ref(), call.number("line"));
    } else if (each.contains("describe")) {
      suite_.addGroup(group, call.text("describe"), optionsOf(call), call.number("line"));
    } else {
      suite_.addTest(group, ownNames_.emplace_back(call.text("test")), call.number("line"), Ref(),
                     std::make_shared<const TestOptions>(optionsOf(call)));
    }
  }
  suite_.numberAfterAlls();
  for (const Test& test : suite_.tests()) byName_.emplace(test.name, &test);
  for (const auto& group : suite_.groups()) groupNumbers_.emplace(group.get(), groupNumbers_.size());
}

const Test* GuestSuite::find(const std::string& name) const {
  const auto found = byName_.find(name);
  return found != byName_.end() ? found->second : nullptr;
}

bool GuestSuite::agreesWith(const Message& declared, const Test& test) const {
  const Json& calls = declared.part("calls");
  if (declared.number("tests") != ownNames_.size() || calls.size() != 1) return false;
  const Message call{.fields = calls.front()};
  return call.text("test") == ownNames_[numberOf(test) - 1] &&
         call.number("group") == groupNumbers_.at(test.group);
}

std::string GuestSuite::sourceOf(const Test& test) const {
  return numberOf(test) <= sources_.size() ? sources_[numberOf(test) - 1] : "";
}

Json GuestSuite::describe(const TestStep& step) const {
  constexpr std::array kinds{"enterGroup", "beginTest", "call", "endScope"};
  constexpr std::array phases{"setUp",     "beforeAll", "beforeEach", "body",
                              "afterEach", "afterAll",  "tearDown"};
  Json described{{"kind", kinds.at(static_cast<size_t>(step.kind))},
                 {"phase", phases.at(static_cast<size_t>(step.phase))}};
  if (step.group == nullptr) return described;
  described["group"] = groupNumbers_.at(step.group);
  for (size_t kind = 0; kind < step.group->hooks.size(); ++kind) {
    const std::vector<Ref>& hooks = step.group->hooks.at(kind);
    if (std::less_equal()(hooks.data(), step.function) &&
        std::less()(step.function, hooks.data() + hooks.size()))
      described["hook"] = {kind + 1, step.function - hooks.data() + 1};
  }
  return described;
}

}  // namespace testd::guest
