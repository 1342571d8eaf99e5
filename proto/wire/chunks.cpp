#include "proto/wire/chunks.h"

#include "proto/base/error.h"
#include "proto/wire/codec.h"

namespace testd::codec {

void ChunkPacker::begin(const Blob& blob) {
  constexpr size_t headerBytes = 64;
  if (bytes_ >= chunkBytes) flush();
  encode(blob, *message_.add_chunks()->mutable_blob());
  bytes_ += headerBytes;
}

void ChunkPacker::add(std::string_view part) {
  if (bytes_ >= chunkBytes) flush();
  if (message_.chunks().empty()) message_.add_chunks();
  message_.mutable_chunks()->rbegin()->mutable_data()->append(part);
  bytes_ += part.size();
}

void ChunkPacker::flush() {
  if (!message_.chunks().empty()) send_(message_);
  message_ = {};
  bytes_ = 0;
}

void ChunkUnpacker::add(const pb::Chunks& chunks) {
  for (const pb::Chunk& chunk : chunks.chunks()) {
    if (chunk.has_blob()) {
      current_ = decode(chunk.blob());
      if (!wanted_.contains(current_))
        throw InputError("content " + current_.digest.hex() + " was not asked for");
      intake_ = store_.receive(current_);
      received_ = 0;
    }
    if (!intake_) throw InputError("a chunk came that belongs to no content, or goes past its stated size");
    intake_->add(chunk.data());
    received_ += chunk.data().size();
    if (received_ < current_.size) continue;
    std::exchange(intake_, nullptr)->commit();
    wanted_.erase(current_);
  }
}

}  // namespace testd::codec
