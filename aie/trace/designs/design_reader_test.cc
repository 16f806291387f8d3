// Designs in each form.

#include "pmukit/aie/trace/designs/design_reader.h"

#include <elf.h>

#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/designs/test_designs.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie::trace::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string NamesIn(std::string_view text) { return NamesOf(DesignOf(text).units.at(0)); }

std::string RefusalOf(std::string_view text, const DesignOptions& options = {}) {
  return ErrorOf(ReadDesign(Input::FromView("d", text), options));
}

// As older builds write instructions.
std::string AsText(std::string_view bytes) {
  Words words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return ToText(words);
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
        "\xef\xbb\xbf" + absl::StrReplaceAll(declared, {{"\n", "\r\n"}}),
        absl::StrReplaceAll(declared, {{"\n", "\r"}}),
        absl::StrReplaceAll(WithAttributes(kWrites), {{"row =", "row\xc2\xa0="}}),
        AsText(Instructions(false, kWrites)),
        "Instructions of run 2\n" +
            absl::StrReplaceAll(AsText(Instructions(true, kWrites)), {{"\n", " # a word\n"}})}) {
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

}  // namespace
}  // namespace pmukit::aie::trace::test
