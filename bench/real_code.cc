#include "pmukit/bench/real_code.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <string_view>
#include <vector>

#include "pmukit/common/base/test_status.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/instruction.h"
#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::bench {
namespace {

using ibs::test::CaptureWriter;

constexpr size_t kPlacesInEach = 25'000;
constexpr size_t kCallSites = 3000;

// The code of a library, as if it were loaded at `base`.
ibs::test::Mapping CodeOf(const std::string& library, uint64_t base) {
  link_map* loaded = nullptr;
  void* const handle = dlopen(library.c_str(), RTLD_LAZY);
  if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, &loaded) != 0) {
    std::fprintf(stderr, "%s\n", dlerror());
    std::exit(EXIT_FAILURE);
  }
  const auto* const file = reinterpret_cast<const Elf64_Ehdr*>(loaded->l_addr);
  const auto* segment = reinterpret_cast<const Elf64_Phdr*>(loaded->l_addr + file->e_phoff);
  while ((segment->p_flags & PF_X) == 0) ++segment;
  return {base + segment->p_vaddr, segment->p_filesz, segment->p_offset, loaded->l_name};
}

std::string BesideProgram(const char* name) {
  return std::filesystem::canonical("/proc/self/exe").replace_filename(name);
}

}  // namespace

std::string RecordRealCode(size_t samples) {
  CaptureWriter writer(ibs::test::kZen4Machine, true);
  writer.AddName(CaptureWriter::kPid, "match", {1});
  std::mt19937_64 random(1);
  std::vector<uint64_t> places;
  for (const ibs::test::Mapping& code :
       {CodeOf("libstdc++.so.6", 0x7f10'0000'0000),
        CodeOf(BesideProgram("libregex_library.so"), 0x7f20'0000'0000)}) {
    writer.AddMapping(code, {2});
    for (size_t i = 0; i < kPlacesInEach; ++i)
      places.push_back(code.start + (random() % code.size));
  }
  for (size_t i = 1; i < places.size(); ++i) std::swap(places[i], places[random() % (i + 1)]);

  for (size_t i = 0; i < samples; ++i) {
    // The first places are the hot ones.
    const size_t place = random() % (1 + (random() % places.size()));
    ibs::test::Moment moment = {.time = 1000 + i, .cpu = static_cast<uint32_t>(random() % 4)};
    // The call sites form a tree, in which each has two thirds of its number as its parent.
    for (size_t caller = place % kCallSites; caller > 20; caller = caller * 2 / 3) {
      moment.callers.push_back(places[caller]);
    }
    writer.AddSample(ibs::Pmu::kOp, {0x60000, places[place], 0, 0, 0, 0, 0, 0}, moment);
    if (i % 4096 == 4095) writer.EndRound();
  }
  return writer.Bytes();
}

std::string RecordRealLoads(size_t samples) {
  constexpr uint64_t kBase = 0x7f20'0000'0000;
  constexpr uint64_t kLoadWithAddress = 1 | 1 << 17;
  const ibs::test::Mapping code = CodeOf(BesideProgram("liboptimised_library.so"), kBase);
  const auto file = Must(internal::ElfFile::Open(code.path));
  const internal::ElfFile::Section text = file->FindSection(".text").value();
  std::string_view rest = internal::ElfFile::ContentsOf(text);
  std::vector<uint64_t> loads;
  uint64_t at = kBase + text.header.sh_addr;
  while (const auto one = internal::DecodeInstruction(rest, at)) {
    if (one->memory.loads) loads.push_back(at);
    at = one->end();
    rest.remove_prefix(one->length);
  }
  CaptureWriter writer(ibs::test::kZen4Machine);
  writer.AddMapping(code, {2});
  for (size_t i = 0; i < samples; ++i) {
    writer.AddSample(ibs::Pmu::kOp,
                     {0x60000, loads[i % loads.size()], 0, 0, kLoadWithAddress, 8 * i, 0, 0},
                     {.time = 1000 + i});
  }
  return writer.Bytes();
}

}  // namespace pmukit::bench
