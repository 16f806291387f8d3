#ifndef PMUKIT_IBS_PROFILE_NAME_POOL_H_
#define PMUKIT_IBS_PROFILE_NAME_POOL_H_

#include <string>
#include <string_view>
#include <tuple>

#include "pmukit/common/base/intern_pool.h"
#include "pmukit/common/binary/source_line.h"
#include "pmukit/ibs/symbols/place.h"
#include "pmukit/ibs/profile/site.h"

namespace pmukit::ibs::internal {

inline auto KeyOf(const Thread& one) {
  return std::tuple(one.pid, one.tid, one.name, one.process_name);
}

// Makes equal names one object, which lives as long as the pool. Texts become plain text on the
// way in, so that all outputs agree. Any thread may use it.
class NamePool {
 public:
  const std::string* Intern(std::string_view text);
  // `binary` is from this pool.
  const Function* Intern(std::string_view function, const std::string* binary);
  // Null if nothing is known of it.
  const Line* Intern(const pmukit::internal::SourceLine& line);
  const Thread* Intern(const Thread& thread);
  // Sites are equal by function, offset and line, whichever capture or host they are from.
  NamedSite* Intern(const NamedSite& site);

  // The same instruction, as a process that has it at `address` sees it.
  const Site* Moved(const NamedSite& site, uint64_t address);

 private:
  // Few names are those of functions in two binaries, so the first such function lies here.
  struct Text {
    struct Wanted {
      std::string_view text;
      const std::string* binary;
    };
    explicit Text(const Wanted& wanted) : text(wanted.text), function{&text, wanted.binary} {}

    std::string text;
    Function function;
  };
  struct Keys {
    std::string_view operator()(const Text& one) const { return one.text; }
    std::string_view operator()(const Text::Wanted& one) const { return one.text; }
    std::string_view operator()(const Line& one) const { return one.text; }
    auto operator()(const Function& one) const { return std::tuple(one.name, one.binary); }
    auto operator()(const Thread& one) const { return KeyOf(one); }
    auto operator()(const Site& one) const {
      return std::tuple(one.function, one.line, one.address);
    }
    auto operator()(const NamedSite& one) const {
      return std::tuple(one.function, one.line, one.offset);
    }
  };

  pmukit::internal::InternPool<Text, Keys> texts_;
  pmukit::internal::InternPool<Function, Keys> other_functions_;
  pmukit::internal::InternPool<Line, Keys> lines_;
  pmukit::internal::InternPool<Thread, Keys> threads_;
  pmukit::internal::InternPool<NamedSite, Keys> sites_;
  pmukit::internal::InternPool<Site, Keys> moved_sites_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_NAME_POOL_H_
