#include "pmukit/common/parquet/test_table.h"

#include <algorithm>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/parquet/batch.h"

namespace pmukit::internal::parquet::test {

using enum Type;

void AwkwardTable::AddColumn(const Column& column, const auto& cell_at) {
  columns_.push_back(column);
  std::vector<Cell>& values = values_.emplace_back();
  std::vector<std::string>& shown = cells_[column.name];
  for (size_t row = 0; row < rows_; ++row) {
    const auto& [number, texts] = values.emplace_back(cell_at(row));
    shown.push_back(column.type == kTextList ? absl::StrCat("[", absl::StrJoin(texts, ", "), "]")
                    : !texts.empty()         ? texts.front()
                    : !number                ? "NULL"
                    : column.type == kFlag   ? (*number != 0 ? "true" : "false")
                    : column.type == kSigned ? absl::StrCat(static_cast<int64_t>(*number))
                                             : absl::StrCat(*number));
  }
}

AwkwardTable::AwkwardTable(size_t rows) : rows_(rows) {
  std::mt19937_64 random(rows);
  const auto sometimes = [&](const Cell& cell) { return random() % 3 != 0 ? cell : Cell(); };
  const auto text = [&](const std::string& one) { return Cell{.texts = {Kept(one)}}; };
  AddColumn({"flag", kFlag}, [&](size_t) { return sometimes({random() % 2}); });
  AddColumn({"always", kFlag}, [](size_t) { return Cell{1}; });
  AddColumn({"no_flag", kFlag}, [](size_t) { return Cell(); });
  AddColumn({"no_number", kSigned, true}, [](size_t) { return Cell(); });
  AddColumn({"no_text", kText}, [](size_t) { return Cell(); });
  AddColumn({"constant", kSigned}, [&](size_t) { return sometimes({-7}); });
  AddColumn({"steps", kSigned}, [](size_t row) { return Cell{row / 300}; });
  AddColumn({"pairs", kSigned}, [](size_t row) { return Cell{row / 2 * 1001}; });
  AddColumn({"signed", kSigned}, [&](size_t) { return sometimes({random()}); });
  AddColumn({"unsigned", kUnsigned}, [&](size_t) { return sometimes({random()}); });
  // They lie on both sides of 2^63.
  AddColumn({"close", kUnsigned},
            [&](size_t) { return Cell{(uint64_t{1} << 63) - 50'000 + (random() % 100'000)}; });
  AddColumn({"rising", kSigned, true},
            [&](size_t row) { return sometimes({(1000 * row) + (random() % 1500)}); });
  // Its differences have every width.
  AddColumn({"leaping", kSigned, true},
            [&](size_t row) { return Cell{random() >> (row / 128 % 64)}; });
  const uint64_t ends[] = {0, 1, INT64_MAX, uint64_t{1} << 63, UINT64_MAX};
  AddColumn({"signed_ends", kSigned, true}, [&](size_t) { return Cell{ends[random() % 5]}; });
  AddColumn({"unsigned_ends", kUnsigned}, [&](size_t) { return Cell{ends[random() % 5]}; });
  for (const size_t distinct : {2, 3, 4, 5, 16, 17, 256, 257, 65536, 65537}) {
    AddColumn({absl::StrCat("texts_", distinct), kText},
              [&](size_t row) { return text(absl::StrCat("t", row % distinct)); });
  }
  const std::string odd[] = {"", "z", "\u00e9", "=1+1", "a,\"b\""};
  AddColumn({"odd_text", kText}, [&](size_t) { return sometimes(text(odd[random() % 5])); });
  AddColumn({"long_text", kText},
            [&](size_t row) { return text(std::string(row % 997 == 0 ? 300 : 1, 'x')); });
  AddColumn({"list", kTextList}, [&](size_t row) {
    Cell cell;
    cell.texts.resize(row % 500 == 9 ? 130 : random() % 4);
    for (const char*& one : cell.texts) one = Kept(absl::StrCat("f", random() % 20));
    return cell;
  });
  AddColumn({"list_of_one", kTextList}, [&](size_t) { return text("same"); });
  AddColumn({"empty_list", kTextList}, [](size_t) { return Cell(); });
}

void AwkwardTable::SetRow(Batch& batch, size_t place, size_t row) const {
  Batch::Row out = batch.RowAt(place);
  for (size_t i = 0; i < columns_.size(); ++i) {
    const auto& [number, texts] = values_[i][row];
    if (columns_[i].type == kFlag) {
      out.Flag(number ? std::optional(*number != 0) : std::nullopt);
    } else if (columns_[i].type == kText) {
      out.Text(texts.empty() ? nullptr : texts.front());
    } else if (columns_[i].type == kTextList) {
      for (const char* const text : texts) batch.AddToList(i, place, text);
      out.Skip();
    } else {
      out.Number(number);
    }
  }
}

std::string AwkwardTable::Write(size_t batch_rows, size_t jobs, GroupLimits limits) const {
  std::string bytes;
  const auto write = [&](std::string_view piece) {
    bytes += piece;
    return absl::OkStatus();
  };
  Writer writer(columns_, jobs, write, limits);
  Batch batch(columns_);
  for (size_t first = 0; first < rows_; first += batch_rows) {
    batch.Reset(std::min(batch_rows, rows_ - first));
    for (size_t i = 0; i < batch.rows(); ++i) SetRow(batch, i, first + i);
    batch.Seal();
    Must(writer.Add(batch));
  }
  Must(writer.Finish({}));
  return bytes;
}

}  // namespace pmukit::internal::parquet::test
