#include "proto/wire/codec.h"

#include "orkige/test/v1/agent.pb.h"
#include "proto/base/overloaded.h"
#include "proto/base/text.h"

namespace testd::codec {
namespace {

using Strings = google::protobuf::RepeatedPtrField<std::string>;
using Pairs = google::protobuf::RepeatedPtrField<pb::Pair>;

/// A message is closed once it holds this much, and no part of an event is larger; so both together fit.
constexpr size_t partBytes = messageLimit / 3;
constexpr size_t mostWarnings = 100;
constexpr size_t warningBytes = 2 * limits::kib;

void put(const std::vector<std::string>& values, Strings* out) { out->Assign(values.begin(), values.end()); }

std::vector<std::string> take(const Strings& values) { return {values.begin(), values.end()}; }

void put(const StringMap& map, Pairs* out) {
  for (const auto& [key, value] : map) {
    pb::Pair* pair = out->Add();
    pair->set_key(key);
    pair->set_value(value);
  }
}

StringMap take(const Pairs& pairs) {
  StringMap map;
  for (const pb::Pair& pair : pairs) map[pair.key()] = pair.value();
  return map;
}

void put(const RunSettings& settings, pb::Settings* out) {
  out->set_seed(settings.seed);
  out->set_timeout_seconds(settings.timeoutSeconds);
  out->set_grace_seconds(settings.graceSeconds);
  out->set_memory_limit_bytes(settings.memoryLimitBytes);
  put(settings.selection.filters, out->mutable_filters());
  put(settings.selection.tags, out->mutable_tags());
  put(settings.selection.skipTags, out->mutable_skip_tags());
  put(settings.environment, out->mutable_environment());
  out->set_smoke_frames(settings.smokeFrames);
}

RunSettings take(const pb::Settings& settings) {
  return {.seed = settings.seed(),
          .timeoutSeconds = settings.timeout_seconds(),
          .graceSeconds = settings.grace_seconds(),
          .memoryLimitBytes = settings.memory_limit_bytes(),
          .selection = {take(settings.filters()), take(settings.tags()), take(settings.skip_tags())},
          .environment = take(settings.environment()),
          .smokeFrames = settings.smoke_frames()};
}

void put(const Lease& lease, pb::Lease* out) {
  out->set_id(lease.id);
  out->set_run(lease.run);
  out->set_kind(static_cast<pb::Lease::Kind>(lease.kind));
  out->set_file(lease.file);
  out->set_test(lease.test);
  if (lease.namesDigest) out->set_names_digest(*lease.namesDigest);
  put(lease.without, out->mutable_without());
}

Lease take(const pb::Lease& lease) {
  return {.id = lease.id(),
          .run = lease.run(),
          .kind = static_cast<Lease::Kind>(lease.kind()),
          .file = lease.file(),
          .test = lease.test(),
          .namesDigest = lease.has_names_digest() ? std::optional(lease.names_digest()) : std::nullopt,
          .without = take(lease.without())};
}

void put(Declaration& test, pb::Test* out) {
  out->set_name(std::move(test.name));
  out->set_scene(std::move(test.scene));
  out->set_selected(test.selected);
  out->set_line(test.line);
  out->set_priority(test.priority);
  put(test.tags, out->mutable_tags());
  put(test.unportable, out->mutable_unportable());
  put(test.needs, out->mutable_needs());
}

Declared take(pb::Declared& declared) {
  Declared out{.complete = declared.complete()};
  out.tests.reserve(static_cast<size_t>(declared.tests_size()));
  for (pb::Test& test : *declared.mutable_tests()) {
    out.tests.push_back({std::move(*test.mutable_name()), test.scene(), test.selected(), test.line(),
                         test.priority(), take(test.tags()), take(test.unportable()), take(test.needs())});
  }
  return out;
}

void put(Finished& finished, pb::Finished* out) {
  Verdict& verdict = finished.verdict;
  out->set_name(std::move(finished.name));
  out->set_status(static_cast<pb::Finished::Status>(static_cast<int>(verdict.status) + 1));
  out->set_cause(static_cast<pb::Finished::Cause>(verdict.cause));
  if (!verdict.message.empty()) out->set_message(clip(std::move(verdict.message), limits::messageBytes));
  out->set_ms(verdict.ms);
  out->set_frames(verdict.frames);
  if (!verdict.stack.empty()) out->set_stack(clip(std::move(verdict.stack), limits::messageBytes));
  verdict.warnings.resize(std::min(verdict.warnings.size(), mostWarnings));
  for (std::string& warning : verdict.warnings) out->add_warnings(clip(std::move(warning), warningBytes));
}

Finished take(pb::Finished& finished) {
  const bool known =
      finished.status() >= pb::Finished::STATUS_PASS && finished.status() <= pb::Finished::STATUS_SKIP;
  return {std::move(*finished.mutable_name()),
          {.status = known ? static_cast<Status>(finished.status() - 1) : Status::error,
           .cause = pb::Finished::Cause_IsValid(finished.cause()) ? static_cast<Cause>(finished.cause())
                                                                  : Cause::none,
           .message = finished.message(),
           .ms = finished.ms(),
           .frames = finished.frames(),
           .stack = finished.stack(),
           .warnings = take(finished.warnings())}};
}

/// Fills messages with events, starting a new one before the limit is near.
class Packer {
 public:
  void add(LeaseEvent& event) {
    lease_ = event.lease;
    std::visit([this](auto& what) { add(what); }, event.what);
  }
  std::vector<pb::FromPlayer> finish() { return std::move(messages_); }

 private:
  pb::Event& next() {
    if (last_ != nullptr) bytes_ += last_->ByteSizeLong() + 4;
    if (bytes_ >= partBytes) {
      messages_.emplace_back();
      bytes_ = 0;
    }
    last_ = messages_.back().add_events();
    last_->set_lease(lease_);
    return *last_;
  }

  void add(Declared& declared) {
    pb::Declared* part = next().mutable_declared();
    size_t bytes = 0;
    for (Declaration& test : declared.tests) {
      if (bytes >= partBytes) {
        part = next().mutable_declared();
        bytes = 0;
      }
      pb::Test* added = part->add_tests();
      put(test, added);
      bytes += added->ByteSizeLong() + 4;
    }
    part->set_complete(declared.complete);
  }
  void add(Finished& finished) {
    const std::string& output = finished.verdict.output;
    for (size_t at = 0; at < output.size(); at += partBytes) next().set_output(output.substr(at, partBytes));
    put(finished, next().mutable_finished());
  }
  void add(Started& started) { next().mutable_started()->set_name(std::move(started.name)); }
  void add(Warned& warned) {
    pb::Warned* out = next().mutable_warned();
    out->set_name(std::move(warned.name));
    out->set_message(clip(std::move(warned.message), warningBytes));
  }
  void add(Done& done) { next().mutable_done()->set_ms(done.ms); }
  void add(Returned& /*returned*/) { next().mutable_returned(); }
  void add(Refused& refused) {
    pb::Refused* out = next().mutable_refused();
    out->set_message(clip(std::move(refused.message), limits::messageBytes));
    out->set_project_at_fault(refused.projectAtFault);
  }

  std::vector<pb::FromPlayer> messages_{1};
  pb::Event* last_ = nullptr;
  size_t bytes_ = 0;
  LeaseId lease_ = 0;
};

}  // namespace

void encode(const Hello& hello, pb::Hello& out) {
  out.set_protocol(hello.protocol);
  out.set_name(hello.name);
  out.set_engine(hello.engine);
  out.set_engine_version(hello.engineVersion);
  out.set_architecture(hello.architecture);
  put(hello.labels, out.mutable_labels());
}

Hello decode(const pb::Hello& hello) {
  return {hello.protocol(),       hello.name(),         hello.engine(),
          hello.engine_version(), hello.architecture(), take(hello.labels())};
}

void encode(const Command& command, pb::Command& out) {
  std::visit(Overloaded{[&](const OpenRun& open) {
                          out.mutable_open_run()->set_run(open.run);
                          out.mutable_open_run()->set_project(open.project);
                          put(open.settings, out.mutable_open_run()->mutable_settings());
                        },
                        [&](const Lease& lease) { put(lease, out.mutable_lease()); },
                        [&](const Recall& recall) {
                          out.mutable_recall()->mutable_leases()->Assign(recall.leases.begin(),
                                                                         recall.leases.end());
                        },
                        [&](const CloseRun& close) { out.mutable_close_run()->set_run(close.run); }},
             command);
}

std::optional<Command> decode(const pb::Command& command) {
  switch (command.kind_case()) {
    case pb::Command::kOpenRun:
      return OpenRun{command.open_run().run(), command.open_run().project(),
                     take(command.open_run().settings())};
    case pb::Command::kLease:
      return take(command.lease());
    case pb::Command::kRecall:
      return Recall{{command.recall().leases().begin(), command.recall().leases().end()}};
    case pb::Command::kCloseRun:
      return CloseRun{command.close_run().run()};
    case pb::Command::KIND_NOT_SET:
      break;
  }
  return std::nullopt;
}

std::vector<pb::FromPlayer> encode(std::vector<LeaseEvent> events) {
  Packer packer;
  for (LeaseEvent& event : events) packer.add(event);
  return packer.finish();
}

std::vector<LeaseEvent> EventDecoder::decode(pb::FromPlayer& message) {
  std::vector<LeaseEvent> events;
  events.reserve(static_cast<size_t>(message.events_size()));
  for (pb::Event& event : *message.mutable_events()) {
    const auto add = [&](auto what) { events.push_back({event.lease(), std::move(what)}); };
    switch (event.kind_case()) {
      case pb::Event::kDeclared:
        add(take(*event.mutable_declared()));
        break;
      case pb::Event::kStarted:
        add(Started{event.started().name()});
        break;
      case pb::Event::kOutput:
        output_.append(event.output(), 0, limits::outputBytes - output_.size());
        break;
      case pb::Event::kFinished: {
        Finished finished = take(*event.mutable_finished());
        finished.verdict.output = std::exchange(output_, {});
        add(std::move(finished));
        break;
      }
      case pb::Event::kWarned:
        add(Warned{event.warned().name(), event.warned().message()});
        break;
      case pb::Event::kDone:
        add(Done{event.done().ms()});
        break;
      case pb::Event::kReturned:
        add(Returned{});
        break;
      case pb::Event::kRefused:
        add(Refused{event.refused().message(), event.refused().project_at_fault()});
        break;
      case pb::Event::KIND_NOT_SET:
        break;
    }
  }
  return events;
}

}  // namespace testd::codec
