// Upper tails of the distributions that the tests need, the same to the bit on every target.
#pragma once

namespace voxtally::stats {

/// The point beyond which 2.5% of a standard normal lies.
inline constexpr double kNormalCritical = 1.959963984540054;

double normal_tail(double z);
double student_tail(double t, double freedom);
double chi_square_tail(double statistic, int freedom);

/// The points beyond which a share `tail`, at most one half, lies.
double normal_critical(double tail);
double student_critical(double tail, double freedom);

}  // namespace voxtally::stats
