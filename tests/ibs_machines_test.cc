// What real compilers, kernels and perf produce. The right values come from perf, nm and addr2line.

#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/capture_writer.h"
#include "pmukit/tests/perf_peer.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr uint64_t kBase = 0x7f00'0000'0000;

void Build(const std::string& compiler_and_flags) {
  WriteTestFile("app.c", R"(#include <signal.h>
static volatile unsigned long sink;
static inline void step(long i) { sink = (sink * i) ^ i; }
__attribute__((noinline)) static void grind(void) { for (long i = 0; i < 100000000; i++) step(i); }
__attribute__((noinline)) static void outer(int unused) { grind(); sink = 0; }
int main(void) { signal(SIGUSR1, outer); outer(0); raise(SIGUSR1); return 0; }
)");
  Out(compiler_and_flags + " app.c -o app");
}

void Record(const std::string& arguments) {
  const Outcome outcome = Shell(Perf() + " record -q -o a " + arguments);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
}

Outcome Top(const std::string& options = "") {
  return Shell("pmukit ibs report a --view samples --top 1 " + options);
}

uint64_t OffsetOf(const std::string& function, const std::string& table = "") {
  return std::stoull(Out("nm " + table + " app | grep ' " + function + "'"), nullptr, 16);
}

// One IBS sample in `app`, whose offsets and addresses agree.
void SampleAt(uint64_t offset, const std::vector<uint64_t>& whole_chain = {}) {
  CaptureWriter writer(kZen4Machine, true);
  writer.AddMapping({kBase, 0x10000, 0, TestPath("app")}, {1});
  writer.AddSample(Pmu::kOp, {0x60000, kBase + offset, 0, 0, 0, 0, 0, 0},
                   {.whole_chain = whole_chain});
  WriteTestFile("a", writer.Bytes());
}

TEST(IbsMachinesTest, UnwoundStacksEqualPerfsWithAndWithoutEhFrame) {
  for (const char* compiler :
       {"gcc -O2 -g", "clang-19 -O2 -g", "gcc -O2 -g -fno-asynchronous-unwind-tables"}) {
    Build(compiler);
    Record("-e cpu-clock:u -F 500 --call-graph dwarf ./app");
    const std::string stacks = Shell("pmukit ibs export a --format folded").out;
    EXPECT_THAT(stacks, ContainsRegex("app;_start;[^\n]*;main;outer[^;]*;grind [0-9]+"))
        << compiler;
    EXPECT_THAT(stacks, ContainsRegex(";main;[^\n]*raise;[^\n]*;outer[^;]*;grind [0-9]+"))
        << compiler;
    EXPECT_THAT(stacks, Not(HasSubstr("step")));
    EXPECT_THAT(Shell("pmukit ibs export a --format folded --inline").out,
                HasSubstr(";grind;step "));
    if (compiler != std::string("gcc -O2 -g")) continue;
    const json report = json::parse(
        Shell("pmukit ibs report a --view samples --on-stack ^raise$ --format json").out);
    EXPECT_EQ(
        report["samples"].dump() + "\n",
        Shell(Perf() +
              " script -i a --no-inline -F ip,sym | grep -cE ' (raise|__GI_raise|gsignal)( |$)'")
            .out);
  }
  Record("-e cpu-clock:u -F 500 --call-graph dwarf,64 ./app");
  EXPECT_THAT(Shell("pmukit ibs export a --format folded").err,
              HasSubstr("deeper than perf's copy"));
}

TEST(IbsMachinesTest, LinesAndInlinedFunctionsEqualAddr2linesHoweverDwarfIsPacked) {
  for (const char* compiler : {"gcc -O2 -g", "clang-19 -O2 -g"}) {
    for (const char* packing : {"none", "zlib", "zstd"}) {
      Build(compiler);
      const uint64_t offset =
          std::stoull(Out("objdump -dl app | grep -A2 'app.c:3' | grep '^ '"), nullptr, 16);
      const std::vector<std::string> peer = absl::StrSplit(
          Out(absl::StrCat("addr2line -fi -e app ", absl::Hex(offset), " | cut -d' ' -f1")), '\n');
      ASSERT_EQ(peer.at(0), "step");
      Out(absl::StrCat("objcopy --compress-debug-sections=", packing, " app"));
      SampleAt(offset);
      const json groups =
          json::parse(Out("pmukit ibs report a --symfs / --view samples --by line --inline "
                          "--children --format json"))["groups"];
      ASSERT_EQ(groups.size(), 2) << compiler << packing;
      for (const int i : {0, 1}) {
        EXPECT_EQ(groups[1 - i]["symbol"], peer.at(2 * i));
        EXPECT_THAT(
            groups[1 - i]["line"].get<std::string>(),
            testing::EndsWith(peer.at((2 * i) + 1).substr(peer.at((2 * i) + 1).rfind('/') + 1)));
      }
    }
  }
  Out("pmukit ibs export a --symfs / --format pprof --inline -o p");
  EXPECT_THAT(Out("go tool pprof -top -symbolize=none p"), HasSubstr("step (inline)"));
}

TEST(IbsMachinesTest, ADebugLinkIsFollowedThoughPerfsCacheHasTheStrippedFile) {
  Build("gcc -O1 -g");
  Out("objcopy --only-keep-debug app app.debug; objcopy -S --add-gnu-debuglink=app.debug app");
  Record("-e cpu-clock:u ./app");
  EXPECT_THAT(Top().out, HasSubstr("%  grind\n"));
  Out("gcc -g app.c -o app.debug");
  EXPECT_THAT(Top().err, HasSubstr("app.debug is not used: it is of another build"));
}

TEST(IbsMachinesTest, StrippedCodeIsGroupedByFunctionOrNamedByMiniDebugInfo) {
  Build("gcc -O1");
  const uint64_t grind = OffsetOf("grind");
  Out("objcopy --only-keep-debug app mini; xz mini; strip app");
  SampleAt(grind + 9);
  EXPECT_THAT(Top("--symfs /").out, HasSubstr(absl::StrCat("%  app+0x", absl::Hex(grind), "\n")));
  EXPECT_THAT(Top("--symfs /").err, HasSubstr("app: it is stripped"));
  Out("objcopy --add-section .gnu_debugdata=mini.xz app");
  EXPECT_THAT(Top("--symfs /").out, HasSubstr("%  grind\n"));
  Build("gcc -O1 -rdynamic -s");
  SampleAt(OffsetOf("main", "-D") - 4);
  EXPECT_THAT(Top("--symfs /").err, HasSubstr("app is partly stripped"));
}

TEST(IbsMachinesTest, AfterAReturnTheInterruptedFunctionIsKeptIfItCallsTheSampledOne) {
  Build("gcc -O1");
  SampleAt(OffsetOf("grind"),
           {PERF_CONTEXT_USER, kBase + OffsetOf("outer") + 6, kBase + OffsetOf("main") + 9});
  EXPECT_EQ(Out("pmukit ibs export a --symfs / --format folded"), ":4100;main;outer;grind 1\n");
}

TEST(IbsMachinesTest, ACallReachesAFunctionByAnAliasOrAsAVariant) {
  WriteTestFile("app.c", R"(void release(void) {}
void d(void) __attribute__((alias("release")));
void __puts_wide(void) {}
int puts(const char*);
int main(void) { d(); return puts(""); }
)");
  Out("gcc app.c -o app");
  for (const std::string callee : {"release", "__puts_wide"}) {
    SampleAt(OffsetOf(callee), {PERF_CONTEXT_USER, kBase + OffsetOf("main") + 9});
    EXPECT_EQ(Out("pmukit ibs export a --symfs / --format folded"),
              ":4100;main;" + callee + " 1\n");
  }
}

TEST(IbsMachinesTest, ASymbolWithoutASizeEndsAtTheNextFunction) {
  WriteTestFile("app.c", R"(__asm__(".text\n.globl helper\nhelper: ret");
static int hidden(void) { return 0; }
int main(void) { return hidden(); }
)");
  Out("gcc app.c -o app");
  const uint64_t hidden = OffsetOf("hidden");
  Out("strip -N hidden app");
  SampleAt(hidden + 1);
  EXPECT_THAT(Top("--symfs /").out, HasSubstr(absl::StrCat("%  app+0x", absl::Hex(hidden), "\n")));
  SampleAt(hidden - 1);
  EXPECT_THAT(Top("--symfs /").out, HasSubstr("%  helper\n"));
}

TEST(IbsMachinesTest, InlinedFunctionsWithoutALinkageNameHaveTheirScope) {
  WriteTestFile("app.cc", R"(volatile long sink;
namespace { struct A { static void Run() { sink = 1; } }; }
extern "C" void first() { A::Run(); }
extern "C" void second() { [] { sink = 2; }(); }
)");
  Out("g++ -O2 -g -fcf-protection=none -shared app.cc -Wl,-Bsymbolic -o app");
  SampleAt(OffsetOf("first"));
  EXPECT_THAT(Top("--symfs / --inline").out, HasSubstr("%  (anonymous namespace)::A::Run\n"));
  SampleAt(OffsetOf("second"));
  EXPECT_THAT(Top("--symfs / --inline").out, ContainsRegex("%  second::.*::operator"));
}

TEST(IbsMachinesTest, CodeThatTheLinkerDroppedLendsNoLine) {
  std::string source =
      "volatile long sink;\nint main(void) { return sink; }\nvoid unused(void) {\n";
  for (int i = 0; i < 2000; ++i) source += "sink += 3;\n";
  WriteTestFile("app.c", source + "}\n");
  Out("gcc -g -ffunction-sections -Wl,--gc-sections app.c -o app");
  SampleAt(OffsetOf("main$") + 11);
  EXPECT_THAT(Top("--symfs / --by line").out, Not(ContainsRegex("app.c:[0-9]{2}")));
  EXPECT_THAT(Top("--symfs / --by line").out, HasSubstr("main"));
}

TEST(IbsMachinesTest, SymbolMatchesAliasesButNoVersion) {
  WriteTestFile("app.c",
                "void release(void) {}\nvoid drop(void) __attribute__((alias(\"release\")));\n"
                "__asm__(\".symver release, cfree@OLD_2.2\");\n");
  Out("echo 'OLD_2.2 {};' >map; gcc -shared -fPIC -Wl,--version-script=map app.c -o app");
  SampleAt(OffsetOf("drop"));
  for (const char* name : {"^drop$", "^release$", "^cfree$"}) {
    EXPECT_THAT(Top(absl::StrCat("--symfs / --symbol '", name, "'")).out,
                HasSubstr("100.0%  cfree@OLD_2.2"))
        << name;
  }
  EXPECT_THAT(Top("--symfs / --symbol old").err, HasSubstr("none passes"));
}

TEST(IbsMachinesTest, WithoutBuildIdsARebuiltBinaryLendsNoNames) {
  Build("gcc -O1");
  Record("-B -N -e cpu-clock:u ./app");
  EXPECT_THAT(Top().err, Not(HasSubstr("app has changed")));
  Out("sleep 0.05; gcc -O0 app.c -o new; cat new >app");
  EXPECT_THAT(Top().err, HasSubstr("app has changed since the recording"));
  Out("mv new app; touch a");
  EXPECT_THAT(Top().err, HasSubstr("app has changed since the recording")) << "by its inode";
  EXPECT_THAT(Top().out, HasSubstr("%  app+0x"));
}

TEST(IbsMachinesTest, WithoutBuildIdsTheKernelAndTheVdsoOfThisBootHaveNames) {
  WriteTestFile("app.c",
                "#include <time.h>\n#include <unistd.h>\n"
                "int main(void) { for (int i = 0; i < 30000000; i++) if (time(0) && i % 64 == 0) "
                "getppid(); }");
  Out("gcc -O1 app.c -o app");
  Record("-z -e cpu-clock ./app");
  const std::string kernel =
      Shell("pmukit ibs report a --view samples --kernel --format csv | sed -n 2p | cut -d, -f3")
          .out;
  EXPECT_EQ(Shell("grep -qw " + kernel.substr(0, kernel.size() - 1) + " /proc/kallsyms").status, 0)
      << kernel;
  EXPECT_THAT(Top("--binary vdso").out, ContainsRegex("%  (__vdso_)?time\n"));
}

TEST(IbsMachinesTest, DirectoriesMembersAndDataAddressesEqualPerfs) {
  WriteTestFile("app.c",
                "#include <stdlib.h>\nint main(void) { volatile char* p = malloc(64 << 20);\n"
                "for (long i = 0; i < 64 << 20; i += 4096) p[i] = 1; }");
  Out("gcc -O1 app.c -o app");
  const auto sum = [](const std::string& lines) {
    return Shell(lines + " | awk '{s += $1} END {print s}'").out;
  };
  Record("-e '{cpu-clock,page-faults}:S' ./app");
  const std::string faults = sum(Perf() + " script -i a -F period,event | grep page-faults");
  EXPECT_GT(std::stoi(faults), 1000);
  EXPECT_EQ(sum("pmukit ibs export a --event page-faults | cut -d, -f6"), faults);
  EXPECT_THAT(Top("--by cpu").out, HasSubstr("do not tell their cpu; record with --sample-cpu"));
  EXPECT_THAT(Top("--by page").out, HasSubstr("do not tell their page; record with -d"));
  EXPECT_THAT(Top("--by cpu -o app").err, HasSubstr("is an input too"));

  for (const char* container : {"", "--threads", "--threads -z"}) {
    Out("rm -rf a a.old");
    Record(absl::StrCat(container, " -m 1024 -e page-faults -c 1 -d ./app"));
    EXPECT_EQ(Shell("pmukit ibs export a --symbol ^main$ --format jsonl | grep -oP "
                    "'data_address.:.0x0*\\K\\w+' | sort | cksum")
                  .out,
              Shell(Perf() +
                    " script -i a -F addr,ip,sym | awk '$NF == \"main\" {print $1}' | sort | cksum")
                  .out)
        << container;
    EXPECT_GE(json::parse(Top("--by page --format json").out)["group_count"], 16384);
  }
  EXPECT_EQ(Shell("pmukit ibs export a/data | cut -d, -f2 | tail -n +2 | sort -nc").status, 0);
  Out("rm a/data.0");
  EXPECT_THAT(Top().err, HasSubstr("lacks its file data.0"));
}

// It follows the jitdump specification that comes with perf.
TEST(IbsMachinesTest, InjectedJitCodeHasLines) {
  WriteTestFile("app.c", R"(#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
static int file;
static void put(long value, int bytes) { write(file, &value, bytes); }
static void stamp(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); put(t.tv_sec * 1000000000 + t.tv_nsec, 8); }
int main(void) {
  char name[32];
  sprintf(name, "jit-%d.dump", getpid());
  file = open(name, O_CREAT | O_RDWR, 0644);
  put(0x4A695444, 4); put(1, 4); put(40, 4); put(62, 4); put(0, 4); put(getpid(), 4); stamp(); put(0, 8);
  mmap(0, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0);
  char* code = memset(mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 0x90, 1024);
  memcpy(code + 512, "\x48\xff\xcf\x75\xfb\xc3", 6);
  put(2, 4); put(32 + 3 * 24, 4); stamp(); put((long)code, 8); put(3, 8);
  for (int i = 0; i < 3; i++) { put((long)code + 250 * i * i, 8); put(2 + i, 8); write(file, "loop.js", 8); }
  put(0, 4); put(64 + 1024, 4); stamp(); put(getpid(), 4); put(getpid(), 4); put((long)code, 8); put((long)code, 8); put(1024, 8); put(1, 8);
  write(file, "churn\0\0", 8); write(file, code, 1024);
  ((void (*)(long))code)(400000000);
})");
  Out("gcc -O1 -w app.c -o app");
  Record("-k 1 -e cpu-clock:u ./app");
  ASSERT_EQ(Shell(Perf() + " inject --jit -i a -o b && mv b a").status, 0);
  EXPECT_THAT(Top("--by line").out, ContainsRegex("loop.js:3 +churn"));
}

}  // namespace
}  // namespace pmukit::ibs::test
