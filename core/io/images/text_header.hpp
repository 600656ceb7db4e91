// The lines of names and values with which NRRD and MetaImage files begin.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "image/grid.hpp"
#include "io/files/source.hpp"

namespace voxtally {

class TextHeader {
 public:
  explicit TextHeader(const File& file);

  /// Without its line ending. Nothing at the end of the file.
  std::optional<std::string_view> next_line();
  /// Where the line after the last one read begins.
  [[nodiscard]] std::uint64_t offset() const { return at_; }

  /// Letter case and spaces in a field's name do not matter.
  void add(std::string_view name, std::string_view value);

  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const;
  /// The value in lower case. Without a fallback, throws an Error where the field is absent.
  [[nodiscard]] std::string word(std::string_view name,
                                 std::optional<std::string_view> fallback = {}) const;
  /// The numbers of the first of these fields that is there, or none. Throws an Error unless there
  /// are `count`. Brackets and commas separate them as spaces do, and `none` is skipped.
  [[nodiscard]] std::vector<double> numbers(std::initializer_list<std::string_view> names,
                                            std::size_t count) const;
  [[nodiscard]] std::int64_t integer(std::string_view name,
                                     std::optional<std::int64_t> fallback = {}) const;
  /// The image's size: as many whole numbers as the field `count_name` says.
  [[nodiscard]] std::vector<std::int64_t> sizes(std::string_view name,
                                                std::string_view count_name) const;

  /// Throws an Error that quotes the field.
  [[noreturn]] void reject(std::string_view name) const;

 private:
  [[nodiscard]] std::int64_t whole(double number, std::string_view name) const;

  std::string file_name_;
  std::string text_;
  std::size_t at_ = 0;
  std::map<std::string, std::string, std::less<>> fields_;
};

/// ITK's axes point left and back, where NIfTI's point right and forwards.
inline constexpr std::array<double, 3> kLpsSigns{-1, -1, 1};

/// The RAS affine of `steps`, which hold `components` numbers for each axis in turn, and of
/// `origin`, which may be empty. A plane gets its unit normal as the third axis.
Affine affine_of_steps(std::span<const double> steps, std::size_t components,
                       std::span<const double> origin, const std::array<double, 3>& signs);

}  // namespace voxtally
