#include "pmukit/common/parquet/test_reader.h"

#include <numeric>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "zstd.h"

namespace pmukit::internal::parquet::test {
namespace {

void Require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(absl::StrCat("wrong ", what));
}

class Stream {
 public:
  explicit Stream(std::string_view bytes) : bytes_(bytes) {}

  size_t bytes_read() const { return (bit_ + 7) / 8; }
  bool at_end() const { return bytes_read() == bytes_.size(); }

  uint64_t Bits(size_t count) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; ++i, ++bit_) {
      value |= static_cast<uint64_t>(bytes_.at(bit_ / 8) >> (bit_ % 8) & 1) << i;
    }
    return value;
  }
  std::string_view Bytes(size_t count) {
    const std::string_view taken = bytes_.substr(bytes_read(), count);
    Require(taken.size() == count, "length");
    bit_ += 8 * count;
    return taken;
  }
  uint64_t Varint() {
    const uint64_t low = Bits(7);
    return Bits(1) != 0 ? low | Varint() << 7 : low;
  }
  int64_t Zigzag() {
    const uint64_t value = Varint();
    return static_cast<int64_t>(value % 2 != 0 ? ~(value / 2) : value / 2);
  }

 private:
  std::string_view bytes_;
  size_t bit_ = 0;
};

// Any value of Thrift's. A struct's items are its fields.
struct Node {
  const Node* Find(int wanted) const {
    for (const Node& item : items) {
      if (item.field == wanted) return &item;
    }
    return nullptr;
  }
  const Node& operator[](int wanted) const {
    Require(Find(wanted) != nullptr, "fields");
    return *Find(wanted);
  }

  int field = 0;
  int64_t number = 0;
  std::string_view bytes;
  std::vector<Node> items;
};

constexpr uint64_t kStruct = 12;

Node ReadNode(Stream& in, uint64_t kind) {
  Node node;
  if (kind <= 3) {
    node.number = kind == 3 ? in.Bits(8) : kind == 1;
  } else if (kind <= 6) {
    node.number = in.Zigzag();
  } else if (kind == 8) {
    node.bytes = in.Bytes(in.Varint());
  } else if (kind == 9) {
    const uint64_t item_kind = in.Bits(4);
    uint64_t size = in.Bits(4);
    if (size == 15) size = in.Varint();
    while (node.items.size() < size) node.items.push_back(ReadNode(in, item_kind));
  } else {
    Require(kind == kStruct, "kind of field");
    int field = 0;
    while (const uint64_t start = in.Bits(8)) {
      field = static_cast<int>(start >= 16 ? field + (start / 16) : in.Zigzag());
      node.items.emplace_back(ReadNode(in, start % 16)).field = field;
    }
  }
  return node;
}

std::vector<uint64_t> ReadRuns(Stream& in, size_t width, size_t count) {
  std::vector<uint64_t> values;
  while (values.size() < count) {
    const uint64_t header = in.Varint();
    if (header % 2 == 0) {
      values.insert(values.end(), header / 2, in.Bits((width + 7) / 8 * 8));
    } else {
      for (size_t i = 0; i < header / 2 * 8; ++i) values.push_back(in.Bits(width));
    }
  }
  values.resize(count);
  return values;
}

std::vector<uint64_t> ReadLevels(Stream& page, size_t count) {
  Stream in(page.Bytes(page.Bits(32)));
  std::vector<uint64_t> levels = ReadRuns(in, 1, count);
  Require(in.at_end(), "length of levels");
  return levels;
}

std::vector<uint64_t> ReadDeltas(Stream& in) {
  const size_t block_size = in.Varint();
  const size_t miniblocks = in.Varint();
  const size_t count = in.Varint();
  std::vector<uint64_t> values = {static_cast<uint64_t>(in.Zigzag())};
  while (values.size() < count) {
    const int64_t least = in.Zigzag();
    for (const char width : in.Bytes(miniblocks)) {
      if (values.size() >= count) break;
      for (size_t i = 0; i < block_size / miniblocks; ++i) {
        values.push_back(values.back() + least + in.Bits(width));
      }
    }
  }
  values.resize(count);
  return values;
}

std::string NumberText(uint64_t bits, std::string_view type) {
  if (type == "BOOLEAN") return bits != 0 ? "true" : "false";
  return type == "BIGINT" ? absl::StrCat(static_cast<int64_t>(bits)) : absl::StrCat(bits);
}

Cells ReadPlain(Stream& in, std::string_view type, size_t count) {
  Cells values(count);
  for (std::string& value : values) {
    value = type.starts_with("VARCHAR") ? std::string(in.Bytes(in.Bits(32)))
                                        : NumberText(in.Bits(type == "BOOLEAN" ? 1 : 64), type);
  }
  return values;
}

class ChunkReader {
 public:
  ChunkReader(std::string_view bytes, std::string_view type) : in_(bytes), type_(type) {}

  ChunkFacts Read(const Node& about, Cells& cells) {
    Require(about[4].number == 6, "codec");
    if (about.Find(11) != nullptr) {
      Stream page = NextPage(2);
      dictionary_ = ReadPlain(page, type_, header_[7][1].number);
      Require(page.at_end() && about[11].number + in_.bytes_read() == 0UL + about[9].number,
              "dictionary");
    }
    ReadData(cells);
    Require(
        in_.at_end() && header_[5][1].number == about[5].number && uncompressed_ == about[6].number,
        "size of a chunk");
    const Node& statistics = about[12];
    facts_.nulls = statistics[3].number;
    if (statistics.Find(5) != nullptr) {
      facts_.least = Bound(statistics[6].bytes);
      facts_.greatest = Bound(statistics[5].bytes);
    }
    return facts_;
  }

 private:
  Stream NextPage(int64_t page_type) {
    const size_t start = in_.bytes_read();
    header_ = ReadNode(in_, kStruct);
    Require(header_[1].number == page_type, "type of page");
    page_.resize(header_[2].number);
    uncompressed_ += static_cast<int64_t>(in_.bytes_read() - start + page_.size());
    const std::string_view packed = in_.Bytes(header_[3].number);
    Require(
        ZSTD_decompress(page_.data(), page_.size(), packed.data(), packed.size()) == page_.size(),
        "compressed page");
    return Stream(page_);
  }

  Cells ReadValues(Stream& page, size_t count) {
    const int64_t encoding = header_[5][2].number;
    facts_.encoding =
        std::map<int64_t, std::string>{{0, "plain"}, {5, "delta"}, {8, "dictionary"}}.at(encoding);
    if (encoding == 0) return ReadPlain(page, type_, count);
    Cells values;
    for (const uint64_t one :
         encoding == 5 ? ReadDeltas(page) : ReadRuns(page, page.Bits(8), count)) {
      values.push_back(encoding == 5 ? NumberText(one, type_) : dictionary_.at(one));
    }
    return values;
  }

  void ReadData(Cells& cells) {
    Stream page = NextPage(0);
    const size_t count = header_[5][1].number;
    const bool is_list = type_.ends_with("[]");
    const std::vector<uint64_t> goes_on =
        is_list ? ReadLevels(page, count) : std::vector<uint64_t>(count);
    const std::vector<uint64_t> defined = ReadLevels(page, count);
    const Cells values = ReadValues(page, std::reduce(defined.begin(), defined.end()));
    size_t next = 0;
    for (size_t i = 0; i < count; ++i) {
      const std::string value = defined[i] != 0 ? values.at(next++) : is_list ? "" : "NULL";
      if (goes_on[i] != 0) {
        cells.back().insert(cells.back().size() - 1, ", " + value);
      } else {
        cells.push_back(is_list ? absl::StrCat("[", value, "]") : value);
      }
    }
    Require(page.at_end() && next == values.size(), "length of a page");
  }

  std::string Bound(std::string_view bytes) const {
    if (type_.starts_with("VARCHAR")) return std::string(bytes);
    return NumberText(Stream(bytes).Bits(type_ == "BOOLEAN" ? 8 : 64), type_);
  }

  Stream in_;
  std::string_view type_;
  Node header_;
  std::string page_;
  int64_t uncompressed_ = 0;
  Cells dictionary_;
  ChunkFacts facts_;
};

void ReadSchema(const std::vector<Node>& elements, File& file) {
  const std::map<std::pair<int64_t, int64_t>, std::string> types = {
      // By physical and converted type.
      {{0, -1}, "BOOLEAN"},
      {{2, -1}, "BIGINT"},
      {{2, 14}, "UBIGINT"},
      {{6, 0}, "VARCHAR"}};
  for (size_t i = 1; i < elements.size(); ++i) {
    const std::string& name = file.names.emplace_back(elements[i][4].bytes);
    const bool is_list = elements[i].Find(5) != nullptr;
    const Node& leaf = elements.at(is_list ? i += 2 : i);
    file.types[name] = types.at({leaf[1].number, leaf.Find(6) != nullptr ? leaf[6].number : -1}) +
                       (is_list ? "[]" : "");
    file.cells[name] = {};
  }
  Require(elements.at(0)[5].number == std::ssize(file.types), "number of columns");
}

}  // namespace

File Read(std::string_view bytes) {
  Require(bytes.starts_with("PAR1") && bytes.ends_with("PAR1"), "magic number");
  const size_t footer_size = Stream(bytes.substr(bytes.size() - 8)).Bits(32);
  const size_t footer_start = bytes.size() - 8 - footer_size;
  Stream in(bytes.substr(footer_start, footer_size));
  const Node footer = ReadNode(in, kStruct);
  File file;
  ReadSchema(footer[2].items, file);
  for (const Node& pair : footer[5].items) file.metadata.emplace(pair[1].bytes, pair[2].bytes);
  int64_t offset = 4;
  int64_t rows = 0;
  for (const Node& group : footer[4].items) {
    rows += file.group_rows.emplace_back(group[3].number);
    for (size_t i = 0; i < file.names.size(); ++i) {
      const std::string& name = file.names[i];
      const Node& about = group[1].items.at(i)[3];
      Require(about[about.Find(11) != nullptr ? 11 : 9].number == offset, "offset of a chunk");
      ChunkReader reader(bytes.substr(offset, about[7].number), file.types[name]);
      file.chunks[name].push_back(reader.Read(about, file.cells[name]));
      Require(std::ssize(file.cells[name]) == rows, "rows in a chunk");
      offset += about[7].number;
    }
    Require(group[5].number + group[6].number == offset, "size of a row group");
  }
  Require(in.at_end() && 0UL + offset == footer_start && footer[3].number == rows, "footer");
  return file;
}

}  // namespace pmukit::internal::parquet::test
