#include "pmukit/common/registers/lookup.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"

namespace pmukit {
namespace {

struct NamedRegister {
  const RegisterFamily* family;
  std::string_view name;
};

absl::StatusOr<NamedRegister> FindByName(std::span<const RegisterFamily* const> families,
                                         std::string_view name) {
  std::vector<NamedRegister> registers;
  std::vector<std::string> names;
  std::vector<std::string> completions;
  for (const RegisterFamily* family : families) {
    for (const Register& description : family->registers) {
      std::string full_name = absl::StrCat(family->name, ".", description.name);
      if (std::ranges::find(names, full_name) != names.end()) continue;
      if (internal::SameName(name, description.name)) completions.push_back(full_name);
      registers.push_back({family, description.name});
      names.push_back(std::move(full_name));
    }
  }
  if (completions.size() > 1) return internal::AmbiguousName("register", name, completions);
  if (!completions.empty()) name = completions.front();
  PMUKIT_ASSIGN_OR_RETURN(const size_t index, internal::FindName("register", name, names));
  return registers[index];
}

}  // namespace

std::string RegisterLayout::name() const {
  return absl::StrCat(family->name, ".", description->name);
}

std::string_view RegisterLayout::generation_name() const {
  return family->generations[generation].name;
}

absl::StatusOr<int> FindGeneration(const RegisterFamily& family, std::string_view name) {
  std::vector<std::string> names;
  for (const GenerationName& generation : family.generations) {
    if (!generation.alias.empty() && internal::SameName(name, generation.alias)) {
      name = generation.name;
    }
    names.emplace_back(generation.name);
  }
  for (const OtherName& other : family.other_names) names.emplace_back(other.name);
  const std::string kind = absl::StrCat(family.name, " generation");
  PMUKIT_ASSIGN_OR_RETURN(const size_t index, internal::FindName(kind, name, names));
  const size_t count = family.generations.size();
  return index < count ? static_cast<int>(index) : family.other_names[index - count].generation;
}

absl::StatusOr<RegisterLayout> FindRegister(std::span<const RegisterFamily* const> families,
                                            std::string_view name,
                                            std::optional<std::string_view> generation) {
  PMUKIT_ASSIGN_OR_RETURN(const NamedRegister found, FindByName(families, name));
  const RegisterFamily& family = *found.family;

  std::vector<int> choices;
  if (generation) {
    PMUKIT_ASSIGN_OR_RETURN(choices.emplace_back(), FindGeneration(family, *generation));
  } else {
    choices.push_back(family.default_generation);
    for (int i = static_cast<int>(family.generations.size()); i-- > 0;) choices.push_back(i);
  }
  GenerationSet having = GenerationSet::None();
  for (const int choice : choices) {
    for (const Register& description : family.registers) {
      if (description.name != found.name) continue;
      if (description.generations.contains(choice)) {
        return RegisterLayout{&family, &description, choice};
      }
      having = having | description.generations;
    }
  }
  return absl::NotFoundError(absl::StrCat(family.generations[choices.front()].name, " has no ",
                                          family.name, ".", found.name, "; it is on ",
                                          internal::DescribeGenerations(family, having)));
}

std::string internal::DescribeGenerations(const RegisterFamily& family, GenerationSet generations) {
  const size_t count = family.generations.size();
  std::vector<std::string> runs;
  for (size_t first = 0; first < count; ++first) {
    if (!generations.contains(first)) continue;
    size_t last = first;
    while (last + 1 < count && generations.contains(last + 1)) ++last;
    if (last - first + 1 == count) return "all";
    runs.emplace_back(family.generations[first].name);
    if (last > first) {
      absl::StrAppend(&runs.back(), last == first + 1 ? ", " : " to ",
                      family.generations[last].name);
    }
    first = last;
  }
  return absl::StrJoin(runs, ", ");
}

}  // namespace pmukit
