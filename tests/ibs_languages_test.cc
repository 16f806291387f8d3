// Rust and Go. The programs are really built, but all samples are SYNTHETIC but for those of the
// last three tests. The source says what each function touches.

#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/binary/rust_sources.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/every_access.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;
using testing::StartsWith;

// rustup keeps its compilers in the true home folder.
constexpr char kRustc[] = "HOME=$(getent passwd $UID | cut -d: -f6) rustc -O ";

void BuildRust(const std::string& flags) {
  WriteTestFile("app.rs", R"(
    pub struct Node { pub key: u64, pub note: [u64; 14], pub next: Option<Box<Node>> }
    pub struct Point { pub x: u64, pub y: u64 }
    pub struct World { pub points: Vec<Point>, pub home: Option<Point> }
    pub enum Shape { Dot { size: u64 }, Tile { wide: u64, high: u64 } }
    pub enum Expr { Number(u64), Name(String), Not(Box<Expr>) }
    #[no_mangle] pub fn walk(mut link: &Option<Box<Node>>) -> u64 {
      let mut sum = 0;
      while let Some(node) = link { sum ^= node.key; link = &node.next; }
      sum
    }
    #[no_mangle] pub fn index(world: &World, i: usize) -> u64 { world.points[i].y }
    #[no_mangle] pub fn home(world: &World) -> u64 { match &world.home { Some(p) => p.y, None => panic!() } }
    #[no_mangle] pub fn area(shape: &Shape) -> u64 {
      match shape { Shape::Dot { size } => *size, Shape::Tile { wide, high } => wide * high }
    }
    #[no_mangle] pub fn is_number(expr: &Expr) -> bool { matches!(expr, Expr::Number(_)) })");
  Out(absl::StrCat(kRustc, "--crate-type cdylib app.rs -o app ", flags));
  SampleEveryAccess("app", "^(walk|index|home|area|is_number)$", 200);
}

TEST(IbsLanguagesTest, RustsEnumsOptionsAndVectorsHaveMembers) {
  for (const std::string flags : {"-g", "-g -C split-debuginfo=unpacked"}) {
    BuildRust(flags);
    EXPECT_THAT(MembersIn("^walk$"), ElementsAre("app::Node.key", "app::Node.next",
                                                 StartsWith("core::option::Option<")));
    EXPECT_THAT(MembersIn("^index$"), AllOf(Contains("app::Point.y"), Not(Contains("?"))));
    EXPECT_THAT(MembersIn("^home$"), ElementsAre("app::World.home.(tag)", "app::World.home.y"));
    // `size` and `wide` have the same bytes.
    EXPECT_THAT(MembersIn("^area$"),
                ElementsAre("app::Shape", "app::Shape.(tag)", "app::Shape.Tile.high"));
    EXPECT_THAT(MembersIn("^is_number$"), ElementsAre("app::Expr.(tag)"));
  }
  EXPECT_THAT(Out("pmukit ibs report a --view memory --by array --symbol '^index$'"),
              HasSubstr("app::World.points"));
  const json layout = json::parse(Out("pmukit ibs layout a --type Node --format json"));
  for (const json& member : layout["types"][0]["members"]) {
    EXPECT_EQ(member["heat"], member["member"] == "note" ? "cold" : "hot") << member;
  }
}

TEST(IbsLanguagesTest, RustsOwnLibraryIsKnownWhereDistributionsBuildIt) {
  EXPECT_TRUE(internal::IsOfRustsLibrary("/usr/src/rustc-1.63.0/library/core/src/cmp.rs"));
  EXPECT_TRUE(internal::IsOfRustsLibrary("/usr/src/rustc-1.63.0/vendor/hashbrown/src/map.rs"));
  EXPECT_FALSE(internal::IsOfRustsLibrary("/home/me/library/vendor/src/main.rs"));
}

TEST(IbsLanguagesTest, RustWithoutTypesIsToldItsOwnOptions) {
  for (const std::string flags : {"", "-C debuginfo=1"}) {
    BuildRust(flags);
    EXPECT_THAT(Out("pmukit ibs report a --view memory --by member"), HasSubstr("debuginfo=2"))
        << flags;
  }
}

void BuildGo(const std::string& flags) {
  WriteTestFile("app.go", R"(package main
    type Node struct { key uint64; note [14]uint64; next *Node }
    type Point struct { x, y int }
    type World struct { points []Point; byName map[string]Point; done func(); head *Node }
    func (n *Node) twice() uint64 { return 2 * n.key }
    //go:noinline
    func walk(n *Node) (sum uint64) {
      for ; n != nil; n = n.next {
        sum ^= n.twice()
      }
      return
    }
    //go:noinline
    func index(w *World, i int) int { return w.points[i].y }
    //go:noinline
    func find(w *World) (int, float64, []Point, *Node) { return 1, 2, w.points, w.head }
    //go:noinline
    func result(w *World) uint64 { _, _, _, n := find(w); return n.next.key }
    //go:noinline
    func link(w *World) uint64 { n := w.head.next; w.head = n; return n.next.key }
    //go:noinline
    func lookUp(m map[string]Point) int { return m["home"].y }
    //go:noinline
    func values(m map[int]Point) (sum int) { for _, p := range m { sum += p.y }; return }
    func main() {
      w := new(World)
      println(walk(w.head), index(w, 1), result(w), link(w), lookUp(w.byName), values(nil))
    })");
  Out("go build -o app " + flags + " app.go");
}

TEST(IbsLanguagesTest, GosTypesFollowItsCallingConvention) {
  for (const std::string flags : {"", "-buildmode=pie"}) {
    BuildGo(flags);
    SampleEveryAccess("app", "^main\\.|^runtime.scan[oO]bject$");
    EXPECT_THAT(MembersIn("main.walk"), ElementsAre("main.Node.key", "main.Node.next"));
    EXPECT_THAT(MembersIn("main.index"),
                ElementsAre("main.Point.y", "main.World.points.array", "main.World.points.len"));
    EXPECT_THAT(MembersIn("main.(result|link)"),
                IsSupersetOf({"main.Node.key", "main.Node.next", "main.World.head"}));
    EXPECT_THAT(MembersIn("main.result"),
                ElementsAre("main.Node.key", "main.Node.next", "runtime.g.stackguard0"));
    for (const std::string function : {"main.lookUp", "main.values"}) {
      EXPECT_THAT(MembersIn(function), ElementsAre("main.Point.y", "runtime.g.stackguard0"))
          << function;
    }
    EXPECT_THAT(MembersIn("runtime.scan"), Contains("uintptr"));
  }
  EXPECT_THAT(Out("pmukit ibs report a --view memory --by array --symbol main.index"),
              HasSubstr("main.World.points"));
  EXPECT_THAT(Out("pmukit ibs layout a --type Node"), HasSubstr("*main.Node"));
}

TEST(IbsLanguagesTest, AStrippedGoProgramHasTheNamesAndLinesOfItsDwarf) {
  const std::string rows =
      "pmukit ibs report a --view memory --by line --inline --children --top 9999 --format csv";
  for (const std::string flags :
       {"", "-buildmode=pie", "-buildmode=pie -ldflags=-linkmode=external"}) {
    BuildGo(flags);
    SampleEveryAccess("app", "^main\\.|^runtime.mallocgc$");
    const std::string whole = Out(rows);
    EXPECT_THAT(whole, AllOf(HasSubstr("main.(*Node).twice"), HasSubstr("app.go:5"),
                             HasSubstr("app.go:9")));
    Out("strip app; touch a");
    EXPECT_EQ(Out(rows), whole) << flags;
  }
  EXPECT_THAT(Out("pmukit ibs report a --view memory --by member"),
              AllOf(HasSubstr("without -s and -w"), Not(HasSubstr("with -g"))));
}

// `app` walks a list whose order is random, and then reads one member of each of many large
// structs.
void ExpectAChainAndAStride(const std::string& package) {
  ASSERT_EQ(Shell("pmukit ibs record --software-clock -o a -- ./app").status, 0);
  double typed = 0;
  double all = 0;
  const json report =
      json::parse(Shell("pmukit ibs report a --view memory --by type --top 999 --format json").out);
  for (const json& group : report["groups"]) {
    all += group["samples"].get<double>();
    typed += group["type"].is_null() ? 0 : group["samples"].get<double>();
  }
  EXPECT_GT(typed, 0.85 * all);
  std::set<std::string> findings;
  const json advice = json::parse(Shell("pmukit ibs advise a --format json").out);
  for (const json& one : advice["findings"])
    findings.insert(one["pattern"].get<std::string>() + " " + one["type"].dump());
  EXPECT_THAT(findings,
              IsSupersetOf({"chain \"" + package + "Node\"", "stride \"" + package + "Body\""}));
}

TEST(IbsLanguagesTest, AClockFindsAChainAndAStrideInRust) {
  WriteTestFile("app.rs", R"(
    pub struct Node { pub key: u64, pub note: [u64; 14], pub next: Option<Box<Node>> }
    pub struct Body { pub rest: [u64; 31], pub mass: u64 }
    fn main() {
      const COUNT: usize = 1 << 19;
      let mut nodes: Vec<_> = (0..COUNT).map(|_| Box::new(Node { key: 1, note: [0; 14], next: None })).collect();
      for i in 1..COUNT { nodes.swap(i, (i.wrapping_mul(0x9e3779b97f4a7c15) >> 24) % i); }
      let mut head = None;
      for mut node in nodes { node.next = head; head = Some(node); }
      let bodies: Vec<_> = (0..COUNT).map(|i| Body { rest: [0; 31], mass: i as u64 }).collect();
      for round in 0..200 {
        let mut link = if round % 25 == 0 { &head } else { &None };
        let mut sum = 0;
        while let Some(node) = link { sum += node.key; link = &node.next; }
        for body in &bodies { sum += body.mass; }
        println!("{}", sum);
      }
      std::mem::forget(head);
    })");
  Out(absl::StrCat(kRustc, "-g app.rs"));
  ExpectAChainAndAStride("app::");
}

TEST(IbsLanguagesTest, GosCopyOfEachStructIsAStrideAtItsRange) {
  WriteTestFile("app.go", R"(package main
    type Body struct { rest [26]int; mass int }
    func main() {
      bodies, sum := make([]Body, 1 << 19), 0
      for i := range bodies { bodies[i].mass = i }
      for round := 0; round < 100; round++ {
        for _, body := range bodies { sum += body.mass }
      }
      println(sum)
    })");
  Out("go build -o app app.go");
  ASSERT_EQ(Shell("pmukit ibs record --software-clock -o a -- ./app").status, 0);
  const json finding = json::parse(Out("pmukit ibs advise a --format json")).at("findings").at(0);
  EXPECT_EQ(finding["pattern"], "stride");
  EXPECT_EQ(finding["type"], "main.Body");
  EXPECT_EQ(finding["symbol"], "main.main");
  EXPECT_THAT(finding["line"].get<std::string>(), testing::EndsWith("app.go:7"));
  EXPECT_THAT(finding["evidence"].get<std::string>(), HasSubstr("uses only `mass`"));
}

TEST(IbsLanguagesTest, AClockFindsAChainAndAStrideInGo) {
  WriteTestFile("app.go", R"(package main
    import "math/rand"
    type Node struct { key int; note [14]int; next *Node }
    type Body struct { rest [31]int; mass int }
    func main() {
      nodes, bodies := make([]Node, 1<<19), make([]Body, 1<<19)
      var head *Node
      for _, i := range rand.Perm(len(nodes)) { nodes[i].next, head, bodies[i].mass = head, &nodes[i], i }
      sum := 0
      for round := 0; round < 200; round++ {
        for node := head; node != nil && round%25 == 0; node = node.next { sum += node.key }
        for i := range bodies { sum += bodies[i].mass }
      }
      println(sum)
    })");
  Out("go build app.go");
  ExpectAChainAndAStride("main.");
}

}  // namespace
}  // namespace pmukit
