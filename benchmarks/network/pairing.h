// Who meets whom in each round of `pairs`. Every node works it out alike, from the same results.
#pragma once

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

namespace bench {

class Pairing {
 public:
  using Pair = std::pair<size_t, size_t>;

  Pairing(size_t nodes, bool every_pair) : nodes_(nodes), every_pair_(every_pair) {}

  // Of an odd number, one sits out each round, so it takes a third for all to have two partners.
  size_t rounds() const {
    const size_t count = nodes_.size();
    return every_pair_ || count <= 2 ? count - 1 + count % 2 : 2 + count % 2;
  }

  // `round` counts from 0.
  std::vector<Pair> pairs_of(size_t round) const {
    std::vector<Pair> pairs = every_pair_ ? tournament(round) : search(round);
    const auto is_pointless = [&](const Pair& pair) {
      return is_hopeless(pair.first) || is_hopeless(pair.second);
    };
    pairs.erase(std::remove_if(pairs.begin(), pairs.end(), is_pointless), pairs.end());
    return pairs;
  }

  // A rate of zero is a failure.
  void record(const Pair& pair, double rate) {
    for (const Pair& way : {pair, Pair(pair.second, pair.first)}) {
      Node& node = nodes_[way.first];
      node.partners.insert(way.second);
      node.best = std::max(node.best, rate);
    }
    any_worked_ = any_worked_ || rate > 0;
  }

  void drop(size_t node) { nodes_[node].is_gone = true; }

 private:
  struct Node {
    std::set<size_t> partners;
    double best = 0;
    bool is_gone = false;
  };

  // Each hang costs the whole time limit, and after three there is no more to learn.
  bool is_hopeless(size_t index) const {
    const Node& node = nodes_[index];
    const auto is_witness = [&](size_t other) { return nodes_[other].best > 0 || !any_worked_; };
    return node.is_gone || (node.best == 0 && std::count_if(node.partners.begin(),
                                                            node.partners.end(), is_witness) >= 3);
  }

  // The circle method: the last seat stays, and the others turn.
  std::vector<Pair> tournament(size_t round) const {
    const size_t turning = rounds();
    std::vector<Pair> pairs;
    if (turning < nodes_.size()) pairs.emplace_back(round, turning);
    for (size_t step = 1; 2 * step < turning; ++step)
      pairs.emplace_back((round + step) % turning, (round + turning - step) % turning);
    return pairs;
  }

  // Neighbours first. Then the slowest meets the fastest, which shows who of a slow pair was slow.
  std::vector<Pair> search(size_t round) const {
    std::vector<size_t> order;
    for (size_t index = 0; index < nodes_.size(); ++index) {
      if (!nodes_[index].is_gone) order.push_back(index);
    }
    std::stable_sort(order.begin(), order.end(),
                     [&](size_t a, size_t b) { return nodes_[a].best < nodes_[b].best; });
    if (order.size() % 2 == 1) {
      // The fastest of those that have had the most partners sits out.
      const auto resting = std::max_element(order.rbegin(), order.rend(), [&](size_t a, size_t b) {
        return nodes_[a].partners.size() < nodes_[b].partners.size();
      });
      order.erase(resting.base() - 1);
    }
    std::vector<Pair> pairs;
    for (size_t i = 0; 2 * i < order.size(); ++i) {
      pairs.push_back(round == 0 ? Pair(order[2 * i], order[2 * i + 1])
                                 : Pair(order[i], order[order.size() - 1 - i]));
    }
    for (size_t i = 0; i < pairs.size(); ++i) change_old_partners(pairs, i);
    return pairs;
  }

  // With the nearest pair for which that makes two new ones.
  void change_old_partners(std::vector<Pair>& pairs, size_t index) const {
    const auto have_met = [&](size_t a, size_t b) { return nodes_[a].partners.count(b) > 0; };
    Pair& own = pairs[index];
    for (size_t step = 1; step < pairs.size() && have_met(own.first, own.second); ++step) {
      Pair& other = pairs[(index + pairs.size() - step) % pairs.size()];
      if (!have_met(own.first, other.second) && !have_met(other.first, own.second)) {
        std::swap(own.second, other.second);
      } else if (!have_met(own.first, other.first) && !have_met(own.second, other.second)) {
        std::swap(own.second, other.first);
      }
    }
  }

  std::vector<Node> nodes_;
  bool every_pair_;
  bool any_worked_ = false;
};

}  // namespace bench
