// Programs whose files are not where their paths say, as perf really records them. It needs
// permission to make namespaces.

#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/perf_peer.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// `app` spins in the function `old_spin`, and `new_app` in `new_spin`. They make the file `ready`
// first, and end after ten seconds at most.
class IbsDeploymentsTest : public testing::Test {
 protected:
  IbsDeploymentsTest() {
    WriteTestFile("app.c", R"(#define _GNU_SOURCE
      #include <fcntl.h>
      #include <stdio.h>
      #include <string.h>
      #include <sys/mman.h>
      #include <sys/sendfile.h>
      #include <unistd.h>
      __attribute__((noinline, aligned(4096))) void SPIN(void) { for (;;) asm volatile("pause; nop; nop"); }
      __attribute__((aligned(4096))) int main(int count, char** words) {
        const char* mode = count > 1 ? words[1] : "";
        void (*run)(void) = SPIN;
        static char copy[4096];
        if (!strcmp(mode, "memfd")) {
          int file = memfd_create("payload", MFD_CLOEXEC);
          sendfile(file, open(words[0], O_RDONLY), 0, 1 << 30);
          fexecve(file, (char*[]){"payload", 0}, environ);
        } else if (!strcmp(mode, "jit")) {
          run = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
          memcpy(run, "\xeb\xfe", 2);
          sprintf(copy, "/tmp/perf-%d.map", getpid());
          dprintf(creat(copy, 0644), "%lx 2 jitted\n", (long)run);
        } else if (!strcmp(mode, "move")) {
          memcpy(copy, run, sizeof copy);
          mmap(run, sizeof copy, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
          memcpy(run, copy, sizeof copy);
          mprotect(run, sizeof copy, PROT_READ | PROT_EXEC);
        }
        alarm(10);
        creat("ready", 0644);
        run();
      })");
    Out("gcc -O1 -g -fno-toplevel-reorder -DSPIN=old_spin app.c -o app; cp app old_app; "
        "gcc -O1 -g -fno-toplevel-reorder -DSPIN=new_spin app.c -o new_app");
  }

  // The script has the functions `start COMMAND...`, which sets $pid, `record`, `report` and `end`.
  static std::string Run(const std::string& script) {
    return Shell(absl::StrCat("perf='", Perf(), "'", R"sh(
      await() { for _ in {1..100}; do [[ -e ready ]] || sleep 0.05; done; rm ready; }
      start() { "$@" & job=$!; await; pid=$(pgrep -P $job || echo $job); }
      end() { kill -KILL $pid; wait $job; }
      record() { $perf record -q -e cpu-clock:u -F 1000 -o a "$@"; }
      attach() { record "$@" -p $pid -- sleep 0.2; kill -STOP $pid; }
      report() { pmukit ibs report a --view samples --top 2 "$@" 2>&1; }
      box='unshare --map-root-user --mount --pid --kill-child sh -c'
      )sh",
                              script))
        .out;
  }
};

TEST_F(IbsDeploymentsTest, AContainersProgramIsNotTakenForTheHostsOfThatPath) {
  const std::string start =
      "mkdir -p bin; cp new_app bin/app; start $box 'mount -t tmpfs none bin && cp app bin && exec "
      "bin/app'; ";
  // With -B, the capture has no build ids.
  for (const std::string options : {"", "-B", "--buildid-mmap"}) {
    EXPECT_THAT(Run(absl::StrCat(start, "attach ", options, "; rm -rf .debug; report; end")),
                HasSubstr("%  old_spin"))
        << options;
    EXPECT_THAT(Run("report"), AllOf(Not(HasSubstr("_spin")), HasSubstr("--symfs"))) << options;
    EXPECT_THAT(Run("mkdir -p root$PWD/bin; cp app root$PWD/bin; report --symfs root"),
                HasSubstr("%  old_spin"))
        << options;
  }
  EXPECT_THAT(Run(start + "attach; end; report"), HasSubstr("%  old_spin")) << "from perf's cache";
  // The container goes just as perf reads the build ids.
  EXPECT_THAT(Run("rm -rf .debug; record -- timeout -s KILL 0.3 $box "
                  "'mount -t tmpfs none bin && cp app bin && exec bin/app'; report"),
              Not(HasSubstr("new_spin")));
}

// Here the container is surely gone by then, so perf notes the id of the host's file.
TEST_F(IbsDeploymentsTest, TheIdOfTheHostsFileLendsNoNamesHoweverPerfCachedIt) {
  const std::string id = Out("readelf -n new_app | sed -n 's/.*Build ID: //p' | tr -d '\\n'");
  for (const std::string mount : {"mount -t tmpfs none bin", "mount --bind other bin"}) {
    ASSERT_THAT(Run(absl::StrCat(
                    "rm -rf .debug bin other root; mkdir bin other; cp new_app bin/app; "
                    "record -- unshare --map-root-user --mount sh -c '",
                    mount, " && cp app bin && exec timeout 0.3 bin/app'; $perf buildid-list -i a")),
                HasSubstr(id));
    const auto has_no_names = AllOf(Not(HasSubstr("_spin")), HasSubstr("lay in a container"));
    EXPECT_THAT(Run("report"), has_no_names) << mount;
    // As perf does while it takes the container to be there, or if its cache is on another disk.
    EXPECT_THAT(Run("cp --remove-destination new_app .debug$PWD/bin/app/*/elf && report"),
                has_no_names)
        << mount;
    EXPECT_THAT(Run("rm -r .debug; report"), has_no_names) << mount;
    EXPECT_THAT(Run("mkdir -p root$PWD/bin; cp app root$PWD/bin; report --symfs root"),
                HasSubstr("%  old_spin"))
        << mount;
  }
}

TEST_F(IbsDeploymentsTest, TheHostsFileServesAContainerOfTheSameBuildOnlyIfItIsGiven) {
  EXPECT_THAT(
      Run("mkdir bin; cp app bin; start $box 'mount -t tmpfs none bin && cp app bin && exec "
          "bin/app'; attach; end; report"),
      AllOf(Not(HasSubstr("_spin")), HasSubstr("--symfs /")));
  EXPECT_THAT(Run("report --symfs /"), HasSubstr("%  old_spin"));
}

TEST_F(IbsDeploymentsTest, ARebuildAfterTheRecordingCostsNoNames) {
  EXPECT_THAT(Run("record -- timeout 0.2 ./app; sleep 0.05; rm app; cp old_app app; report"),
              HasSubstr("%  old_spin"));
  EXPECT_THAT(Run("sleep 0.05; cp a copy; mv copy a; report"), HasSubstr("%  old_spin"));
  EXPECT_THAT(Run("rm app; cp new_app app; report"), HasSubstr("%  old_spin"));
}

TEST_F(IbsDeploymentsTest, TwoContainersMayHaveOtherBuildsAtOnePath) {
  EXPECT_THAT(Run(R"(mkdir bin
      start $box 'mount -t tmpfs none bin && cp app bin/app && exec bin/app'; first=$pid
      start $box 'mount -t tmpfs none bin && cp new_app bin/app && exec bin/app'
      record -p $first,$pid -- sleep 0.3; kill -STOP $first $pid; report; kill -KILL $first; end)"),
              AllOf(HasSubstr("%  old_spin"), HasSubstr("%  new_spin")));
}

TEST_F(IbsDeploymentsTest, AContainersJitHasItsMapUnderItsOwnPid) {
  EXPECT_THAT(Run("start $box 'mount -t tmpfs none /tmp && exec ./app jit'; attach; report; "
                  "cp /proc/$pid/root/tmp/perf-1.map kept; echo $pid >pid; end"),
              HasSubstr("%  jitted"));
  EXPECT_THAT(Run("report"), HasSubstr("copy its map beside the capture"));
  EXPECT_THAT(Run("cp kept perf-$(cat pid).map; report"), HasSubstr("%  jitted"));
}

TEST_F(IbsDeploymentsTest, AProgramThatWasUpgradedKeepsItsOwnNames) {
  EXPECT_THAT(Run("start ./app; mv new_app app; attach; report; end"), HasSubstr("%  old_spin"));
  EXPECT_THAT(Run("rm -rf .debug; report"),
              AllOf(HasSubstr("deleted while it ran"), Not(HasSubstr("_spin"))));
  EXPECT_THAT(Run("mkdir -p root$PWD; cp old_app root$PWD/app; report --symfs root"),
              HasSubstr("%  old_spin"));
}

TEST_F(IbsDeploymentsTest, AnyProcessThatStillRunsADeletedProgramServes) {
  EXPECT_THAT(Run("start ./app; other=$pid; start ./app; rm app; attach -B; end; rm -rf .debug; "
                  "report; kill -KILL $other"),
              HasSubstr("%  old_spin"));
}

// perf then notes the new file's build id.
TEST_F(IbsDeploymentsTest, AnUpgradeDuringTheRecordingLendsNoNames) {
  EXPECT_THAT(Run("start ./app; record -p $pid -- sh -c 'sleep 0.2; mv new_app app'; report; end"),
              HasSubstr("%  old_spin"));
  EXPECT_THAT(Run("report"), AllOf(HasSubstr("was replaced"), Not(HasSubstr("_spin"))));
  EXPECT_THAT(Run("mkdir -p root$PWD; cp old_app root$PWD/app; report --symfs root"),
              HasSubstr("%  old_spin"));
}

TEST_F(IbsDeploymentsTest, AProgramInAMemfdIsNoJit) {
  EXPECT_THAT(Run("start ./app memfd; attach; report; end"), HasSubstr("%  old_spin"));
  EXPECT_THAT(Run("report"), AllOf(HasSubstr("it ran from memory"), Not(HasSubstr(".map"))));
  EXPECT_THAT(Run("mkdir root; cp app root/memfd:payload; report --symfs root"),
              HasSubstr("%  old_spin"));
  EXPECT_THAT(Run("record --buildid-mmap -- timeout 0.3 ./app memfd; mkdir given; cp app "
                  "given/any_name; report --debug-dir given"),
              HasSubstr("%  old_spin"));
}

TEST_F(IbsDeploymentsTest, CodeThatMovedToAnonymousMemoryKeepsItsNames) {
  for (const std::string options : {"", "-d"}) {
    EXPECT_THAT(Run("record " + options + " -- timeout 0.3 ./app move; report"),
                HasSubstr("%  old_spin"))
        << options;
    EXPECT_THAT(Run("start ./app move; attach " + options + "; end; report"),
                HasSubstr("%  old_spin"))
        << options;
  }
}

TEST_F(IbsDeploymentsTest, PprofDisassemblesWhatSeveralProcessesRan) {
  for (const std::string flags : {"-pie", "-no-pie", "-pie -fuse-ld=lld"}) {
    Out("gcc -O1 -g -DSPIN=old_spin app.c -o app " + flags);
    const std::string id = Out("readelf -n app | sed -n 's/.*Build ID: //p' | tr -d '\\n'");
    Run("record -B -- sh -c 'timeout 0.2 ./app; timeout 0.2 ./app'; pmukit ibs export a --format "
        "pprof --symbol old_spin -o p");
    Out("gzip -t <p");
    EXPECT_THAT(Out("go tool pprof -raw p"),
                ContainsRegex("1: 0x[0-9a-f]+000/0x[0-9a-f]+000/0x[0-9a-f]+ [^ ]*/app " + id));
    const std::string count =
        Shell("pmukit ibs export a --symbol old_spin --format csv | grep -c old_spin | tr -d '\\n'")
            .out;
    EXPECT_THAT(Out("go tool pprof -disasm old_spin p"),
                AllOf(HasSubstr(count + " (flat, cum)"), HasSubstr(": PAUSE")))
        << flags;
  }
}

}  // namespace
}  // namespace pmukit
