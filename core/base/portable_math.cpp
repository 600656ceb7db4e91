#include "base/portable_math.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace voxtally {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// ln 2 in two parts. The first has 32 bits, so that its product with any exponent is exact.
constexpr double kLn2High = 0x1.62e42feep-1;
constexpr double kLn2Low = 0x1.a39ef35793c76p-33;

// `coefficients[0] + coefficients[1] x + ...`
template <std::size_t kTerms>
double polynomial(const std::array<double, kTerms>& coefficients, double x) {
  double sum = 0;
  for (std::size_t power = kTerms; power-- > 0;) sum = sum * x + coefficients[power];
  return sum;
}

// 2/3, 2/5, ...: the series of 2 atanh(s) after its first term.
constexpr auto kAtanhTail = [] {
  std::array<double, 11> terms{};
  for (std::size_t k = 0; k < terms.size(); ++k) terms[k] = 2.0 / static_cast<double>(2 * k + 3);
  return terms;
}();

// 1/2!, 1/3!, ...: the series of exp(r) after 1 + r.
constexpr auto kExpTail = [] {
  std::array<double, 13> terms{};
  double factorial = 1;
  for (std::size_t k = 0; k < terms.size(); ++k) {
    factorial *= static_cast<double>(k + 2);
    terms[k] = 1 / factorial;
  }
  return terms;
}();

// exp(-x²). Rounding x² would cost x² units in the last place, so its larger part is kept exact.
double exp_of_minus_square(double x) {
  const double head = std::floor(x * 65536) / 65536;
  return portable_exp(-head * head) * portable_exp((head - x) * (head + x));
}

}  // namespace

double portable_log(double x) {
  if (x == 0) return -kInfinity;
  if (x == kInfinity) return x;
  if (!(x > 0)) return std::numeric_limits<double>::quiet_NaN();
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  // log(1 + f) = 2 atanh(s), arranged as the exact f less a small correction.
  const double f = mantissa - 1;
  const double s = f / (2 + f);
  const double half_square = f * f / 2;
  const double tail = s * s * polynomial(kAtanhTail, s * s);
  const double correction = half_square - (s * (half_square + tail) + exponent * kLn2Low);
  return exponent * kLn2High + (f - correction);
}

double portable_log10(double x) { return portable_log(x) / std::numbers::ln10; }

double portable_exp(double x) {
  if (std::isnan(x)) return x;
  if (x > 710) return kInfinity;
  if (x < -746) return 0;
  const double doublings = std::floor(x * std::numbers::log2e + 0.5);
  const double high = x - doublings * kLn2High;
  const double low = doublings * kLn2Low;
  const double r = high - low;
  const double excess = high + (r * r * polynomial(kExpTail, r) - low);
  return std::ldexp(1 + excess, static_cast<int>(doublings));
}

double portable_erfc(double x) {
  if (std::isnan(x)) return x;
  if (x < 0) return 2 - portable_erfc(-x);
  if (x > 28) return 0;
  const double scale = exp_of_minus_square(x) * std::numbers::inv_sqrtpi;
  if (x < 1.5) {
    // The series of erf whose terms are all positive.
    double term = x;
    double sum = 0;
    for (int odd = 3; sum + term != sum; odd += 2) {
      sum += term;
      term *= 2 * x * x / odd;
    }
    return 1 - 2 * scale * sum;
  }
  // Laplace's continued fraction, from a depth at which it has converged.
  double fraction = x;
  for (int depth = 12 + static_cast<int>(240 / (x * x)); depth > 0; --depth) {
    fraction = x + 0.5 * depth / fraction;
  }
  return scale / fraction;
}

double portable_log_gamma(double x) {
  // Stirling's series is exact to rounding from 16 on; Γ(x + 1) = x Γ(x) leads there.
  double product = 1;
  while (x < 16) {
    product *= x;
    x += 1;
  }
  constexpr std::array kStirling{1.0 / 12,    -1.0 / 360, 1.0 / 1260,
                                 -1.0 / 1680, 1.0 / 1188, -691.0 / 360360};
  constexpr double kHalfLogTwoPi = 0.9189385332046727418;
  return (x - 0.5) * portable_log(x) - x + kHalfLogTwoPi + polynomial(kStirling, 1 / (x * x)) / x -
         portable_log(product);
}

}  // namespace voxtally
