#include "stats/distributions.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/portable_math.hpp"

namespace voxtally::stats {
namespace {

// The regularised incomplete beta function by its continued fraction, evaluated with Lentz's
// method. It converges quickly for x below (a + 1) / (a + b + 2). `rest` is 1 - x.
double incomplete_beta(double a, double b, double x, double rest) {
  if (x == 0) return 0;
  if (x > (a + 1) / (a + b + 2)) return 1 - incomplete_beta(b, a, rest, x);
  const auto nonzero = [](double value) { return value == 0 ? 1e-300 : value; };
  double fraction = 1;
  double upper = 1;
  double lower = 0;
  for (int step = 1; step < 10'000; ++step) {
    const int m = step / 2;
    const double numerator = step % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m);
    const double term = numerator * x / ((a + step - 1) * (a + step));
    lower = 1 / nonzero(1 + term * lower);
    upper = nonzero(1 + term / upper);
    fraction *= upper * lower;
    if (step % 2 == 1 && std::abs(upper * lower - 1) < 1e-15) break;
  }
  const double log_beta = portable_log_gamma(a) + portable_log_gamma(b) - portable_log_gamma(a + b);
  return portable_exp(a * portable_log(x) + b * portable_log(rest) - log_beta) / (a * fraction);
}

template <class Tail>
double invert(const Tail& tail_at, double tail) {
  double low = 0;
  double high = 1;
  while (tail_at(high) > tail) high *= 2;
  for (int halving = 0; halving < 52; ++halving) {
    const double middle = (low + high) / 2;
    (tail_at(middle) > tail ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace

double normal_tail(double z) { return portable_erfc(z / std::numbers::sqrt2) / 2; }

double student_tail(double t, double freedom) {
  if (std::isnan(t)) return t;
  const double spread = freedom + t * t;
  const double beyond = incomplete_beta(freedom / 2, 0.5, freedom / spread, t * t / spread) / 2;
  return t > 0 ? beyond : 1 - beyond;
}

double chi_square_tail(double statistic, int freedom) {
  if (statistic <= 0) return 1;
  // Each two degrees of freedom add one Poisson term.
  const double half = statistic / 2;
  double tail = freedom % 2 == 1 ? portable_erfc(std::sqrt(half)) : 0;
  for (int twice = freedom % 2; twice < freedom; twice += 2) {
    const double power = twice / 2.0;
    tail += portable_exp(power * portable_log(half) - half - portable_log_gamma(power + 1));
  }
  return std::min(tail, 1.0);
}

double normal_critical(double tail) { return invert(normal_tail, tail); }

double student_critical(double tail, double freedom) {
  return invert([&](double t) { return student_tail(t, freedom); }, tail);
}

}  // namespace voxtally::stats
