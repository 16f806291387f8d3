#include "pmukit/common/parquet/writer.h"

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/parquet/batch.h"
#include "pmukit/common/parquet/test_reader.h"
#include "pmukit/common/parquet/test_table.h"

namespace pmukit::internal::parquet::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::Pair;

void ExpectCells(const File& file, const AwkwardTable& table) {
  ASSERT_EQ(file.names.size(), table.columns().size());
  for (const auto& [name, cells] : table.cells()) EXPECT_TRUE(file.cells.at(name) == cells) << name;
}

// A file of small tables, each of which is a batch and is filled by a function.
class SmallFile {
 public:
  explicit SmallFile(const std::vector<Column>& columns, GroupLimits limits = {})
      : writer_(columns, 2, write_, limits), batch_(columns) {}

  absl::Status Add(size_t rows, const auto& fill) {
    batch_.Reset(rows);
    fill(batch_);
    batch_.Seal();
    return writer_.Add(batch_);
  }
  absl::Status Finish(const std::vector<KeyValue>& metadata = {}) {
    return writer_.Finish(metadata);
  }

  std::string bytes;
  size_t room = SIZE_MAX;

 private:
  const std::function<absl::Status(std::string_view)> write_ = [this](std::string_view piece) {
    if (bytes.size() + piece.size() > room) return absl::DataLossError("full");
    bytes += piece;
    return absl::OkStatus();
  };
  Writer writer_;
  Batch batch_;
};

TEST(WriterTest, EveryCellComesBack) {
  for (const size_t rows : {0, 1, 2, 7, 8, 9, 33, 63, 64, 65, 128, 129, 130, 257, 9000}) {
    SCOPED_TRACE(rows);
    const AwkwardTable table(rows);
    ExpectCells(Read(table.Write(100)), table);
  }
}

TEST(WriterTest, ADictionaryCanHaveMoreThanTwoBytesOfEntries) {
  const AwkwardTable table(65'600);
  ExpectCells(Read(table.Write(2048)), table);
}

TEST(WriterTest, TheBytesDependOnNeitherBatchesNorThreads) {
  const AwkwardTable table(1000);
  const GroupLimits limits = {.rows = 211, .listed = 600};
  const std::string bytes = table.Write(1000, 1, limits);
  ExpectCells(Read(bytes), table);
  for (const size_t batch_rows : {1, 3, 64, 211, 700}) {
    EXPECT_TRUE(table.Write(batch_rows, 1 + (batch_rows % 5), limits) == bytes) << batch_rows;
  }
}

TEST(WriterTest, NorDoTheyWhereADictionaryFillsUp) {
  const AwkwardTable table(9000);
  EXPECT_TRUE(table.Write(1) == table.Write(9000, 3));
}

TEST(WriterTest, EachColumnGetsTheEncodingThatSuitsIt) {
  const File file = Read(AwkwardTable(9000).Write(100));
  for (const auto& [name, encoding] : {std::pair("flag", "plain"),
                                       {"unsigned", "plain"},
                                       {"rising", "delta"},
                                       {"close", "delta"},
                                       {"steps", "dictionary"},
                                       {"pairs", "dictionary"},
                                       {"texts_65537", "dictionary"},
                                       {"list", "dictionary"}}) {
    EXPECT_EQ(file.chunks.at(name).at(0).encoding, encoding) << name;
  }
}

TEST(WriterTest, BoundsFollowTheOrderOfEachType) {
  const AwkwardTable table(1000);
  const File file = Read(table.Write(100));
  const auto bounds = [&](const std::string& name) {
    return file.chunks.at(name).at(0).least + " to " + file.chunks.at(name).at(0).greatest;
  };
  EXPECT_EQ(bounds("flag"), "false to true");
  EXPECT_EQ(bounds("always"), "true to true");
  EXPECT_EQ(bounds("constant"), "-7 to -7");
  EXPECT_EQ(bounds("signed_ends"), "-9223372036854775808 to 9223372036854775807");
  EXPECT_EQ(bounds("unsigned_ends"), "0 to 18446744073709551615");
  EXPECT_EQ(bounds("odd_text"), " to \u00e9");
  EXPECT_EQ(bounds("list"), "f0 to f9");
  for (const char* const name : {"no_flag", "no_number", "no_text", "long_text", "empty_list"}) {
    EXPECT_EQ(bounds(name), "NULL to NULL") << name;
  }
  for (const auto& [name, cells] : table.cells()) {
    EXPECT_EQ(file.chunks.at(name).at(0).nulls,
              std::ranges::count(cells, "NULL") + std::ranges::count(cells, "[]"))
        << name;
  }
}

TEST(WriterTest, EachRowGroupHasItsOwnStatistics) {
  SmallFile out({{"n", Type::kSigned}}, {.rows = 4});
  Must(out.Add(10, [](Batch& batch) {
    for (const uint64_t row : {0, 1, 2, 3, 5, 6}) batch.RowAt(row).Number(10 * row);
  }));
  Must(out.Finish({{"version", "1"}}));
  const File file = Read(out.bytes);
  EXPECT_THAT(file.group_rows, ElementsAre(4, 4, 2));
  EXPECT_THAT(file.chunks.at("n"),
              ElementsAre(FieldsAre(testing::_, 0, "0", "30"), FieldsAre(testing::_, 2, "50", "60"),
                          FieldsAre(testing::_, 2, "NULL", "NULL")));
  EXPECT_THAT(file.metadata, ElementsAre(Pair("version", "1")));
}

TEST(WriterTest, LongListsEndARowGroupEarly) {
  SmallFile out({{"list", Type::kTextList}}, {.listed = 10});
  Must(out.Add(7, [](Batch& batch) {
    for (size_t i = 0; i < 28; ++i) batch.AddToList(0, i / 4, "f");
  }));
  Must(out.Finish());
  EXPECT_THAT(Read(out.bytes).group_rows, ElementsAre(3, 3, 1));
}

TEST(WriterTest, ATextInAllRowsLastsForOneBatch) {
  SmallFile out({{"host", Type::kText}});
  Must(out.Add(2, [](Batch& batch) { batch.SetInAllRows(0, "a"); }));
  Must(out.Add(1, [](Batch&) {}));
  Must(out.Add(0, [](Batch& batch) { batch.SetInAllRows(0, "b"); }));
  Must(out.Add(2, [](Batch& batch) { batch.SetInAllRows(0, "c"); }));
  Must(out.Finish());
  EXPECT_THAT(Read(out.bytes).cells.at("host"), ElementsAre("a", "a", "NULL", "c", "c"));
}

TEST(WriterTest, AFailedWriteIsReportedWhereverItComes) {
  const auto write_all = [](SmallFile& out) {
    const absl::Status added = out.Add(3, [](Batch& batch) { batch.SetInAllRows(0, "a"); });
    return added.ok() ? out.Finish() : added;
  };
  SmallFile whole({{"host", Type::kText}}, {.rows = 2});
  Must(write_all(whole));
  for (size_t room = 0; room < whole.bytes.size(); ++room) {
    SmallFile out({{"host", Type::kText}}, {.rows = 2});
    out.room = room;
    EXPECT_EQ(ErrorOf(write_all(out)), "full");
    EXPECT_ANY_THROW(Read(out.bytes));
  }
}

TEST(WriterTest, TextsTooLongForAPageAreRefused) {
  // Its 1025 longest endings are distinct texts of 1 MiB or more.
  const std::string text((1 << 20) + 1024, 'x');
  SmallFile out({{"name", Type::kText}});
  Must(out.Add(1025, [&](Batch& batch) {
    for (size_t row = 0; row < batch.rows(); ++row) batch.RowAt(row).Text(&text[row]);
  }));
  EXPECT_EQ(ErrorOf(out.Finish()),
            "the distinct texts of the column name take over 1 GiB in one row group");
}

}  // namespace
}  // namespace pmukit::internal::parquet::test
