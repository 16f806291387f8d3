#ifndef PMUKIT_IBS_PAGE_ANCHORS_H_
#define PMUKIT_IBS_PAGE_ANCHORS_H_

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/ibs/layout/sections.h"
#include "pmukit/ibs/profile/site.h"

namespace pmukit::ibs::internal {

// The parts of a page that others link to. Each gives the id of one, or "" if the page lacks it.
class Anchors {
 public:
  std::string Add(const Function* function) {
    const std::string id = absl::StrCat("function-", functions_.size());
    by_name_.try_emplace(*function->name, id);
    return functions_.try_emplace(function, id).first->second;
  }

  std::string Of(const Function* function) const { return Find(functions_, function); }
  std::string OfFunctionNamed(const std::string& name) const { return Find(by_name_, name); }

  // In the order of PageSections, whose ids these are.
  void Add(std::span<const TypeLayout> types) {
    for (size_t type = 0; type < types.size(); ++type) {
      members_.try_emplace({types[type].name, ""}, IdOfType(type));
      for (size_t i = 0; i < types[type].members.size(); ++i) {
        members_.try_emplace({types[type].name, types[type].members[i].name}, IdOfMember(type, i));
      }
    }
  }

  // Of the member that a path starts with, or else of its type.
  std::string Of(const std::string& type, const std::string& path) const {
    const std::string member =
        Find(members_, std::pair(type, path.substr(0, path.find_first_of(".["))));
    return member.empty() ? Find(members_, std::pair(type, std::string())) : member;
  }

 private:
  static std::string Find(const auto& ids, const auto& key) {
    const auto found = ids.find(key);
    return found != ids.end() ? found->second : "";
  }

  std::map<const Function*, std::string> functions_;
  std::map<std::string, std::string> by_name_;
  std::map<std::pair<std::string, std::string>, std::string> members_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_ANCHORS_H_
