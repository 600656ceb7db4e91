// Secrets in the private folder, which keep what is published from being matched against guesses.
#pragma once

#include <string>
#include <string_view>

#include "evaluation/benchmark.hpp"
#include "io/files/source.hpp"

namespace voxtally {

class SecretKey {
 public:
  /// No key.
  SecretKey() = default;
  /// No key where `file` is null. Throws an Error where it holds something else.
  explicit SecretKey(const File* file);

  /// No key where there is no such file.
  static SecretKey read(const std::string& path);
  static SecretKey draw();
  /// The key of a private split's hashes, within the folder that holds the split.
  static std::string path_of(const Split& split) { return split.id + "/secret.key"; }

  void write(const std::string& path) const;
  [[nodiscard]] bool exists() const { return !digits_.empty(); }
  /// Tells keys apart, and may be published. Empty for no key.
  [[nodiscard]] std::string id() const;
  /// HMAC-SHA-256 of "`purpose` `value`". Empty for no key or an empty value.
  [[nodiscard]] std::string hash(std::string_view purpose, std::string_view value) const;

 private:
  std::string digits_;
};

}  // namespace voxtally
