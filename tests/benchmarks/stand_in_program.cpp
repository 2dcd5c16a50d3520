// A GPU test without a GPU: it meets the other cards' processes as the real tests do, and sleeps.
// STAND_IN_SECONDS gives each step's time, as in "stream=1.4 transfer=0.8 turn=1.5 together=0.9".
// Within its turn or its burn, the card HANGING_GPU hangs and the card CRASHING_GPU crashes.
// STAND_IN_LINES asks for that many long records.
#include <cstdlib>
#include <sstream>

#include "harness/program.h"
#include "harness/team.h"

namespace {

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void spend(const std::string& step) {
  std::istringstream steps(variable("STAND_IN_SECONDS"));
  for (std::string each; steps >> each;) {
    if (each.rfind(step + "=", 0) == 0)
      usleep(static_cast<useconds_t>(1e6 * std::stod(each.substr(step.size() + 1))));
  }
}

void stand_in(const bench::Arguments& arguments, bench::Recorder& recorder) {
  const std::string test = arguments.text("--test", "");
  const std::string gpu = arguments.text("--gpu", "");
  bench::Team team(arguments);
  const auto work = [&](const std::string& step, int gpus) {
    recorder.ok(bench::Result("start_" + step).value(gpus, "gpus"));
    if (gpu == variable("HANGING_GPU")) pause();
    if (gpu == variable("CRASHING_GPU")) std::raise(SIGKILL);
    spend(step);
    recorder.ok(bench::Result("end_" + step).value(gpus, "gpus"));
  };
  spend(test);
  if (test == "burn") work("load", team.meet());
  if (test == "transfer") team.take_turn([&] { work("turn", 1); });
  if (test == "transfer" && team.size() > 1) work("together", team.meet());
  for (int left = std::stoi("0" + variable("STAND_IN_LINES")); left > 0; --left)
    recorder.facts(bench::Fields().text("long", std::string(9000, gpu.at(0))));
}

}  // namespace

int main(int argc, char** argv) { return bench::run_program(argc, argv, stand_in); }
