// What a profile keeps of synthetic samples of a real program.

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/tally/analysis.h"
#include "pmukit/ibs/testing/built_program.h"

namespace pmukit::ibs::test {
namespace {

using perfdata::test::SizedText;
using perfdata::test::U32;
using perfdata::test::Words;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kSource =
    "struct Pair { long a, b; }; long First(Pair* p) { return p->a; }";

Profile ProfileOf(const BuiltProgram& program, const std::vector<CaptureWriter>& captures,
                  KeySet keys) {
  const Query query = {View::kMemory, keys};
  Analysis analysis({&query, 1}, {.symbols = program.symbols()});
  for (const CaptureWriter& writer : captures) {
    Capture capture = Open(writer);
    Must(analysis.Add(capture));
  }
  return analysis;
}

TEST(ProfileTest, OutlivesItsCapturesItsAnalysisAndItsSymbols) {
  const Profile profile = [] {
    const BuiltProgram program(kSource);
    CaptureWriter capture = program.NewCapture();
    program.Add(capture, {"First"}, 3);
    return ProfileOf(program, {capture, capture}, {Key::kSymbol, Key::kMember});
  }();
  const std::vector<const Group*> groups = profile.results()[0].Top(9);
  ASSERT_EQ(groups.size(), 1);
  EXPECT_EQ(groups[0]->tally.samples(), 6);
  EXPECT_EQ(*groups[0]->site->function->name, "First");
  EXPECT_EQ(*groups[0]->data().member, "a");
}

TEST(ProfileTest, NodesAndCcxsAreThoseOfEachCapturesOwnTopology) {
  const BuiltProgram program(kSource);
  const auto on_cpu_2 = [&](uint32_t node) {
    CaptureWriter capture = program.NewCapture();
    capture.SetFeature(14, absl::StrCat(U32(1), U32(node), Words({0, 0}), SizedText("0-3")));
    program.Add(capture, {.function = "First", .moment = {.cpu = 2}}, 1 + static_cast<int>(node));
    return capture;
  };
  const Profile profile = ProfileOf(program, {on_cpu_2(0), on_cpu_2(1)}, {Key::kNode, Key::kCcx});
  const std::vector<const Group*> groups = profile.results()[0].Top(9);
  ASSERT_EQ(groups.size(), 2);
  EXPECT_EQ(groups[0]->processor.node, 1);
  EXPECT_EQ(groups[0]->tally.samples(), 2);
  EXPECT_EQ(groups[1]->processor.node, 0);
  EXPECT_EQ(groups[1]->processor.ccx, std::nullopt);
  EXPECT_THAT(profile.notes(), ElementsAre(HasSubstr("does not tell the ccx")));
}

}  // namespace
}  // namespace pmukit::ibs::test
