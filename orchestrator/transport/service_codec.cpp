#include "orchestrator/transport/service_codec.h"

#include "proto/base/text.h"

namespace testd {

std::string storedForm(const Submission& submission) {
  codec::pb::Submission encoded;
  codec::encode(submission, encoded);
  return encoded.SerializeAsString();
}

Submission readSubmission(const std::string& stored) {
  codec::pb::Submission encoded;
  if (!encoded.ParseFromString(stored)) throw InputError("its submission is damaged");
  return codec::decode(encoded);
}

void codec::encode(const Submission& submission, pb::Submission& out) {
  out.set_protocol(protocolVersion);
  out.set_run(submission.run);
  encode(submission.snapshot, *out.mutable_snapshot());
  encode(submission.settings, *out.mutable_settings());
  out.set_shown_as(submission.shownAs);
  out.set_allow_empty(submission.policy.allowEmpty);
  out.set_strict(submission.policy.strict);
  out.set_fail_on_flaky(submission.policy.failOnFlaky);
}

Submission codec::decode(const pb::Submission& submission) {
  return {submission.run(),
          decode(submission.snapshot()),
          decode(submission.settings()),
          submission.shown_as(),
          {submission.allow_empty(), submission.strict(), submission.fail_on_flaky()}};
}

void codec::encode(Update update, pb::Update& out) {
  out.set_artifact(std::move(update.artifact));
  out.set_expected(update.expected);
  for (std::string& notice : update.notices) out.add_notices(clip(std::move(notice), limits::nameBytes));
  out.set_content_wanted(update.contentWanted);
  out.set_empty_because(clip(std::move(update.emptyBecause), limits::messageBytes));
  out.set_failure(std::move(update.failure));
}

Update codec::decode(pb::Update& update) {
  return {std::move(*update.mutable_artifact()),
          update.expected(),
          {update.notices().begin(), update.notices().end()},
          update.content_wanted(),
          update.empty_because(),
          update.failure()};
}

void codec::encode(const RunStatus& run, pb::RunStatus& out) {
  out.set_run(run.run);
  out.set_project(clip(run.project, limits::nameBytes));
  out.set_utc(run.utc);
  if (run.exitCode) out.set_exit_code(*run.exitCode);
  out.set_expected(run.expected);
  out.set_passed(run.passed);
  out.set_failed(run.failed);
  out.set_errors(run.errors);
  out.set_skipped(run.skipped);
  out.set_clients(run.clients);
  out.set_waiting_for(clip(run.waitingFor, limits::nameBytes));
}

RunStatus codec::decode(const pb::RunStatus& run) {
  return {run.run(),        run.project(),
          run.utc(),        run.has_exit_code() ? std::optional(run.exit_code()) : std::nullopt,
          run.expected(),   run.passed(),
          run.failed(),     run.errors(),
          run.skipped(),    run.clients(),
          run.waiting_for()};
}

void codec::encode(const PlayerStatus& player, pb::PlayerStatus& out) {
  encode(player.hello, *out.mutable_hello());
  out.mutable_hello()->clear_instance();
  out.set_peer(player.peer);
  out.set_round_trip_ms(player.roundTripMs);
  out.set_leases(player.leases);
  out.set_work(player.work);
  out.set_run(player.run);
}

PlayerStatus codec::decode(const pb::PlayerStatus& player) {
  return {decode(player.hello()), player.peer(), player.round_trip_ms(),
          player.leases(),        player.work(), player.run()};
}

void codec::encode(const HistoryRow& row, pb::HistoryRow& out) {
  out.set_project(clip(row.project, limits::nameBytes));
  out.set_file(row.file);
  out.set_name(row.name);
  out.set_runs(row.runs);
  out.set_ms(row.ms);
  out.set_failures(row.failures);
  out.set_flips(row.flips);
}

HistoryRow codec::decode(const pb::HistoryRow& row) {
  return {row.project(), row.file(), row.name(), row.runs(), row.ms(), row.failures(), row.flips()};
}

}  // namespace testd
