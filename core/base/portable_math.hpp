// Elementary functions built from + - * / alone, so that every target gives the same bits. The C
// libraries of Linux and WebAssembly disagree in the last place.
#pragma once

namespace voxtally {

/// Within one unit in the last place. Minus infinity at 0, NaN below.
double portable_log(double x);
/// Within three units in the last place.
double portable_log10(double x);
/// Within one unit in the last place.
double portable_exp(double x);
/// Relative error below 1e-13, far into the tail.
double portable_erfc(double x);
/// The logarithm of the gamma function, for x > 0.
double portable_log_gamma(double x);

}  // namespace voxtally
