#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// A feature is one fact about a state of a game, as a hash: that an object is in some cell of the level, or
/// that a value is in some range. `explore` keeps a state if it has a feature that no earlier state had.
namespace testd {

/// The explorer shares its effort among these, so that the many features of one kind cannot crowd out the
/// rest.
enum class FeatureKind : uint8_t { region, place, value, combination, line };
inline constexpr size_t featureKinds = 5;

/// The features of one variable are a family. The lowest byte has the kind, and the next two the family.
inline uint64_t featureOf(FeatureKind kind, uint64_t hash, uint16_t family = 0) {
  return (hash ^ hash >> 24U) << 24U | uint64_t{family} << 8U | static_cast<uint64_t>(kind);
}
inline size_t kindIndexOf(uint64_t feature) { return (feature & 0xFFU) % featureKinds; }
inline uint16_t familyOf(uint64_t feature) { return static_cast<uint16_t>(feature >> 8U); }

/// Words travel in a note as eight bytes each, the lowest first.
inline std::string packWords(const std::vector<uint64_t>& words) {
  std::string bytes;
  for (const uint64_t word : words) {
    for (unsigned shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

inline std::vector<uint64_t> unpackWords(std::string_view bytes) {
  std::vector<uint64_t> words(bytes.size() / 8);
  for (size_t i = 0; i < words.size() * 8; ++i)
    words[i / 8] |= uint64_t{static_cast<unsigned char>(bytes[i])} << (i % 8 * 8);
  return words;
}

/// A cube of a level, with sides of `size`. It packs into one word.
struct Cell {
  static constexpr float size = 0.5F;
  static constexpr unsigned bits = 21;
  /// Each coordinate is above `-limit` and below `limit`.
  static constexpr int32_t limit = 1 << (bits - 1);

  int32_t x = 0;
  int32_t y = 0;
  int32_t z = 0;

  [[nodiscard]] uint64_t packed() const {
    const auto part = [](int32_t each) { return static_cast<uint64_t>(int64_t{each} + limit); };
    return part(x) << 2 * bits | part(y) << bits | part(z);
  }
  static Cell unpack(uint64_t word) {
    const auto part = [&](unsigned shift) {
      return static_cast<int32_t>((word >> shift) % (1U << bits)) - limit;
    };
    return {part(2 * bits), part(bits), part(0)};
  }
};

}  // namespace testd
