#include <fmt/core.h>

#include "plan/resolve.hpp"
#include "port/demands.hpp"
#include "port/size.hpp"
#include "util/error.hpp"

// The job's queue, card, account and toolkit on the new site, by the resolver.
namespace gpujob::port {
namespace {

constexpr std::string_view kWordsForAnyGpu = "gpu gpus hasgpu gpgpu nvidia cuda";
constexpr std::string_view kSomeAccount = "PROJECT";

bool selects(const Site& site, const std::string& word, bool or_by_type) {
  return std::ranges::any_of(site.queues, [&](const Queue& queue) {
    return has(queue.select_keys, word) ||
           std::ranges::any_of(queue.node_types, [&](const NodeType& node) {
             return has(split_words(node.constraint, "&"), word) ||
                    (or_by_type && node.gpu_type == word);
           });
  });
}

// It grants any request, so that a job which is too large can still be written down.
Site without_limits(Site site) {
  std::ranges::stable_sort(site.queues, std::greater(), [](const Queue& queue) {
    return queue.max_seconds.value_or(kUnlimited);
  });
  site.policy = {};
  for (Queue& queue : site.queues) {
    queue = {.name = queue.name,
             .selected_by = queue.selected_by,
             .use = queue.use,
             .node_types = queue.node_types,
             .toolchains = queue.toolchains,
             .directives = queue.directives,
             .select_keys = queue.select_keys,
             .hidden = queue.hidden};
    for (NodeType& node : queue.node_types) {
      if (node.gpus_per_node != 0) node.gpus_per_node.reset();
      node.cores_per_node = node.count = std::nullopt;
      node.memory_mib.reset();
    }
  }
  return site;
}

class Placement {
 public:
  Placement(Move& move, const Request& choice)
      : move_(move),
        wanted_(move.wanted),
        rewrite_(move.rewrite),
        lenient_(without_limits(move.to)) {
    base_ = {
        .queue = choice.queue, .gpu = choice.gpu, .gpus = 0, .defaults = {.needs_cuda = false}};
    plan::check_offered(move.to, base_, move.job.catalogue);
  }

  void run() {
    take_queue_named_by_qos();
    for (const Option& feature : wanted_.features) read_feature(feature);
    add_what_was_implied();
    take_account_named_by_group();
    settle_account();
    settle_array();
    if (!find_place()) exceed_limits();
    keep_cuda_version();
    for (const Option& feature : unknown_features_) {
      if (!port_demand(move_, feature))
        wanted_.left.push_back({{"", "", feature.line}, feature.name, "", true});
    }
    tell_of_size(move_, request_);
    tell_of_place();
  }

 private:
  std::optional<Plan> resolved(const Site& site, const Request& request) {
    try {
      return plan::resolve(site, request, move_.job.catalogue);
    } catch (const Error& error) {
      problems_ = error.problems();
      return std::nullopt;
    }
  }

  void take_queue_named_by_qos() {
    if (move_.from().queues.front().selected_by != QueueSelector::qos) return;
    std::erase_if(wanted_.left, [&](const sched::Leftover& left) {
      if (left.option.name == "qos")
        wanted_.queue = {left.text, left.option.value, left.option.line};
      return left.option.name == "qos";
    });
  }

  void take_account_named_by_group() {
    if (!wanted_.account.value.empty() || move_.keeps_site()) return;
    std::erase_if(wanted_.left, [&](const sched::Leftover& left) {
      if (left.project.empty()) return false;
      wanted_.account = {left.text, left.project, left.option.line};
      rewrite_.note(left.option.line, "account",
                    left.text + " is taken for the project; the job's files get your own group");
      return true;
    });
  }

  void read_feature(const Option& feature) {
    const std::string& word = feature.value;
    const auto card = find_gpu(known_gpus(move_.from(), move_.job.catalogue), word);
    const bool is_gpu_type = selects(move_.to, word, true) && !selects(move_.to, word, false);
    if (card || is_gpu_type) {
      card_ = {is_gpu_type ? word : card->name, card ? card->name : word, feature.line};
    } else if (one_of(lower(word), kWordsForAnyGpu)) {
      has_gpu_feature_ = true;
    } else if (selects(move_.from(), word, true) &&
               (!move_.keeps_site() || !base_.gpu.empty() || !base_.queue.empty())) {
      rewrite_.note(
          feature.line, "site",
          fmt::format("{} chose {}'s nodes, and is left out", feature.name, move_.from().name));
    } else if ((selects(move_.to, word, false) || move_.keeps_site()) &&
               contains(word, "=") == move_.new_traits().allocation.constraints_are_resources) {
      std::string& constraint = base_.options.constraint;
      const bool is_sites_own = std::ranges::any_of(
          move_.to.queues, [&](const Queue& queue) { return has(queue.select_keys, word); });
      if (!is_sites_own) constraint += (constraint.empty() ? "" : "&") + word;
    } else {
      unknown_features_.push_back(feature);
    }
  }

  void add_what_was_implied() {
    const check::Job& job = move_.job;
    const NodeType& node = job.nodes.empty() ? job.site.queues[0].node_types[0] : job.nodes[0];
    const bool has_whole_nodes = job.queue_has_whole_nodes.value_or(false);
    if (has_whole_nodes && !wanted_.cores) {
      base_.defaults.cpus = node.cores_per_node.value_or(1);
      base_.defaults.node_share = true;
    }
    if (wanted_.gpus) return;
    const bool come_with_nodes =
        job.site.gpu_request == GpuRequest::none ||
        (has_whole_nodes && !job.nodes.empty() && job.traits().allocation.whole_nodes_bring_gpus);
    if (come_with_nodes && node.gpus_per_node) {
      wanted_.gpus =
          sched::Amount{*node.gpus_per_node, sched::Amount::Per::node, wanted_.queue.line};
    } else if (has_gpu_feature_ || !card_.name.empty() ||
               contains(lower(wanted_.queue.value), "gpu")) {
      wanted_.gpus = sched::Amount{1, sched::Amount::Per::node, wanted_.queue.line};
      rewrite_.note(
          wanted_.queue.line, "resources",
          "the script chose nodes with GPUs but no number of them, and now asks for one per node");
    } else {
      rewrite_.note(
          0, "resources",
          fmt::format("the script asks for no GPU, and gets none{}",
                      move_.knows_old_site
                          ? ""
                          : "; if its queue gave them unasked, name the old site with --from"));
    }
  }

  void settle_account() {
    const Site& to = move_.to;
    const Option& old = wanted_.account;
    const bool is_plain = is_plain_name(replace_all(replace_all(old.value, "@", ""), ":", ""));
    if (!old.value.empty() && !to.account.empty() && !move_.keeps_site()) {
      rewrite_.note(old.line, "account",
                    fmt::format("the account is {}, from {}'s site file", to.account, to.name));
    } else if (is_plain) {
      base_.options.account = old.value;
      if (!move_.keeps_site())
        rewrite_.note(old.line, "account",
                      fmt::format("the account {} is kept; on {} yours may have another name",
                                  old.value, to.name));
    } else if (!old.value.empty()) {
      rewrite_.mark(old.line, "account", old.name + ": this is no account's name");
    }
    const bool is_needed =
        to.account_rule.required || contains(join(to.directives, " "), "{account}");
    if (!is_needed || !to.account.empty() || !base_.options.account.empty()) return;
    base_.options.account = kSomeAccount;
    rewrite_.mark(0, "account",
                  fmt::format("{} needs an account; write yours for {}", to.name, kSomeAccount));
  }

  void settle_array() {
    if (!move_.is_array()) return;
    base_.options.array = wanted_.array.value;
    if (resolved(lenient_, base_)) return;
    base_.options.array.clear();
    rewrite_.mark(wanted_.array.line, "directive",
                  fmt::format("{}: {}", wanted_.array.name, problems_.front().message));
  }

  // The same card and the queue of the same name come first, where the user has named neither.
  std::vector<Request> candidates() const {
    const std::vector<NodeType>& nodes = move_.job.nodes;
    const auto has_same_card = [&](const NodeType& node) {
      return node.gpu && node.gpu->name == nodes.front().gpu->name;
    };
    const bool had_one_card = !nodes.empty() && std::ranges::all_of(nodes, has_same_card);
    Strings cards{base_.gpu};
    Strings queues{base_.queue};
    if (base_.gpu.empty() && wanted_.gpus && (had_one_card || !card_.name.empty()))
      cards.insert(cards.begin(), card_.name.empty() ? nodes.front().gpu->name : card_.name);
    if (base_.queue.empty() && find_queue(move_.to, wanted_.queue.value))
      queues.insert(queues.begin(), wanted_.queue.value);
    std::vector<Request> requests;
    for (const std::string& card : cards) {
      for (const std::string& queue : queues) {
        for (const int count : node_counts(move_)) {
          requests.push_back(sized(move_, base_, count));
          requests.back().gpu = card;
          requests.back().queue = queue;
        }
      }
    }
    return requests;
  }

  bool find_place() {
    for (Request& request : candidates()) {
      std::optional<Plan> plan = resolved(move_.to, request);
      // Where each GPU comes with a fixed number of cores, the script's own number gives way.
      if (request.cpus && (!plan || plan->queue.cores_per_gpu_fixed)) {
        Request open = request;
        open.cpus.reset();
        std::optional<Plan> fixed = resolved(move_.to, open);
        if (fixed && fixed->queue.cores_per_gpu_fixed) {
          plan = std::move(fixed);
          request = std::move(open);
        }
      }
      if (!plan) continue;
      move_.plan = std::move(*plan);
      request_ = std::move(request);
      return true;
    }
    return false;
  }

  void exceed_limits() {
    request_ = sized(move_, base_, node_counts(move_).front());
    move_.plan = plan::resolve(lenient_, request_, move_.job.catalogue);
    move_.plan.notes.clear();
    site_ = &lenient_;
    request_.queue = move_.plan.queue.name;
    // A queue that is named may admit the job under another account.
    if (std::optional<Plan> plan = resolved(move_.to, request_)) {
      move_.plan = std::move(*plan);
      site_ = &move_.to;
      return;
    }
    for (const Problem& problem : problems_) {
      rewrite_.mark(
          0, "limit", problem.message,
          fmt::format("ask for less; `gpujob sites show {}` has the limits", move_.to.name));
    }
  }

  // The same release if the site has it, or else one of the same major version.
  void keep_cuda_version() {
    const std::optional<Version> cuda = loaded_cuda(move_.job);
    if (!cuda || !move_.plan.build.toolchain.cuda) return;
    Request request = request_;
    request.queue = move_.plan.queue.name;
    for (const std::string& text :
         {cuda->text, fmt::format("{}.{}", cuda->field(0), cuda->field(1)),
          std::to_string(cuda->field(0))}) {
      request.cuda = Version::parse(text);
      std::optional<Plan> plan = resolved(*site_, request);
      if (!plan || describe_gpus(plan->node_types) != describe_gpus(move_.plan.node_types))
        continue;
      if (site_ == &lenient_) plan->notes.clear();
      move_.plan = std::move(*plan);
      return;
    }
  }

  void tell_of_place() {
    const Plan& plan = move_.plan;
    for (const std::string& note : plan.notes) rewrite_.note(0, "site", note);
    Strings cards;
    bool has_card = request_.gpu == card_.name;
    for (const NodeType& node : plan.node_types) {
      if (!node.gpu || plan.resources.gpus == 0) continue;
      add_once(cards, node.gpu->name);
      has_card |= plan.node_types.size() == 1 &&
                  (node.gpu->name == card_.value || node.gpu->family == card_.value);
    }
    if (!card_.name.empty() && !has_card) {
      rewrite_.note(
          card_.line, "card",
          fmt::format("the script asked for the {}, and gets {}", card_.value,
                      cards.empty() ? "whichever card the queue has" : "the " + list_of(cards)));
    }
    const bool had_these_cards = describe_gpus(move_.job.nodes) == describe_gpus(plan.node_types);
    if (plan.queue.name == wanted_.queue.value && had_these_cards) return;
    rewrite_.note(wanted_.queue.line, "queue",
                  fmt::format("the job goes to {}'s {} queue{}", move_.to.name, plan.queue.name,
                              cards.empty() ? "" : ", which has the " + list_of(cards)));
  }

  Move& move_;
  sched::Portable& wanted_;
  Rewrite& rewrite_;
  const Site lenient_;
  const Site* site_ = &move_.to;  // the one that granted the plan
  Request base_;                  // all but the size
  Request request_;               // the one that was granted
  Option card_;                   // that the script names: for the resolver, and for people
  bool has_gpu_feature_ = false;
  sched::Options unknown_features_;
  std::vector<Problem> problems_;  // of the last request that was refused
};

}  // namespace

void choose_place(Move& move, const Request& choice) { Placement(move, choice).run(); }

}  // namespace gpujob::port
