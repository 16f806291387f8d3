
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <new>
#include <string>
#include <thread>

#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tools/cli/signals.h"

namespace pmukit::cli {
namespace {

void UseUpMemory() {
  const rlimit none = {0, 0};
  setrlimit(RLIMIT_AS, &none);
}

void ExpectOutOfMemory(void (*fail)()) {
  const std::string draft = WriteTestFile("draft", "half");
  const auto run = [&] {
    HandleOutOfMemory();
    HandleSignals(draft, "");
    fail();
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(1), "^pmukit: error: out of memory\n$");
  EXPECT_FALSE(std::filesystem::exists(draft));
}

TEST(OutOfMemoryDeathTest, WhereNoExceptionMayBeThrown) {
  ExpectOutOfMemory([]() noexcept {
    UseUpMemory();
    std::string().resize(1 << 30);
  });
}

TEST(OutOfMemoryDeathTest, OnAThreadThatCatchesNothing) {
  ExpectOutOfMemory([] { std::thread([] { throw std::bad_alloc(); }).join(); });
}

TEST(OutOfMemoryDeathTest, TheStackHasGrownBeforeMemoryRunsOut) {
  const auto run = [] {
    const rlimit ample = {rlim_t{1} << 46, rlim_t{1} << 46};
    setrlimit(RLIMIT_AS, &ample);
    HandleOutOfMemory();
    UseUpMemory();
    *static_cast<volatile char*>(__builtin_alloca(900 << 10)) = 0;
    std::_Exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST(OutOfMemoryDeathTest, AnotherCrashIsNotBlamedOnMemory) {
  const auto run = [] {
    const rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    HandleOutOfMemory();
    UseUpMemory();
    std::terminate();
  };
  EXPECT_EXIT(run(), testing::KilledBySignal(SIGABRT), "");
}

}  // namespace
}  // namespace pmukit::cli
