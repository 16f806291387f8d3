#include "pmukit/tests/every_access.h"

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/capture_writer.h"
#include "pmukit/tests/shell.h"
#include "re2/re2.h"

namespace pmukit {

void SampleEveryAccess(const std::string& binary, std::string_view functions, int count,
                       const std::string& path) {
  constexpr uint64_t kBase = 0x5500'0000'0000;
  constexpr uint64_t kMissedLoadAndStore = 0x83 | uint64_t{300} << 32;
  ibs::test::CaptureWriter writer(ibs::test::kZen4Machine, /*call_chains=*/true);
  writer.RemoveHostName();
  writer.AddMapping({kBase, 1 << 28, 0, path.empty() ? TestPath(binary) : path}, {1});
  const RE2 wanted(functions);
  const RE2 head(R"((\w+) <(.*)> \(File Offset: (\w+)\):)");
  const RE2 access(R"( *(\w+):\t.*\(%r.*)");
  const RE2 no_access(R"(\tlea|nop)");
  uint64_t start = 0;
  uint64_t offset = 0;
  std::string name;
  bool is_wanted = false;
  int found = 0;
  const std::string listing = Out("objdump -dFC -j .text --no-show-raw-insn " + binary);
  for (const std::string_view line : absl::StrSplit(listing, '\n')) {
    if (line.ends_with(':') &&
        RE2::FullMatch(line, head, RE2::Hex(&start), &name, RE2::CRadix(&offset))) {
      is_wanted = RE2::PartialMatch(name, wanted);
    }
    uint64_t address = 0;
    if (!is_wanted || !RE2::FullMatch(line, access, RE2::Hex(&address)) ||
        RE2::PartialMatch(line, no_access))
      continue;
    for (int i = 0; i < count; ++i, ++found) {
      writer.AddSample(ibs::Pmu::kOp, {0x60000, kBase + address - start + offset, 0, 0,
                                       kMissedLoadAndStore, 0, 0, 0});
    }
  }
  EXPECT_GT(found, 0) << functions;
  WriteTestFile("a", writer.Bytes());
}

std::set<std::string> MembersIn(const std::string& functions, const std::string& options) {
  const nlohmann::json report =
      nlohmann::json::parse(Shell(absl::StrCat("pmukit ibs report a --view memory --by "
                                               "member,mapping --top 1000 --format json --symbol '",
                                               functions, "' ", options))
                                .out);
  std::set<std::string> members;
  for (const nlohmann::json& group : report.at("groups")) {
    const std::string why = group.at("attribution");
    if (group.at("mapping") == "[stack]") continue;
    if (why == "no_debug_info" || why == "not_inferred") members.insert("?");
    if (why != "attributed") continue;
    const std::string type = group.at("type");
    members.insert(
        group.at("member").is_null() ? type : type + "." + group.at("member").get<std::string>());
  }
  return members;
}

}  // namespace pmukit
