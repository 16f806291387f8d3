#include "pmukit/aie/ct/script.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie::ct {
namespace {

using testing::HasSubstr;

absl::StatusOr<Script> Parse(const std::string& text) {
  return ParseScript(Input::FromBytes("s.ct", text));
}
absl::StatusOr<Script> InBegin(const std::string& lines) {
  return Parse("begin\n{\n" + lines + "\n}\n");
}

TEST(ScriptTest, ReadsEveryKindOfProbe) {
  const Script script =
      Must(Parse("\xef\xbb\xbf# c\r\nbegin:uc0,4\r\n{\r\n}\r\njprobe:d/a.asm:uc0-2:line5,7-9 {\n}\n"
                 "jprobe:a.asm:uc1:annotation3\n{\n}\ntracepoint:uc0:id4-5\n{\n}\nprofile:uc9:"
                 "200hz\n{\n}\nend\n{\n}"));
  ASSERT_EQ(script.probes.size(), 6);
  EXPECT_EQ(script.probes[1].file, "d/a.asm");
  EXPECT_EQ(script.probes[1].line, 5);
  EXPECT_EQ(script.probes[1].places.at(1).last, 9);
  EXPECT_EQ(script.probes[2].kind, Probe::Kind::kAnnotations);
  EXPECT_TRUE(script.source->findings.empty());
}

TEST(ScriptTest, CountsTheWordsOfEveryAction) {
  const Script script = Must(InBegin(R"(a = read_reg(0x10); write_reg( 0x10 , 0xA );
      z[4] = {0}
      mask_write_reg(0x10, 0xff, HIGH(&z))
      b = timestamp32(); c = count(); sleep(1000)
      d = timestamp(); e = host_timestamp()
      f[5] = timestamps32(); g[0x2] = timestamps(); h[1] = host_timestamps()
      i = read_mem(0x100, 4); write_mem(0x100, 2, i)
      j = read_handshake(32); write_handshake(32, 0x1)
      break(); k = opcode(); printa(k)
      print("a; b # c")
      total = max(f) - f[0]  # Python
      @blockopen
      }
      @blockclose)"));
  EXPECT_EQ(script.probes.at(0).words, 6 + 4 + 6 + 6 + (7 + 6 + 4) + 10 + 6 + 1);
  EXPECT_TRUE(script.source->findings.empty());
}

TEST(ScriptTest, AMemoryWriteIsAWriteForEachWord) {
  const Script script = Must(InBegin(
      "b[3] = [\n 16, 0x20,\n 3\n]\nwrite_mem(0x31000, 2, b)\nz[9] = {0}\nwrite_mem(0x40, 1, z)"));
  const std::vector<Action>& actions = script.probes.at(0).actions;
  ASSERT_EQ(actions.size(), 3);
  EXPECT_EQ(actions[0].value, 16);
  EXPECT_EQ(actions[1].address, 0x31004);
  EXPECT_EQ(actions[2].value, 0);
}

TEST(ScriptTest, WarnsOfWhatTheCompilerSilentlyMisreads) {
  for (const auto& [line, warning] : std::map<std::string, std::string>{
           {"write_reg(100, 0)", "'100' is read as 0x00000100"},
           {"write_reg(0x10+4, 0x0)", "read as 0x00000010: text after"},
           {"write_reg(0x10, 0x100000001)", "read as 0x00000001: numbers are cut"},
           {"v = raed_reg(0x10)", "did you mean read_reg?"},
           {"v = READ_REG(0x10)", "did you mean read_reg?"}}) {
    const Script script = Must(InBegin(line));
    ASSERT_EQ(script.source->findings.size(), 1) << line;
    EXPECT_EQ(script.source->findings[0].line, 3);
    EXPECT_THAT(script.source->findings[0].message, HasSubstr(warning));
  }
  EXPECT_EQ(Must(Parse("begin {\n")).source->findings.size(), 2);
}

TEST(ScriptTest, ErrorsNameTheirLine) {
  for (const char* line :
       {"write_reg(0x1, 0x2) # why", "wirte_reg(0x1, 0x2)", "write_reg(0x1)", "write_reg(zz, 0x1)",
        "read_reg(0x1)", "v = read_reg(0x1", "b[2] = [1]", "write_mem(0x0, 1, none)",
        "mask_write_reg(0x0, 0x1, LOW(&none))", "t = timestamps()", "v = read_handshake(3)",
        "just words", "@blockopen", "{"}) {
    EXPECT_THAT(ErrorOf(InBegin(line)), HasSubstr("s.ct:3: ")) << line;
  }
  for (const char* text : {"", "# only\n", "begin { x }", "begin", "jprobe:a-b.asm:uc0:line1\n{\n}",
                           "jprobe:a:uc0:line1, 2\n{\n}", "jprobe:a:uc0:line9-1\n{\n}",
                           "tracepoint:uc999:id1\n{\n}", "profile:uc0:fast\n{\n}", "}"}) {
    EXPECT_THAT(ErrorOf(Parse(text)), HasSubstr("s.ct:1: ")) << text;
  }
  EXPECT_THAT(ErrorOf(InBegin("b[2000000] = {0}\nwrite_mem(0x0, 2000000, b)")),
              HasSubstr("s.ct:4: write_mem writes more than"));
}

TEST(ScriptTest, MetadataErrorsNameTheirLine) {
  const auto metadata = [](const std::string& json) {
    return ErrorOf(InBegin("# COUNTER_METADATA_BEGIN\n# {\"0\": [\n# " + json +
                           "\n# ]}\n# COUNTER_METADATA_END"));
  };
  EXPECT_EQ(metadata(R"({"col": 0, "row": 0, "ctr": 0})"), "OK");
  EXPECT_THAT(metadata(R"({"col": 0, "row": 0})"), HasSubstr("s.ct:5: an entry"));
  EXPECT_THAT(metadata(R"({"col": -1})"), HasSubstr("s.ct:5: an entry"));
  EXPECT_THAT(metadata(R"({"col" 0})"), HasSubstr("s.ct:5: not valid JSON"));
  EXPECT_THAT(metadata(std::string(100000, '[')), HasSubstr("s.ct:5: JSON is nested"));
  EXPECT_THAT(ErrorOf(InBegin("# COUNTER_METADATA_BEGIN")),
              HasSubstr("s.ct:3: the counter metadata lacks"));
}

}  // namespace
}  // namespace pmukit::aie::ct
