#include "pmukit/common/access/find_courses.h"

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "gtest/gtest.h"
#include "pmukit/common/access/test_binary.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/symbol_table.h"

namespace pmukit::test {
namespace {

using internal::Course;
using Kind = Course::Kind;

// In each function, the access in question is that of a member `x`, or else of an array `a`.
constexpr std::string_view kSource = R"(
struct Wide { long x, rest[15]; };
struct Node { Node* next; long x; };
struct Link { Link* next; Wide* item; };
struct Fork { Fork *left, *right; long x; };
#define F extern "C" __attribute__((noinline)) long
F scan(Wide* w, int n) { long s = 0; for (int i = 0; i < n; ++i) s += w[i].x; return s; }
F column(long* a, int n) {
  long s = 0;
  for (int j = 0; j < n; ++j) for (int i = 0; i < n; ++i) s = s * 3 + a[i * n + j];
  return s;
}
F gather(Wide* w, int* order, int n) { long s = 0; for (int i = 0; i < n; ++i) s += w[order[i]].x; return s; }
F point(Wide** w, int n) { long s = 0; for (int i = 0; i < n; ++i) s += w[i]->x; return s; }
F scatter(Wide* w, unsigned long r) { long s = 0; while (s < 99) s += w[(r = r * 77 + 1) >> 50].x; return s; }
F walk(Node* p) { long s = 0; for (; p; p = p->next) s += p->x; return s; }
F behind(Link* p) { long s = 0; for (; p; p = p->next) s += p->item->x; return s; }
F probe(Node** table, long key) {
  for (Node* p = table[key & 1023]; p; p = p->next) if (p->x == key) return 1;
  return 0;
}
F descend(Fork* p, long key) { long n = 0; for (; p; ++n) p = key < p->x ? p->left : p->right; return n; }
F recur(Fork* p) { return p ? p->x ^ (recur(p->left) / (recur(p->right) | 1)) : 0; }
F bisect(Wide* w, long high, long key) {
  long low = 0;
  while (low < high) { long mid = (low + high) >> 1; if (w[mid].x < key) low = mid + 1; else high = mid; }
  return low;
}
F leaf(Wide* w) { return w->x; }
F caller(Wide* w, int* order, int n) { long s = 0; for (int i = 0; i < n; ++i) s += leaf(&w[order[i]]); return s; }
F stay(volatile Wide* w, int n) { long s = 0; for (int i = 0; i < n; ++i) s += w->x; return s; }
int main() {}
)";

class FindCoursesTest : public testing::TestWithParam<const char*> {
 protected:
  FindCoursesTest() : binary_(bytes_) {
    ForEachSymbol(*Must(internal::ElfFile::FromBytes(bytes_)),
                  [&](const GElf_Sym& symbol, const char* name) { symbols_[name] = symbol; });
  }

  // Of the function's last such access, which is in no peeled first round.
  std::vector<Course> In(const std::string& function, std::vector<uint64_t> callers = {}) {
    const GElf_Sym& symbol = symbols_.at(function);
    const internal::CodeRange range = {symbol.st_value, symbol.st_value + symbol.st_size};
    const internal::FlowGraph graph(binary_.module().image(), {&range, 1});
    std::vector<uint64_t> offsets;
    for (const internal::Instruction& one : graph.instructions()) {
      const internal::Access access = binary_.data().AccessAt(one.address);
      if (access.member.text == "x" || access.array == "a") offsets = {one.address};
    }
    EXPECT_FALSE(offsets.empty()) << function;
    return offsets.empty() ? std::vector<Course>() : binary_.data().CoursesAt(offsets, callers)[0];
  }

  const std::string bytes_ = Compile(std::string(GetParam()) + " -g -fPIE -pie", kSource);
  TestBinary binary_;
  std::map<std::string, GElf_Sym> symbols_;
};

TEST_P(FindCoursesTest, TellsEachWayOfMoving) {
  const Course scan = In("scan").at(0);
  EXPECT_EQ(scan.kind, Kind::kSteps);
  EXPECT_EQ(scan.step, 128);
  EXPECT_EQ(scan.bytes_used, 8);

  const std::vector<Course> column = In("column");
  EXPECT_EQ(column.at(0).kind, Kind::kSteps);
  EXPECT_EQ(column.at(0).step, std::nullopt);
  EXPECT_EQ(column.at(1).step, 8);

  const Course gather = In("gather").at(0);
  EXPECT_EQ(gather.kind, Kind::kLookup);
  EXPECT_TRUE(gather.feeder_steps && !gather.is_pointer);
  EXPECT_EQ(binary_.data().AccessAt(gather.feeders.at(0)).array, "order");
  EXPECT_TRUE(In("point").at(0).is_pointer);
  EXPECT_EQ(In("scatter").at(0).kind, Kind::kComputed);
  EXPECT_EQ(In("bisect").at(0).kind, Kind::kSearch);

  const Course walk = In("walk").at(0);
  EXPECT_EQ(walk.kind, Kind::kLinks);
  EXPECT_TRUE(walk.feeders.empty() && !walk.chain.forks && !walk.chain.starts_in_table);
  EXPECT_EQ(binary_.data().AccessAt(walk.chain.links.at(0)).member.text, "next");
  EXPECT_EQ(binary_.data().AccessAt(In("behind").at(0).feeders.at(0)).member.text, "item");
  EXPECT_TRUE(In("probe").at(0).chain.starts_in_table);
  EXPECT_TRUE(In("descend").at(0).chain.forks);
  EXPECT_TRUE(In("recur").at(0).chain.is_recursive);

  EXPECT_EQ(In("leaf").at(0).kind, Kind::kPassed);
  const Course leaf = In("leaf", {symbols_["scan"].st_value, symbols_["caller"].st_value}).at(0);
  EXPECT_EQ(leaf.kind, Kind::kLookup);
  EXPECT_TRUE(leaf.round.is_in_caller);
  EXPECT_EQ(In("stay").at(0).kind, Kind::kPassed);
}

INSTANTIATE_TEST_SUITE_P(, FindCoursesTest, testing::Values("g++ -O0", "g++ -O1", "g++ -O2"));

}  // namespace
}  // namespace pmukit::test
