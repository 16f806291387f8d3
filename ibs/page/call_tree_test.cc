#include "pmukit/ibs/page/call_tree.h"

#include <set>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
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
  for (const uint32_t node : tree.WideNodes(2000)) names.insert(*tree.nodes()[node].name);
  EXPECT_THAT(names, ElementsAre("Hot", "Slow", "ibs_op//", "program"));
  EXPECT_TRUE(tree.nodes()[1].weights[0] == 3002 * CaptureWriter::kPeriod);
  EXPECT_EQ(tree.WideNodes(0).size(), 5);
}

TEST(CallTreeTest, AFunctionMatchesByAnyOfItsNames) {
  const BuiltProgram program(
      R"(int Own(int* p) { return *p; } int Other(int*) __attribute__((alias("Own")));)");
  CaptureWriter writer = program.NewCapture();
  program.Add(writer, {.function = "Own"});
  const Query query = {.view = View::kSamples, .call_tree = true};
  Analysis analysis({&query, 1}, {.symbols = program.symbols()});
  Capture capture = Open(writer);
  Must(analysis.Add(capture));
  const internal::CallTree tree(analysis);
  for (const auto& [wanted, count] : {std::pair("Own", 1), {"Other", 1}, {"program", 0}}) {
    const auto is_it = [name = wanted](std::string_view one) { return one == name; };
    EXPECT_EQ(tree.Matching(is_it, internal::AliasesOf(analysis)).size(), count) << wanted;
  }
}

}  // namespace
}  // namespace pmukit::ibs::test
