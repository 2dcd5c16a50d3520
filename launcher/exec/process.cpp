#include "exec/process.hpp"

// Boost.Asio 1.74 uses std::exchange without including it.
#include <utility>

#if __has_include(<boost/process/v1/child.hpp>)
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
#include <boost/process/v1/search_path.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/search_path.hpp>
namespace process = boost::process;
#endif

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "exec/host.hpp"
#include "util/error.hpp"

namespace gpujob::exec {
namespace {

using Clock = std::chrono::steady_clock;
constexpr int kSignalStatus = 128;

// Close-on-exec, or the children of other threads would hold it open.
class Pipe {
 public:
  Pipe() {
    if (::pipe2(ends_.data(), O_CLOEXEC) != 0) {
      throw Error(std::string("cannot make a pipe: ") + std::strerror(errno), "",
                  ErrorKind::outcome_unknown);
    }
  }
  ~Pipe() {
    close_reading();
    close_writing();
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  int reading() const { return ends_[0]; }
  int writing() const { return ends_[1]; }
  void close_reading() { close_end(ends_[0]); }
  void close_writing() { close_end(ends_[1]); }

  // What can be read without waiting, up to a limit. Closes the pipe at its end.
  std::string take() {
    std::array<char, 65536> buffer;
    pollfd ready{reading(), POLLIN, 0};
    if (::poll(&ready, 1, 0) <= 0) return {};
    const ssize_t count = ::read(reading(), buffer.data(), buffer.size());
    if (count == 0) close_reading();
    return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
  }

  // Writes what fits, and closes the pipe after the last byte.
  void give(std::string_view& rest) {
    if (writing() < 0) return;
    const ssize_t count = ::write(writing(), rest.data(), rest.size());
    if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
    if (rest.empty()) close_writing();
  }

 private:
  static void close_end(int& end) {
    if (end >= 0) ::close(std::exchange(end, -1));
  }

  std::array<int, 2> ends_{-1, -1};
};

template <class InChild>
process::child spawn(const Strings& words, InChild in_child) {
  const auto program = process::search_path(words.at(0));
  if (program.empty()) {
    throw Error("cannot find " + words[0], "install it, or add its folder to PATH",
                ErrorKind::failed);
  }
  // Boost's own pipe to the child is not close-on-exec at first, so only one thread may fork.
  static std::mutex forking;
  const std::scoped_lock lock(forking);
  try {
    return process::child(
        process::exe = program.string(), process::args = Strings(words.begin() + 1, words.end()),
        process::extend::on_exec_setup = [&](auto&) { in_child(); });
  } catch (const std::system_error& error) {
    throw Error("cannot start " + words[0] + ": " + error.what(), "", ErrorKind::outcome_unknown);
  }
}

int exit_status(const process::child& child) {
  const int status = child.native_exit_code();
  return WIFSIGNALED(status) ? kSignalStatus + WTERMSIG(status) : WEXITSTATUS(status);
}

std::optional<Finished::Ending> reason_to_give_up(const Command& command, const Finished& so_far,
                                                  Clock::time_point start) {
  if (interrupted() && !command.outlasts_ctrl_c) return Finished::Ending::interrupted;
  if (command.deadline && Clock::now() - start > *command.deadline) {
    return Finished::Ending::deadline;
  }
  if (so_far.out.size() + so_far.err.size() > kMaxOutputBytes) {
    return Finished::Ending::too_much_output;
  }
  return std::nullopt;
}

}  // namespace

Finished run(const Command& command) {
  // The reading end of `in` stays open here too, so writing to a dead child raises no SIGPIPE.
  Pipe in;
  Pipe out;
  Pipe err;
  process::child child = spawn(command.words, [&] {
    ::dup2(in.reading(), STDIN_FILENO);
    ::dup2(out.writing(), STDOUT_FILENO);
    ::dup2(err.writing(), STDERR_FILENO);
    if (!command.may_prompt) ::setsid();
  });
  out.close_writing();
  err.close_writing();
  ::fcntl(in.writing(), F_SETFL, O_NONBLOCK);

  Finished finished;
  std::string_view input = command.input;
  const Clock::time_point start = Clock::now();
  for (bool more = true; more;) {
    const bool running = child.running();
    in.give(input);
    const std::string new_out = out.take();
    const std::string new_err = err.take();
    finished.out += new_out;
    finished.err += new_err;
    if (command.may_prompt) std::fputs(printable(replace_all(new_err, "\r", "")).c_str(), stderr);
    more = running || !new_out.empty() || !new_err.empty();

    if (const auto ending = reason_to_give_up(command, finished, start); ending && more) {
      // A prompt must be left to put the terminal back in order.
      if (running) ::kill(child.id(), command.may_prompt ? SIGTERM : SIGKILL);
      finished.ending = *ending;
      break;
    }
    std::array<pollfd, 3> pipes{
        {{in.writing(), POLLOUT, 0}, {out.reading(), POLLIN, 0}, {err.reading(), POLLIN, 0}}};
    if (running) ::poll(pipes.data(), pipes.size(), out.reading() < 0 ? 2 : 50);
  }
  child.wait();
  finished.status = exit_status(child);
  return finished;
}

int run_on_terminal(const Strings& words) {
  std::fflush(nullptr);
  const InterruptScope ctrl_c_is_the_childs;
  process::child child = spawn(words, [] {});
  child.wait();
  return exit_status(child);
}

}  // namespace gpujob::exec
