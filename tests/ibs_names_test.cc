// Names, sources and stacks that are missing or in doubt. The programs are really built, but the
// samples are SYNTHETIC.

#include <unistd.h>

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/capture_writer.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using perfdata::test::RecordBytes;
using perfdata::test::SizedText;
using perfdata::test::U32;
using perfdata::test::Words;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr uint64_t kBase = 0x400000;
constexpr uint64_t kMissedLoad = 0x160081;

class IbsNamesTest : public testing::Test {
 protected:
  IbsNamesTest() { Start(); }

  void Start() {
    writer_ = CaptureWriter(kZen4Machine);
    writer_.RemoveHostName();
    Map("app", kBase);
  }
  void Map(const std::string& file, uint64_t start) {
    writer_.AddMapping({start, 0x100000, 0, TestPath(file)}, {1});
  }
  void Add(uint64_t ip, int count = 1) {
    for (int i = 0; i < count; ++i)
      writer_.AddSample(Pmu::kOp, {0x60000, ip, 0, 0, kMissedLoad, 0x7f0000000000, 0x9000, 0});
  }
  // A sample of the op event, up to the end of its raw data.
  static std::string SampleAt(uint64_t ip) {
    constexpr uint64_t kThread = CaptureWriter::kPid * 0x100000001ULL;
    const std::string payload = Payload(kZen4Machine.caps, {0x60000, ip, 0, 0, 0, 0, 0, 0});
    return Words({ip, kThread, 1000, 501, 0, CaptureWriter::kPeriod}) + U32(payload.size()) +
           payload;
  }
  void Write() { WriteTestFile("a", writer_.Bytes()); }

  static void Build(const std::string& flags = "") {
    WriteTestFile("app.c",
                  "struct pair { long first_member, second_member; };\n"
                  "long get(struct pair* p) { return p->second_member; }\nint main(void) {}\n");
    Out("gcc -O1 -g -no-pie -fcf-protection=none app.c -o app " + flags);
  }
  static uint64_t AddressOf(const std::string& name) {
    return std::stoull(Out("nm app | grep ' " + name + "$'"), nullptr, 16);
  }

  CaptureWriter writer_{kZen4Machine};
};

TEST_F(IbsNamesTest, AChangedBinaryLendsNoneAndWarningsComeByKindAndWeight) {
  Build();
  const uint64_t get = AddressOf("get");
  Add(get, 40);
  for (uint64_t i = 1; i <= 25; ++i) {
    Out(absl::StrCat("strip app -o lib", i));
    Map(absl::StrCat("lib", i), kBase + (i << 20));
    Add(get + (i << 20), i == 9 ? 2 : 1);
  }
  Map("absent", 1 << 30);
  Add(1 << 30, 3);
  for (int i = 0; i < 7; ++i)
    writer_.Add(RecordBytes(PERF_RECORD_SAMPLE, SampleAt(get), PERF_RECORD_MISC_GUEST_USER));
  Write();
  Out("touch -d tomorrow app");
  for (const char* command : {"report --view samples", "annotate", "export --data"}) {
    const Outcome outcome = Shell(absl::StrCat("pmukit ibs ", command, " a 2>&1 >out"));
    EXPECT_NE(Shell("grep -w 'get\\|pair' out").status, 0) << command;
    const std::vector<std::string> lines = absl::StrSplit(outcome.out, '\n', absl::SkipEmpty());
    EXPECT_THAT(
        lines,
        ElementsAre(
            HasSubstr(
                "app has changed since the recording, so its names are not used (40 samples)"),
            AllOf(HasSubstr("25 binaries are stripped"),
                  HasSubstr(": " + TestPath("lib9") + " (2 samples), ")),
            AllOf(HasSubstr("guest"), HasSubstr("(7 samples)")),
            HasSubstr("absent: it was not found (3 samples)")))
        << command;
  }
  EXPECT_THAT(Shell("pmukit ibs report a --view samples --by binary").err, HasSubstr("guest"));
}

TEST_F(IbsNamesTest, ThisMachinesJitMapServesNoOtherHost) {
  const uint32_t pid = 5'000'000 + getpid();  // No process can have it.
  const std::string map = absl::StrCat("/tmp/perf-", pid, ".map");
  writer_.AddMapping({0x1000, 0x1000, 0, "//anon"}, {.time = 1, .pid = pid});
  writer_.AddSample(Pmu::kOp, {0x60000, 0x1010, 0, 0, 0, 0, 0, 0}, {.pid = pid});
  const auto report = [&](const std::string& host, const std::string& folder) {
    writer_.SetFeature(3, SizedText(host));
    Write();
    const std::string capture = absl::StrCat(folder, "/", pid, ".data");
    return Shell(absl::StrCat("echo 1000 100 jitted >", map, "; cp a ", capture,
                              "; pmukit ibs report --view samples ", capture, "; rm ", map, " ",
                              capture));
  };
  EXPECT_THAT(report(Out("uname -n | tr -d '\n'"), ".").out, HasSubstr("jitted"));
  for (const char* folder : {".", "/tmp"}) {
    EXPECT_THAT(report("elsewhere", folder).out, Not(HasSubstr("jitted")));
    EXPECT_THAT(report("elsewhere", folder).err, HasSubstr("from another host"));
  }
  WriteTestFile(map.substr(5), "1000 100 brought_along\n");
  EXPECT_THAT(report("elsewhere", ".").out, HasSubstr("brought_along"));
}

TEST_F(IbsNamesTest, DamagedDwarfIsToldAsSuchAndNotAsALackOfIt) {
  Build();
  Add(AddressOf("get"));
  const auto report = [&] {
    Write();
    return Shell("pmukit ibs report a --view memory --by member,line");
  };
  EXPECT_EQ(report().err, "");
  Out("mv app whole");
  for (const std::string section :
       {".debug_line", ".debug_abbrev", ".debug_info", ".debug_str", ".debug_line_str"}) {
    const std::string dump = "objcopy --dump-section " + section + "=part whole copy; ";
    const std::string put = " >bad; objcopy --update-section " + section + "=bad whole app";
    for (const std::string& damage :
         {absl::StrCat(dump, "head -c $(stat -c%s part) /dev/zero", put),
          absl::StrCat(dump, "head -c 13 part", put)}) {
      Out(damage);
      const Outcome outcome = report();
      EXPECT_THAT(outcome.err, HasSubstr("app are missing: its DWARF is damaged")) << damage;
      EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("build with -g"))) << damage;
    }
  }
  // Its first entry is whole.
  Out("objcopy --dump-section .debug_info=part whole copy; "
      "dd if=/dev/zero of=part bs=1 seek=90 count=60 conv=notrunc status=none; "
      "objcopy --update-section .debug_info=part whole app");
  EXPECT_THAT(report().err, HasSubstr("its DWARF is damaged"));
  Build("-g0");
  EXPECT_THAT(report().out, HasSubstr("build with -g"));
}

TEST_F(IbsNamesTest, PackedUnitsGiveTheirOwnLinesAndTypesOnAnyNumberOfThreads) {
  constexpr int kUnits = 9;
  for (int i = 1; i <= kUnits; ++i) {
    WriteTestFile(absl::StrCat("unit", i, ".c"),
                  absl::StrCat(std::string(i - 1, '\n'), "struct s", i, " { long first, m", i,
                               "; }; long get", i, "(struct s", i, "* p) { return p->m", i, "; }"));
  }
  Build("-gz unit?.c");
  for (int i = 1; i <= kUnits; ++i) Add(AddressOf(absl::StrCat("get", i)), i);
  Write();
  const std::string report = "pmukit ibs report a --view memory --by member,line --format json";
  for (const char* jobs : {" --jobs 1", " --jobs 40"}) {
    const json groups = json::parse(Out(report + jobs))["groups"];
    ASSERT_EQ(groups.size(), kUnits);
    for (const json& group : groups) {
      const int i = group["samples"];
      EXPECT_EQ(group["member"], absl::StrCat("m", i));
      EXPECT_THAT(group["line"].get<std::string>(),
                  testing::EndsWith(absl::StrCat("unit", i, ".c:", i)));
    }
  }
  Out("at=$(readelf -SW app | sed -n 's/.*\\.debug_line  *PROGBITS *[0-9a-f]* "
      "\\([0-9a-f]*\\).*/\\1/p'); "
      "dd if=/dev/zero of=app bs=1 seek=$((0x$at + 40)) count=9 conv=notrunc status=none");
  Write();
  EXPECT_THAT(Shell(report).err, HasSubstr("its compressed section .debug_line is damaged"));
}

TEST_F(IbsNamesTest, ASourceInItsPlaceWinsUnlessItIsNewerThanTheBinary) {
  Build();
  Add(AddressOf("get"));
  Write();
  Out("mkdir copy; sed 's|return|/* copy */ return|' app.c >copy/app.c");
  EXPECT_THAT(Out("pmukit ibs annotate a --source-dir copy"), HasSubstr("{ return"));
  EXPECT_THAT(Out("pmukit ibs annotate a --no-source"),
              AllOf(HasSubstr("app.c:2"), Not(HasSubstr("return"))));
  EXPECT_THAT(Out("pmukit ibs report a --html page --no-source; cat page"),
              AllOf(HasSubstr("app.c:2"), Not(HasSubstr("struct pair*"))));
  Out("touch -d tomorrow app.c");
  EXPECT_THAT(Out("pmukit ibs annotate a --source-dir copy"), HasSubstr("/* copy */"));
  EXPECT_THAT(Shell("pmukit ibs annotate a --source-dir .").err, HasSubstr("app.c has changed"));
}

// `outer` loses its symbol, and the one inside it cuts its listing in two.
TEST_F(IbsNamesTest, AListingHasEverySampleOfTheReport) {
  WriteTestFile("app.s", R"(.globl main
main: outer: .cfi_startproc
  push %rbx; mov (%rdi),%rax; .byte 0x0f,0x1f,0x40,0x00
.type inner,@function
inner: lock incl (%rdi); fstcw (%rdi)
.size inner,.-inner
  pop %rbx; ret
.cfi_endproc
.section .note.GNU-stack,"",@progbits
)");
  Out("gcc -no-pie app.s -o app");
  constexpr int kBytes = 16;
  for (int i = 0; i < kBytes; ++i) Add(AddressOf("outer") + i);
  Out("strip -N outer -N main app");
  Write();
  int samples = 0;
  for (const json listing = json::parse(Out("pmukit ibs annotate a --format json"));
       const json& function : listing["functions"]) {
    int sum = 0;
    for (const json& one : function["instructions"]) sum += one["samples"].get<int>();
    EXPECT_EQ(sum, function["samples"]);
    samples += sum;
  }
  EXPECT_EQ(samples, kBytes);
}

// The interrupt comes in `leaf`. All but `wide` have frames of one size, so that one's rule finds
// a true return address in another's frame.
class IbsDwarfStacksTest : public IbsNamesTest {
 protected:
  void SetUp() override {
    WriteTestFile("app.s", R"(.macro function name, room, body
.type \name,@function
\name: .cfi_startproc
  sub $\room,%rsp; .cfi_adjust_cfa_offset \room
\name\()_body: \body
  add $\room,%rsp; ret
.cfi_endproc
.size \name,.-\name
.endm
function leaf, 8, nop
function sibling, 8, nop
function wide, 16, nop
function inner, 8, "call leaf"
function outer, 8, "call inner"
.globl _start
.type _start,@function
_start: .cfi_startproc; .cfi_undefined rip
  call outer; hlt
.cfi_endproc
.size _start,.-_start
)");
    Out("gcc -static -nostdlib app.s -o app");
    Restart();
  }

  void Restart() {
    Start();
    writer_.attr(0).sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    writer_.attr(0).sample_regs_user = 7 << 6;  // BP, SP and IP.
  }

  void Tag(const std::string& tagged, const std::string& in_registers) {
    const std::string stack = Words({0, AddressOf("inner_body") + 5, 0, AddressOf("outer_body") + 5,
                                     0, AddressOf("_start") + 5});
    writer_.Add(RecordBytes(PERF_RECORD_SAMPLE,
                            absl::StrCat(SampleAt(AddressOf(tagged + "_body")),
                                         Words({PERF_SAMPLE_REGS_ABI_64, 0, 0x7000,
                                                AddressOf(in_registers + "_body"), stack.size()}),
                                         stack, Words({stack.size()})),
                            PERF_RECORD_MISC_USER | PERF_RECORD_MISC_EXACT_IP));
  }

  Outcome Folded() {
    Write();
    return Shell("pmukit ibs export a --format folded | cut -d';' -f2-");
  }
};

TEST_F(IbsDwarfStacksTest, WithMixedRegistersAStackIsRightOrMarked) {
  Tag("leaf", "leaf");
  EXPECT_EQ(Folded().out + Folded().err, "_start;outer;inner;leaf 1\n");
  for (const char* tagged : {"inner", "sibling", "wide"}) Tag(tagged, tagged);
  EXPECT_EQ(
      Folded().out,
      "[unknown];inner 1\n[unknown];sibling 1\n[unknown];wide 1\n_start;outer;inner;leaf 1\n");
  EXPECT_THAT(Folded().err,
              AllOf(HasSubstr("3 of 4 stacks"), HasSubstr("IBS"), Not(HasSubstr(".eh_frame"))));
}

TEST_F(IbsDwarfStacksTest, AFixedKernelIsKnownByItsSamplesOrItsRelease) {
  Tag("sibling", "sibling");  // As after a jump from `leaf`.
  Tag("inner", "leaf");
  EXPECT_EQ(Folded().out + Folded().err, "_start;outer;inner 1\n_start;outer;inner;sibling 1\n");
  Restart();
  Tag("sibling", "sibling");
  writer_.SetFeature(4, SizedText("7.3.8+deb14-amd64"));
  EXPECT_EQ(Folded().out, "_start;outer;inner;sibling 1\n");
  writer_.SetFeature(4, SizedText("6.12.117"));
  EXPECT_EQ(Folded().out, "[unknown];sibling 1\n");
}

}  // namespace
}  // namespace pmukit::ibs::test
