#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "proto/base/file.h"

namespace testd {

/// "unix:PATH" or "HOST:PORT".
class Address {
 public:
  /// Throws InputError.
  explicit Address(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool isUnix() const { return !path_.empty(); }
  /// Nothing on its way leaves this machine.
  [[nodiscard]] bool isLocal() const;
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& host() const { return host_; }
  [[nodiscard]] uint16_t port() const { return port_; }

  /// A name that gRPC and the kernel take, whatever the length and the characters of a socket's folder. It
  /// holds for as long as this lives.
  struct Target {
    std::string name;
    Descriptor folder{-1};
  };
  [[nodiscard]] Target target() const;

 private:
  std::string text_;
  std::string path_;
  std::string host_;
  uint16_t port_ = 0;
};

}  // namespace testd
