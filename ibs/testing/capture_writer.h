#ifndef PMUKIT_IBS_TESTING_CAPTURE_WRITER_H_
#define PMUKIT_IBS_TESTING_CAPTURE_WRITER_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/ibs/generation.h"
#include "pmukit/ibs/perfdata/test_writer.h"
#include "pmukit/ibs/registers.h"

namespace pmukit::ibs::test {

struct Machine {
  std::string_view cpu_id;
  uint32_t caps;
};

inline constexpr Machine kZen2Machine = {"AuthenticAMD,23,49,0", 0x3ff};
inline constexpr Machine kZen3Machine = {"AuthenticAMD,25,1,1", 0x3ff};
inline constexpr Machine kZen4Machine = {"AuthenticAMD,25,17,1", 0xbff};
inline constexpr Machine kZen5Machine = {"AuthenticAMD,26,2,1", 0x81bff};
inline constexpr Machine kZen6Machine = {"AuthenticAMD,26,80,0", 0x9fbff};

std::string Payload(uint32_t caps, const std::vector<uint64_t>& registers);

// When and where a sample was taken.
struct Moment {
  uint64_t time = 1000;
  uint32_t cpu = 0;  // The thread's id is this much above the pid.
  std::vector<uint64_t> callers = {};
  uint32_t pid = 4100;
  uint64_t period = 100000;
  std::vector<uint64_t> whole_chain = {};  // With its markers, in place of the IP and `callers`.
};

struct Mapping {
  uint64_t start;
  uint64_t size;
  uint64_t file_offset;
  std::string path;
  bool is_data = false;
};

// A capture of `perf record -e ibs_op// -e ibs_fetch// --raw-samples`. Event 0 is op, 1 is fetch.
class CaptureWriter : public perfdata::test::Writer {
 public:
  static constexpr uint32_t kPid = 4100;
  static constexpr uint64_t kPeriod = 100000;

  explicit CaptureWriter(const Machine& machine, bool call_chains = false);

  // For samples that are drawn evenly from the ops, however long those took.
  void CountOps() { attr(0).config = OpCtl().WithFlag<"CntCtl">(true).raw(); }
  // For a capture of programs that are on this machine.
  void RemoveHostName() { RemoveFeature(3); }

  // Adds the event cpu-clock, with or without the user's registers. Call it before any sample.
  void AddClock(bool with_registers = true);
  // `registers` are by perf's numbers. Any other is 0.
  void AddClockSample(uint64_t ip, std::map<int, uint64_t> registers, const Moment& moment);

  // The second register is also the sample's IP.
  void AddSample(Pmu pmu, const std::vector<uint64_t>& registers, const Moment& moment = {});
  void AddPayload(Pmu pmu, std::string_view payload, const Moment& moment = {}, uint64_t ip = 0);

  // Adds a kernel record of the op event, with its sample id.
  void AddRecord(uint32_t type, std::string_view body, const Moment& moment = {},
                 uint16_t misc = 0);
  void AddName(uint32_t tid, const std::string& name, const Moment& moment, uint16_t misc = 0);
  void AddMapping(const Mapping& mapping, const Moment& moment);

 private:
  uint32_t caps_;
  bool call_chains_;
  bool clock_has_registers_ = false;
};

}  // namespace pmukit::ibs::test

#endif  // PMUKIT_IBS_TESTING_CAPTURE_WRITER_H_
