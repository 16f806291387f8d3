// Ways of waiting for memory whose right advice is known. The argument names the one to run.

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <list>
#include <map>
#include <numeric>
#include <random>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <vector>

namespace {

constexpr uint32_t kCount = 1 << 19;

uint64_t Stir(uint64_t value) {
  for (int round = 0; round < 12; ++round) value = (value ^ value >> 29) * 0x9e3779b97f4a7c15;
  return value;
}

std::vector<uint32_t> Shuffled(uint32_t count = kCount) {
  std::vector<uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::minstd_rand(count));
  return order;
}

uint64_t Repeat(int times, auto work) {
  uint64_t sum = 0;
  for (int i = 0; i < times; ++i) {
    asm volatile("" ::: "memory");
    sum += work();
  }
  return sum;
}

}  // namespace

struct Item {
  uint64_t weight = 1;
  char notes[120] = {};
};

struct Link {
  Link* next = nullptr;
  Item* item = nullptr;
};

struct Fork {
  Fork* left = nullptr;
  Fork* right = nullptr;
  uint64_t key = 0;
  char notes[40] = {};
};

struct Pair {
  alignas(64) std::atomic<uint64_t> sent = 0;
  std::atomic<uint64_t> received = 0;
};

[[gnu::noinline]] uint64_t WalkList(const Link* link) {
  uint64_t sum = 0;
  for (; link != nullptr; link = link->next) sum += link->item->weight;
  return sum;
}

[[gnu::noinline]] uint64_t SearchTree(const Fork* root, const std::vector<uint32_t>& keys) {
  uint64_t found = 0;
  for (const uint32_t key : keys) {
    const Fork* fork = root;
    while (fork != nullptr && fork->key != key) fork = key < fork->key ? fork->left : fork->right;
    found += fork != nullptr ? 1 : 0;
  }
  return found;
}

[[gnu::noinline]] uint64_t SumTree(const Fork* fork) {
  return fork == nullptr ? 0 : fork->key + SumTree(fork->left) + SumTree(fork->right);
}

[[gnu::noinline]] uint64_t Weigh(const Item& item) { return Stir(item.weight); }

[[gnu::noinline]] uint64_t WeighInOrder(const std::vector<Item>& items,
                                        const std::vector<uint32_t>& order) {
  uint64_t sum = 0;
  for (const uint32_t index : order) sum += Weigh(items[index]);
  return sum;
}

[[gnu::noinline]] uint64_t FollowPointers(const std::vector<const Item*>& pointers) {
  uint64_t sum = 0;
  for (const Item* const item : pointers) sum += Stir(item->weight);
  return sum;
}

[[gnu::noinline]] uint64_t ScanItems(const std::vector<Item>& items) {
  uint64_t sum = 0;
  for (const Item& item : items) sum += item.weight;
  return sum;
}

[[gnu::noinline]] uint64_t CrossRows(const std::vector<std::vector<uint64_t>>& rows) {
  uint64_t sum = 0;
  for (size_t column = 0; column < rows[0].size(); ++column) {
    for (const std::vector<uint64_t>& row : rows) sum += row[column];
  }
  return sum;
}

[[gnu::noinline]] uint64_t AddUp(const std::vector<uint64_t>& values) {
  uint64_t sums[4] = {};
  for (size_t i = 0; i < values.size(); i += 4) {
    for (size_t lane = 0; lane < 4; ++lane) sums[lane] += values[i + lane];
  }
  return sums[0] + sums[1] + sums[2] + sums[3];
}

[[gnu::noinline]] uint64_t Bisect(const std::vector<uint64_t>& sorted,
                                  const std::vector<uint32_t>& keys) {
  uint64_t sum = 0;
  for (const uint32_t key : keys) {
    sum += std::lower_bound(sorted.begin(), sorted.end(), key * 16) - sorted.begin();
  }
  return sum;
}

template <typename Map>
[[gnu::noinline]] uint64_t LookUp(const Map& map, const std::vector<uint32_t>& keys) {
  uint64_t sum = 0;
  for (const uint32_t key : keys) sum += map.find(key * 2654435761U)->second;
  return sum;
}

[[gnu::noinline]] uint64_t SumList(const std::list<uint64_t>& values) {
  return std::accumulate(values.begin(), values.end(), uint64_t{0});
}

[[gnu::noinline]] void Count(std::atomic<uint64_t>& counter) {
  for (int i = 0; i < 20'000'000; ++i) counter.fetch_add(1, std::memory_order_relaxed);
}

[[gnu::noinline]] void Send(Pair& pair) {
  for (int i = 0; i < 20'000'000; ++i) pair.sent.fetch_add(1, std::memory_order_relaxed);
}

[[gnu::noinline]] void Receive(Pair& pair) {
  for (int i = 0; i < 20'000'000; ++i) pair.received.fetch_add(1, std::memory_order_relaxed);
}

namespace {

uint64_t RunOnItems(std::string_view way) {
  const std::vector<uint32_t> order = Shuffled();
  std::vector<Item> items(kCount);
  if (way == "scan") return Repeat(200, [&] { return ScanItems(items); });
  if (way == "gather") return Repeat(10, [&] { return WeighInOrder(items, order); });
  if (way == "pointers") {
    std::vector<const Item*> pointers(kCount);
    for (uint32_t i = 0; i < kCount; ++i) pointers[i] = &items[order[i]];
    return Repeat(10, [&] { return FollowPointers(pointers); });
  }
  std::vector<Link> links(kCount);
  for (uint32_t i = 0; i < kCount; ++i) {
    links[i] = {i + 1 < kCount ? &links[i + 1] : nullptr, &items[order[i]]};
  }
  return Repeat(60, [&] { return WalkList(links.data()); });
}

uint64_t RunOnTree(std::string_view way) {
  const std::vector<uint32_t> order = Shuffled();
  std::vector<Fork> forks(kCount);
  const auto build = [&](const auto& self, uint32_t from, uint32_t to) -> Fork* {
    if (from == to) return nullptr;
    const uint32_t middle = (from + to) / 2;
    return &(forks[order[middle]] = {self(self, from, middle), self(self, middle + 1, to), middle});
  };
  const Fork* const root = build(build, 0, kCount);
  if (way == "tree") return SearchTree(root, order);
  return Repeat(20, [&] { return SumTree(root); });
}

template <typename Map>
uint64_t RunOnMap(int times) {
  Map map;
  for (uint32_t key = 0; key < kCount; ++key) map[key * 2654435761U] = key;
  const std::vector<uint32_t> keys = Shuffled();
  return Repeat(times, [&] { return LookUp(map, keys); });
}

uint64_t RunOnThreads(std::string_view way) {
  Pair pair;
  std::thread other([&] { way == "members" ? Send(pair) : Count(pair.sent); });
  way == "members" ? Receive(pair) : Count(pair.sent);
  other.join();
  return pair.sent;
}

uint64_t Run(std::string_view way) {
  if (way == "tree" || way == "recursion") return RunOnTree(way);
  if (way == "map") return RunOnMap<std::map<uint32_t, uint64_t>>(1);
  if (way == "unordered_map") return RunOnMap<std::unordered_map<uint32_t, uint64_t>>(12);
  if (way == "members" || way == "counter") return RunOnThreads(way);
  if (way == "rows") {
    const std::vector<std::vector<uint64_t>> rows(1 << 15, std::vector<uint64_t>(256));
    return Repeat(10, [&] { return CrossRows(rows); });
  }
  if (way == "list") {
    const std::vector<uint32_t> order = Shuffled();
    std::list<uint64_t> values(order.begin(), order.end());
    values.sort();
    return Repeat(20, [&] { return SumList(values); });
  }
  if (way != "stream" && way != "bisect") return RunOnItems(way);
  std::vector<uint64_t> values(size_t{16} * kCount);
  std::iota(values.begin(), values.end(), 0);
  return way == "stream" ? Repeat(150, [&] { return AddUp(values); }) : Bisect(values, Shuffled());
}

}  // namespace

int main(int argc, char** argv) { std::printf("%lu\n", Run(argc > 1 ? argv[1] : "")); }
