// NCCL, and the memory and events of the CUDA driver, for tests without a GPU. It is linked with
// fake_driver.cpp into one library that has both names.
// Ranks really add up their arrays, through a file in $FAKE_NCCL_FOLDER. No time is measured: each
// call moves a clock of the library's own, as far as the slowest rank's link would take.
// $FAKE_NCCL_FOLDER/NODE plants a fault: a rate in GB/s, or "wrong", "error", "hang" or "alarm",
// which is a hang whose time is up at once. With FAKE_NCCL_NET=Socket, the network is TCP.
// $FAKE_NVLINKS gives each card so many NVLinks, and PCIe 4.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>

namespace {

constexpr std::size_t kMemoryBytes = 256 << 10;
constexpr double kSoundGbs = 20;

struct Seat {
  double gbs;
  char host[64];
  char fault[16];
  unsigned words[kMemoryBytes / 4 / sizeof(unsigned)];
};

struct Table {
  std::atomic<long> arrivals;
  Seat first_seat;
};

struct Communicator {
  int rank = 0;
  int ranks = 0;
  long barriers = 0;
  Table* table = nullptr;

  Seat& seat(int index) const { return (&table->first_seat)[index]; }

  void wait_for_all() {
    ++table->arrivals;
    ++barriers;
    for (useconds_t pause = 50; table->arrivals < barriers * ranks; pause += pause / 4)
      usleep(std::min<useconds_t>(pause, 20000));
  }
};

double clock_ms = 0;

std::string setting(const char* name, const char* otherwise = "") {
  const char* const value = std::getenv(name);
  return value == nullptr ? otherwise : value;
}

}  // namespace

extern "C" {

int cuDevicePrimaryCtxRetain(void** /*context*/, int /*device*/) { return 0; }
int cuCtxSetCurrent(void* /*context*/) { return 0; }
int cuStreamCreate(void** /*stream*/, unsigned /*flags*/) { return 0; }
int cuEventSynchronize(double* /*event*/) { return 0; }

int cuEventCreate(double** event, unsigned /*flags*/) {
  *event = new double();
  return 0;
}

int cuEventRecord(double* event, void* /*stream*/) {
  *event = clock_ms;
  return 0;
}

int cuEventElapsedTime(float* milliseconds, const double* start, const double* stop) {
  *milliseconds = static_cast<float>(*stop - *start);
  return 0;
}

int cuMemGetInfo_v2(std::size_t* available, std::size_t* total) {
  *available = *total = kMemoryBytes;
  return 0;
}

int cuMemAlloc_v2(void** data, std::size_t bytes) {
  *data = std::malloc(bytes);
  return 0;
}

int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
  return 0;
}

int cuMemcpyDtoH_v2(void* to, const void* from, std::size_t bytes) {
  return cuMemcpyHtoD_v2(to, from, bytes);
}

int cuMemsetD32_v2(unsigned* data, unsigned value, std::size_t words) {
  std::fill_n(data, words, value);
  return 0;
}

int nvmlDeviceGetNvLinkState(void* /*card*/, int link, unsigned* active) {
  *active = link < std::atoi(setting("FAKE_NVLINKS").c_str()) ? 1 : 0;
  return setting("FAKE_NVLINKS").empty() ? 3 : 0;
}

int nvmlDeviceGetMaxPcieLinkGeneration(void* /*card*/, unsigned* generation) {
  *generation = 4;
  return setting("FAKE_NVLINKS").empty() ? 3 : 0;
}

int nvmlDeviceGetMaxPcieLinkWidth(void* /*card*/, unsigned* lanes) {
  *lanes = 16;
  return setting("FAKE_NVLINKS").empty() ? 3 : 0;
}

struct UniqueId {
  char file[128];
};

int ncclGetVersion(int* version) {
  *version = 22703;
  return 0;
}

const char* ncclGetErrorString(int /*status*/) { return "unhandled system error (run with a log)"; }

int ncclGetUniqueId(UniqueId* id) {
  std::snprintf(id->file, sizeof id->file, "%s/table-XXXXXX", setting("FAKE_NCCL_FOLDER").c_str());
  return close(mkstemp(id->file)) == 0 ? 0 : 2;
}

int ncclCommInitRank(Communicator** made, int ranks, UniqueId id, int rank) {
  const std::string host = setting("NCCL_HOSTID");
  std::string fault;
  std::ifstream(setting("FAKE_NCCL_FOLDER") + "/" + host.substr(0, host.find('-'))) >> fault;
  const std::size_t bytes = sizeof(Table) + ranks * sizeof(Seat);
  const int file = open(id.file, O_RDWR);
  if (fault == "error" || ftruncate(file, static_cast<off_t>(bytes)) != 0) return 2;
  void* const shared = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  Communicator& all = *(*made = new Communicator{rank, ranks, 0, static_cast<Table*>(shared)});
  Seat& own = all.seat(rank);
  own.gbs = std::atof(fault.c_str()) > 0 ? std::atof(fault.c_str()) : kSoundGbs;
  host.copy(own.host, sizeof own.host - 1);
  fault.copy(own.fault, sizeof own.fault - 1);
  all.wait_for_all();
  if (rank == 0) unlink(id.file);

  const int next = (rank + 1) % ranks;
  std::ofstream(setting("NCCL_DEBUG_FILE"))
      << "n:1:1 [0] NCCL INFO Channel 00/0 : " << rank << "[0] -> " << next << "[0] "
      << (host == all.seat(next).host
              ? "via P2P/CUMEM\n"
              : "[send] via NET/" + setting("FAKE_NCCL_NET", "IB") + "/0\n");
  if (fault == "alarm") std::raise(SIGALRM);
  while (fault == "hang") pause();
  return 0;
}

int ncclAllReduce(const unsigned* in, unsigned* out, std::size_t words, int /*type*/, int operation,
                  Communicator* all, void* /*stream*/) {
  std::copy_n(in, words, all->seat(all->rank).words);
  all->wait_for_all();
  std::copy_n(all->seat(0).words, words, out);
  double gbs = all->seat(0).gbs;
  for (int rank = 1; rank < all->ranks; ++rank) {
    const Seat& seat = all->seat(rank);
    gbs = std::min(gbs, seat.gbs);
    std::transform(out, out + words, seat.words, out, [&](unsigned a, unsigned b) {
      return operation == 0 ? a + b : operation == 2 ? std::max(a, b) : std::min(a, b);
    });
  }
  if (operation == 0 && std::strcmp(all->seat(all->rank).fault, "wrong") == 0) out[words / 2] ^= 8;
  all->wait_for_all();
  clock_ms += 2.0 * (all->ranks - 1) / all->ranks * 4 * static_cast<double>(words) / gbs / 1e6;
  return 0;
}

int ncclCommDestroy(Communicator* all) {
  delete all;
  return 0;
}
}
