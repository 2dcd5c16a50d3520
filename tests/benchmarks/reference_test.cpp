#include <gtest/gtest.h>

#include <numbers>
#include <random>
#include <set>

#include "reference/black_scholes.h"
#include "reference/chain.h"
#include "reference/matrices.h"
#include "reference/tensor_product.h"
#include "reference/tridiagonal.h"

namespace bench {
namespace {

TEST(BenchEigenCheck, AcceptsAKnownSpectrumAndNothingNearIt) {
  const int n = 50;
  const Tridiagonal laplacian = make_tridiagonal(
      n, [](size_t) { return 2; }, [](size_t) { return -1; });
  std::vector<float> values(n);
  for (int k = 0; k < n; ++k) {
    values[k] = static_cast<float>(2 - 2 * std::cos((k + 1) * std::numbers::pi / (n + 1)));
  }
  EXPECT_EQ(check_eigenvalues(laplacian, values, 1e-5), "");
  for (const float wrong : {values[7] + 2e-5F, values[7] - 2e-5F, values[8], NAN}) {
    std::vector<float> damaged = values;
    damaged[7] = wrong;
    EXPECT_EQ(check_eigenvalues(laplacian, damaged, 1e-5), "wrong eigenvalues: 1");
  }
}

TEST(BenchEigenCheck, CountsRepeatedEigenvalues) {
  const float root = std::sqrt(2.0F);
  EXPECT_EQ(check_eigenvalues(repeated_tridiagonal(6), {-root, -root, 0, 0, root, root}, 1e-5), "");
  EXPECT_NE(check_eigenvalues(repeated_tridiagonal(6), {-root, 0, 0, 0, root, root}, 1e-5), "");
}

TEST(BenchBlackScholes, PricesATextbookCall) {
  EXPECT_NEAR(black_scholes({100, 100, 1, 0.05, 0.2}).price, 10.4506, 1e-4);
}

constexpr int kPaths = 4096;

// Each normal is used `reuse` times, and moved by `bias`.
std::vector<Estimate> simulate(int reuse, double bias) {
  std::mt19937_64 generator(1);
  std::normal_distribution<double> normal(bias, 1);
  std::vector<Estimate> estimates;
  for (size_t number = 0; number < 1000; ++number) {
    const Option option = numbered_option(number);
    const double spread = option.volatility * std::sqrt(option.years);
    const double strike = option.strike * std::exp(-option.rate * option.years);
    double mean = 0;
    double mean_square = 0;
    for (int path = 0; path < kPaths; path += reuse) {
      const double end = option.spot * std::exp(spread * normal(generator) - spread * spread / 2);
      const double payoff = std::max(0.0, end - strike);
      mean += reuse * payoff / kPaths;
      mean_square += reuse * payoff * payoff / kPaths;
    }
    estimates.push_back({static_cast<float>(mean),
                         static_cast<float>(std::sqrt((mean_square - mean * mean) / kPaths))});
  }
  return estimates;
}

TEST(BenchPriceCheck, AcceptsAnHonestSimulationButNotOneBadPrice) {
  std::vector<Estimate> estimates = simulate(1, 0);
  EXPECT_EQ(check_prices(estimates, kPaths), "");
  estimates[3].price = NAN;
  EXPECT_EQ(check_prices(estimates, kPaths), "prices outside their confidence interval: 1");
}

TEST(BenchPriceCheck, CatchesASmallBias) {
  EXPECT_EQ(check_prices(simulate(1, 0.006), kPaths), "the prices are biased");
}

TEST(BenchPriceCheck, CatchesPathsThatAreNotIndependent) {
  EXPECT_NE(check_prices(simulate(2, 0), kPaths).find("intervals hold"), std::string::npos);
}

TEST(BenchProductCheck, AcceptsOnlyTheProduct) {
  const std::vector<float> a = {1, 2, 3, 4};
  const std::vector<float> b = {5, 6, 7, 8};
  const auto check = [&](const std::vector<float>& c) {
    return check_exact_product(2, a.data(), b.data(), c.data());
  };
  EXPECT_EQ(check({19, 22, 43, 50}), "");
  EXPECT_NE(check({22, 19, 43, 50}), "");
  EXPECT_NE(check({19, 22, 43, NAN}), "");
}

TEST(BenchProductElement, FollowsTheLayoutOfA) {
  const auto position = [](size_t index) { return static_cast<double>(index); };
  EXPECT_EQ(product_element({2, 2, 3, false}, position, position, 3), 3 * 1 + 4 * 3 + 5 * 5);
  EXPECT_EQ(product_element({2, 2, 3, true}, position, position, 3), 1 * 1 + 3 * 3 + 5 * 5);
}

TEST(BenchShortFloats, HaveTheStandardBits) {
  EXPECT_EQ(fp16_bits(0), 0);
  EXPECT_EQ(fp16_bits(-1), 0xbc00);
  EXPECT_EQ(fp16_bits(1.0F / 1024), 0x1400);
  EXPECT_EQ(fp16_bits(1023.0F / 1024), 0x3bfe);
  EXPECT_EQ(bf16_bits(-0.75F), 0xbf40);
}

TEST(BenchChain, VisitsEverySlotBeforeItRepeats) {
  const std::vector<unsigned> next = random_cycle(1000);
  std::set<unsigned> visited;
  for (size_t steps = 0; steps < next.size(); ++steps) visited.insert(slot_after(next, steps));
  EXPECT_EQ(visited.size(), next.size());
  EXPECT_EQ(next[slot_after(next, 999)], 0U);
}

TEST(BenchTensorProduct, EverySumOfTheLongestLaunchIsExact) {
  using P = TensorProduct;
  for (const int input : P::inputs()) ASSERT_LE(std::abs(input), 128);
  // Within a round, a sum strays from its end by no more than all the terms.
  for (const float sum : P::answer(P::kMostRounds))
    ASSERT_LT(std::fabs(sum) + P::kDepth * 128 * 128, 1 << 23);
}

TEST(BenchTensorProduct, AMissedRoundChangesNearlyEveryElement) {
  const std::vector<float> right = TensorProduct::answer(4096);
  const std::vector<float> short_of_one = TensorProduct::answer(4095);
  size_t same = 0;
  for (size_t i = 0; i < right.size(); ++i) same += right[i] == short_of_one[i] ? 1 : 0;
  EXPECT_LT(same, right.size() / 100);
}

}  // namespace
}  // namespace bench
