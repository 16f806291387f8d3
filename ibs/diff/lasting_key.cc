#include "pmukit/ibs/diff/lasting_key.h"

#include "absl/strings/str_cat.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/ibs/symbols/place.h"

namespace pmukit::ibs::internal {
namespace {

std::string TextOf(const std::string* name) { return name != nullptr ? *name : ""; }

std::string LastPartOf(const std::string* path) {
  return path != nullptr ? path->substr(path->rfind('/') + 1) : "";
}

}  // namespace

LastingKey LastingKeyOf(const Group& group, KeySet keys) {
  using pmukit::internal::Hex;
  const Site& site = *group.site;
  const DataNames data = group.data();
  LastingKey key;
  if (keys.Meets(kTypeKeys)) key.emplace_back("type", TextOf(data.type));
  if (keys.Has(Key::kMember)) key.emplace_back("member", TextOf(data.member));
  if (keys.Has(Key::kVariable)) key.emplace_back("variable", TextOf(data.variable));
  if (keys.Has(Key::kMapping)) key.emplace_back("mapping", LastPartOf(data.mapping));
  if (keys.Has(Key::kAddress))
    key.emplace_back("address", Hex(static_cast<const NamedSite&>(site).offset));
  if (keys.Has(Key::kLine)) key.emplace_back("line", LastPartOf(site.line));
  if (keys.Meets(kNameKeys)) key.emplace_back("symbol", *site.function->name);
  if (keys.Has(Key::kBinary)) key.emplace_back("binary", LastPartOf(site.function->binary));
  if (keys.Has(Key::kProcess)) key.emplace_back("process", *group.thread->process_name);
  if (keys.Has(Key::kThread)) key.emplace_back("thread", *group.thread->name);
  if (keys.Has(Key::kCpu)) key.emplace_back("cpu", group.cpu ? absl::StrCat(*group.cpu) : "");
  if (keys.Has(Key::kPage)) key.emplace_back("page", group.number ? Hex(*group.number) : "");
  return key;
}

}  // namespace pmukit::ibs::internal
