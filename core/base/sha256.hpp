// SHA-256, which binds scores to their inputs.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace voxtally {

class Sha256 {
 public:
  Sha256();
  ~Sha256();
  Sha256(const Sha256&) = delete;
  Sha256& operator=(const Sha256&) = delete;

  void update(std::span<const std::uint8_t> bytes);
  void update(std::string_view bytes);
  /// 64 lower-case hexadecimal digits. Call it once.
  std::string finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::string sha256(std::string_view bytes);

/// HMAC-SHA-256, in hexadecimal.
std::string keyed_sha256(std::string_view key, std::string_view bytes);

}  // namespace voxtally
