#include "pmukit/common/access/find_waiter.h"

#include <array>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "pmukit/common/access/test_binary.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/symbol_table.h"

namespace pmukit::test {
namespace {

using internal::Waiter;

constexpr uint64_t kRip = 0x7000'0000;

// The sample falls on the label `here`, and the label `waiter` marks the right answer, if any.
struct Case {
  explicit Case(std::string_view code) {
    std::string bytes =
        Compile("g++ -fPIE -pie", absl::StrCat("asm(R\"(.text; .type f, @function; f: ", code,
                                               "; ret; .size f, .-f\n",
                                               ".data; global: .quad 0; .text)\"); int main() {}"));
    ForEachSymbol(
        *Must(internal::ElfFile::FromBytes(bytes)),
        [&](const GElf_Sym& symbol, const char* name) { labels[name] = symbol.st_value; });
    TestBinary binary(std::move(bytes));
    const internal::FunctionSpan span = binary.module().FunctionAt(labels["f"]);
    const internal::CodeRange range = {span.start, span.end};
    found = FindWaiter(internal::FlowGraph(binary.module().image(), {&range, 1}), labels["here"]);
  }

  bool IsRight() const {
    return found.kind == Waiter::Kind::kKnown &&
           labels.at("here") + found.distance == labels.at("waiter");
  }
  // With %rax = 0x1000, %rdx = 0x2000, %rcx = 0x3000 and so on, but %rsi = 0xffffffff.
  std::optional<uint64_t> Address() const {
    std::array<uint64_t, 17> registers;
    for (size_t i = 0; i < registers.size(); ++i) registers[i] = 0x1000 * (i + 1);
    registers[internal::kRsi] = 0xffffffff;
    registers.back() = kRip;
    return found.address ? std::optional(found.address->ValueIn(registers)) : std::nullopt;
  }

  std::map<std::string, uint64_t> labels;
  Waiter found;
};

TEST(FindWaiterTest, StepsBackOneInstruction) {
  const Case load("waiter: mov 8(%rax,%rdx,4), %ecx; here: inc %ecx");
  EXPECT_TRUE(load.IsRight());
  EXPECT_EQ(load.Address(), 0x9008);
  EXPECT_TRUE(load.found.loads && !load.found.stores && load.found.bytes == 4);

  const Case locked("waiter: lock incq global(%rip); here: inc %ecx");
  EXPECT_TRUE(locked.IsRight() && locked.found.is_locked && locked.found.stores);
  EXPECT_EQ(locked.Address(), kRip + locked.labels.at("global") - locked.labels.at("here"));
}

TEST(FindWaiterTest, AnIndexThatLeadsToTheNextGivesItsAddress) {
  const Case step("nop; waiter: mov (%rdx,%rax,4), %eax; here: dec %ecx; jne waiter");
  EXPECT_TRUE(step.IsRight() && step.found.walks && !step.found.address && step.found.next_address);
  EXPECT_FALSE(
      Case("nop; waiter: mov (%rdx,%rax,4), %eax; here: inc %eax; jne waiter").found.next_address);
}

TEST(FindWaiterTest, PassesAFusedJumpEitherWay) {
  EXPECT_TRUE(Case("waiter: cmp %rcx, (%rax); jne 1f; here: inc %ecx; 1:").IsRight());
  EXPECT_TRUE(Case("waiter: cmp %rcx, (%rax); jne here; ret; here: inc %ecx").IsRight());
  EXPECT_TRUE(Case("waiter: cmp %rcx, (%rax); here: jne 1f; inc %ecx; 1:").IsRight());
  EXPECT_TRUE(Case("ucomisd (%rax), %xmm0; waiter: jne 1f; here: inc %ecx; 1:").IsRight());
}

TEST(FindWaiterTest, TakesTheWayRoundALoop) {
  EXPECT_TRUE(
      Case("mov (%rdx), %rcx; here: add $8, %rax; waiter: cmp %rcx, (%rax); jne here").IsRight());
}

TEST(FindWaiterTest, KnowsAWalk) {
  EXPECT_TRUE(Case("1: inc %ecx; mov 8(%rax), %rax; here: cmp %ecx, %edx; jne 1b").found.walks);
  EXPECT_FALSE(Case("1: mov (%rcx), %rax; mov 8(%rax), %rax; here: inc %rcx; jne 1b").found.walks);
}

TEST(FindWaiterTest, DoesNotGuess) {
  for (const char* code :
       {"test %eax, %eax; je here; mov (%rdx), %rcx; here: inc %ecx", "here: mov (%rax), %rcx",
        "mov (%rax), %rcx; call *%rcx; here: inc %ecx"}) {
    EXPECT_EQ(Case(code).found.kind, Waiter::Kind::kUnknown) << code;
  }
  EXPECT_EQ(Case("test %eax, %eax; je here; inc %edx; here: inc %ecx").found.kind,
            Waiter::Kind::kNoAccess);
  EXPECT_EQ(Case("mov (%rax), %rcx; nop; here: inc %ecx").found.kind, Waiter::Kind::kNoAccess);
}

TEST(FindWaiterTest, AnInstructionThatRepeatsWaitsForItself) {
  const Case fill("mov (%rax), %rcx; here: waiter: rep stosb");
  EXPECT_TRUE(fill.IsRight());
  EXPECT_EQ(fill.Address(), 0x6000);
}

TEST(FindWaiterTest, RecoversAnAddressThatTheLoadOverwrote) {
  EXPECT_EQ(Case("mov %rax, %rcx; mov 8(%rax), %rax; here:").Address(), 0x3008);
  EXPECT_EQ(
      Case("movslq %esi, %rax; shl $4, %rax; add %rcx, %rax; mov 8(%rax), %eax; here:").Address(),
      0x3000 - 16 + 8);
  EXPECT_EQ(Case("mov %esi, %eax; mov (%rdx,%rax), %al; here:").Address(), 0x1'0000'1fff);
}

TEST(FindWaiterTest, KnowsWhenAnAddressIsLost) {
  for (const char* code :
       {"mov 8(%rax), %rax; here:", "mov %rax, %rcx; inc %rcx; mov 8(%rax), %rax; here:",
        "mov %rbx, %rax; call *%rdx; mov 8(%rax), %rax; here:",
        "lea 8(%rcx), %rax; xor %ecx, %ecx; mov (%rax), %rax; here:"}) {
    const Case lost(code);
    EXPECT_EQ(lost.Address(), std::nullopt) << code;
    EXPECT_EQ(lost.found.loaded, internal::kRax) << code;
  }
  EXPECT_EQ(Case("mov (%rcx), %eax; mov (%rdx,%rax,4), %eax; here:").found.array, internal::kRdx);
}

}  // namespace
}  // namespace pmukit::test
