// Typed access to an object that a person wrote. A wrong field is recorded with its path and reads
// as absent, so that one pass finds every problem.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "io/tables/json.hpp"

namespace voxtally {

class Fields {
 public:
  /// `object` and `diagnostics` outlive the fields. `path` is where the object is in its file.
  Fields(const Json& object, std::string file_name, Diagnostics& diagnostics,
         std::string path = "");

  /// Null counts as absent.
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] bool has_number(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> keys() const;

  [[nodiscard]] std::string string(std::string_view key, std::string fallback = "") const;
  /// Required, and safe as a file name and in a URL.
  [[nodiscard]] std::string id(std::string_view key) const;
  /// The first choice where the field is absent.
  [[nodiscard]] std::string choice(std::string_view key,
                                   const std::vector<std::string>& choices) const;
  [[nodiscard]] bool flag(std::string_view key, bool fallback = false) const;
  [[nodiscard]] std::optional<double> number(std::string_view key, double lowest,
                                             double highest) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view key, std::int64_t lowest,
                                                    std::int64_t highest) const;

  /// These are empty where the field is absent.
  [[nodiscard]] std::vector<std::string> strings(std::string_view key) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view key, double lowest,
                                            double highest) const;
  [[nodiscard]] Fields object(std::string_view key) const;
  [[nodiscard]] std::vector<Fields> objects(std::string_view key) const;

  void require(std::string_view key) const;
  /// Any other key is an error, since a misspelt one would silently change the scores.
  void allow_only(const std::vector<std::string>& keys) const;
  void reject(std::string_view key, std::string message, std::string remedy) const;

 private:
  [[nodiscard]] const Json* find(std::string_view key) const;
  [[nodiscard]] std::string path_of(std::string_view key) const;
  void expected(std::string_view key, std::string_view what) const;

  const Json* object_;
  std::string file_name_;
  Diagnostics* diagnostics_;
  std::string path_;
};

}  // namespace voxtally
