#include "io/tables/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.hpp"
#include "base/format.hpp"

namespace voxtally {
namespace {

constexpr int kMostJsonDepth = 64;
constexpr std::size_t kMostJsonKeys = 10'000;
constexpr std::uint64_t kMostJsonBytes = std::uint64_t{1} << 30;

[[noreturn]] void refuse(const std::string& file_name, std::string message) {
  fail({.code = "bad-json",
        .file = file_name,
        .message = std::move(message),
        .remedy = "Correct the file, and save it as JSON in UTF-8."});
}

/// Checks syntax and limits before any value is built.
class JsonChecker : public nlohmann::json_sax<Json> {
 public:
  explicit JsonChecker(const std::string& file_name) : file_name_(file_name) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*typed*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (!keys_.back().insert(name).second) {
      refuse(file_name_, formatted("The key '{}' occurs twice in one object.", name));
    }
    if (keys_.back().size() > kMostJsonKeys) {
      refuse(file_name_, formatted("An object has more keys than the limit of {}.", kMostJsonKeys));
    }
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view reason = error.what();
    refuse(file_name_,
           formatted("This is not JSON: {}.", reason.substr(reason.find("] ") + 2, 300)));
  }

 private:
  bool open() {
    if (keys_.size() == kMostJsonDepth) {
      refuse(file_name_, formatted("The nesting is deeper than the limit of {}.", kMostJsonDepth));
    }
    keys_.emplace_back();
    return true;
  }

  bool close() {
    keys_.pop_back();
    return true;
  }

  const std::string& file_name_;
  std::vector<std::set<std::string>> keys_;
};

// The library sets up a whole writer for each value, which most names and counts can do without.
void append_string(std::string& out, const std::string& value) {
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (std::ranges::all_of(value, is_plain)) {
    out.append(1, '"').append(value).append(1, '"');
  } else {
    out += Json(value).dump(-1, ' ', false, Json::error_handler_t::replace);
  }
}

std::string literal_text(const Json& value) {
  if (value.is_number_unsigned()) return std::to_string(value.get<std::uint64_t>());
  if (!value.is_number_float()) return value.dump();
  return std::isfinite(value.get<double>()) ? format_real(value.get<double>()) : "null";
}

void append(std::string& out, const Json& value, std::size_t depth) {
  if (value.is_string()) return append_string(out, value.get_ref<const std::string&>());
  if (!value.is_structured()) {
    out += literal_text(value);
    return;
  }
  const bool one_line = std::none_of(value.begin(), value.end(), [](const Json& item) {
    return item.is_object() || (item.is_array() && !item.empty() && item.front().is_object());
  });
  const std::string indent = one_line ? "" : "\n" + std::string(depth + 1, ' ');
  out += value.is_object() ? '{' : '[';
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (item != value.begin()) out += ',';
    out += indent;
    if (value.is_object()) {
      append_string(out, item.key());
      out += one_line ? ":" : ": ";
    }
    append(out, *item, depth + 1);
  }
  if (!one_line) out.append(indent, 0, depth + 1);
  out += value.is_object() ? '}' : ']';
}

}  // namespace

Json parse_json(std::string_view bytes, const std::string& file_name) {
  JsonChecker checker(file_name);
  Json::sax_parse(bytes, &checker);
  return Json::parse(bytes);
}

Json read_json(const File& file) { return parse_json(read_whole(file, kMostJsonBytes), file.name); }

void require_format(const Json& document, std::string_view format, int newest_version,
                    const std::string& file_name) {
  const bool named = document.is_object() && document.value("format", Json()) == format;
  const Json version = named ? document.value("version", Json()) : Json();
  if (!version.is_number() || version < 1 || version != std::trunc(version.get<double>())) {
    fail({.code = "wrong-format",
          .file = file_name,
          .message = formatted("This is not a {} file.", format),
          .remedy = formatted(R"(Such a file has "format": "{}" and "version": {}.)", format,
                              newest_version)});
  }
  if (version > newest_version) {
    fail(
        {.code = "newer-format",
         .file = file_name,
         .message = formatted("This is version {} of {}, and this voxtally reads up to version {}.",
                              version.dump(), format, newest_version),
         .remedy = "Use a newer release of voxtally."});
  }
}

std::string dump_json(const Json& value) {
  std::string out;
  append(out, value, 0);
  return out + '\n';
}

}  // namespace voxtally
