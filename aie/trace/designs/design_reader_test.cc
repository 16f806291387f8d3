// Designs in each form, their checks, and the plans that write them.

#include "pmukit/aie/trace/designs/design_reader.h"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/trace/decoding/arrays.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/planning/plan.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie::trace::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Write {
  int row;
  uint32_t offset;
  uint32_t value;

  uint32_t address() const { return row << 20 | offset; }
  friend bool operator==(const Write&, const Write&) = default;
};
using Writes = std::vector<Write>;

// As mlir-aie sets up a core: the unit, and then the start and the stop from the interface.
const Writes kWrites = {{2, 0x340d0, 0x797a0000}, {2, 0x340d4, 1},     {2, 0x340e0, 0x4b252221},
                        {2, 0x340e4, 0x1a2d2c4f}, {2, 0x3ff00, 0x121}, {2, 0x34000, 0x7a00},
                        {0, 0x34000, 0x7f00},     {0, 0x3404c, 127},   {0, 0x34008, 127},
                        {0, 0x34048, 126},        {0, 0x34008, 126}};
constexpr char kNames[] =
    "INSTR_EVENT_0,INSTR_EVENT_1,INSTR_VECTOR,S2MM 0 running,MM2S 0 running,"
    "INSTR_LOCK_ACQUIRE_REQ,INSTR_LOCK_RELEASE_REQ,LOCK_STALL";

std::string InSequence(std::string_view ops, std::string_view above = "") {
  return absl::StrCat("module { aie.device(npu1_1col) { ", above,
                      " aie.runtime_sequence @run(%in: memref<4xi32>) {\n", ops, "}}}\n");
}

// Write n is on line n + 2.
std::string WithAttributes(const Writes& writes) {
  std::string ops;
  for (const auto& [row, offset, value] : writes) {
    absl::StrAppend(&ops, "aiex.npu.write32 {address = ", offset,
                    " : ui32, column = 0 : i32, row = ", row, " : i32, value = ", value,
                    " : ui32}\n");
  }
  return InSequence(ops);
}

std::string Instructions(bool is_compact, const Writes& writes, uint32_t generation = 3) {
  Words words = {0x06000000 | generation << 16 | (is_compact ? 0x0001 : 0x0100), 0x104,
                 static_cast<uint32_t>(writes.size() + 1), 0};
  for (const Write& write : writes) {
    const Words op = is_compact ? Words{0, write.address(), write.value}
                                : Words{0, 0, write.address(), 0, write.value, 24};
    words.insert(words.end(), op.begin(), op.end());
  }
  words.insert(words.end(), {0x80, 16, 0, 0x10100});
  words[3] = 4 * words.size();
  return ToBytes(words);
}

std::string Declared(std::string_view ops, int row = 2) {
  return InSequence("aie.trace.host_config {buffer_size = 8192 : i32}\naie.trace.start_config @t\n",
                    absl::StrCat("%t = aie.tile(0, ", row, ") aie.trace @t(%t) { ", ops, " }"));
}

std::string Triggered(std::string_view ops, int row = 2) {
  return Declared(
      absl::StrCat(ops, " aie.trace.start broadcast = 15 aie.trace.stop broadcast = 14"), row);
}

std::string NamesOf(const UnitSetup& unit) {
  std::vector<std::string> names;
  for (const std::optional<TracedEvent>& event : unit.events) {
    if (event) names.push_back(event->name);
  }
  return absl::StrJoin(names, ",");
}

std::string NamesIn(std::string_view text) { return NamesOf(DesignOf(text).units.at(0)); }

std::string RefusalOf(std::string_view text, const DesignOptions& options = {}) {
  return ErrorOf(ReadDesign(Input::FromView("d", text), options));
}

// Its errors and warnings.
std::vector<std::string> Check(std::string_view text) {
  std::vector<std::string> lines;
  for (const Finding& finding : Must(CheckDesign(Input::FromView("d", text)))) {
    if (finding.severity == Finding::Severity::kNote) continue;
    lines.push_back(absl::StrCat(
        finding.line, finding.severity == Finding::Severity::kError ? ": error: " : ": warning: ",
        finding.message));
  }
  return lines;
}

Writes Changed(size_t index, uint32_t value) {
  Writes writes = kWrites;
  writes[index].value = value;
  return writes;
}

TEST(DesignTest, EachFormGivesTheSameNames) {
  std::string operands;
  for (const Write& write : kWrites) {
    absl::StrAppend(&operands, "%a = arith.constant ", write.address(),
                    " : i32\n%v = arith.constant ", write.value,
                    " : i32\naiex.npu.write32(%a, %v) : i32, i32\n");
  }
  const std::string declared =
      Triggered(R"(aie.trace.mode "Event-Time" aie.trace.packet id = 1 type = "core"
      aie.trace.event<"INSTR_EVENT_0"> aie.trace.event <"INSTR_EVENT_1"> aie.trace.event<"INSTR_VECTOR">
      aie.trace.event<"PORT_RUNNING_0"> aie.trace.event<"PORT_RUNNING_1">  // aie.trace.event<"TRUE">
      aie.trace.event<"INSTR_LOCK_ACQUIRE_REQ"> aie.trace.event<"INSTR_LOCK_RELEASE_REQ"> aie.trace.event<"LOCK_STALL">
      aie.trace.port<0> port=DMA channel=0 direction=S2MM aie.trace.port<1> port = DMA channel = 0 direction = MM2S)");
  for (const std::string& text :
       {WithAttributes(kWrites), InSequence(operands), declared, Instructions(false, kWrites),
        Instructions(true, kWrites),
        "\xef\xbb\xbf" + absl::StrReplaceAll(declared, {{"\n", "\r\n"}})}) {
    const Design design = DesignOf(text);
    ASSERT_EQ(design.units.size(), 1) << text;
    EXPECT_EQ(NamesOf(design.units[0]), kNames) << text;
    EXPECT_EQ(design.units[0].tile, Tile(0, 2));
    EXPECT_EQ(design.units[0].packet_id, 1);
    EXPECT_TRUE(design.units[0].start_resets_timer);
    EXPECT_EQ(design.array.device, Device::kAie2);
    EXPECT_THAT(Check(text), IsEmpty()) << text;
  }
  EXPECT_EQ(DesignOf(Instructions(false, kWrites, 4)).array.device, Device::kAie2p);
}

TEST(DesignTest, MaskedAndBlockWritesAndNegativeConstantsAreFollowed) {
  EXPECT_EQ(NamesIn(InSequence(
                R"(
      %events = memref.get_global @events : memref<2xi32>
      aiex.npu.blockwrite(%events) {address = 2310368 : ui32} : memref<2xi32>
      %a = arith.constant 213216 : i32
      %v = arith.constant -230 : i32
      %m = arith.constant 255 : i32
      aiex.npu.maskwrite32(%a, %v, %m) {column = 0 : i32, row = 2 : i32} : i32, i32, i32)",
                R"(memref.global "private" constant @events : memref<2xi32> = dense<[9472, 23]>)")),
            "LOCK_STALL,INSTR_VECTOR,MEMORY_STALL");
}

TEST(DesignTest, WarnsOfABlockWhoseHexIsDamaged) {
  const std::string mlir = InSequence(
      R"(aiex.npu.write32 {address = 2310368 : ui32, value = 26 : ui32}
      %g = memref.get_global @g
      aiex.npu.blockwrite(%g) {address = 2310372 : ui32})",
      "memref.global @g : memref<1xi32> = dense<\"0x1A09\xf8\xf8\xf8\xf8\">");
  EXPECT_THAT(Must(ReadDesign(Input::FromBytes("d", mlir))).warnings,
              testing::Contains(HasSubstr("the words of '@g' cannot be read")));
}

TEST(DesignTest, ANameInAFunctionHidesTheOuterOneOnlyThere) {
  EXPECT_EQ(NamesIn(InSequence("aiex.npu.write32(%0, %1) : i32, i32", R"(
      %0 = arith.constant 2310368 : i32
      %1 = arith.constant 26 : i32
      func.func @f() { %1 = arith.constant 23 : i32 })")),
            "LOCK_STALL");
}

TEST(DesignTest, ConfigAndRegOpsAreSkipped) {
  const std::string config = R"(%c = aie.tile(0, 2) aie.trace.config @more(%c) packet_type = core {
      aie.trace.reg register = "Trace_Event0" field = "Trace_Event0" value = "TRUE" comment = "{"
      aie.end } aie.runtime_sequence)";
  const std::string lowered =
      absl::StrReplaceAll(WithAttributes(kWrites), {{"aie.runtime_sequence", config}});
  EXPECT_EQ(NamesIn(lowered), kNames);
  EXPECT_THAT(Check(lowered), IsEmpty());
  const std::string source =
      absl::StrReplaceAll(Triggered(R"(aie.trace.event<"LOCK_STALL">)"),
                          {{"aie.runtime_sequence", config},
                           {"start_config @t", "start_config @t aie.trace.start_config @more"}});
  EXPECT_THAT(Check(source), IsEmpty());
  EXPECT_THAT(DesignOf(source).warnings, IsEmpty());
}

TEST(DesignTest, NamesFollowPortsChannelsBroadcastsEdgesAndCombos) {
  EXPECT_EQ(
      NamesIn(Triggered(
          R"(aie.trace.event<"PORT_STALLED_7"> aie.trace.port<7> port=North channel=1 direction=S2MM
      aie.trace.event<"EDGE_DETECTION_EVENT_1"> aie.trace.edge_event<1> event=<"LOCK_STALL"> trigger=FALLING
      aie.trace.event<"COMBO_EVENT_0"> aie.trace.combo_event<0> <"ACTIVE"> AND_NOT <"GROUP_STALL">)")),
      "North 1 master stalled,fall of LOCK_STALL,ACTIVE and not GROUP_STALL");
  // Event 26 of a memory tile is the end of a descriptor on SEL1 of S2MM.
  EXPECT_EQ(NamesIn(WithAttributes({{1, 0x940e0, 26}, {1, 0xa06a0, 0x400}})), "S2MM 4 finished BD");
  // The memory module hears the core's lock stall on line 3.
  EXPECT_EQ(NamesIn(WithAttributes({{2, 0x140e0, 107 + 3}, {2, 0x3401c, 26}})), "LOCK_STALL");
}

TEST(DesignTest, SequencesThatDifferMustBeChosen) {
  const std::string text = R"(aie.device(npu2) @main {
    aie.runtime_sequence @a() { aiex.npu.write32 {address = 0x2340e0, value = 26} }
    aie.runtime_sequence @b() { aiex.npu.write32 {address = 0x2340e0, value = 23} } })";
  EXPECT_THAT(RefusalOf(text),
              AllOf(HasSubstr("--sequence"), HasSubstr("main:a"), HasSubstr("main:b")));
  EXPECT_EQ(NamesOf(Must(ReadDesign(Input::FromView("d", text), {.sequence = "b"})).units.at(0)),
            "MEMORY_STALL");
  EXPECT_THAT(RefusalOf(text, {.sequence = "c"}), HasSubstr("no sequence or device named"));
}

// Synthetic, in the layout of XDP's writer, which leaves out empty values.
constexpr char kXdp[] =
    R"({"EventTraceConfigs": [{"datacorrelation": 1, "date": "2026-01-01", "TraceConfig": {
  "TileTraceConfig": [{"column": 1, "row": 2, "event_trace_name": "all_stalls_s2mm", "active_core": "true",
    "core_trace_config": {"packet_type": 0, "packet_id": 0, "trace_mode": 1, "start_event": 28, "stop_event": 29,
      "traced_events": [35, 36, 0, 0, 0, 0, 0, 0], "group_event_config": {"123": 0},
      "PortTraceConfig": {"traced_port_ids": [1, -1], "master_str": ["true", "false"], "names": [ , ]},
      "BroadcastTraceConfig": {"internal_events_broadcast": [26, 0, 75, 0, 0, 0, 0, 0, 28, 29]}},
    "memory_trace_config": {"packet_type": 1, "packet_id": 0, "start_event": 115, "stop_event": 116,
      "traced_events": [107, 109], "performance_counter_config": }}],
  "MemTileTraceConfig": [{"column": 1, "row": 1, "packet_type": 3, "traced_events": [21],
    "SelTraceConfig": {"s2mm_channels": [3, -1], "mm2s_channels": [-1, -1]}}],
  "InterfaceTileTraceConfig": [
  ]}}]})";

TEST(DesignTest, XdpsMemoryModuleTimesTheCoresEvents) {
  const Design design = DesignOf(kXdp);
  ASSERT_EQ(design.units.size(), 3);
  EXPECT_EQ(design.units[0].mode, Mode::kEventPc);
  EXPECT_EQ(NamesOf(design.units[0]), "INSTR_CALL,INSTR_RETURN");
  EXPECT_EQ(design.units[1].module, Module::kMemory);
  EXPECT_EQ(NamesOf(design.units[1]), "LOCK_STALL,S2MM 1 running");
  EXPECT_EQ(design.units[1].events[0]->signal, Signal::kLockStall);
  EXPECT_EQ(NamesOf(design.units[2]), "S2MM 3 start task");
  EXPECT_THAT(design.warnings, ElementsAre(HasSubstr("taken to be aie2;")));
}

std::string XdpInterface(std::string_view ports) {
  return absl::StrCat(
      R"({"TileTraceConfig": [{"column": 37, "row": 10, "core_trace_config": {"traced_events": [35]}}],
      "InterfaceTileTraceConfig": [{"column": 6, "row": 0, "packet_type": 4, "packet_id": 0, "traced_events": [78, 82, 86, 90],
      "PortTraceConfig": {"master_str": ["false", "false", "true", "true"], )",
      ports, "}}]}");
}

TEST(DesignTest, XdpsStreamsToTheLogicAreNoDmaChannels) {
  const auto names_in = [](std::string_view ports) {
    return NamesOf(DesignOf(XdpInterface(ports)).units.at(1));
  };
  EXPECT_EQ(names_in(R"("traced_port_ids": [0, 1, 2, 3, -1])"),
            "input stream 0 running,input stream 1 running,output stream 2 running,output stream 3 "
            "running");
  EXPECT_THAT(names_in(R"("traced_port_ids": [0, 1], "names": ["DataIn", "input_port_1"])"),
              testing::StartsWith("input stream 0 (DataIn) running,input stream 1 running,"));
  EXPECT_EQ(names_in(R"("traced_port_ids": [0, 1, 0, 1], "names": ["a", "b", "c", "d"])"),
            "MM2S 0 running,MM2S 1 running,S2MM 0 running,S2MM 1 running");
}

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

// A file of the class of `Header`, with those sections.
template <typename Header, typename SectionHeader>
std::string Elf(std::vector<std::pair<std::string, std::string>> sections) {
  sections.insert(sections.begin(), {{"", ""}, {".shstrtab", ""}});
  std::string file(sizeof(Header), 0);
  std::vector<SectionHeader> table(sections.size());
  for (size_t i = 0; i < table.size(); ++i) {
    table[i].sh_name = sections[1].second.size();
    sections[1].second += sections[i].first + '\0';
  }
  for (size_t i = 1; i < table.size(); ++i) {
    table[i].sh_type = i == 1 ? SHT_STRTAB : SHT_PROGBITS;
    table[i].sh_offset = file.size();
    table[i].sh_size = sections[i].second.size();
    file += sections[i].second;
  }
  Header header = {};
  std::memcpy(header.e_ident,
              sizeof(Header) == sizeof(Elf32_Ehdr) ? "\177ELF\1\1\1" : "\177ELF\2\1\1", 7);
  header.e_shoff = file.size();
  header.e_shentsize = sizeof(SectionHeader);
  header.e_shnum = table.size();
  header.e_shstrndx = 1;
  std::memcpy(file.data(), &header, sizeof(header));
  return file.append(reinterpret_cast<const char*>(table.data()),
                     table.size() * sizeof(SectionHeader));
}

TEST(DesignTest, AnElfFileHoldsInstructionStreams) {
  const std::string stream = Instructions(false, kWrites);
  const auto elf32 = Elf<Elf32_Ehdr, Elf32_Shdr>;
  for (const std::string& file :
       {elf32({{".ctrldata", "data"}, {".ctrltext", stream}}),
        Elf<Elf64_Ehdr, Elf64_Shdr>({{".ctrltext", stream}}),
        elf32({{".ctrltext.0", Instructions(false, {})}, {".ctrltext.1", stream}})}) {
    EXPECT_EQ(NamesIn(file), kNames);
    EXPECT_THAT(Check(file), IsEmpty());
    for (size_t size = 4; size < file.size(); size += 7)
      EXPECT_THAT(RefusalOf(file.substr(0, size)), HasSubstr("cut off"));
  }
  const std::string two =
      elf32({{".ctrltext.0", Instructions(false, Changed(2, 26))}, {".ctrltext.1", stream}});
  EXPECT_THAT(RefusalOf(two), HasSubstr("--sequence: '.ctrltext.0'; '.ctrltext.1'"));
  EXPECT_EQ(
      NamesOf(Must(ReadDesign(Input::FromView("d", two), {.sequence = ".ctrltext.1"})).units.at(0)),
      kNames);
  EXPECT_THAT(RefusalOf(elf32({{".text", stream}})), HasSubstr("no section .ctrltext"));
  EXPECT_THAT(RefusalOf(elf32({{".ctrltext", stream.substr(0, 100)}})),
              HasSubstr("d: section '.ctrltext': byte offset 100"));
}

TEST(DesignTest, AGenerationsNameKeepsTheArrayOfTheDesign) {
  for (const std::string& text : {WithAttributes(kWrites), Instructions(false, kWrites)}) {
    const Design design = Must(ReadDesign(Input::FromView("d", text), {.device = Device::kAie2}));
    EXPECT_EQ(design.array.chip, "npu1");
    EXPECT_EQ(NamesOf(design.units.at(0)), kNames);
  }
}

TEST(DesignTest, BothSyntaxesOfHostConfigAreRead) {
  const std::string today = Triggered(R"(aie.trace.event<"TRUE">)");
  for (const std::string& text :
       {today,
        absl::StrReplaceAll(today, {{"{buffer_size = 8192 : i32}", "buffer_size = 8192"}})}) {
    EXPECT_THAT(Must(CheckDesign(Input::FromView("d", text))), IsEmpty()) << text;
  }
}

TEST(DesignTest, EventsThatChangeWhileTheTraceRunsHaveNoNames) {
  Writes writes = kWrites;
  writes.insert(writes.begin() + 9, {2, 0x340e0, 0x4b172221});
  const UnitSetup unit = DesignOf(WithAttributes(writes)).units.at(0);
  EXPECT_EQ(unit.events[1]->name, "INSTR_EVENT_1");
  EXPECT_EQ(unit.events[2], std::nullopt);
}

TEST(DesignTest, BadInputIsRefusedWithItsPlace) {
  const std::string stream = Instructions(false, kWrites);
  const std::string mlir = WithAttributes(kWrites);
  const std::pair<std::string, std::string> cases[] = {
      {"", "d:1: this is no design"},
      {"print('hello')\n", "d:1: this is no design"},
      {ToText(Encode({Start(), Stop()})), "byte offset 0 (0x0): this is no design"},
      {InSequence(""), "d: it sets up no trace unit"},
      {mlir.substr(0, mlir.size() - 3), "d:13: the file is cut off"},
      {"aie.device(npu9) {}", "--device gives one"},
      {InSequence("\naiex.npu.write32 {address = 213216, value = 4294967296}"),
       "d:3: the value of this write"},
      {InSequence("", "%t = aie.logical_tile<OddTile>(?, ?) aie.trace @t(%t) {}"),
       "is no aie.tile or aie.logical_tile"},
      {"\177ELF\1\1\1", "d: this ELF file is cut off"},
      {stream.substr(0, 100), "byte offset 100 (0x64): the file is cut off"},
      {std::string(stream).replace(40, 1, "\x55"), "byte offset 40 (0x28): unknown opcode 85"},
      {std::string(stream).replace(36, 1, std::string(1, 0)),
       "byte offset 16 (0x10): this op cannot have the 0 bytes"},
      {R"({"traceEvents": []})", "no TileTraceConfig"},
      {std::string(kXdp, 300), "d:3: not valid JSON: it is cut off"},
      {absl::StrReplaceAll(kXdp, {{"[35,", "[350,"}}), "d:2: a number of this tile does not fit"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(RefusalOf(text), HasSubstr(message));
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

absl::StatusOr<TracePlan> PlanOf(const std::vector<std::string>& requests,
                                 std::string_view device = "npu1",
                                 const PlanOptions& options = {}) {
  return PlanTrace(Must(ParseArray(device)), requests, options);
}

Writes WritesOf(const TracePlan& plan) {
  Writes writes;
  for (const std::vector<PlannedWrite>* some : {&plan.start_writes, &plan.stop_writes}) {
    for (const PlannedWrite& write : *some)
      writes.push_back(
          {static_cast<int>(write.address >> 20), write.address & 0xfffff, write.value});
  }
  return writes;
}

TEST(PlanTest, WritesWhatMlirAieWrites) {
  EXPECT_EQ(WritesOf(Must(PlanOf({absl::StrCat("0,2:", kNames)}))), kWrites);
}

// Whatever is planned reads back with the same names, from its MLIR and from its writes.
TEST(PlanTest, APlanReadsBackAndPassesTheCheck) {
  const std::vector<std::string> events_by_row[] = {
      {"S2MM 1 running", "MM2S 0 stalled", "North 2 master idle", "East 0 slave tlast",
       "DMA_MM2S_1_FINISHED_BD", "TRUE"},
      {"S2MM 5 running", "MM2S 0 running", "S2MM 4 finished BD", "S2MM 2 start task",
       "rise of MM2S 3 lock stall", "CONFLICT_DM_BANK_9"},
      {"LOCK_STALL", "INSTR_VECTOR", "S2MM 1 stalled", "MM2S 0 running", "rise of MEMORY_STALL",
       "fall of S2MM 0 running", "West 3 slave running"}};
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    std::vector<std::string> names;
    std::vector<std::string> requests;
    for (std::vector<std::string> events : events_by_row) {
      std::ranges::shuffle(events, random);
      events.resize(1 + (random() % events.size()));
      names.push_back(absl::StrJoin(events, ","));
      requests.push_back(absl::StrCat("0,", requests.size(), ":", names.back()));
    }
    const int line = static_cast<int>(random() % 15);
    const TracePlan plan = Must(PlanOf(requests, round % 2 == 0 ? "npu1" : "npu2",
                                       {.start_line = line, .stop_line = line + 1}));
    for (const std::string& text :
         {plan.mlir, Instructions(true, WritesOf(plan), 3 + (round % 2))}) {
      std::vector<std::string> found(names.size());
      for (const UnitSetup& unit : DesignOf(text).units) found.at(unit.tile.row) = NamesOf(unit);
      ASSERT_EQ(found, names) << plan.mlir;
      ASSERT_THAT(Check(text), IsEmpty()) << plan.mlir;
    }
  }
}

TEST(PlanTest, EachSetPassesTheCheckOnEachDevice) {
  const std::vector<std::string> sets_by_kind[] = {
      {"input_ports", "output_ports", "input_output_ports", "input_ports_stalls",
       "output_ports_stalls", "input_output_ports_stalls", "input_ports_details:1",
       "output_ports_details"},
      {"input_channels:4", "output_channels", "s2mm_channels_stalls:5", "mm2s_channels_stalls",
       "memory_conflicts1", "memory_conflicts2"},
      {"kernel", "functions", "partial_stalls", "all_stalls", "all_dma", "all_stalls_dma",
       "all_stalls_s2mm", "all_stalls_mm2s", "s2mm_channels", "mm2s_channels",
       "s2mm_channels_stalls:1", "mm2s_channels_stalls"}};
  for (const std::string_view device : {"npu1", "npu2", "xcve2802", "aie2ps"}) {
    for (const int kind : {0, 1, 2}) {
      for (const std::string& set : sets_by_kind[kind]) {
        const TracePlan plan =
            Must(PlanOf({absl::StrCat("0-1,", kind == 2 ? 3 : kind, ":", set)}, device));
        EXPECT_EQ(plan.units.size(), 2);
        EXPECT_THAT(Check(plan.mlir), IsEmpty()) << device << " " << set;
      }
    }
  }
  EXPECT_EQ(NamesOf(Must(PlanOf({"0,2:partial_stalls"})).units[0]),
            "INSTR_CALL,INSTR_RETURN,STREAM_STALL,CASCADE_STALL,LOCK_STALL");
}

TEST(PlanTest, AnInterfaceHasItsDmaBeyondItsSouthPorts) {
  EXPECT_THAT(Must(PlanOf({"0,0:mm2s1.running,s2mm0.running"})).mlir,
              testing::AllOf(HasSubstr("port=South channel=7 direction=MM2S"),
                             HasSubstr("port=South channel=2 direction=S2MM")));
}

TEST(PlanTest, NamesAChipOfTheGenerationAndWritesTodaysHostConfig) {
  EXPECT_THAT(Must(PlanOf({"0,3:vector"}, "aie2")).mlir,
              AllOf(HasSubstr("aie.device(xcve2802)"), HasSubstr("INSTR_VECTOR"),
                    HasSubstr("host_config {buffer_size = 65536 : i32}")));
  EXPECT_THAT(Must(PlanOf({"0,2"}, "xcve2302")).mlir, HasSubstr("aie.device(xcve2302)"));
}

TEST(PlanTest, RefusesWhatTheHardwareCannotDo) {
  const std::pair<std::string, std::string> cases[] = {
      {"2", "not of the form"},
      {"0,6", "only 5 columns and 6 rows"},
      {"3-1,2", "backwards"},
      {"0,2:LOCK_STAL", "LOCK_STALL"},
      {"0,2:all_stals", "all_stalls"},
      {"0,2:PORT_RUNNING_0", "s2mm0.running"},
      {"0,2:s2mm2.running", "no such port"},
      {absl::StrCat("0,2:TRUE,", kNames), "at most 8 events"},
      {"0,1:s2mm0.start_task,s2mm1.start_task,s2mm2.start_task", "at most two channels"},
      {"0,2:rise_of.ACTIVE,fall_of.ACTIVE,rise_of.LOCK_STALL", "only two edge detectors"},
  };
  for (const auto& [request, message] : cases)
    EXPECT_THAT(ErrorOf(PlanOf({request})), HasSubstr(message));
  EXPECT_THAT(ErrorOf(PlanOf({"0,2"}, "npu1", {.core_mode = Mode::kExecution})),
              HasSubstr("execution mode"));
}

}  // namespace
}  // namespace pmukit::aie::trace::test
