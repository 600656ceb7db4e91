// The markup of the HTML report. Every function takes plain text and escapes it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/curves.hpp"

namespace voxtally::html {

using Rows = std::vector<std::vector<std::string>>;

/// `body` is markup.
std::string document(std::string_view title, std::string_view body);

/// `name` may carry attributes: `p class="note"`.
std::string element(std::string_view name, std::string_view content);

/// The first row is the header, and each row's first cell names it.
std::string table(std::string_view caption, const Rows& rows);

/// Labelled values: rows of two cells.
std::string facts(const Rows& rows);

/// An undefined number is NaN.
struct Interval {
  std::string label{};
  double value = 0;
  double low = 0;
  double high = 0;
  /// Why it has no ends.
  std::string withheld{};
};

/// "0.830 (0.812 to 0.847)", or as much of it as is defined.
std::string show(const Interval& interval, int decimals);

/// A dot on its interval for each row, over the range that they span.
std::string forest_plot(std::string_view caption, std::span<const Interval> rows, int decimals);

struct Line {
  std::string label{};
  Points points{};
};

/// Both axes run from 0 to 1, and x further where a line does.
std::string line_plot(std::string_view caption, std::string_view x_label, std::string_view y_label,
                      std::span<const Line> lines);

}  // namespace voxtally::html
