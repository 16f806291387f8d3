// Runs a program under Valgrind, and writes some of its accesses as a Zen 4 capture. Instructions,
// addresses, widths and threads are real. Levels and latencies are SYNTHETIC: they come from a
// CacheModel. Only the program's own code is sampled, and not its libraries'.

#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "pmukit/ibs/registers.h"
#include "pmukit/ibs/testing/cache_model.h"
#include "pmukit/ibs/testing/capture_writer.h"
#include "pmukit/ibs/testing/process_maps.h"

namespace pmukit::ibs::test {
namespace {

struct Source {
  uint64_t data_source;
  uint64_t latency;
};
// By the number of caches that missed.
constexpr Source kSources[] = {{.data_source = 0, .latency = 0},
                               {.data_source = 0, .latency = 14},
                               {.data_source = 1, .latency = 50},
                               {.data_source = 3, .latency = 350}};

class Tracer {
 public:
  Tracer(pid_t valgrind, std::string program, uint64_t mean_gap)
      : valgrind_(valgrind), program_(std::move(program)), mean_gap_(mean_gap) {
    writer_.RemoveHostName();
    writer_.CountOps();
    writer_.AddName(CaptureWriter::kPid, std::filesystem::path(program_).filename(), moment_);
  }

  // Takes one line of the output of Valgrind's lackey.
  void Read(const char* line) {
    char* end = nullptr;
    if (line[0] == 'I') {
      ip_ = std::strtoull(line + 2, nullptr, 16);
    } else if (line[0] == ' ') {
      const uint64_t address = std::strtoull(line + 2, &end, 16);
      Access(line[1], address, std::strtoul(end + 1, nullptr, 10));
    } else if (uint32_t thread = 0;
               std::sscanf(line, "--%*d-- SCHED[%" SCNu32 "]: acquired", &thread) == 1) {
      moment_.cpu = thread - 1;
    }
  }

  std::string Bytes() const { return writer_.Bytes(); }

 private:
  struct Region {
    uint64_t start;
    bool is_program;
  };

  // `kind` is L for a load, S for a store, and M for both.
  void Access(char kind, uint64_t address, unsigned bytes) {
    const size_t missed = caches_.Access(address);
    if (!RegionOf(ip_).is_program || random_() % mean_gap_ != 0) return;
    RegionOf(address);
    const Source source = kSources[kind == 'S' ? 0 : missed];
    const OpData3 data3 = *OpData3()
                               .WithFlag<"LdOp">(kind != 'S')
                               .WithFlag<"StOp">(kind != 'L')
                               .WithFlag<"DcMiss">(missed > 0)
                               .WithFlag<"L2Miss">(missed > 1)
                               .WithFlag<"DcLinAddrValid">(true)
                               .WithFlag<"DcPhyAddrValid">(true)
                               .With<"OpMemWidth">(std::bit_width(std::min(bytes, 64U)))
                               ->With<"DcMissLat">(source.latency);
    const OpData2 data2 = *OpData2()
                               .WithFlag<"CacheHitSt">(source.data_source == 1)
                               .With<"DataSrc", Generation::kZen4>(source.data_source);
    moment_.time += 1000;
    writer_.AddSample(Pmu::kOp,
                      {OpCtl().WithFlag<"En">(true).WithFlag<"Val">(true).raw(), ip_,
                       OpData().With<"TagToRetCtr">(5 + source.latency)->raw(), data2.raw(),
                       data3.raw(), address, address, 0},
                      moment_);
  }

  // Valgrind waits for its output to be read, so its mappings are nearly those of the access.
  Region RegionOf(uint64_t address) {
    const auto find = [&] {
      const auto found = regions_.upper_bound(address);
      return found != regions_.end() && found->second.start <= address ? &found->second : nullptr;
    };
    if (find() == nullptr) AddMappingOf(address);
    return find() != nullptr ? *find() : Region();
  }

  void AddMappingOf(uint64_t address) {
    std::ifstream maps(absl::StrCat("/proc/", valgrind_, "/maps"));
    for (std::string line; std::getline(maps, line);) {
      const std::optional<Mapping> mapping = ParseMapping(line);
      if (!mapping || address - mapping->start >= mapping->size) continue;
      regions_[mapping->start + mapping->size] = {mapping->start, mapping->path == program_};
      writer_.AddMapping(*mapping, moment_);
    }
  }

  const pid_t valgrind_;
  const std::string program_;
  const uint64_t mean_gap_;
  CaptureWriter writer_{kZen4Machine};
  CacheModel caches_;
  std::mt19937_64 random_{1};
  std::map<uint64_t, Region> regions_;  // By their ends.
  Moment moment_;
  uint64_t ip_ = 0;
};

// Returns its process, and the stream of its trace.
std::pair<pid_t, FILE*> StartValgrind(char** program) {
  int ends[2];
  if (pipe(ends) != 0) return {-1, nullptr};
  const std::string log = absl::StrCat("--log-fd=", ends[1]);
  std::vector<const char*> arguments = {"valgrind",          "--tool=lackey",    "--trace-mem=yes",
                                        "--trace-sched=yes", "--fair-sched=yes", log.c_str()};
  while (*program != nullptr) arguments.push_back(*program++);
  arguments.push_back(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    close(ends[0]);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execvp(arguments[0], const_cast<char**>(arguments.data()));
    std::perror("valgrind");
    _exit(1);
  }
  close(ends[1]);
  return {child, fdopen(ends[0], "r")};
}

}  // namespace
}  // namespace pmukit::ibs::test

int main(int argc, char** argv) {
  uint64_t mean_gap = 0;
  if (argc < 3 || !absl::SimpleAtoi(argv[1], &mean_gap) || mean_gap == 0) {
    std::cerr << "usage: trace_program MEAN_GAP PATH_OF_PROGRAM [ARGUMENTS] >FILE\n";
    return 2;
  }
  const auto [valgrind, trace] = pmukit::ibs::test::StartValgrind(argv + 2);
  if (valgrind < 0 || trace == nullptr) return 1;
  std::error_code ignored;  // Valgrind tells of a program that is missing.
  pmukit::ibs::test::Tracer tracer(valgrind, std::filesystem::canonical(argv[2], ignored),
                                   mean_gap);
  for (char line[4096]; std::fgets(line, sizeof(line), trace) != nullptr;) tracer.Read(line);
  if (int status = 0; waitpid(valgrind, &status, 0) < 0 || status != 0) {
    std::cerr << "trace_program: the program, or Valgrind, failed\n";
    return 1;
  }
  return (std::cout << tracer.Bytes() << std::flush) ? 0 : 1;
}
