#include "pmukit/ibs/perfdata/test_writer.h"

#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "zstd.h"

namespace pmukit::ibs::perfdata::test {
namespace {

template <typename T>
std::string BytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string Padded(std::string bytes, size_t multiple) {
  bytes.resize((bytes.size() + multiple - 1) / multiple * multiple);
  return bytes;
}

std::string AttrBytes(perf_event_attr attr, uint32_t size) {
  attr.size = size;
  std::string bytes = BytesOf(attr);
  bytes.resize(size);
  return bytes;
}

// Like perf, flushes the frame and never ends it.
std::string Compress(ZSTD_CCtx* context, std::string_view bytes) {
  std::string compressed(ZSTD_compressBound(bytes.size()) + 64, '\0');
  ZSTD_inBuffer in = {bytes.data(), bytes.size(), 0};
  ZSTD_outBuffer out = {compressed.data(), compressed.size(), 0};
  ZSTD_compressStream2(context, &out, &in, ZSTD_e_flush);
  compressed.resize(out.pos);
  return compressed;
}

}  // namespace

std::string U32(uint32_t value) { return BytesOf(value); }

std::string Words(const std::vector<uint64_t>& words) {
  return {reinterpret_cast<const char*>(words.data()), 8 * words.size()};
}

std::string SizedText(std::string_view text) {
  const std::string padded = Padded(std::string(text) + '\0', 64);
  return U32(padded.size()) + padded;
}

std::string RecordBytes(uint32_t type, std::string_view body, uint16_t misc) {
  return absl::StrCat(
      BytesOf(perf_event_header{type, misc, static_cast<uint16_t>(8 + body.size())}), body);
}

perf_event_attr& Writer::AddEvent(std::string name, uint32_t type, uint64_t sample_type,
                                  std::vector<uint64_t> ids) {
  perf_event_attr attr = {};
  attr.type = type;
  attr.sample_type = sample_type;
  attr.read_format = PERF_FORMAT_ID;
  attr.sample_id_all = 1;
  return events_.emplace_back(std::move(name), attr, std::move(ids)).attr;
}

void Writer::SetPmuNames(const std::map<uint32_t, std::string>& names) {
  std::string section = U32(names.size());
  for (const auto& [type, name] : names) section += U32(type) + SizedText(name);
  SetFeature(16, section);
}

void Writer::Append(bool compressible, std::string_view bytes) {
  if (runs_.empty() || runs_.back().compressible != compressible) {
    runs_.push_back({compressible, ""});
  }
  runs_.back().bytes += bytes;
}

void Writer::Add(std::string_view record) { Append(true, record); }
void Writer::AddPlain(std::string_view bytes) { Append(false, bytes); }
void Writer::EndRound() { AddPlain(RecordBytes(68, "")); }

std::string Writer::Data(const Container& container) const {
  const std::shared_ptr<ZSTD_CCtx> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  std::string data;
  for (const Run& run : runs_) {
    if (!run.compressible || container.compression == Compression::kNone) {
      data += run.bytes;
      continue;
    }
    const std::string compressed = Compress(context.get(), run.bytes);
    for (size_t at = 0; at < compressed.size(); at += container.piece_size) {
      const std::string piece = compressed.substr(at, container.piece_size);
      data += container.compression == Compression::kRecord81
                  ? RecordBytes(81, piece)
                  : RecordBytes(83, Words({piece.size()}) + Padded(piece, 8));
    }
  }
  return data;
}

std::map<uint64_t, std::string> Writer::Features(const Container& container) const {
  std::map<uint64_t, std::string> features = features_;
  std::string& names = features[12] = U32(events_.size()) + U32(container.attr_size);
  for (const Event& event : events_) {
    absl::StrAppend(&names, AttrBytes(event.attr, container.attr_size), U32(event.ids.size()),
                    SizedText(event.name), Words(event.ids));
  }
  if (container.compression != Compression::kNone) {
    // Version, method, level, ratio, and the size of the buffer that perf report needs.
    features[27] = absl::StrCat(U32(0), U32(1), U32(1), U32(4), U32(1 << 20));
  }
  return features;
}

std::string Writer::Pipe(const Container& container) const {
  std::string bytes = "PERFILE2" + Words({16});
  for (const Event& event : events_) {
    bytes += RecordBytes(64, AttrBytes(event.attr, container.attr_size) + Words(event.ids));
  }
  for (const auto& [feature, section] : Features(container)) {
    bytes += RecordBytes(80, Words({feature}) + Padded(section, 8));
  }
  return bytes + Data(container);
}

std::string Writer::Seekable(const Container& container, bool killed) const {
  constexpr uint64_t kHeaderSize = 104;
  std::string ids;
  std::string attrs;
  for (const Event& event : events_) {
    attrs += AttrBytes(event.attr, container.attr_size);
    attrs += Words({kHeaderSize + ids.size(), 8 * event.ids.size()});
    ids += Words(event.ids);
  }
  const uint64_t attrs_start = kHeaderSize + ids.size();
  const uint64_t data_start = attrs_start + attrs.size();
  const std::string data = Data(container);

  const std::map<uint64_t, std::string> features = Features(container);
  const uint64_t sections_start = data_start + data.size() + (16 * features.size());
  std::vector<uint64_t> bitmap(4);
  std::string table;
  std::string sections;
  for (const auto& [feature, section] : features) {
    bitmap[feature / 64] |= uint64_t{1} << feature % 64;
    table += Words({sections_start + sections.size(), section.size()});
    sections += section;
  }
  return absl::StrCat("PERFILE2",
                      Words({kHeaderSize, container.attr_size + 16, attrs_start, attrs.size(),
                             data_start, killed ? 0 : data.size(), 0, 0}),
                      Words(bitmap), ids, attrs, data, killed ? "" : table + sections);
}

std::string Writer::Bytes(const Container& container) const {
  return container.pipe_mode ? Pipe(container) : Seekable(container, false);
}

std::string Writer::KilledBytes(const Container& container) const {
  return Seekable(container, true);
}

}  // namespace pmukit::ibs::perfdata::test
