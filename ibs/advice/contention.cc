#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "pmukit/ibs/advice/patterns.h"
#include "pmukit/ibs/advice/words.h"
#include "pmukit/ibs/profile/cache_line.h"
#include "re2/re2.h"

namespace pmukit::ibs::internal {
namespace {

using Sharing = ContendedLine::Sharing;

// The lines in which its functions waited.
std::vector<const ContendedLine*> LinesOf(const Trouble& trouble) {
  std::set<const Function*> functions;
  for (const Spot* const spot : trouble.spots) functions.insert(spot->code->function);
  std::vector<const ContendedLine*> lines;
  for (const ContendedLine& line : trouble.lines) {
    const auto is_its = [&](const LineAccess& one) {
      return one.hits_modified != 0 && functions.contains(one.site->function);
    };
    if (std::ranges::any_of(line.accesses, is_its)) lines.push_back(&line);
  }
  return lines;
}

std::string NameOf(const DataSite* site) {
  if (site == nullptr) return "";
  for (const std::string* const name : {site->member, site->array, site->variable}) {
    if (name == nullptr) continue;
    std::vector<std::string_view> path = absl::StrSplit(*name, '.');
    path.erase(std::ranges::find_if(path, IsReserved), path.end());
    if (!path.empty()) return absl::StrJoin(path, ".");
  }
  return "";
}

// Who uses what in one line.
struct Users {
  std::set<int32_t> threads;
  std::set<int32_t> processes;
  std::vector<std::string> names;  // By offset.
  std::vector<std::string> written;
  bool has_several_objects = false;  // Of one struct.
  const DataType* record = nullptr;
};

Users UsersOf(const ContendedLine& line) {
  Users users;
  std::map<const DataType*, uint64_t> starts;
  const auto add = [](std::vector<std::string>& names, const std::string& name) {
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  };
  for (const LineAccess& access : line.accesses) {
    users.threads.insert(access.thread->tid);
    users.processes.insert(access.thread->pid);
    const DataSite* const site = access.data_site;
    add(users.names, NameOf(site));
    if (access.stores != 0) add(users.written, NameOf(site));
    if (site == nullptr || !site->exact_offset() || !site->type->has_members() ||
        site->type->origin.is_system)
      continue;
    const uint64_t start = access.offset - site->offset;
    if (starts.try_emplace(site->type, start).first->second == start) continue;
    users.has_several_objects = true;
    users.record = site->type;
  }
  return users;
}

Remedy Align(const Spot& spot, const DataType& record) {
  const std::string name = Code(record.name);
  const Language language = LanguageOf(spot);
  if (language == Language::kGo) {
    return {"pad", absl::StrCat("End ", name, " with `_ [", kLineBytes,
                                "]byte`, so that no two share a cache line.")};
  }
  std::string message =
      absl::StrCat("Give each ", name, " cache lines of its own: ",
                   language == Language::kRust
                       ? absl::StrCat("declare it with `#[repr(align(", kLineBytes, "))]`.")
                       : absl::StrCat("put `", language == Language::kC ? "_Alignas(" : "alignas(",
                                      kLineBytes, ")` before its first member."));
  if (language != Language::kRust && spot.data->variable == nullptr) {
    const std::string* const line = spot.data->allocation_line();
    absl::StrAppend(&message, " malloc and calloc ignore that, so also allocate them",
                    line != nullptr ? " at " + *line : "", " with `aligned_alloc(", kLineBytes,
                    ", size)`, and clear them if calloc did",
                    language == Language::kCxx ? "; new and std::vector heed it from C++17." : ".");
  }
  return {"align", message};
}

Remedy Pad(const Spot& spot, const Users& users) {
  const std::vector<std::string>& names = users.written.empty() ? users.names : users.written;
  const Language language = LanguageOf(spot);
  const std::string means =
      language == Language::kGo ? absl::StrCat("`_ [", kLineBytes, "]byte` before and after it")
      : language == Language::kRust
          ? absl::StrCat("a type around it with `#[repr(align(", kLineBytes, "))]`")
          : absl::StrCat(language == Language::kC ? "`_Alignas(" : "`alignas(", kLineBytes, ")`");
  if (users.names.size() > 1) {
    return {"pad", absl::StrCat("Keep ", Listed(users.names),
                                " in different cache lines: start a line at each with ", means,
                                ". What one thread alone uses can stay together.")};
  }
  return {"pad",
          absl::StrCat("Put the threads' elements of ",
                       names.empty() ? DataInWords(spot) : Listed(names), " ", kLineBytes,
                       " bytes apart: make each a struct whose one member has ", means, ".")};
}

bool IsLock(const Spot& spot) {
  static constexpr LazyRE2 kLocking = {R"((?i)mutex|rwlock|spin_?(un)?lock|lll_lock)"};
  return RE2::PartialMatch(*spot.code->function->name, *kLocking) ||
         (spot.data->type_name != nullptr && RE2::PartialMatch(*spot.data->type_name, *kLocking));
}

Remedy Shard(const Spot& spot, const Users& users) {
  const std::string data = users.written.empty() ? DataInWords(spot) : Listed(users.written);
  if (IsLock(spot)) {
    return {"shard", absl::StrCat("Take the lock in ", data,
                                  " less often: let each thread work on data of its own, and take "
                                  "the lock only to put the results together. Or divide what it "
                                  "guards into parts, each with a lock of its own.")};
  }
  return {"shard",
          absl::StrCat(
              "Give each thread a copy of its own of ", data,
              ", such as a local variable, and put the copies together when the threads end.")};
}

}  // namespace

bool IsContention(const Spot& spot) { return spot.is_contended; }

Diagnosis DiagnoseContention(const Trouble& trouble) {
  const Spot& lead = trouble.lead();
  const std::vector<const ContendedLine*> lines = LinesOf(trouble);
  const Users users = lines.empty() ? Users() : UsersOf(*lines.front());
  const Sharing sharing = lines.empty() ? Sharing::kUnknown : lines.front()->sharing;
  Diagnosis diagnosis = {
      absl::StrCat(
          users.threads.size() > 1
              ? absl::StrCat(users.threads.size(), users.processes.size() == users.threads.size()
                                                       ? " processes"
                                                       : " threads")
              : "Threads",
          " use one cache line at once", users.names.empty() ? "" : ", for " + Listed(users.names),
          ", and every write takes it from the others.",
          sharing == Sharing::kTrue    ? " They use the same bytes, so no layout helps."
          : sharing == Sharing::kFalse ? " Each has bytes of its own in it, which is false sharing."
                                       : "",
          lines.size() > 1 ? absl::StrCat(" The same goes for ", lines.size() - 1,
                                          lines.size() > 2 ? " more lines." : " more line.")
                           : ""),
      {}};
  if (sharing != Sharing::kTrue) {
    diagnosis.remedies.push_back(users.has_several_objects ? Align(lead, *users.record)
                                                           : Pad(lead, users));
  }
  diagnosis.remedies.push_back(Shard(lead, users));
  diagnosis.has_threads_sleep = IsLock(lead);
  return diagnosis;
}

}  // namespace pmukit::ibs::internal
