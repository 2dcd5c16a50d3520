#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "harness/numa.h"
#include "harness/peaks.h"
#include "harness/recorder.h"
#include "harness/tensor_peaks.h"
#include "harness/work_split.h"

namespace bench {
namespace {

TEST(BenchStatistics, MedianOfAnEvenCountIsBetweenTheMiddleTwo) {
  EXPECT_DOUBLE_EQ(summarize({4, 1, 3, 2}).median, 2.5);
  EXPECT_DOUBLE_EQ(summarize({4, 1, 3, 2}).smallest, 1);
  EXPECT_DOUBLE_EQ(summarize({7}).median, 7);
  EXPECT_THROW(summarize({}), std::invalid_argument);
}

TEST(BenchStatistics, NoiseSeesSpreadButNotOneInterruption) {
  EXPECT_DOUBLE_EQ(summarize({1, 1, 1, 1, 1, 1, 1, 50}).noise, 0);
  EXPECT_NEAR(summarize({8, 9, 10, 11, 12}).noise, 0.2 / 1.349, 1e-12);
}

TEST(BenchStatistics, StopsWhenQuietOrOutOfTime) {
  const Budget budget = {0, 0.1, 1};
  const std::vector<double> quiet(10, 1);
  const std::vector<double> noisy = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  EXPECT_FALSE(enough_samples(quiet, 0.05, budget));
  EXPECT_TRUE(enough_samples(quiet, 0.1, budget));
  EXPECT_FALSE(enough_samples({1, 1, 1}, 0.5, budget));
  EXPECT_FALSE(enough_samples(noisy, 0.5, budget));
  EXPECT_TRUE(enough_samples(noisy, 1, budget));
  EXPECT_FALSE(enough_samples({1, 1}, 9, budget));
}

TEST(BenchStatistics, TheWarmUpIsNotASample) {
  int calls = 0;
  const Summary summary = sample_until_quiet([&] { return ++calls == 1 ? 0.5 : 2.0; }, {0, 0, 0});
  EXPECT_EQ(summary.samples, 3U);
  EXPECT_DOUBLE_EQ(summary.smallest, 2);
}

TEST(BenchPeaks, AgreeWithDataSheets) {
  EXPECT_NEAR(memory_peak_gbs(2600, 320), 208, 0.5);
  EXPECT_NEAR(arithmetic_peak_gflops(13, fp32_lanes_per_sm(35), 706), 3524, 1);
  EXPECT_NEAR(arithmetic_peak_gflops(13, fp64_lanes_per_sm(35, "Tesla K20m"), 706), 1175, 1);
  EXPECT_NEAR(arithmetic_peak_gflops(14, fp64_lanes_per_sm(20, "Tesla M2070"), 1150), 515, 1);
  EXPECT_NEAR(arithmetic_peak_gflops(68, fp32_lanes_per_sm(75), 1545), 13450, 5);
  EXPECT_NEAR(arithmetic_peak_gflops(68, fp64_lanes_per_sm(75, "GeForce"), 1545), 420, 1);
  EXPECT_NEAR(arithmetic_peak_gflops(108, fp64_lanes_per_sm(80, "A100"), 1410), 9746, 1);
  EXPECT_NEAR(pcie_peak_gbs(3, 16), 15.75, 0.01);
}

TEST(BenchPeaks, AreUnknownForAnUnknownCard) {
  EXPECT_EQ(fp32_lanes_per_sm(130), 0);
  EXPECT_EQ(fp64_lanes_per_sm(130, "future"), 0);
  EXPECT_EQ(pcie_peak_gbs(-1, -1), 0);
}

TensorPeaks peaks_of(int architecture, const std::string& name) {
  return find_tensor_peaks("benchmarks/tensor-peaks.csv", architecture, name);
}

TEST(BenchTensorPeaks, AgreeWithDataSheets) {
  const auto teraflops = [](int architecture, const char* name, int sms, double mhz) {
    return tensor_peak_gflops(sms, peaks_of(architecture, name).fp16, mhz) / 1e3;
  };
  EXPECT_NEAR(teraflops(70, "Tesla V100-SXM2-16GB", 80, 1530), 125, 0.5);
  EXPECT_NEAR(teraflops(75, "Tesla T4", 40, 1590), 65, 0.5);
  EXPECT_NEAR(teraflops(80, "NVIDIA A100-PCIE-40GB", 108, 1410), 312, 0.5);
  EXPECT_NEAR(teraflops(86, "NVIDIA A40", 84, 1740), 149.7, 0.5);
  EXPECT_NEAR(teraflops(89, "NVIDIA GeForce RTX 4090", 128, 2520), 165.2, 0.5);
  EXPECT_NEAR(teraflops(89, "NVIDIA L40", 142, 2490), 181, 0.5);
  EXPECT_NEAR(teraflops(89, "NVIDIA L40S", 142, 2490), 362, 0.5);
  EXPECT_NEAR(teraflops(90, "NVIDIA H100 80GB HBM3", 132, 1830), 989.4, 0.5);
}

TEST(BenchTensorPeaks, SayWhereThePortableInstructionsFallShort) {
  EXPECT_TRUE(peaks_of(90, "NVIDIA H200").beyond_portable);
  EXPECT_FALSE(peaks_of(80, "NVIDIA A30").beyond_portable);
}

TEST(BenchTensorPeaks, AreUnknownWithoutARow) {
  EXPECT_EQ(peaks_of(75, "NVIDIA GeForce GTX 1660").fp16, 0);
  EXPECT_EQ(peaks_of(130, "future").fp16, 0);
  EXPECT_EQ(find_tensor_peaks("absent.csv", 90, "NVIDIA H200").fp16, 0);
}

TEST(BenchNuma, NearCpusStayWithinTheJobs) {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  for (const int cpu : {3, 4, 8}) CPU_SET(cpu, &allowed);
  const cpu_set_t near = cpus_in_both("0-3,8", allowed);
  EXPECT_EQ(CPU_COUNT(&near), 2);
  EXPECT_FALSE(CPU_ISSET(4, &near));
  const cpu_set_t none = cpus_in_both("", allowed);
  EXPECT_EQ(CPU_COUNT(&none), 0);
}

TEST(BenchWorkSplit, FasterWorkersGetMoreAndNothingIsLost) {
  const std::vector<Share> shares = split_work(101, {1, 3, 1});
  ASSERT_EQ(shares.size(), 3U);
  EXPECT_EQ(shares[0].count, 20U);
  EXPECT_EQ(shares[1].first, 20U);
  EXPECT_EQ(shares[1].count, 61U);
  EXPECT_EQ(shares[2].first + shares[2].count, 101U);
  EXPECT_THROW(split_work(8, {1, NAN}), std::invalid_argument);
  EXPECT_THROW(split_work(8, {}), std::invalid_argument);
}

TEST(BenchWorkSplit, MergingKeepsTheOrderAndRefusesGaps) {
  const std::vector<Share> shares = split_work(3, {2, 1});
  EXPECT_EQ(merge_work<int>(shares, {{1, 2}, {3}}), (std::vector<int>{1, 2, 3}));
  EXPECT_THROW(merge_work<int>(shares, {{1}, {3}}), std::invalid_argument);
  EXPECT_THROW(merge_work<int>({{0, 1}, {2, 1}}, {{1}, {3}}), std::invalid_argument);
}

TEST(BenchWorkSplit, EfficiencyIsAgainstTheSumOfUnequalWorkers) {
  EXPECT_DOUBLE_EQ(scaling_efficiency(30, {10, 30}), 0.75);
}

TEST(BenchFields, EscapeTextAndKeepLargeCountsWhole) {
  EXPECT_EQ(Fields().text("a", "x\"\\\n").number("b", 85899345920).positive("c", -1).json(),
            R"({"a":"x\"\\ ","b":85899345920})");
}

class BenchRecorder : public testing::Test {
 protected:
  ~BenchRecorder() override {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
  }

  std::string written() const {
    std::ostringstream text;
    text << std::ifstream(path_).rdbuf();
    return text.str();
  }

  const std::string path_ = testing::TempDir() + "bench-records-" + std::to_string(getpid());
  const std::string output_ = "--output=" + path_;
  const char* const argv_[5] = {"program", output_.c_str(), "--node=g1", "--gpu=1", "--test=t"};
  Recorder recorder_{Arguments(5, argv_)};
};

TEST_F(BenchRecorder, ARightAnswerCarriesItsFigure) {
  recorder_.checked(Result("m").point("n", 4).bandwidth(2000000000, {0.5, 0.4, 0.01, 9}).peak(8),
                    "");
  EXPECT_EQ(written(),
            R"({"type":"result","node":"g1","gpu":1,"test":"t","metric":"m","params":{"n":4},)"
            R"("value":4,"unit":"GB/s","noise":0.01,"samples":9,"quiet":false,"peak_share":0.5,)"
            R"("series":"n","bytes_moved":2000000000,"status":"ok"})"
            "\n");
  EXPECT_EQ(recorder_.exit_status(), 0);
}

TEST_F(BenchRecorder, AWrongAnswerCarriesNone) {
  recorder_.checked(Result("m").value(4, "ms"), "off by one");
  EXPECT_EQ(written(),
            R"({"type":"result","node":"g1","gpu":1,"test":"t","metric":"m","params":{},)"
            R"("status":"failed","failure":"wrong_answer","reason":"off by one"})"
            "\n");
  EXPECT_EQ(recorder_.exit_status(), 1);
}

TEST_F(BenchRecorder, ATimeOfZeroIsAFailureAndNotAnInfiniteRate) {
  recorder_.ok(Result("m").rate(1, {0, 0, 0, 3}, "GB/s"));
  EXPECT_EQ(recorder_.exit_status(), 1);
}

}  // namespace
}  // namespace bench
