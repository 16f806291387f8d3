// Listings of real programs, with SYNTHETIC samples. The right code comes from objdump, and who may
// read a source from the kernel. It needs root, to give files to another user.

#include <sys/xattr.h>

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/capture_writer.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

using testing::HasSubstr;

// It instantiates much of the C++ library, and has x87, atomic, string and thread-local code.
constexpr char kProgram[] = R"(#include <atomic>
#include <cmath>
#include <iostream>
#include <map>
#include <random>
#include <regex>
thread_local long calls;
std::atomic<long> total;
struct Block { long words[90]; } blocks[2];
template <typename Real> Real Spread(int count) {
  std::mt19937 engine(++calls);
  std::gamma_distribution<Real> draw(2, 3);
  std::vector<Real> all(count);
  for (Real& one : all) one = count / draw(engine) - std::fmod(count, draw(engine));
  std::sort(all.begin(), all.end());
  total += static_cast<long>(all[0]) + static_cast<short>(all[1]);
  return all[0] < all[2] ? all[3] : 1 - all[4] / all[5];
}
int main(int count, char** words) {
  std::map<std::string, long double> found;
  for (std::string line; std::getline(std::cin, line); blocks[count & 1] = {})
    found[std::regex_replace(line, std::regex(words[1]), "$1")] +=
        Spread<float>(count) + Spread<double>(count) * Spread<long double>(count);
  for (const auto& [line, sum] : found) std::cout << line << sum << '\n';
})";

// One sample at each address of `binary`, whose offsets are its addresses less `base`.
void WriteCapture(const std::string& binary, const std::vector<uint64_t>& addresses,
                  uint64_t base) {
  CaptureWriter writer(kZen4Machine);
  writer.RemoveHostName();
  writer.AddMapping({base, 1 << 28, 0, binary}, {1});
  for (const uint64_t address : addresses)
    writer.AddSample(Pmu::kOp, {0x60000, address, 0, 0, 0, 0, 0, 0});
  WriteTestFile("a", writer.Bytes());
}

// From lines of "ADDRESS TEXT". A jump's target has no "0x", and no name.
std::map<uint64_t, std::string> ByAddress(const std::string& script) {
  std::map<uint64_t, std::string> texts;
  const std::string lines =
      Out(script + R"( | sed -E 's/ *[#<].*//; s/ +/ /g; s/ $//; s/ 0x(\w+)$/ \1/')");
  for (const std::string_view line : absl::StrSplit(lines, '\n', absl::SkipEmpty()))
    texts[std::stoull(std::string(line), nullptr, 16)] = line.substr(line.find(' ') + 1);
  return texts;
}

void ExpectObjdumpsListing(const std::string& compiler, uint64_t base) {
  SCOPED_TRACE(compiler);
  WriteTestFile("app.cc", kProgram);
  Out(compiler + " -std=c++17 app.cc -o app");
  const auto all =
      ByAddress(R"(objdump -dz --no-show-raw-insn app | sed -nE 's/^ +(\w+):\t/\1 /p')");
  std::map<uint64_t, std::string> expected;
  std::vector<uint64_t> starts;
  for (const auto& [start, size] : ByAddress(
           R"(readelf -sW app | awk '$4 ~ /FUNC/ && $3 != 0 && $7 != "UND" {print $2, $3}')")) {
    starts.push_back(start);
    expected.insert(all.find(start), all.lower_bound(start + std::stoull(size, nullptr, 0)));
  }
  WriteCapture(TestPath("app"), starts, base);
  const auto listed = ByAddress(
      R"(pmukit ibs annotate a --top 0 --no-source --format csv | python3 -c 'import csv, sys
for row in csv.DictReader(sys.stdin): print(row["address"], row["instruction"])')");
  EXPECT_GT(expected.size(), 20000);
  EXPECT_EQ(listed.size(), expected.size());
  int faults = 0;
  for (const auto& [address, text] : expected) {
    const std::string own = listed.contains(address) ? listed.at(address) : "";
    EXPECT_EQ(own, text) << std::hex << address;
    ASSERT_LT(faults += own != text ? 1 : 0, 20);
  }
}

TEST(IbsListingPeersTest, EveryInstructionOfAProgramAndItsLibrariesIsObjdumpsWithGcc) {
  ExpectObjdumpsListing("g++ -O2 -static", 0x400000);
  ExpectObjdumpsListing("g++ -O2 -fPIC -shared -fcf-protection -march=sapphirerapids", 0);
}

TEST(IbsListingPeersTest, EveryInstructionOfAProgramAndItsLibrariesIsObjdumpsWithClang) {
  ExpectObjdumpsListing("clang++-19 -O2 -static", 0x400000);
  ExpectObjdumpsListing("clang++-19 -O2 -fPIC -shared -march=znver4", 0);
}

// In a folder that all may enter, the user `nobody` has a program that names s/d/file as its
// source.
class IbsPrivateSourceTest : public testing::Test {
 protected:
  void SetUp() override {
    folder_ = Out("mktemp -d -p /tmp | tr -d '\n'");
    WriteTestFile("app.c", absl::StrCat("#line 1 \"", folder_, "/s/d/file\"\nint main(void) {}\n"));
    Out(absl::StrCat("chmod 755 ", folder_, "; gcc -g -no-pie app.c -o app; chown nobody app"));
    WriteCapture(TestPath("app"), {std::stoull(Out("nm app | grep ' main$'"), nullptr, 16)},
                 0x400000);
  }
  void TearDown() override { Out("rm -r " + folder_); }

  void Arrange(const std::string& script) {
    Out(absl::StrCat("cd ", folder_,
                     "; umask 22; rm -rf s t; mkdir -p s/d t; echo secret >s/d/file; ", script));
  }
  bool OwnerCanRead() {
    return Shell(absl::StrCat("setpriv --reuid=nobody --regid=nogroup --init-groups cat ", folder_,
                              "/s/d/file"))
               .status == 0;
  }
  // The listing and the page must agree.
  static bool Shows(const std::string& options = "") {
    const bool is_listed =
        Shell("pmukit ibs annotate a " + options + " >out && grep secret out").status == 0;
    EXPECT_EQ(
        Shell("pmukit ibs report a --html page " + options + " && grep secret page").status == 0,
        is_listed);
    return is_listed;
  }

  std::string folder_;
};

TEST_F(IbsPrivateSourceTest, IsShownOnlyIfTheOwnerCouldReadIt) {
  const std::map<std::string, bool> cases = {
      {"true", true},
      {"chmod 600 s/d/file", false},
      {"chmod 600 s/d/file; chown nobody s/d/file", true},
      {"chmod 640 s/d/file", false},
      {"chmod 640 s/d/file; chgrp nogroup s/d/file", true},
      {"chmod 604 s/d/file; chgrp nogroup s/d/file", false},
      {"chmod 744 s", false},
      {"chmod 711 s s/d", true},
      {"mv s/d/file t; ln -s ../../t/file s/d", true},
      {"mv s/d/file t; ln -s ../../t/file s/d; chmod 700 t", false},
      {"mv s/d/file t; ln -s $PWD/t/file s/d; chmod 700 s/d", false},
      {"mv s/d t; ln -s ../t/d s; chmod 700 t", false}};
  for (const auto& [script, is_readable] : cases) {
    Arrange(script);
    ASSERT_EQ(OwnerCanRead(), is_readable) << script;
    EXPECT_EQ(Shows(), is_readable) << script;
  }
}

TEST_F(IbsPrivateSourceTest, AnAccessControlListDecides) {
  for (const uint32_t right : {0, 4}) {
    Arrange("true");
    // Its version, and then the tag, rights and id of the owner, `nobody`, the group, the mask and
    // all others, who get what `nobody` does not.
    std::string list = perfdata::test::U32(2);
    for (const auto& [tag, rights] :
         {std::pair(1U, 6U), {2, right}, {4, 0}, {16, 4}, {32, 4 - right}})
      list += perfdata::test::U32(tag | rights << 16) + perfdata::test::U32(65534);
    ASSERT_EQ(setxattr((folder_ + "/s/d/file").c_str(), "system.posix_acl_access", list.data(),
                       list.size(), 0),
              0);
    ASSERT_EQ(OwnerCanRead(), right != 0);
    EXPECT_EQ(Shows(), right != 0);
  }
}

TEST_F(IbsPrivateSourceTest, SourceDirAllowsWhatLiesUnderItAndNoMore) {
  Arrange("chmod 700 s t");
  EXPECT_THAT(Shell("pmukit ibs annotate a").err, HasSubstr("the binary's owner may not"));
  EXPECT_TRUE(Shows("--source-dir " + folder_ + "/s"));
  EXPECT_FALSE(Shows("--source-dir " + folder_ + "/s --no-source"));
  Arrange("chmod 700 s; ln -s ../s/d/file t");
  EXPECT_FALSE(Shows("--source-dir " + folder_ + "/t"));
}

TEST_F(IbsPrivateSourceTest, NeitherALinkNorPerfsCacheMakesRootTheOwner) {
  Arrange("chmod 700 s");
  Out("cp app copy; ln -sf copy app; chown -h nobody app; touch a");
  EXPECT_FALSE(Shows());
  Out("chown -h root app");
  EXPECT_TRUE(Shows());

  Out("rm app; gcc -g -no-pie -Wl,--build-id=0x0707070707070707070707070707070707070707 app.c -o "
      "app");
  CaptureWriter writer(kZen4Machine);
  std::string path = TestPath("app");
  writer.AddMapping({0x400000, 1 << 20, 0, path}, {1});
  writer.AddSample(Pmu::kOp, {0x60000, std::stoull(Out("nm app | grep ' main$'"), nullptr, 16), 0,
                              0, 0, 0, 0, 0});
  path.resize((path.size() + 64) / 64 * 64);
  writer.SetFeature(
      2, perfdata::test::RecordBytes(0, perfdata::test::U32(-1) + std::string(24, '\7') + path, 2));
  WriteTestFile("a", writer.Bytes());
  Out("d=cache/.build-id/07/07070707070707070707070707070707070707; mkdir -p $d; mv app $d/elf");
  EXPECT_THAT(Shell("pmukit ibs annotate a --buildid-dir cache").out, HasSubstr("file:1"));
  EXPECT_FALSE(Shows("--buildid-dir cache"));
  Arrange("true");
  EXPECT_TRUE(Shows("--buildid-dir cache"));
}

}  // namespace
}  // namespace pmukit::ibs::test
