#include <gmock/gmock.h>

#include <random>

#include "network/outcome.h"
#include "network/pairing.h"

namespace bench {
namespace {

using Pairs = std::set<Pairing::Pair>;

// Gives all the pairs that met, each with its smaller node first. A pair has its slower node's
// rate.
Pairs play(const std::vector<double>& rates, bool every_pair) {
  Pairing pairing(rates.size(), every_pair);
  Pairs met;
  for (size_t round = 0; round < pairing.rounds(); ++round) {
    std::set<size_t> busy;
    for (const Pairing::Pair& pair : pairing.pairs_of(round)) {
      EXPECT_TRUE(busy.insert(pair.first).second && busy.insert(pair.second).second);
      EXPECT_TRUE(met.insert(std::minmax(pair.first, pair.second)).second) << rates.size();
      pairing.record(pair, std::min(rates.at(pair.first), rates.at(pair.second)));
    }
  }
  return met;
}

TEST(Pairing, ATournamentHasEveryPairOnce) {
  for (size_t nodes = 2; nodes < 40; ++nodes)
    EXPECT_EQ(play(std::vector<double>(nodes, 1), true).size(), nodes * (nodes - 1) / 2);
}

TEST(Pairing, ATournamentInWhichNothingWorksEndsEarly) {
  EXPECT_EQ(play(std::vector<double>(20, 0), true).size(), 3 * 10);
}

// That is what it takes to clear the sound nodes and to blame the others.
TEST(Pairing, WhileUnderAFifthAreBadEveryNodeMeetsASoundOne) {
  std::mt19937 random(15);
  for (int trial = 0; trial < 3000; ++trial) {
    std::vector<double> rates(3 + random() % 70);
    for (double& rate : rates) rate = 20 + static_cast<double>(random() % 100) / 100;
    for (size_t bad = random() % (2 + (rates.size() - 3) / 6); bad > 0; --bad)
      rates[random() % rates.size()] = random() % 2 == 0 ? 0 : static_cast<double>(random() % 14);
    std::set<size_t> witnessed;
    for (const Pairing::Pair& pair : play(rates, false)) {
      if (rates[pair.first] >= 20) witnessed.insert(pair.second);
      if (rates[pair.second] >= 20) witnessed.insert(pair.first);
    }
    ASSERT_EQ(witnessed.size(), rates.size()) << testing::PrintToString(rates);
  }
}

// The lines have the forms of NCCL's src/transport/, in 2.8 and 2.30.
TEST(NcclLog, NamesEachPathOnce) {
  const std::vector<std::pair<std::string, std::string>> lines{
      {"Channel 00/0 : 0[0] -> 1[1] via P2P/CUMEM/read", "P2P"},
      {"Channel 00 : 1[3b000] -> 0[1a000] via direct shared memory", "SHM"},
      {"Channel 01 : 0[0] -> 1[1] via SHM/direct/direct", "SHM"},
      {"Channel 00/0 : 0[0] -> 8[0] [send] via NET/IB/2(3)/GDRDMA(PCI)", "NET/IB/GDRDMA"},
      {"Channel 00/0 : 1[0] -> 0[0] [receive] via NET/Socket/0", "NET/Socket"},
      {"Channel 00/0 : 0[0] -> 4[0] [send] via NET/AWS Libfabric/0", "NET/AWS Libfabric"},
      {"NET/IB : No device found via sysfs", ""},
      {"cut short via ", ""}};
  for (const auto& line : lines) {
    Outcome outcome;
    outcome.read_log("g1:7:7 [0] NCCL INFO " + line.first + "\n" + line.first);
    EXPECT_EQ(outcome.path(), line.second);
  }
}

TEST(RankReports, TheSlowestRankAndTheGravestFailureCount) {
  Outcome outcome;
  outcome.read_report("point 1024 0.5 0 7\nerror the peer is gone\n");
  outcome.read_report("point 1024 0.25 0 7\nwrong_answer 1 of 256\nerror later\npoint 4096 0.");
  EXPECT_EQ(outcome.seconds.size(), 1);
  EXPECT_EQ(outcome.seconds[1024].median, 0.5);
  EXPECT_EQ(outcome.failure + ": " + outcome.reason, "wrong_answer: 1 of 256");
}

TEST(BusBandwidth, IsThatOfNcclTests) {
  EXPECT_DOUBLE_EQ(bus_gigabytes(1000000000, 2), 1);
  EXPECT_DOUBLE_EQ(bus_gigabytes(1000000000, 8), 1.75);
}

}  // namespace
}  // namespace bench
