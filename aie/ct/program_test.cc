#include "pmukit/aie/ct/program.h"

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/results/test_results.h"
#include "pmukit/common/io/test_files.h"

namespace pmukit::aie::ct {
namespace {

using testing::HasSubstr;

absl::StatusOr<Program> Read(const std::vector<std::string>& names,
                             std::optional<Device> device = {}) {
  std::vector<ProgramFile> files;
  files.reserve(names.size());
  for (const std::string& name : names) files.push_back({TestPath(name)});
  return ReadProgram(files, device);
}

std::string Places(const Program& program) {
  return absl::StrJoin(program.files, " ", [](std::string* out, const ControlCode& file) {
    absl::StrAppend(out, file.name, ":uc", file.controller.value_or(-1), ":",
                    absl::StrJoin(file.lines, ","));
  });
}

void WriteDesign() {
  std::filesystem::create_directories(TestPath("design/parts"));
  WriteTestFile(
      "design/merged_control.asm",
      "\xef\xbb\xbf.TARGET aie4-a ; a comment\r\n.aie_row_topology 1-1-3-0\r\n.partition\t "
      "3column\r\n"
      ".attach_to_group 0\r\nSAVE_TIMESTAMPS 0\r\n.include \"aie_runtime_control1.asm\"\r\n"
      "  .attach_to_group 0x4\r\n.include parts/b.asm\r\n.include aie_runtime_control1.asm\r\n");
  WriteTestFile("design/aie_runtime_control1.asm", "NOP\nSAVE_TIMESTAMPS 1\n");
  WriteTestFile("design/parts/b.asm", "SAVE_TIMESTAMPS 2\n.include ../absent.asm\n");
}

TEST(ProgramTest, FollowsIncludesAndDirectives) {
  WriteDesign();
  const Program program = Must(Read({"design/merged_control.asm"}));
  EXPECT_EQ(Places(program),
            "aie_runtime_control1.asm:uc0:2 merged_control.asm:uc0:5 "
            "aie_runtime_control1.asm:uc4:2 b.asm:uc4:1");
  EXPECT_EQ(program.device, Device::kAie4);
  EXPECT_EQ(program.columns, 3);
  EXPECT_EQ(program.rows, 5);
  EXPECT_THAT(program.warnings,
              testing::ElementsAre(HasSubstr("b.asm:2: '../absent.asm' was not found")));
  // As `*.asm` names them.
  EXPECT_EQ(Places(Must(Read({"design/aie_runtime_control1.asm", "design/merged_control.asm"}))),
            Places(program));

  // Controller 4 is in column 2. The files of a controller share their timestamp.
  const std::string script =
      Must(WriteScript(test::PlanOf({"mm2s0.running"}, 3, Device::kAie4), program.files));
  for (const char* file : {"b.asm:uc4:line1", "aie_runtime_control1.asm:uc4:line2"}) {
    EXPECT_THAT(script,
                HasSubstr(absl::StrCat(
                    file, "\n{\n    ts_2 = timestamp32()\n    _0 = read_reg(0x0004004020)\n}")));
  }
}

TEST(ProgramTest, AMergedControlFileBesideAFileSaysWhereItRuns) {
  WriteDesign();
  const Program program = Must(Read({"design/aie_runtime_control1.asm"}));
  EXPECT_EQ(Places(program), "aie_runtime_control1.asm:uc0:2 aie_runtime_control1.asm:uc4:2");
  EXPECT_EQ(program.device, Device::kAie4);
  EXPECT_THAT(program.warnings, testing::IsEmpty());
  WriteTestFile("design/other.asm", "SAVE_TIMESTAMPS 1\n");
  EXPECT_EQ(Must(Read({"design/other.asm"})).device, std::nullopt);
  EXPECT_THAT(
      Must(Read({"design/aie_runtime_control1.asm"}, Device::kAie2ps)).warnings,
      testing::ElementsAre(HasSubstr("has the target 'aie4-a', but the script is for aie2ps")));
}

TEST(ProgramTest, MistakesAreNamed) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {".include a.asm", "a.asm:2: 'a.asm' includes itself"},
           {".attach_to_group 512", "a.asm:2: '512' does not fit"},
           {".partition wide", "a.asm:2: 'wide' does not fit"},
           {".target aie9", "'aie9', which pmukit does not know"},
           {".target aie4\n.target aie2ps", "a.asm:3: the target is already 'aie4'"}}) {
    WriteTestFile("a.asm", "SAVE_TIMESTAMPS 1\n" + text);
    EXPECT_THAT(ErrorOf(Read({"a.asm"})), HasSubstr(cause));
  }
}

TEST(ProgramTest, AFileThatIsIncludedOftenIsWalkedOnce) {
  for (int i = 0; i < 30; ++i) {
    const std::string next = absl::StrCat(".include f", i + 1, ".asm\n");
    WriteTestFile(absl::StrCat("f", i, ".asm"), absl::StrCat(next, next, next));
  }
  WriteTestFile("f30.asm", "SAVE_TIMESTAMPS 1\n");
  EXPECT_EQ(Places(Must(Read({"f0.asm"}))), "f30.asm:uc0:1");
}

}  // namespace
}  // namespace pmukit::aie::ct
