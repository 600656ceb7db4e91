#include "io/images/text_header.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/text.hpp"
#include "io/files/limits.hpp"
#include "io/images/volume.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally {
namespace {

std::string field_key(std::string_view name) {
  std::string key = to_lower(trim(name));
  std::erase(key, ' ');
  return key;
}

}  // namespace

TextHeader::TextHeader(const File& file)
    : file_name_(file.name), text_(std::min(file.size, kTextHeaderLimit.most + 1), '\0') {
  text_.resize(file.open()->read(0, {reinterpret_cast<std::uint8_t*>(text_.data()), text_.size()}));
  if (text_.starts_with("\xEF\xBB\xBF")) at_ = 3;
}

std::optional<std::string_view> TextHeader::next_line() {
  if (at_ == text_.size()) return std::nullopt;
  std::string_view line = std::string_view(text_).substr(at_, text_.find('\n', at_) - at_);
  at_ = std::min(at_ + line.size() + 1, text_.size());
  enforce(kTextHeaderLimit, at_, file_name_);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

void TextHeader::add(std::string_view name, std::string_view value) {
  const auto [field, is_new] = fields_.emplace(field_key(name), trim(value));
  if (!is_new && field->second != trim(value)) {
    fail_header(file_name_, formatted("The header gives {} twice.", excerpt(trim(name))));
  }
}

std::optional<std::string_view> TextHeader::find(std::string_view name) const {
  const auto found = fields_.find(field_key(name));
  if (found == fields_.end()) return std::nullopt;
  return found->second;
}

std::string TextHeader::word(std::string_view name,
                             std::optional<std::string_view> fallback) const {
  const auto value = find(name);
  if (!value && !fallback) reject(name);
  return to_lower(value ? *value : *fallback);
}

std::vector<double> TextHeader::numbers(std::initializer_list<std::string_view> names,
                                        std::size_t count) const {
  for (const std::string_view name : names) {
    if (!find(name)) continue;
    std::string value = word(name);
    std::ranges::replace_if(
        value, [](char letter) { return std::string_view("(),\t").find(letter) < 4; }, ' ');
    std::vector<double> found;
    for (const std::string_view token : split(value, ' ')) {
      if (token.empty() || token == "none") continue;
      const auto number = parse_real(token);
      if (!number) reject(name);
      found.push_back(*number);
    }
    if (found.size() != count) reject(name);
    return found;
  }
  return {};
}

std::int64_t TextHeader::whole(double number, std::string_view name) const {
  if (!(std::abs(number) < 1e18) || number != std::floor(number)) reject(name);
  return static_cast<std::int64_t>(number);
}

std::int64_t TextHeader::integer(std::string_view name,
                                 std::optional<std::int64_t> fallback) const {
  if (find(name)) return whole(numbers({name}, 1)[0], name);
  if (!fallback) reject(name);
  return *fallback;
}

std::vector<std::int64_t> TextHeader::sizes(std::string_view name,
                                            std::string_view count_name) const {
  constexpr std::int64_t kMostAxes = 16;
  const std::int64_t count = integer(count_name);
  if (count < 1 || count > kMostAxes) reject(count_name);
  std::vector<std::int64_t> found;
  for (const double size : numbers({name}, count)) found.push_back(whole(size, name));
  if (found.empty()) reject(name);
  return found;
}

void TextHeader::reject(std::string_view name) const {
  const auto value = find(name);
  fail_header(file_name_,
              value ? formatted("The header's \"{}\" cannot be {}.", name, excerpt(*value))
                    : formatted("The header has no \"{}\".", name));
}

Affine affine_of_steps(std::span<const double> steps, std::size_t components,
                       std::span<const double> origin, const std::array<double, 3>& signs) {
  const std::size_t axes = std::min<std::size_t>(steps.size() / components, 3);
  Affine affine{};
  for (std::size_t row = 0; row < std::min<std::size_t>(components, 3); ++row) {
    for (std::size_t axis = 0; axis < axes; ++axis) {
      affine[row][axis] = signs[row] * steps[axis * components + row];
    }
    if (!origin.empty()) affine[row][3] = signs[row] * origin[row];
  }
  if (axes == 2) complete_plane(affine);
  return affine;
}

}  // namespace voxtally
