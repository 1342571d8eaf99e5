#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace testd {

/// A SHA-256.
struct Digest {
  std::array<char, 32> bytes{};

  static Digest of(std::string_view content);
  /// Nothing unless it is 32 bytes long.
  static std::optional<Digest> fromRaw(std::string_view raw);
  /// Nothing unless it is what `hex` gives.
  static std::optional<Digest> fromHex(std::string_view hex);

  [[nodiscard]] std::string raw() const { return {bytes.data(), bytes.size()}; }
  [[nodiscard]] std::string hex() const;
  bool operator==(const Digest&) const = default;
  /// The order of `raw` and of `hex`, whether `char` is signed or not.
  std::strong_ordering operator<=>(const Digest& other) const {
    return std::memcmp(bytes.data(), other.bytes.data(), bytes.size()) <=> 0;
  }
};

/// The digest of bytes that come in parts.
class Hasher {
 public:
  Hasher();
  ~Hasher();

  void add(std::string_view part);
  Digest finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Some content, by what it holds.
struct Blob {
  Digest digest;
  uint64_t size = 0;
  bool operator==(const Blob&) const = default;
  std::strong_ordering operator<=>(const Blob& other) const {
    return digest == other.digest ? size <=> other.size : digest <=> other.digest;
  }
};

}  // namespace testd
