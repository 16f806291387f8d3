#include "pmukit/tests/staged_run.h"

#include <bit>
#include <optional>
#include <sstream>

#include "absl/strings/str_cat.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/registers.h"
#include "pmukit/ibs/testing/process_maps.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {

StagedRun::StagedRun(std::string_view source, const std::vector<std::string>& expressions,
                     std::string_view compiler) {
  writer_.RemoveHostName();
  writer_.CountOps();
  std::string program = absl::StrCat("#include <stdio.h>\n", source, "\nint main() {\n");
  for (const std::string& one : expressions) {
    absl::StrAppend(&program, R"(printf("%lu\n", (unsigned long)()", one, "));\n");
  }
  WriteTestFile("program.cc", program + R"(
      FILE* maps = fopen("/proc/self/maps", "r");
      for (int c; (c = getc(maps)) != EOF;) putchar(c);
  })");
  // The first instruction of a function is then its first access.
  std::istringstream output(
      Out(absl::StrCat(compiler, " -w -fcf-protection=none program.cc -o program && ./program")));
  for (const std::string& one : expressions) output >> values_[one];
  for (std::string line; std::getline(output, line);) {
    if (const std::optional<Mapping> mapping = ParseMapping(line)) writer_.AddMapping(*mapping, {});
  }
}

void StagedRun::Add(const Access& access, int times) {
  constexpr uint64_t kNearCache = 2;
  constexpr uint64_t kDram = 3;
  const bool misses = access.latency != 0;
  const OpData3 data3 = *OpData3()
                             .WithFlag<"LdOp">(!access.is_store)
                             .WithFlag<"StOp">(access.is_store)
                             .WithFlag<"DcLockedOp">(access.is_locked)
                             .WithFlag<"DcMiss">(misses)
                             .WithFlag<"L2Miss">(misses)
                             .WithFlag<"DcLinAddrValid">(true)
                             .WithFlag<"DcPhyAddrValid">(true)
                             .With<"OpMemWidth">(std::bit_width(access.bytes))
                             ->With<"DcMissLat">(access.latency);
  const uint64_t source = access.hit_modified ? kNearCache : kDram;
  const OpData2 data2 = *OpData2().With<"DataSrc", Generation::kZen4>(misses ? source : 0);
  for (int i = 0; i < times; ++i) {
    time_ += 1000;
    writer_.AddSample(Pmu::kOp,
                      {OpCtl().WithFlag<"En">(true).WithFlag<"Val">(true).raw(), access.ip, 0,
                       data2.raw(), data3.raw(), access.address, access.address, 0},
                      {.time = time_, .cpu = access.thread});
  }
}

void StagedRun::Save() const { WriteTestFile("perf.data", writer_.Bytes()); }

}  // namespace pmukit::ibs::test
