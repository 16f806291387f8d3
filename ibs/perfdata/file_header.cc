#include "pmukit/ibs/perfdata/file_header.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <span>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/perfdata/cursor.h"
#include "pmukit/ibs/perfdata/format.h"

namespace pmukit::ibs::perfdata::internal {
namespace {

using pmukit::internal::RawInput;

constexpr std::string_view kOldMagic = "PERFFILE";
constexpr std::string_view kSwappedMagic = "2ELIFREP";
constexpr size_t kOldFileHeaderSize = 72;  // It has no features.
constexpr size_t kSectionSize = 16;
constexpr std::string_view kCutInHeader = "the file ends inside its header";

struct Section {
  explicit Section(Cursor& cursor) : offset(cursor.U64()), size(cursor.U64()) {}

  std::optional<std::string_view> In(std::string_view file) const {
    if (offset > file.size() || size > file.size() - offset) return std::nullopt;
    return file.substr(offset, size);
  }

  uint64_t offset;
  uint64_t size;
};

// As many bytes as `buffer` holds, unless the input ends sooner.
absl::StatusOr<std::string_view> ReadStart(RawInput& input, std::span<char> buffer) {
  if (const auto contents = input.contents()) return contents->substr(0, buffer.size());
  size_t size = 0;
  while (size < buffer.size()) {
    PMUKIT_ASSIGN_OR_RETURN(const size_t count, input.Read(buffer.subspan(size)));
    if (count == 0) break;
    size += count;
  }
  return std::string_view(buffer.data(), size);
}

// What to do with a capture that was compressed or archived afterwards, if it seems to be one.
std::string AdviceFor(std::string_view start) {
  struct Packing {
    size_t offset;
    std::string_view magic;
    std::string_view format;
    std::string_view command;
  };
  constexpr Packing kPackings[] = {
      {.offset = 0, .magic = "\x1f\x8b", .format = "gzip", .command = "gzip -dc FILE"},
      {.offset = 0, .magic = "\x28\xb5\x2f\xfd", .format = "zstd", .command = "zstd -dc FILE"},
      {.offset = 0, .magic = "\xfd\x37zXZ", .format = "xz", .command = "xz -dc FILE"},
      {.offset = 0, .magic = "BZh", .format = "bzip2", .command = "bzip2 -dc FILE"},
      {.offset = 0, .magic = "\x04\x22\x4d\x18", .format = "lz4", .command = "lz4 -dc FILE"},
      {.offset = 0, .magic = "PK\x03\x04", .format = "zip", .command = "unzip FILE"},
      {.offset = 0, .magic = "7z\xbc\xaf", .format = "7z", .command = "7z x FILE"},
      {.offset = 257, .magic = "ustar", .format = "tar", .command = "tar -xf FILE"},
  };
  for (const Packing& packing : kPackings) {
    if (start.size() <= packing.offset || !start.substr(packing.offset).starts_with(packing.magic))
      continue;
    return absl::StrCat(
        "; it is packed with ", packing.format, ", so unpack it first, with '", packing.command,
        "'",
        packing.command.find("-dc") != std::string_view::npos
            ? ", or with 'tar -xf FILE' if it is an archive, as those of 'perf archive' are"
            : "");
  }
  return "";
}

// Checks the magic, and returns the size of the header.
absl::StatusOr<uint64_t> CheckStart(RawInput& input, std::string_view start,
                                    const Diagnostics& diagnostics) {
  if (start.empty()) return diagnostics.Error(0, "the input is empty, so it is no perf.data file");
  Cursor cursor(start);
  const std::string_view magic = cursor.Take(std::min(kMagic.size(), start.size()));
  const uint64_t size = cursor.U64();
  if (magic == kSwappedMagic || (magic == kOldMagic && size != 0 && size << 8 == 0)) {
    return diagnostics.Error(
        0, "this capture is big-endian, and only little-endian byte order is read");
  }
  if (!kMagic.starts_with(magic) && magic != kOldMagic) {
    char buffer[512];
    const std::string_view more = ReadStart(input, buffer).value_or("");
    return diagnostics.Error(
        0, absl::StrCat("not a perf.data file, which starts with PERFILE2",
                        AdviceFor(absl::StrCat(input.contents() ? "" : start, more))));
  }
  if (!cursor.ok()) return diagnostics.Error(start.size(), kCutInHeader);
  if (size != kPipeHeaderSize && size != kOldFileHeaderSize && size < kFileHeaderSize) {
    return diagnostics.Error(kMagic.size(),
                             absl::StrCat("a header cannot be ", size, " bytes long"));
  }
  return size;
}

// Reads the header of a seekable file, and the sections that it points to.
class SeekableFile {
 public:
  SeekableFile(std::string_view file, HeaderBuilder& builder, Diagnostics& diagnostics)
      : file_(file), builder_(builder), diagnostics_(diagnostics) {}

  absl::StatusOr<DataSection> Read(uint64_t header_size) {
    if (header_size > file_.size()) return diagnostics_.Error(file_.size(), kCutInHeader);
    Cursor header(file_.substr(kPipeHeaderSize, header_size - kPipeHeaderSize));
    const uint64_t entry_size = header.U64();
    const Section events(header);
    const uint64_t data_place = PlaceOf(header);
    const Section data(header);
    header.Take(kSectionSize);
    const uint64_t features = header.U64();  // Those from 64 up are unknown, and come last.
    int feature_count = std::popcount(features);
    for (int word = 1; word < 4; ++word) feature_count += std::popcount(header.U64());

    PMUKIT_RETURN_IF_ERROR(ReadEvents(events, entry_size));
    if (data.offset < header_size || data.offset > file_.size()) {
      return diagnostics_.Error(data_place, absl::StrCat("the records cannot start at byte ",
                                                         data.offset, " of ", file_.size()));
    }
    const bool is_of_directory = (features >> kDirectoryFeature & 1) != 0;
    const uint64_t available = file_.size() - data.offset;
    if (data.size == 0 && !IsFeatureTable(data.offset, feature_count)) {
      diagnostics_.Warn(data_place + 8,
                        "the data size is 0, so perf record was killed or is still running; "
                        "every whole record is read, but the header features are missing");
      return DataSection{data.offset, available, DataSection::Ending::kKilled, is_of_directory};
    }
    if (data.size > available) {
      diagnostics_.Warn(file_.size(),
                        "the file is cut off before the end of its records; every whole record is "
                        "read, but the header features are missing");
      return DataSection{data.offset, available, DataSection::Ending::kCut, is_of_directory};
    }
    ReadFeatures(features, data.offset + data.size);
    return DataSection{data.offset, data.size, DataSection::Ending::kStated, is_of_directory};
  }

 private:
  uint64_t PlaceOf(const Cursor& cursor) const { return cursor.rest().data() - file_.data(); }

  // Tells a finished capture that has no records from a killed one.
  bool IsFeatureTable(uint64_t place, int feature_count) const {
    return Cursor(file_.substr(place)).U64() == place + (feature_count * kSectionSize);
  }

  // Each entry is a perf_event_attr and then the section of its ids.
  absl::Status ReadEvents(const Section& section, uint64_t entry_size) {
    if (entry_size < PERF_ATTR_SIZE_VER0 + kSectionSize || section.size % entry_size != 0) {
      return diagnostics_.Error(kPipeHeaderSize,
                                absl::StrCat("a list of events of ", section.size,
                                             " bytes cannot have entries of ", entry_size));
    }
    const std::optional<std::string_view> entries = section.In(file_);
    if (!entries) {
      return diagnostics_.Error(file_.size(), "the file ends before the end of its list of events");
    }
    for (Cursor list(*entries); !list.rest().empty();) {
      const uint64_t attr_place = PlaceOf(list);
      Cursor attr(list.Take(entry_size - kSectionSize));
      PMUKIT_RETURN_IF_ERROR(builder_.AddEvent(attr, attr_place));
      const uint64_t ids_place = PlaceOf(list);
      const std::optional<std::string_view> ids = Section(list).In(file_);
      if (!ids) return diagnostics_.Error(ids_place, "an event's ids lie outside the file");
      PMUKIT_RETURN_IF_ERROR(builder_.AddIds(*ids, ids_place));
    }
    return absl::OkStatus();
  }

  // A table after the records has a section for each feature whose bit is set.
  void ReadFeatures(uint64_t features, uint64_t table_place) {
    Cursor table(file_.substr(table_place));
    for (uint64_t feature = 0; feature < 64; ++feature) {
      if ((features >> feature & 1) == 0) continue;
      const Section section(table);
      const std::optional<std::string_view> bytes = section.In(file_);
      if (table.ok() && bytes) {
        builder_.AddFeature(feature, *bytes, section.offset);
      } else {
        diagnostics_.Warn(file_.size(),
                          "a header feature lies beyond the end of the file, which is cut off or "
                          "damaged; the feature is left out");
      }
    }
  }

  std::string_view file_;
  HeaderBuilder& builder_;
  Diagnostics& diagnostics_;
};

}  // namespace

absl::StatusOr<DataSection> ReadFileHeader(RawInput& input, HeaderBuilder& builder,
                                           Diagnostics& diagnostics) {
  char buffer[kPipeHeaderSize] = {};
  PMUKIT_ASSIGN_OR_RETURN(const std::string_view start, ReadStart(input, buffer));
  PMUKIT_ASSIGN_OR_RETURN(const uint64_t header_size, CheckStart(input, start, diagnostics));
  if (header_size == kPipeHeaderSize) {
    builder.SetPipeMode();
    return DataSection{kPipeHeaderSize, input.contents().value_or(start).size() - kPipeHeaderSize,
                       DataSection::Ending::kOpen};
  }
  // The features come last, and samples cannot be decoded without them.
  if (!input.contents()) {
    PMUKIT_RETURN_IF_ERROR(input.Spool(start));
  }
  return SeekableFile(input.contents().value_or(""), builder, diagnostics).Read(header_size);
}

}  // namespace pmukit::ibs::perfdata::internal
