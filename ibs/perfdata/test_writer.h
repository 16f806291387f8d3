#ifndef PMUKIT_IBS_PERFDATA_TEST_WRITER_H_
#define PMUKIT_IBS_PERFDATA_TEST_WRITER_H_

#include <linux/perf_event.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Writes perf.data for tests and benchmarks. It shares no code with the reader.
namespace pmukit::ibs::perfdata::test {

std::string U32(uint32_t value);
std::string Words(const std::vector<uint64_t>& words);
std::string SizedText(std::string_view text);
std::string RecordBytes(uint32_t type, std::string_view body, uint16_t misc = 0);

enum class Compression : uint8_t { kNone, kRecord81, kRecord83 };

struct Container {
  bool pipe_mode = false;
  Compression compression = Compression::kNone;
  size_t piece_size = 60000;  // The most compressed bytes in a record.
  uint32_t attr_size = 128;
};

class Writer {
 public:
  // The event also gets `sample_id_all`, unless that is cleared through the result, which is valid
  // until the next call.
  perf_event_attr& AddEvent(std::string name, uint32_t type, uint64_t sample_type,
                            std::vector<uint64_t> ids);
  perf_event_attr& attr(size_t event) { return events_[event].attr; }

  void SetFeature(uint64_t feature, std::string bytes) { features_[feature] = std::move(bytes); }
  void RemoveFeature(uint64_t feature) { features_.erase(feature); }
  void SetPmuNames(const std::map<uint32_t, std::string>& names);

  // A record from the kernel, which is compressed if the capture is.
  void Add(std::string_view record);
  // A record of perf's own, which never is.
  void AddPlain(std::string_view bytes);
  void EndRound();

  std::string Bytes(const Container& container = {}) const;
  // The records alone, as in the numbered files of a directory capture.
  std::string Data(const Container& container) const;
  // What perf record leaves when it is killed: data size 0, and nothing after the records.
  std::string KilledBytes(const Container& container = {}) const;

 private:
  struct Event {
    std::string name;
    perf_event_attr attr;
    std::vector<uint64_t> ids;
  };
  struct Run {
    bool compressible;
    std::string bytes;
  };

  void Append(bool compressible, std::string_view bytes);
  std::map<uint64_t, std::string> Features(const Container& container) const;
  std::string Pipe(const Container& container) const;
  std::string Seekable(const Container& container, bool killed) const;

  std::vector<Event> events_;
  std::map<uint64_t, std::string> features_;
  std::vector<Run> runs_;
};

}  // namespace pmukit::ibs::perfdata::test

#endif  // PMUKIT_IBS_PERFDATA_TEST_WRITER_H_
