#include "pmukit/ibs/profile/name_pool.h"

#include "pmukit/common/text/plain_text.h"

namespace pmukit::ibs::internal {

using pmukit::internal::IsPlainAscii;
using pmukit::internal::PlainText;

const std::string* NamePool::Intern(std::string_view text) { return Intern(text, nullptr)->name; }

const Function* NamePool::Intern(std::string_view function, const std::string* binary) {
  const std::string plain = IsPlainAscii(function) ? "" : PlainText(function);
  if (!plain.empty()) function = plain;
  const Function& first = texts_.Intern(Text::Wanted{function, binary})->function;
  if (first.binary == binary || binary == nullptr) return &first;
  return other_functions_.Intern(Function{first.name, binary});
}

const Line* NamePool::Intern(const pmukit::internal::SourceLine& line) {
  if (line.file.empty() && line.number == 0) return nullptr;
  if (IsPlainAscii(line.file))
    return lines_.Intern(Line{line.Text(), line.file.size(), line.number});
  const pmukit::internal::SourceLine plain = {PlainText(line.file), line.number};
  return lines_.Intern(Line{plain.Text(), plain.file.size(), plain.number});
}

const Thread* NamePool::Intern(const Thread& thread) { return threads_.Intern(thread); }
NamedSite* NamePool::Intern(const NamedSite& site) { return sites_.Intern(site); }

const Site* NamePool::Moved(const NamedSite& site, uint64_t address) {
  if (address == site.address) return &site;
  return moved_sites_.Intern(Site{site.function, site.line, address});
}

}  // namespace pmukit::ibs::internal
