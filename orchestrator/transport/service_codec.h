#pragma once

#include "orchestrator/transport/runs.h"
#include "orkige/test/v1/service.pb.h"
#include "proto/wire/codec.h"

/// Between the plain values of runs.h and their Protobuf form.
namespace testd::codec {

void encode(const Submission& submission, pb::Submission& out);
/// Throws InputError.
Submission decode(const pb::Submission& submission);

void encode(Update update, pb::Update& out);
Update decode(pb::Update& update);

void encode(const RunStatus& run, pb::RunStatus& out);
RunStatus decode(const pb::RunStatus& run);

void encode(const PlayerStatus& player, pb::PlayerStatus& out);
PlayerStatus decode(const pb::PlayerStatus& player);

void encode(const HistoryRow& row, pb::HistoryRow& out);
HistoryRow decode(const pb::HistoryRow& row);

}  // namespace testd::codec
