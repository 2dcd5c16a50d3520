// The main function of each GPU test. One command builds one:
//   nvcc -std=c++11 -O3 -I. main.cpp harness/session.cu suites/stream.cu -ldl
#include "harness/session.h"

namespace {

void run_on_gpu(const bench::Arguments& arguments, bench::Recorder& recorder) {
  bench::Session session(arguments, recorder, arguments.number("--gpu", 0));
  bench::run_test(session);
  session.finish();
}

}  // namespace

int main(int argc, char** argv) { return bench::run_program(argc, argv, run_on_gpu); }
