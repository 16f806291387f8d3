#ifndef PMUKIT_IBS_SYMBOLS_NAME_WARNINGS_H_
#define PMUKIT_IBS_SYMBOLS_NAME_WARNINGS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "pmukit/common/base/diagnostics.h"
#include "pmukit/ibs/profile/binary.h"

namespace pmukit::ibs::internal {

// Why a binary's names are missing or in doubt.
enum class NameFault : uint8_t {
  kNotFound,
  kUnreadable,
  kOtherBuild,
  kChanged,
  kOtherFile,
  kDeleted,
  kInMemfd,
  kMayHaveChanged,
  kOtherHost,
  kStripped,
  kPartlyStripped,
  kDamaged,
  kDebugPartMissing,
  kUnusableDebugFile,
  kNoJitMap,
  kJitMapOfThisHost,
  kFaultyJitLine,
  kNoKernelSymbols,
};

// Joins the faults of binaries, which loading finds, with the samples that fell in them, which are
// known only once a capture has been read. Any thread may use it.
class NameWarnings {
 public:
  // A binary keeps the first `detail` of each fault, and of missing parts the first by name.
  void Add(const MappedBinary& binary, NameFault fault, std::string detail = "");
  // `unnamed` of them fell on code without a symbol.
  void AddSamples(const MappedBinary& binary, uint64_t samples, uint64_t unnamed);

  pmukit::internal::Diagnostics diagnostics() const;

 private:
  struct Account {
    uint64_t samples = 0;
    uint64_t unnamed = 0;
    std::string subject;  // Once it has a fault.
    std::map<NameFault, std::string> faults;
  };

  Account& AccountOf(const MappedBinary& mapped);

  mutable std::mutex mutex_;
  std::map<size_t, Account> accounts_;  // By a hash of the binary, since most have no fault.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_NAME_WARNINGS_H_
