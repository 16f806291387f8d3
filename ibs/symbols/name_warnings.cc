#include "pmukit/ibs/symbols/name_warnings.h"

#include <algorithm>
#include <string_view>

#include "absl/hash/hash.h"
#include "pmukit/common/text/plain_text.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Diagnostic;
using pmukit::internal::Diagnostics;

struct Wording {
  NameFault fault;
  Diagnostic::Kind kind;
  std::string_view remedy = {};
  bool is_of_unnamed_code = false;  // It affects no other samples of its binary.
};

constexpr std::string_view kManyStripped =
    "$0 binaries are stripped, so some functions are shown by their offset";

constexpr Wording kWordings[] = {
    {.fault = NameFault::kNotFound,
     .kind = {.name = "binary_not_found",
              .of_one = "no symbols for $0: it was not found",
              .of_many = "no symbols for $0 binaries that were not found"},
     .remedy =
         "give the recording machine's files with --symfs, or a container's if it ran in one"},
    {.fault = NameFault::kUnreadable,
     .kind = {.name = "binary_unreadable",
              .of_one = "no symbols for $0: $1",
              .of_many = "no symbols for $0 files that cannot be used"}},
    {.fault = NameFault::kOtherBuild,
     .kind = {.name = "binary_of_another_build",
              .of_one = "no symbols for $0: $1",
              .of_many = "no symbols for $0 binaries that are not the builds that ran"},
     .remedy = "give the build that ran with --symfs or --buildid-dir"},
    {.fault = NameFault::kChanged,
     .kind = {.name = "binary_changed",
              .of_one = "$0 has changed since the recording, so its names are not used",
              .of_many =
                  "$0 binaries have changed since the recording, so their names are not used"},
     .remedy = "give the build that ran with --symfs, or record again"},
    {.fault = NameFault::kOtherFile,
     .kind = {.name = "binary_is_another_file",
              .of_one = "no symbols for $0: it is not the file that ran, which lay in a container "
                        "or was replaced",
              .of_many = "no symbols for $0 binaries that lay in a container or were replaced"},
     .remedy = "report while the process still runs, or give the build that ran with --symfs, "
               "which is --symfs / if this machine has the same"},
    {.fault = NameFault::kDeleted,
     .kind = {.name = "binary_deleted",
              .of_one = "no symbols for $0: it was deleted while it ran, as by an upgrade",
              .of_many = "no symbols for $0 binaries that were deleted while they ran"},
     .remedy = "report as root while the process still runs, or put the old build at its path "
               "under --symfs"},
    {.fault = NameFault::kInMemfd,
     .kind = {.name = "binary_in_memfd",
              .of_one = "no symbols for $0: it ran from memory, and has no file",
              .of_many = "no symbols for $0 binaries that ran from memory"},
     .remedy = "report as root while the process still runs, or copy the binary to DIR/memfd:NAME "
               "and give --symfs DIR"},
    {.fault = NameFault::kMayHaveChanged,
     .kind = {.name = "binary_touched",
              .of_one = "$0 got a new link, owner or contents after the recording, which lacks its "
                        "build id, so its names may be wrong",
              .of_many = "$0 binaries got a new link, owner or contents after the recording, which "
                         "lacks their build ids, so their names may be wrong"}},
    {.fault = NameFault::kOtherHost,
     .kind = {.name = "binary_of_another_host",
              .of_one = "the capture is $1 and lacks build ids, so this machine's $0 may give "
                        "wrong names",
              .of_many = "$0 binaries ran on another host and have no build id in the capture, so "
                         "this machine's files may give wrong names"},
     .remedy = "give the recording machine's files with --symfs"},
    {.fault = NameFault::kStripped,
     .kind = {.name = "binary_stripped",
              .of_one = "no symbols for $0: it is stripped or damaged",
              .of_many = kManyStripped},
     .remedy = "install the debug symbols",
     .is_of_unnamed_code = true},
    {.fault = NameFault::kPartlyStripped,
     .kind = {.name = "binary_stripped",
              .of_one = "$0 is partly stripped, so some functions are shown by their offset",
              .of_many = kManyStripped},
     .remedy = "install the debug symbols",
     .is_of_unnamed_code = true},
    {.fault = NameFault::kDamaged,
     .kind = {.name = "binary_damaged",
              .of_one = "some names, lines or types of $0 are missing: $1",
              .of_many = "some names, lines or types of $0 binaries are missing"}},
    {.fault = NameFault::kDebugPartMissing,
     .kind = {.name = "debug_part_missing",
              .of_one = "some names, lines or types of $0 are missing: $1",
              .of_many = "parts of the debug information of $0 binaries cannot be read"}},
    {.fault = NameFault::kUnusableDebugFile,
     .kind = {.name = "debug_file_unusable",
              .of_one = "for $0, the debug file $1",
              .of_many = "the debug files of $0 binaries cannot be used"}},
    {.fault = NameFault::kNoJitMap,
     .kind = {.name = "jit_map_not_found",
              .of_one = "no symbols for $0: it was not found",
              .of_many = "no symbols for the JIT code of $0 processes, whose maps were not found"},
     .remedy = "have the JIT write its map; if it ran in a container, report while it still runs, "
               "or copy its map beside the capture under this name"},
    {.fault = NameFault::kJitMapOfThisHost,
     .kind = {.name = "jit_map_of_this_host",
              .of_one = "no symbols for $0: it is this machine's, and the capture is from another "
                        "host",
              .of_many = "$0 JIT maps are not used, as they are this machine's and the capture is "
                         "from another host"},
     .remedy = "put that host's map beside the capture, in another folder than /tmp"},
    {.fault = NameFault::kFaultyJitLine,
     .kind = {.name = "jit_map_faulty",
              .of_one = "$1; only that is skipped",
              .of_many = "$0 JIT maps have faulty lines, which are skipped"},
     .is_of_unnamed_code = true},
    {.fault = NameFault::kNoKernelSymbols,
     .kind = {.name = "no_kernel_symbols",
              .of_one = "no symbols for $0: $1",
              .of_many = "no symbols for $0 parts of the kernel"}},
};

}  // namespace

NameWarnings::Account& NameWarnings::AccountOf(const MappedBinary& mapped) {
  return accounts_[absl::HashOf(mapped, mapped.binary.host, mapped.binary.capture)];
}

void NameWarnings::Add(const MappedBinary& binary, NameFault fault, std::string detail) {
  const std::lock_guard lock(mutex_);
  Account& account = AccountOf(binary);
  account.subject = binary.binary.kind == Binary::Kind::kModule
                        ? "the kernel's modules"
                        : pmukit::internal::PlainText(binary.binary.path);
  const auto [kept, is_new] = account.faults.try_emplace(fault);
  if (is_new || (fault == NameFault::kDebugPartMissing && detail < kept->second)) {
    kept->second = std::move(detail);
  }
}

void NameWarnings::AddSamples(const MappedBinary& binary, uint64_t samples, uint64_t unnamed) {
  const std::lock_guard lock(mutex_);
  Account& account = AccountOf(binary);
  account.samples += samples;
  account.unnamed += unnamed;
}

Diagnostics NameWarnings::diagnostics() const {
  const std::lock_guard lock(mutex_);
  Diagnostics all;
  for (const auto& [key, account] : accounts_) {
    for (const auto& [fault, detail] : account.faults) {
      const Wording& wording = *std::ranges::find(kWordings, fault, &Wording::fault);
      all.Add({.kind = wording.kind,
               .weight = wording.is_of_unnamed_code ? account.unnamed : account.samples,
               .subject = account.subject,
               .detail = detail,
               .remedy = std::string(wording.remedy)});
    }
  }
  return all;
}

}  // namespace pmukit::ibs::internal
