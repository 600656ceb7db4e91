#include "report/html_parts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/format.hpp"

namespace voxtally::html {
namespace {

constexpr std::string_view kStyle = R"(
:root { color-scheme: light dark; --paper: #fdfcfa; --ink: #1d2126; --muted: #5b626b;
  --rule: #dfdcd4; --accent: #17598c; }
@media screen and (prefers-color-scheme: dark) { :root { --paper: #14171b; --ink: #e6e4df;
  --muted: #a0a7b0; --rule: #30363e; --accent: #82bbe8; } }
body { max-width: 62rem; margin: 2.5rem auto; padding: 0 1rem; background: var(--paper);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1, h2, figcaption { font-family: Charter, Georgia, serif; font-weight: 600; line-height: 1.25; }
h2 { margin: 3rem 0 0; }
figure { margin: 1.75rem 0; overflow-x: auto; break-inside: avoid; }
figure.square { display: inline-block; width: 19.5rem; margin: 1rem .6rem 1rem 0;
  vertical-align: top; }
figcaption { padding-bottom: .3rem; border-bottom: 1.5px solid; }
table { width: 100%; border-spacing: 0; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .5rem; border-bottom: 1px solid var(--rule); text-align: right; }
th:first-child { text-align: left; }
thead, dt, .note { color: var(--muted); }
dl { display: grid; grid-template-columns: minmax(7rem, 13rem) minmax(0, 1fr); font-size: .9rem; }
dd { margin: 0; }
svg { display: block; font-size: 12px; fill: currentColor; }
.key { display: inline-block; margin-right: .8rem; font-size: .85rem; }
)";

/// Okabe and Ito's palette for colour-blind readers.
constexpr std::array<std::string_view, 8> kSeries{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                                  "#56b4e9", "#d55e00", "#b8a800", "#6b7280"};

std::string escaped(std::string_view value) {
  std::string markup;
  for (const char character : value) {
    const bool special = std::string_view("&<>\"'").find(character) != std::string_view::npos;
    markup += special ? formatted("&#{};", int{character}) : std::string(1, character);
  }
  return markup;
}

std::string number(double value, int decimals) {
  return std::isfinite(value) ? formatted("{:.{}f}", value, decimals) : "–";
}

std::string label(double x, double y, std::string_view anchor, std::string_view content) {
  return element(formatted(R"(text x="{:.1f}" y="{:.1f}" text-anchor="{}")", x, y, anchor),
                 content);
}

std::string rule(std::array<double, 4> ends, std::string_view colour, int width = 1) {
  return formatted(
      R"svg(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="var(--{})" stroke-width="{}"/>)svg",
      ends[0], ends[1], ends[2], ends[3], colour, width);
}

std::string svg(std::string_view caption, double width, double height, std::string_view marks) {
  return formatted(R"({}<svg role="img" aria-label="{}" width="{}" height="{}">{}</svg>)",
                   element("figcaption", caption), escaped(caption), width, height, marks);
}

/// The least and the greatest defined number, drawn apart where they are one.
std::array<double, 2> extent(std::span<const Interval> rows) {
  double least = std::numeric_limits<double>::infinity();
  double greatest = -least;
  for (const Interval& row : rows) {
    for (const double value : {row.value, row.low, row.high}) {
      if (!std::isfinite(value)) continue;
      least = std::min(least, value);
      greatest = std::max(greatest, value);
    }
  }
  return least < greatest ? std::array{least, greatest} : std::array{least - 0.5, greatest + 0.5};
}

}  // namespace

std::string document(std::string_view title, std::string_view body) {
  return formatted(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
{}<style>{}</style>
<main>
{}</main>
</html>
)",
                   element("title", title), kStyle, body);
}

std::string element(std::string_view name, std::string_view content) {
  return formatted("<{}>{}</{}>\n", name, escaped(content), name.substr(0, name.find(' ')));
}

std::string table(std::string_view caption, const Rows& rows) {
  std::string markup =
      R"(<figure tabindex="0">)" + element("figcaption", caption) + "<table><thead><tr>";
  for (const std::string& cell : rows.front()) markup += element("th", cell);
  markup += "<tbody>";
  for (const std::vector<std::string>& row : std::span(rows).subspan(1)) {
    markup += "<tr>" + element(R"(th scope="row")", row.front());
    for (const std::string& cell : std::span(row).subspan(1)) markup += element("td", cell);
  }
  return markup + "</table></figure>\n";
}

std::string facts(const Rows& rows) {
  std::string markup;
  for (const auto& row : rows) markup += element("dt", row[0]) + element("dd", row[1]);
  return formatted("<dl>{}</dl>\n", markup);
}

std::string show(const Interval& interval, int decimals) {
  const std::string value = number(interval.value, decimals);
  if (!interval.withheld.empty())
    return formatted("{} (no interval: {})", value, interval.withheld);
  if (!std::isfinite(interval.low) || !std::isfinite(interval.high)) return value;
  return formatted("{} ({}\u00a0to\u00a0{})", value, number(interval.low, decimals),
                   number(interval.high, decimals));
}

std::string forest_plot(std::string_view caption, std::span<const Interval> rows, int decimals) {
  constexpr double kLeft = 230;
  constexpr double kWidth = 440;
  constexpr double kRowHeight = 22;
  const std::array<double, 2> range = extent(rows);
  if (!std::isfinite(range[0])) return "";
  const double span = range[1] - range[0];
  const auto x = [&](double value) { return kLeft + kWidth * (value - range[0]) / span; };
  const double bottom = kRowHeight * static_cast<double>(rows.size() + 1);
  std::string marks;
  for (int tick = 0; tick <= 4; ++tick) {
    const double value = range[0] + span * tick / 4;
    marks += rule({x(value), 8, x(value), bottom - 8}, "rule");
    marks += label(x(value), bottom + 8, "middle", number(value, decimals));
  }
  double y = 0;
  for (const Interval& row : rows) {
    y += kRowHeight;
    marks += label(kLeft - 16, y + 4, "end", row.label);
    marks += label(kLeft + kWidth + 16, y + 4, "start", show(row, decimals));
    if (std::isfinite(row.low + row.high))
      marks += rule({x(row.low), y, x(row.high), y}, "accent", 2);
    if (!std::isfinite(row.value)) continue;
    marks += formatted(R"svg(<circle cx="{:.1f}" cy="{}" r="4" fill="var(--accent)"/>)svg",
                       x(row.value), y);
  }
  return formatted("<figure tabindex=\"0\">{}</figure>\n",
                   svg(caption, kLeft + kWidth + 280, bottom + 16, marks));
}

std::string line_plot(std::string_view caption, std::string_view x_label, std::string_view y_label,
                      std::span<const Line> lines) {
  constexpr double kLeft = 40;
  constexpr double kTop = 32;
  constexpr double kSide = 250;
  double widest = 1;
  for (const Line& line : lines) {
    for (const auto& point : line.points) widest = std::max(widest, std::ceil(point[0]));
  }
  const auto x = [&](double value) { return kLeft + kSide * value / widest; };
  const auto y = [&](double value) { return kTop + kSide * (1 - value); };
  std::string marks =
      label(0, 18, "start", y_label) + label(x(widest / 2), y(0) + 36, "middle", x_label);
  for (int tick = 0; tick <= 4; ++tick) {
    const double share = tick / 4.0;
    marks += rule({x(0), y(share), x(widest), y(share)}, "rule");
    marks += label(kLeft - 8, y(share) + 4, "end", number(share, 2));
    marks += label(x(share * widest), y(0) + 18, "middle", number(share * widest, 2));
  }
  std::string keys;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::string_view colour = kSeries[index % kSeries.size()];
    const bool dashed = index / kSeries.size() % 2 == 1;
    marks += formatted(
        R"(<polyline fill="none" stroke="{}" stroke-width="1.5" stroke-dasharray="{}" points=")",
        colour, dashed ? "4 3" : "none");
    for (const auto& [across, up] : lines[index].points)
      marks += formatted("{:.1f},{:.1f} ", x(across), y(up));
    marks += R"("/>)";
    keys += formatted(
        R"(<span class="key"><b aria-hidden="true" style="color:{}">{}</b>&nbsp;{}</span> )",
        colour, dashed ? "┅" : "━", escaped(lines[index].label));
  }
  return formatted("<figure class=\"square\">{}{}</figure>\n",
                   svg(caption, x(widest) + 20, y(0) + 44, marks), keys);
}

}  // namespace voxtally::html
