#include "exec/ssh.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>

#include "exec/host.hpp"
#include "util/error.hpp"

namespace gpujob::exec {
namespace {

using std::chrono::seconds;
constexpr seconds kLocalDeadline{20};
constexpr seconds kUnattendedLoginDeadline{60};

void check_name(std::string_view key, const std::string& name) {
  constexpr std::string_view kAllowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-:@[]";
  if (name.empty() || name.starts_with('-') || contains(name, "@-") ||
      name.find_first_not_of(kAllowed) != std::string::npos) {
    throw Error("login." + std::string(key) + " cannot be '" + name + "'",
                "use letters, digits, dots and hyphens, with no hyphen first; anything else "
                "belongs in ~/.ssh/config, under an alias");
  }
}

// The network failed before any password or key was judged, so another try does no harm.
bool failed_on_the_way(const std::string& errors) {
  const std::string text = lower(errors);
  const auto mentions = [&](std::initializer_list<std::string_view> phrases) {
    return std::any_of(phrases.begin(), phrases.end(),
                       [&](std::string_view phrase) { return contains(text, phrase); });
  };
  return !mentions({"permission denied", "authentication fail", "host key verification"}) &&
         mentions({"connect to host", "could not resolve", "timed out", "connection closed",
                   "connection reset", "connect failed", "broken pipe"});
}

// What `ssh -G` says would apply to this host. Before OpenSSH 6.8, nothing.
std::map<std::string, std::string> effective_settings(const Strings& command) {
  std::map<std::string, std::string> settings;
  for (const std::string& line :
       split_lines(run({.words = command, .deadline = kLocalDeadline}).out)) {
    const Strings words = split_words(line);
    if (words.size() > 1 && words[1] != "none") settings[words[0]] = words[1];
  }
  return settings;
}

}  // namespace

void check_ssh_target(const SshTarget& target) {
  check_name("host", target.host);
  if (!target.user.empty()) check_name("user", target.user);
  for (const std::string& jump : target.jump) check_name("jump", jump);
}

Strings ssh_route(const SshTarget& target) {
  check_ssh_target(target);
  Strings words;
  Strings jumps;
  for (const std::string& jump : target.jump) {
    jumps.push_back(target.user.empty() || contains(jump, "@") ? jump : target.user + "@" + jump);
  }
  if (!jumps.empty()) words.insert(words.end(), {"-J", join(jumps, ",")});
  if (!target.user.empty()) words.insert(words.end(), {"-l", target.user});
  if (target.port) words.insert(words.end(), {"-p", std::to_string(*target.port)});
  words.insert(words.end(), {"--", target.host});
  return words;
}

SshSession::SshSession(SshTarget target) : target_(std::move(target)) {}

SshSession::~SshSession() {
  if (socket_folder_.empty()) return;
  const std::string socket = own_socket();
  try {
    if (::access(socket.c_str(), F_OK) == 0) {
      exec::run(
          {.words = ssh({"-O", "exit"}), .deadline = kLocalDeadline, .outlasts_ctrl_c = true});
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): an idle master ends by itself
  }
  ::unlink(socket.c_str());
  ::rmdir(socket_folder_.c_str());
}

// A master removes its socket when it ends.
bool SshSession::logged_in() const {
  return logged_in_ && (socket_folder_.empty() || ::access(own_socket().c_str(), F_OK) == 0);
}

Strings SshSession::ssh(Strings options, const std::string& remote_command) const {
  options.insert(options.begin(), "ssh");
  options.insert(options.end(), options_.begin(), options_.end());
  for (std::string& word : ssh_route(target_)) options.push_back(std::move(word));
  if (!remote_command.empty()) options.push_back(remote_command);
  return options;
}

void SshSession::read_configuration() {
  auto settings = effective_settings(ssh({"-G"}));
  proxied_ = settings.contains("proxyjump") || settings.contains("proxycommand");
  const bool master_persists = settings["controlmaster"].starts_with("auto") &&
                               !has(Strings{"", "no"}, settings["controlpersist"]);
  const bool has_master =
      settings.contains("controlpath") &&
      (master_persists ||
       exec::run({.words = ssh({"-O", "check"}), .deadline = kLocalDeadline}).status == 0);

  if (!has_master) {
    // Not under $TMPDIR or the home folder: a socket's path may have only about 100 bytes.
    std::string folder = "/tmp/gpujob-ssh-XXXXXX";
    if (::mkdtemp(folder.data()) == nullptr) {
      throw Error("cannot make a folder in /tmp: " + std::string(std::strerror(errno)), "",
                  ErrorKind::outcome_unknown);
    }
    socket_folder_ = folder;
    options_ = {"-oControlPath=" + own_socket(), "-oClearAllForwardings=yes"};
  }
  options_.insert(options_.end(), {"-oServerAliveInterval=15", "-oServerAliveCountMax=3"});
  if (settings.contains("remotecommand")) options_.emplace_back("-oRemoteCommand=none");
}

Finished SshSession::log_in(const TerminalTurn& with_terminal) {
  const bool may_prompt = with_terminal != nullptr;
  if (options_.empty()) read_configuration();
  Strings options{"-T", "-x"};
  if (!socket_folder_.empty()) {
    options.insert(options.end(), {"-oControlMaster=auto", "-oControlPersist=300"});
  }
  if (!may_prompt) options.emplace_back("-oBatchMode=yes");
  // This timeout would also run while the user types a code for a jump host.
  if (!may_prompt || !proxied_) options.emplace_back("-oConnectTimeout=20");

  Finished finished = exec::run({.words = ssh(options, "true"),
                                 .deadline = kUnattendedLoginDeadline,
                                 .with_terminal = with_terminal});
  const bool exited = finished.ending == Finished::Ending::exited && !interrupted();
  logged_in_ = exited && finished.status != kSshFailure;
  refused_ = exited && !logged_in_ && !failed_on_the_way(finished.err);
  return finished;
}

Finished SshSession::run(const std::string& remote_command, std::string input, seconds deadline) {
  const Strings options{"-T", "-x", "-oControlMaster=no", "-oBatchMode=yes"};
  Strings words = ssh(options, remote_command);
  if (!socket_folder_.empty()) {
    // If the master has gone, ssh must fail rather than try a login that nobody attends.
    words = {"ssh", "-oProxyCommand=false"};
    words.insert(words.end(), options.begin(), options.end());
    words.insert(words.end(), options_.begin(), options_.end());
    words.insert(words.end(), {"--", target_.host, remote_command});
  }
  Finished finished = exec::run({.words = words, .input = std::move(input), .deadline = deadline});
  if (finished.status == kSshFailure) logged_in_ = false;
  return finished;
}

int SshSession::run_on_terminal(const std::string& remote_command) {
  if (options_.empty()) read_configuration();
  return exec::run_on_terminal(ssh({"-t"}, remote_command));
}

}  // namespace gpujob::exec
