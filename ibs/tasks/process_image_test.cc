#include "pmukit/ibs/tasks/process_image.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"

namespace pmukit::ibs::internal {
namespace {

constexpr uint64_t kPage = 0x1000;
constexpr uint64_t kHuge = 0x200000;
constexpr uint64_t kBase = 64 * kHuge;

class ProcessImageTest : public testing::Test {
 protected:
  void Map(std::string_view path, uint64_t start, uint64_t size, bool executable = true) {
    const perfdata::internal::MapRecord record = {.pid = INT32_MAX,
                                                  .start = kBase + start,
                                                  .size = size,
                                                  .file_offset = start,
                                                  .executable = executable,
                                                  .path = path};
    image_.Add(binaries_.MappingOf(record, false, {}), binaries_, version_);
  }
  std::string At(uint64_t offset) const {
    const Mapping& mapping = *image_.mappings().Find(kBase + offset);
    if (mapping.binary->binary.kind == Binary::Kind::kJit) return "jit";
    EXPECT_EQ(mapping.bias, kBase);
    return mapping.binary->binary.path;
  }
  static void WriteJitMap() { WriteTestFile(absl::StrCat("perf-", INT32_MAX, ".map"), ""); }

 private:
  NamePool names_;
  BinaryList binaries_{TestPath("perf.data"), names_};
  ProcessImage image_;
  uint64_t version_ = 0;
};

TEST_F(ProcessImageTest, HugePagesKeepTheirFileBesideAJit) {
  WriteJitMap();
  Map("/bin/node", kPage, 5 * kHuge);
  Map("//anon", kHuge, kHuge, /*executable=*/false);
  Map("//anon", kHuge, kHuge);
  Map("/anon_hugepage (deleted)", 2 * kHuge, kHuge);
  Map("/dev/hugepages/libhugetlbfs.tmp.x (deleted)", 3 * kHuge, kHuge);
  Map("//anon", 16 * kHuge, kHuge);
  for (const uint64_t page : {1, 2, 3, 4}) EXPECT_EQ(At(page * kHuge), "/bin/node") << page;
  EXPECT_EQ(At(16 * kHuge), "jit");
}

TEST_F(ProcessImageTest, AHugePageMayReachPastTheCode) {
  Map("/bin/app", kPage, 4 * kPage);
  Map("//anon", 0, kHuge);
  EXPECT_EQ(At(2 * kPage), "/bin/app");
}

TEST_F(ProcessImageTest, AJitMayTakeThePlaceOfALibraryThatWasUnloaded) {
  Map("/lib/large.so", kPage, 4 * kPage);
  Map("//anon", 0, 64 * kPage);
  EXPECT_EQ(At(2 * kPage), "jit");
  // Its data was the first to go.
  Map("/lib/small.so", 101 * kPage, 2 * kPage);
  Map("//anon", 103 * kPage, kPage);
  Map("//anon", 102 * kPage, kPage);
  EXPECT_EQ(At(102 * kPage), "jit");
  WriteJitMap();
  Map("/lib/last.so", 201 * kPage, 2 * kPage);
  Map("//anon", 201 * kPage, kPage);
  EXPECT_EQ(At(201 * kPage), "jit");
}

TEST_F(ProcessImageTest, CodeMayHaveMovedBeforeTheRecording) {
  WriteJitMap();
  Map("//anon", 0, 2 * kHuge);
  Map("/bin/app", 2 * kHuge, kPage);
  EXPECT_EQ(At(kHuge), "/bin/app");
}

}  // namespace
}  // namespace pmukit::ibs::internal
