#include "pmukit/tests/made_up_fleet.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/registers.h"
#include "pmukit/ibs/testing/capture_writer.h"
#include "pmukit/tests/doc_examples.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

using perfdata::test::RecordBytes;
using perfdata::test::SizedText;
using perfdata::test::U32;
using perfdata::test::Words;

constexpr int kHosts = 20;
constexpr const char* kVersions[] = {"1.4", "1.5"};
constexpr char kPagesEvent[] = "ibs_op/cnt_ctl=1/";
constexpr char kOtherEvent[] = "ibs_op/l3missonly=1/";
constexpr uint64_t kInKernel = 0xffff'ffff'8100'0000;

// The new version moves the members, and so the code too.
constexpr char kProgram[] = R"(
  struct Order { long notes[NOTES]; long id; long price; };
  struct Customer { long credit; };
  extern "C" long PriceOf(const Order* order) { return order->price; }
  extern "C" long IdOf(const Order* order) { return order->id; }
  extern "C" long CreditOf(const Customer* customer) { return customer->credit; })";

// Some equal ops. Those with a latency are loads, and those with no function are in the kernel.
struct Ops {
  int count;
  std::string function;
  std::string type_and_member;
  uint64_t latency = 0;
  bool is_remote = false;
};

struct Host {
  explicit Host(int host) : number(host) {
    const int prices = version() == "1.4" ? 40 : 16;
    const int remote = number % 7 == 3 ? prices - (number / 7) : number % 5;
    ops = {{prices - remote, "PriceOf", "Order|price", 400},
           {remote, "PriceOf", "Order|price", 700, true},
           {12 + (number / 2), "CreditOf", "Customer|credit", 300},
           {5, "IdOf", "Order|id", 350},
           {3, "", "NULL|NULL", 330},
           {3000 + (10 * number), "", ""}};
  }

  std::string name() const { return absl::StrFormat("shop-%02d", number); }
  std::string version() const { return kVersions[number / 10]; }
  // No query on the page may count this one.
  std::string event() const { return number == 7 ? kOtherEvent : kPagesEvent; }
  uint64_t period() const { return 1'000'000 * (1 + (number % 4)); }
  std::pair<Machine, std::string> machine() const {
    const std::pair<Machine, std::string> machines[] = {
        {kZen3Machine, "zen3"}, {kZen4Machine, "zen4"}, {kZen5Machine, "zen5"}};
    return machines[number % 3];
  }

  int number;
  std::vector<Ops> ops;
};

struct Build {
  explicit Build(const std::string& version) : path(TestPath("shop-" + version)) {
    WriteTestFile("shop.cc", kProgram);
    // The first instruction of a function is then its access.
    Out(absl::StrCat("g++ -g -O2 -fcf-protection=none -shared -Wl,--build-id shop.cc -o ", path,
                     " -DNOTES=", version == "1.4" ? 8 : 40));
    EXPECT_TRUE(absl::HexStringToBytes(
        Out("readelf -n " + path + " | grep -oP 'Build ID: \\K.*' | tr -d '\\n'"), &id));
    for (const std::string function : {"PriceOf", "IdOf", "CreditOf"}) {
      offsets[function] = std::stoull(Out(absl::StrCat("objdump -dF ", path, " | grep -oP '<",
                                                       function, "> .File Offset: \\K\\w+(?=.:)'")),
                                      nullptr, 16);
    }
  }

  std::string path;
  std::string id;
  std::map<std::string, uint64_t> offsets;
};

std::string PayloadOf(const Ops& ops, uint64_t ip, uint32_t caps) {
  constexpr uint64_t kDram = 3;
  const bool loads = ops.latency != 0;
  const OpData2 data2 = *OpData2()
                             .WithFlag<"RmtNode">(ops.is_remote)
                             .With<"DataSrc", Generation::kZen4>(loads ? kDram : 0);
  const OpData3 data3 = *OpData3()
                             .WithFlag<"LdOp">(loads)
                             .WithFlag<"DcMiss">(loads)
                             .WithFlag<"L2Miss">(loads)
                             .With<"DcMissLat">(ops.latency);
  return Payload(caps, {OpCtl().WithFlag<"En">(true).WithFlag<"Val">(true).raw(), ip, 0,
                        data2.raw(), data3.raw(), 0, 0, 0});
}

// As from `perf record --buildid-mmap`. Each host loads the program at an address of its own.
std::string Record(const Host& host, const Build& build) {
  constexpr uint32_t kOpType = 11;
  constexpr uint16_t kHasBuildId = 1 << 14;
  constexpr uint64_t kTask = 0x1000'0000'1000;
  const Machine machine = host.machine().first;
  const uint64_t base = 0x7f00'0000'0000 + (uint64_t{1} << 24) * host.number;
  perfdata::test::Writer writer;
  writer.AddEvent(
      host.event(), kOpType,
      PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW,
      {1});
  writer.SetFeature(3, SizedText(host.name()));
  writer.SetFeature(9, SizedText(machine.cpu_id));
  writer.SetPmuNames({{kOpType, "ibs_op"}});
  uint64_t time = 1;
  writer.Add(RecordBytes(
      PERF_RECORD_MMAP2,
      absl::StrCat(Words({kTask, base, 1 << 20, 0}), U32(build.id.size()), build.id, U32(5), U32(2),
                   build.path, std::string(8 - (build.path.size() % 8), '\0'),
                   Words({kTask, time})),
      PERF_RECORD_MISC_USER | kHasBuildId));
  for (const Ops& ops : host.ops) {
    const uint64_t ip = ops.function.empty() ? kInKernel : base + build.offsets.at(ops.function);
    const std::string payload = PayloadOf(ops, ip, machine.caps);
    for (int i = 0; i < ops.count; ++i) {
      writer.Add(RecordBytes(PERF_RECORD_SAMPLE,
                             absl::StrCat(Words({ip, kTask, time += 1000, host.period()}),
                                          U32(payload.size()), payload),
                             ip == kInKernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER));
    }
  }
  return writer.Bytes();
}

// One host has more columns than the others, as after an upgrade.
void Export(const Host& host) {
  const Outcome outcome = Shell(absl::Substitute(
      "mkdir -p fleet; pmukit ibs export $0.data --format parquet --data --label service=shop "
      "--label version=$1 $2 -o fleet/$0.parquet",
      host.name(), host.version(), host.number == 12 ? "--call-chain --label rack=b" : ""));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

// Lines with the figure that they are ranked by.
using Ranking = std::vector<std::pair<double, std::string>>;

std::string Top(Ranking ranking, size_t count) {
  std::ranges::sort(ranking, std::greater());
  std::string lines;
  for (size_t i = 0; i < std::min(count, ranking.size()); ++i)
    absl::StrAppend(&lines, ranking[i].second, "\n");
  return lines;
}

class Sums {
 public:
  void Add(const Host& host) {
    auto& [hosts, samples] = kinds_[host.event() + "|" + host.machine().second];
    ++hosts;
    for (const Ops& ops : host.ops) samples += ops.count;
    if (host.event() != kPagesEvent) return;
    for (const Ops& ops : host.ops) {
      const auto weight = static_cast<double>(host.period() * ops.count);
      const double cycles = weight * static_cast<double>(ops.latency);
      ops_by_version_[host.version()] += weight;
      if (cycles == 0) continue;
      all_cycles_ += cycles;
      members_[ops.type_and_member][host.version()] += cycles;
      hosts_of_member_[ops.type_and_member].insert(host.number);
      by_host_[host.name()].first += cycles;
      by_host_[host.name()].second += ops.is_remote ? cycles : 0;
    }
  }

  std::vector<std::string> Answers() const {
    std::string kinds;
    for (const auto& [kind, counts] : kinds_) {
      absl::StrAppend(&kinds, kind, "|", counts.first, "|", counts.second, "\n");
    }
    Ranking members;
    Ranking changes;
    for (const auto& [member, cycles] : members_) {
      const double percent = 100 * (cycles.at("1.4") + cycles.at("1.5")) / all_cycles_;
      members.emplace_back(percent, absl::StrFormat("%s|%d|%.1f", member,
                                                    hosts_of_member_.at(member).size(), percent));
      const double before = 1000 * cycles.at("1.4") / ops_by_version_.at("1.4");
      const double after = 1000 * cycles.at("1.5") / ops_by_version_.at("1.5");
      changes.emplace_back(
          std::abs(after - before),
          absl::StrFormat("%s|%.1f|%.1f|%.1f", member, before, after, after - before));
    }
    Ranking hosts;
    for (const auto& [name, cycles] : by_host_) {
      const auto [all, remote] = cycles;
      hosts.emplace_back(remote,
                         absl::StrFormat("%s|%.1f|%.1f", name, remote / 1e9, 100 * remote / all));
    }
    return {kinds, Top(members, 10), Top(hosts, 3), Top(changes, 10)};
  }

 private:
  std::map<std::string, std::pair<int, int>> kinds_;              // Hosts and samples.
  std::map<std::string, std::map<std::string, double>> members_;  // Cycles, then by version.
  std::map<std::string, std::set<int>> hosts_of_member_;
  std::map<std::string, std::pair<double, double>> by_host_;  // All cycles, and remote ones.
  std::map<std::string, double> ops_by_version_;
  double all_cycles_ = 0;
};

}  // namespace

MadeUpFleet::MadeUpFleet() {
  const Build builds[] = {Build(kVersions[0]), Build(kVersions[1])};
  Sums sums;
  uint64_t samples = 0;
  uint64_t periods = 0;
  uint64_t latency = 0;
  uint64_t loads = 0;
  uint64_t in_rack = 0;
  for (int number = 0; number < kHosts; ++number) {
    const Host host(number);
    WriteTestFile(host.name() + ".data", Record(host, builds[number / 10]));
    Export(host);
    sums.Add(host);
    for (const Ops& ops : host.ops) {
      samples += ops.count;
      periods += ops.count * host.period();
      latency += ops.count * ops.latency;
      loads += ops.latency != 0 ? ops.count : 0;
      in_rack += number == 12 ? ops.count : 0;
    }
  }
  answers = sums.Answers();
  totals = absl::StrJoin({samples, periods, latency, loads, kInKernel, std::size(builds), in_rack},
                         "|") +
           "\n";
}

std::string StatementsOfPage(const std::string& engine) {
  const std::string page = ReadTestFile("docs/ibs-fleets.md");
  return FencedBlocks(page, "sql " + engine).at(0) + absl::StrJoin(FencedBlocks(page, "sql"), "");
}

}  // namespace pmukit::ibs::test
