// What would make a trace empty or misleading.

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/trace/decoding/arrays.h"
#include "pmukit/aie/trace/designs/design_reader.h"
#include "pmukit/aie/trace/designs/test_designs.h"
#include "pmukit/aie/trace/planning/plan.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie::trace::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(CheckTest, XdpsTilesMayLieAnywhereInTheArray) {
  const std::string text = XdpInterface(R"("traced_port_ids": [0, 1, 2, 3])");
  EXPECT_THAT(Check(text), ElementsAre(HasSubstr("names no device")));
  const auto first_finding = [&](std::string_view device) {
    return Must(CheckDesign(Input::FromView("d", text), {.array = Must(ParseArray(device))}))
        .back()
        .message;
  };
  EXPECT_THAT(first_finding("xcve2802"), HasSubstr("were not checked"));
  EXPECT_THAT(first_finding("npu1"), HasSubstr("no such tile"));
}

TEST(CheckTest, FindsAStartThatNothingRaises) {
  EXPECT_THAT(
      Check(WithAttributes(Changed(0, 0x79770000))),
      ElementsAre(HasSubstr(
          "2: error: column 0, row 2, core: nothing raises its start event, BROADCAST_12")));
  EXPECT_THAT(Check(WithAttributes(Changed(8, 0))),
              ElementsAre(HasSubstr("nothing raises its start event")));
  EXPECT_THAT(Check(WithAttributes(Changed(0, 0x79000000))),
              ElementsAre(HasSubstr("it has no start event")));
  EXPECT_THAT(Check(WithAttributes(Changed(0, 0x7a7a0000))),
              ElementsAre(HasSubstr("start and stop events are the same")));
  EXPECT_THAT(Check(WithAttributes(Changed(10, 0))),
              ElementsAre(HasSubstr("warning: column 0, row 2, core: nothing raises its stop")));
  Writes late = kWrites;
  std::rotate(late.begin(), late.begin() + 6, late.begin() + 9);
  EXPECT_THAT(Check(WithAttributes(late)),
              ElementsAre(HasSubstr("raised only before the unit is set up")));
  EXPECT_THAT(
      Check(Declared(
          R"(aie.trace.event<"TRUE"> aie.trace.start event=<"USER_EVENT_2"> aie.trace.stop event=<"DISABLED">)")),
      ElementsAre(HasSubstr("nothing raises its start event, USER_EVENT_2")));
}

TEST(CheckTest, FindsAPortEventWhoseSlotIsNotSet) {
  EXPECT_THAT(Check(WithAttributes(Changed(4, 0x21))),
              ElementsAre(HasSubstr("5: error: column 0, row 2, core: position 4 has "
                                    "PORT_RUNNING_1, but port slot 1 is not set")));
  EXPECT_THAT(Check(Triggered(R"(aie.trace.event<"PORT_RUNNING_2">)", 1)),
              ElementsAre(HasSubstr("port slot 2 is not set")));
}

TEST(CheckTest, FindsAModeThatTheModuleLacks) {
  const std::string ops = R"(aie.trace.event<"TRUE"> aie.trace.mode "Event-PC")";
  EXPECT_THAT(Check(Triggered(ops)), IsEmpty());
  for (const std::string& text :
       {Triggered(ops, 0), Triggered(ops, 1), Triggered(ops + " aie.trace.packet type=mem")}) {
    EXPECT_THAT(Check(text),
                ElementsAre(AllOf(HasSubstr("error"), HasSubstr("lacks event_pc mode"))));
  }
  EXPECT_THAT(Check(WithAttributes(Changed(0, 0x797a0002))),
              ElementsAre(HasSubstr("warning: column 0, row 2, core: execution mode")));
}

TEST(CheckTest, AnUnplacedTileIsCheckedByItsKind) {
  const auto check = [](std::string_view tile, std::string_view ops) {
    return Check(absl::StrReplaceAll(Triggered(ops),
                                     {{"aie.tile(0, 2)", absl::StrCat("aie.logical_tile", tile)}}));
  };
  for (const char* tile : {"<CoreTile>(?, ?)", "<CoreTile>(1, ?)", "<CoreTile>(?, 3)"}) {
    EXPECT_THAT(check(tile, R"(aie.trace.event<"LOCK_STALL">)"), IsEmpty());
    EXPECT_THAT(check(tile, R"(aie.trace.event<"PORT_RUNNING_0">)"),
                ElementsAre(HasSubstr("error: %t, core: position 0")));
  }
  EXPECT_THAT(check("<MemTile>(?, ?)", R"(aie.trace.event<"CONFLICT_DM_BANK_12">)"), IsEmpty());
  EXPECT_THAT(check("<ShimNOCTile>(?, ?)", R"(aie.trace.event<"DMA_S2MM_0_START_TASK">)"),
              IsEmpty());
  EXPECT_THAT(check("<ShimPLTile>(?, ?)", R"(aie.trace.event<"LOCK_STALL">)"),
              testing::Contains(HasSubstr("error: %t, interface")));
  EXPECT_THAT(check("<CoreTile>(9, ?)", R"(aie.trace.event<"TRUE">)"),
              ElementsAre(HasSubstr("no such tile")));
}

TEST(CheckTest, IronsIdleEdgeEventsAreNoError) {
  const std::string edge =
      R"(aie.trace.packet type = mem aie.trace.event<"EDGE_DETECTION_EVENT_1"> aie.trace.event<"NONE">)";
  EXPECT_THAT(Check(Triggered(edge + R"( aie.trace.event<"CONFLICT_DM_BANK_0">)")),
              ElementsAre(AllOf(HasSubstr("warning"), HasSubstr("never fires"))));
  EXPECT_THAT(Check(Triggered(edge)),
              testing::Contains(AllOf(HasSubstr("error"), HasSubstr("none of its events"))));
}

TEST(CheckTest, FindsEqualPacketIds) {
  const std::string mlir = Must(PlanTrace(Must(ParseArray("npu2")), {{"0-1,2"}})).mlir;
  EXPECT_THAT(
      Check(absl::StrReplaceAll(mlir, {{"id=2", "id=1"}})),
      ElementsAre(AllOf(HasSubstr("error"), HasSubstr("same packet id as 'core_trace_0_2', 1"))));
  EXPECT_THAT(Check(absl::StrReplaceAll(mlir, {{"id=2", ""}, {"id=1", ""}})), IsEmpty());
  Writes writes = kWrites;
  writes.insert(writes.begin(), {{3, 0x340d0, 0x797a0000}, {3, 0x340d4, 1}, {3, 0x340e0, 26}});
  EXPECT_THAT(Check(Instructions(true, writes)),
              ElementsAre(HasSubstr("its packet id, 1, is also that of column 0, row 3")));
}

TEST(CheckTest, FindsOtherSlips) {
  const std::string good = Triggered(R"(aie.trace.event<"LOCK_STALL">)");
  const auto with = [&](std::string_view from, std::string_view to) {
    return Check(absl::StrReplaceAll(good, {{from, to}}));
  };
  EXPECT_THAT(with("LOCK_STALL", "LOCK_STAL"), testing::Contains(HasSubstr("LOCK_STALL")));
  EXPECT_THAT(with("aie.trace.start_config @t", ""),
              ElementsAre(HasSubstr("no aie.trace.start_config applies")));
  EXPECT_THAT(with("start_config @t", "start_config @u"),
              testing::Contains(HasSubstr("there is no aie.trace named")));
  EXPECT_THAT(with("broadcast = 14", "broadcast = 16"),
              testing::Contains(HasSubstr("cannot read this aie.trace.stop")));
  EXPECT_THAT(Check(WithAttributes(Changed(2, 0x4b1a2221))),
              ElementsAre(HasSubstr("positions 2 and 7 both trace LOCK_STALL")));
  const std::string other_route =
      "%t = aie.tile(0, 3) aie.packet_flow(1) { aie.packet_source<%t, Trace : 0> } "
      "aie.runtime_sequence";
  EXPECT_THAT(
      Check(absl::StrReplaceAll(WithAttributes(kWrites), {{"aie.runtime_sequence", other_route}})),
      ElementsAre(HasSubstr("no flow leads from its Trace port")));
  EXPECT_THAT(Check(absl::StrReplaceAll(WithAttributes(kWrites),
                                        {{"aie.runtime_sequence",
                                          absl::StrReplaceAll(other_route, {{"Trace", "DMA"}})}})),
              ElementsAre(HasSubstr("no flow leads from its Trace port")));
  const std::string port = " aie.trace.port<0> port=DMA channel=0 direction=S2MM ";
  EXPECT_THAT(with("aie.trace.event", port + port + "aie.trace.event"),
              ElementsAre(HasSubstr("port slot 0 is set twice")));
  EXPECT_THAT(with("aie.tile(0, 2)", "aie.tile(9, 9)"),
              testing::Contains(HasSubstr("no such tile")));
}

}  // namespace
}  // namespace pmukit::aie::trace::test
