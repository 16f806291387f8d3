#include <set>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/page/flame_graph.h"
#include "pmukit/ibs/tally/analysis.h"
#include "pmukit/ibs/testing/built_program.h"

namespace pmukit::ibs::test {
namespace {

using testing::ElementsAre;

TEST(CallTreeTest, KeepsFramesThatAreWideByEitherWeight) {
  const BuiltProgram program(
      "int Hot(int* p) { return *p; } int Slow(int* p) { return p[1]; } int Rare(int* p) { return "
      "p[2]; }");
  CaptureWriter writer = program.NewCapture();
  program.Add(writer, {.function = "Hot", .latency = 0}, 3000);
  program.Add(writer, {.function = "Slow", .latency = 500});
  program.Add(writer, {.function = "Rare", .latency = 0});
  const Query query = {.view = View::kSamples, .call_tree = true};
  Analysis analysis({&query, 1}, {.symbols = program.symbols()});
  Capture capture = Open(writer);
  Must(analysis.Add(capture));
  const internal::CallTree tree(analysis);
  std::multiset<std::string> names;
  for (const internal::CallTree::Node& node : tree.nodes().subspan(1)) names.insert(*node.name);
  EXPECT_THAT(names, ElementsAre("Hot", "Slow", "ibs_op//", "program"));
  EXPECT_TRUE(tree.nodes()[1].periods == 3002 * CaptureWriter::kPeriod);
}

}  // namespace
}  // namespace pmukit::ibs::test
