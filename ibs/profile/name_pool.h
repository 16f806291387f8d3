#ifndef PMUKIT_IBS_PROFILE_NAME_POOL_H_
#define PMUKIT_IBS_PROFILE_NAME_POOL_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_set.h"
#include "pmukit/common/base/intern_pool.h"
#include "pmukit/common/binary/source_line.h"
#include "pmukit/common/binary/type_pool.h"
#include "pmukit/ibs/profile/binary.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/profile/event_kind.h"
#include "pmukit/ibs/profile/site.h"

namespace pmukit::ibs::internal {

// Every text that a NamePool gives is one.
struct Name : std::string {
  uint32_t id = 0;
};

// Of a text from a NamePool, or 0 for none. Lines are numbered apart from other texts.
inline uint32_t IdOf(const std::string* text) {
  return text != nullptr ? static_cast<const Name*>(text)->id : 0;
}

// "FILE:LINE"
struct Line : Name {
  std::string_view file() const { return std::string_view(*this).substr(0, file_size); }

  size_t file_size;
  uint32_t number;
};

// A site that is no moved copy of another.
struct NamedSite : Site {
  uint64_t offset;                       // From its binary's base.
  uint32_t module = 0;                   // 0 if it lay in none.
  const MappedBinary* binary = nullptr;  // In which it was first seen.
  uint32_t capture = 0;                  // The number of the first that had it, and
  Moment first = {};                     // when it did.
};

inline auto KeyOf(const Thread& one) {
  return std::tuple(one.pid, one.tid, one.name, one.process_name, one.host);
}

// All that a profile's ids stand for. Equal things are one object, which lives as long as the pool.
// Texts become plain text on the way in, so that all outputs agree. Any thread may use it.
class NamePool {
 public:
  const std::string* Intern(std::string_view text);
  // `binary` is from this pool.
  const Function* Intern(std::string_view function, const std::string* binary);
  // Null if nothing is known of it.
  const Line* Intern(const pmukit::internal::SourceLine& line);
  const Thread* Intern(const Thread& thread) { return threads_.Intern(thread); }
  // Sites are equal by module, offset, function and line, whichever capture or host they are from.
  NamedSite* Intern(const NamedSite& site) { return sites_.Intern(site); }
  const DataType* Intern(const DataType& type) { return types_.Intern(type); }
  // Its texts and its type are from this pool.
  const DataSite* Intern(const DataSite& site) { return data_sites_.Intern(site); }
  // Only a heap log's reader adds to it.
  Allocation* AllocationAt(const Line* line);
  // These two number things in the order of their coming, so only a capture's reader calls them.
  const MappedBinary* Intern(MappedBinary binary, std::optional<CodeSegment> segment = {});
  uint32_t IdOf(const EventKind& event);

  // The same instruction, as a process that has it at `address` sees it.
  const Site* Moved(const NamedSite& site, uint64_t address);
  const Site* WithLine(const Site& site, const Line* line) {
    return moved_sites_.Intern(Site{site.function, line, site.address});
  }

  // By their ids. No thread may be adding any.
  std::vector<const std::string*> Texts() const;

 private:
  // Few names are those of functions in two binaries, so the first such function lies here.
  struct Text : Name {
    struct Wanted {
      std::string_view text;
      const std::string* binary;
    };

    explicit Text(const Wanted& wanted)
        : Name{std::string(wanted.text)}, function{this, wanted.binary} {}

    Function function;
  };

  struct Keys {
    std::string_view operator()(const Name& one) const { return one; }
    std::string_view operator()(const Text::Wanted& one) const { return one.text; }
    auto operator()(const Function& one) const { return std::tuple(one.name, one.binary); }
    auto operator()(const Thread& one) const { return KeyOf(one); }
    auto operator()(const Site& one) const {
      return std::tuple(one.function, one.line, one.address);
    }
    auto operator()(const NamedSite& one) const {
      return std::tuple(one.function, one.line, one.offset, one.module);
    }
    auto operator()(const DataSite& one) const {
      return std::tuple(one.mapping, one.variable, one.type, one.type_name, one.member, one.array,
                        one.offset, one.is_indexed, one.spread, one.bytes, one.attribution,
                        one.lack, one.allocation);
    }
  };

  pmukit::internal::InternPool<Text, Keys> texts_;
  pmukit::internal::InternPool<Function, Keys> other_functions_;
  pmukit::internal::InternPool<Line, Keys> lines_;
  pmukit::internal::InternPool<Thread, Keys> threads_;
  pmukit::internal::InternPool<NamedSite, Keys> sites_;
  pmukit::internal::InternPool<Site, Keys> moved_sites_;
  pmukit::internal::InternPool<DataSite, Keys> data_sites_;
  pmukit::internal::TypePool types_;

  std::mutex mutex_;
  absl::node_hash_set<MappedBinary> binaries_;
  // The first binary of each module. A path stands for the first module that had it.
  absl::flat_hash_map<std::string, const MappedBinary*> by_build_id_;
  absl::flat_hash_map<const std::string*, const MappedBinary*> by_path_;
  std::map<const Line*, Allocation> allocations_;
  std::map<std::string, uint32_t> events_;  // By key.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_NAME_POOL_H_
