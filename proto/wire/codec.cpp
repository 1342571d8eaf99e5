#include "proto/wire/codec.h"

#include "orkige/test/v1/agent.codec.h"
#include "proto/base/error.h"
#include "proto/base/overloaded.h"
#include "proto/base/text.h"
#include "proto/results/trace_json.h"

namespace testd::codec {
namespace {

/// A message is closed at this size, and no part of an event is larger, so the total stays under the limit.
constexpr size_t partBytes = messageLimit / 3;
constexpr size_t maxTraceBytes = 64 * limits::mib;
constexpr size_t linesPerPart = partBytes / 16;
constexpr size_t maxWarnings = 100;

CoverageRecord coverageFrom(const pb::Covered& covered) {
  CoverageRecord out{covered.file()};
  for (int i = 0; i < std::min(covered.lines_size(), covered.hits_size()); ++i)
    out.lines.push_back({covered.lines(i), covered.hits(i)});
  return out;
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
    for (const Declaration& test : declared.tests) {
      if (bytes >= partBytes) {
        part = next().mutable_declared();
        bytes = 0;
      }
      pb::Test* added = part->add_tests();
      encode(test, *added);
      bytes += added->ByteSizeLong() + 4;
    }
    part->set_complete(declared.complete);
  }
  void add(Finished& finished) {
    Verdict& verdict = finished.verdict;
    const std::string output = std::exchange(verdict.output, {});
    for (size_t at = 0; at < output.size(); at += partBytes) next().set_output(output.substr(at, partBytes));
    verdict.warnings.resize(std::min(verdict.warnings.size(), maxWarnings));
    encode(finished, *next().mutable_finished());
  }
  void add(Traced& traced) {
    const std::string text = traceText(*traced.trace);
    for (size_t at = 0; at < text.size(); at += partBytes) {
      pb::TracePart* part = next().mutable_trace();
      part->set_json(text.substr(at, partBytes));
      part->set_complete(at + partBytes >= text.size());
    }
  }
  void add(CoverageRecord& coverage) {
    size_t at = 0;
    do {
      pb::Covered* part = next().mutable_covered();
      part->set_file(coverage.file);
      for (const size_t end = std::min(at + linesPerPart, coverage.lines.size()); at < end; ++at) {
        part->add_lines(coverage.lines[at].number);
        part->add_hits(coverage.lines[at].hits);
      }
    } while (at < coverage.lines.size());
  }
  void add(const Noted& noted) {
    constexpr size_t notesPerPart = 256;
    pb::Noted* part = nullptr;
    for (size_t i = 0; i < noted.notes.size(); ++i) {
      if (i % notesPerPart == 0) part = next().mutable_noted();
      encode(noted.notes[i], *part->add_notes());
    }
  }
  void add(const Started& started) { encode(started, *next().mutable_started()); }
  void add(const Warned& warned) { encode(warned, *next().mutable_warned()); }
  void add(const Done& done) { encode(done, *next().mutable_done()); }
  void add(const Returned& returned) { encode(returned, *next().mutable_returned()); }
  void add(const Refused& refused) { encode(refused, *next().mutable_refused()); }

  std::vector<pb::FromPlayer> messages_{1};
  pb::Event* last_ = nullptr;
  size_t bytes_ = 0;
  LeaseId lease_ = 0;
};

}  // namespace

void encodePairs(const StringMap& map, Pairs& out) {
  for (const auto& [key, value] : map) {
    pb::Pair* pair = out.Add();
    pair->set_key(key);
    pair->set_value(value);
  }
}

void encodePairs(const ValueLists& lists, Pairs& out) {
  for (const auto& [key, values] : lists) {
    for (const std::string& value : values) encodePairs(StringMap{{key, value}}, out);
  }
}

void decodePairs(const Pairs& pairs, StringMap& out) {
  for (const pb::Pair& pair : pairs) out[pair.key()] = pair.value();
}

void decodePairs(const Pairs& pairs, ValueLists& out) {
  for (const pb::Pair& pair : pairs) out[pair.key()].push_back(pair.value());
}

void encode(const Blob& blob, pb::Blob& out) {
  out.set_sha256(blob.digest.raw());
  out.set_size(blob.size);
}

Blob decode(const pb::Blob& blob) {
  const auto digest = Digest::fromRaw(blob.sha256());
  if (!digest)
    throw InputError("a SHA-256 has 32 bytes, and this one has " + std::to_string(blob.sha256().size()));
  return {*digest, blob.size()};
}

void encodeDeath(const DeathReport& report, pb::Death& out) {
  encode(report, out);
  if (!report.death.live) return;
  out.set_lease(report.death.live->lease);
  out.set_test(report.death.live->name);
}

DeathReport decodeDeath(const pb::Death& report) {
  DeathReport out = decode(report);
  Death& death = out.death;
  death.how = clip(death.how, 2 * limits::kib);
  death.lastWords = clip(death.lastWords, limits::messageBytes / 2);
  if (report.has_lease()) death.live = {report.lease(), report.test()};
  return out;
}

void encode(const Command& command, pb::Command& out) {
  std::visit(Overloaded{[&](const OpenRun& open) { encode(open, *out.mutable_open_run()); },
                        [&](const Lease& lease) { encode(lease, *out.mutable_lease()); },
                        [&](const Recall& recall) { encode(recall, *out.mutable_recall()); },
                        [&](const CloseRun& close) { encode(close, *out.mutable_close_run()); }},
             command);
}

std::optional<Command> decode(const pb::Command& command) {
  if (command.has_open_run()) return decode(command.open_run());
  if (command.has_lease()) return decode(command.lease());
  if (command.has_recall()) return decode(command.recall());
  if (command.has_close_run()) return decode(command.close_run());
  return std::nullopt;
}

std::vector<pb::FromPlayer> encode(std::vector<LeaseEvent> events) {
  Packer packer;
  for (LeaseEvent& event : events) packer.add(event);
  return packer.finish();
}

std::vector<LeaseEvent> EventDecoder::decode(const pb::FromPlayer& message) {
  std::vector<LeaseEvent> events;
  events.reserve(static_cast<size_t>(message.events_size()));
  for (const pb::Event& event : message.events()) {
    const auto add = [&](auto what) { events.push_back({event.lease(), std::move(what)}); };
    if (event.has_declared()) add(codec::decode(event.declared()));
    if (event.has_started()) add(codec::decode(event.started()));
    if (event.has_warned()) add(codec::decode(event.warned()));
    if (event.has_done()) add(codec::decode(event.done()));
    if (event.has_returned()) add(codec::decode(event.returned()));
    if (event.has_refused()) add(codec::decode(event.refused()));
    if (event.has_noted()) add(codec::decode(event.noted()));
    if (event.has_covered()) add(coverageFrom(event.covered()));
    if (event.has_output()) output_.append(event.output(), 0, limits::outputBytes - output_.size());
    if (event.has_trace()) {
      trace_.append(event.trace().json(), 0, maxTraceBytes - trace_.size());
      if (event.trace().complete()) add(Traced{parseTrace(std::exchange(trace_, {}))});
    }
    if (event.has_finished()) {
      Finished finished = codec::decode(event.finished());
      Verdict& verdict = finished.verdict;
      verdict.output = std::exchange(output_, {});
      if (!verdict.xfail) verdict.xfail = xfailReasonInMessage(verdict);
      add(std::move(finished));
    }
  }
  return events;
}

}  // namespace testd::codec
