// European calls: the closed-form price, and a statistical check of simulated prices against it.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "harness/random.h"

namespace bench {

struct Option {
  double spot;
  double strike;
  double years;
  double rate;
  double volatility;
};

// The ranges of NVIDIA's MonteCarloMultiGPU sample.
inline Option numbered_option(size_t number) {
  const auto between = [number](unsigned seed, double low, double high) {
    return low + (high - low) * (RandomFractions{seed, 24}(number) + 1) / 2;
  };
  return {between(1, 5, 50), between(2, 10, 25), between(3, 1, 5), 0.06, 0.10};
}

struct Estimate {
  float price;
  float standard_error;
};

struct ClosedForm {
  double price;
  double deviation;  // of one path's discounted payoff
  double exercise_probability;
};

inline ClosedForm black_scholes(const Option& option) {
  const auto normal = [](double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; };
  const double spread = option.volatility * std::sqrt(option.years);
  const double spot = option.spot;
  const double strike = option.strike * std::exp(-option.rate * option.years);
  const double d2 = std::log(spot / strike) / spread - spread / 2;
  const double price = spot * normal(d2 + spread) - strike * normal(d2);
  const double mean_square = spot * spot * std::exp(spread * spread) * normal(d2 + 2 * spread) -
                             2 * spot * strike * normal(d2 + spread) + strike * strike * normal(d2);
  return {price, std::sqrt(std::max(0.0, mean_square - price * price)), normal(d2)};
}

// estimates[i] is for numbered_option(i). Each price must be within six standard errors. Together
// they must be unbiased, and 95% of their own 95% intervals must hold the true price: paths that
// are not independent fail that.
inline std::string check_prices(const std::vector<Estimate>& estimates, double paths) {
  size_t far_off = 0;
  double tested = 0;
  double covered = 0;
  double score_sum = 0;
  for (size_t i = 0; i < estimates.size(); ++i) {
    const Option option = numbered_option(i);
    const ClosedForm exact = black_scholes(option);
    const double error = estimates[i].price - exact.price;
    const double standard_error = exact.deviation / std::sqrt(paths);
    // Where almost no path pays, one that does is many standard errors.
    const double one_payoff = option.strike / paths;
    far_off += !(std::fabs(error) <= 6 * standard_error + one_payoff);
    if (exact.exercise_probability * paths < 1000) continue;
    ++tested;
    covered += std::fabs(error) <= 1.96 * estimates[i].standard_error ? 1 : 0;
    score_sum += error / standard_error;
  }
  if (far_off > 0) return "prices outside their confidence interval: " + std::to_string(far_off);
  if (std::fabs(score_sum) > 5 * std::sqrt(tested)) return "the prices are biased";
  if (std::fabs(covered - 0.95 * tested) > 5 * std::sqrt(0.95 * 0.05 * tested)) {
    return std::to_string(std::lround(100 * covered / tested)) +
           "% of the 95% intervals hold the price";
  }
  return "";
}

}  // namespace bench
