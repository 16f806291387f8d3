#include "pmukit/tools/cli/reg_commands.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/registers/codec.h"
#include "pmukit/common/registers/lookup.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/numbers.h"

namespace pmukit::cli {
namespace {

using internal::Cell;
using internal::Document;
using internal::Hex;
using internal::Table;
using Families = std::vector<const RegisterFamily*>;

std::vector<internal::Fact> Heading(const RegisterLayout& layout) {
  return {{"register", "Register", layout.name()},
          {"generation", "Generation", layout.generation_name()}};
}

Document DescribeValue(const RegisterLayout& layout, uint64_t raw) {
  const int width = layout.description->width;
  Table fields = {"fields",
                  {{"bits", "Bits"},
                   {"name", "Field"},
                   {"value", "Value"},
                   {"value_name", "As"},
                   {"meaning", "Meaning"}}};
  for (const FieldInstance& field : FieldsOf(layout)) {
    const uint64_t value = field.ValueIn(raw);
    const Placement& place = field.field->placement;
    fields.rows.push_back(
        {field.bits(), field.name,
         field.field->hex ? Cell(Hex(value, place.lower.width + place.upper.width)) : Cell(value),
         Cell::UnlessEmpty(field.NameOf(value)), field.field->meaning});
  }
  if (const uint64_t unowned = UnownedBits(layout, raw); unowned != 0) {
    fields.rows.push_back(
        {internal::DescribeBits(unowned),
         "(reserved)",
         Hex(unowned, width),
         {},
         absl::StrCat("Set, but no field owns them on ", layout.generation_name())});
  }
  Document document = {Heading(layout), {std::move(fields)}, "fields"};
  document.facts.push_back({"value", "Value", Hex(raw, width)});
  return document;
}

Document DescribeFields(const RegisterLayout& layout, bool for_people) {
  Table fields = {"fields",
                  {{"bits", "Bits"},
                   {"name", "Field"},
                   {"meaning", "Meaning"},
                   {"scale", ""},
                   {"values", "Values"},
                   {"values", "", internal::Column::Style::kInner}}};
  for (const FieldInstance& field : FieldsOf(layout)) {
    Table values = {"", {{"value", ""}, {"name", ""}}};
    std::vector<std::string> summary;
    for (const NamedValue& named : field.field->values) {
      summary.push_back(absl::StrCat(named.value, "=", named.name));
      values.rows.push_back({named.value, named.name});
    }
    const uint64_t scale = field.field->placement.scale;
    if (for_people && scale != 1) summary.push_back(absl::StrCat("multiples of ", scale));
    fields.rows.push_back(
        {field.bits(), field.name, field.field->meaning, scale, summary, Inner(std::move(values))});
  }
  return {Heading(layout), {std::move(fields)}, "fields"};
}

std::vector<std::string> NamesOf(const RegisterFamily& family, GenerationSet generations) {
  std::vector<std::string> names;
  for (size_t i = 0; i < family.generations.size(); ++i) {
    if (generations.contains(i)) names.emplace_back(family.generations[i].name);
  }
  return names;
}

// With `generation_name`, leaves out the families that have no such generation.
absl::StatusOr<Document> ListRegisters(const Families& families,
                                       const std::optional<std::string>& generation_name) {
  Table registers = {"registers",
                     {{"name", "Register"},
                      {"width", "Bits"},
                      {"location", "Location"},
                      {"generations", ""},
                      {"", "Generations"},
                      {"meaning", "Meaning"}}};
  Table generations = {"generations",
                       {{"family", "Family"},
                        {"name", "Generation"},
                        {"alias", "Alias"},
                        {"default", "Default"},
                        {"meaning", "Meaning"}}};
  std::vector<std::string> failures;
  for (const RegisterFamily* family : families) {
    GenerationSet wanted = GenerationSet::All();
    if (generation_name) {
      const absl::StatusOr<int> found = FindGeneration(*family, *generation_name);
      if (!found.ok()) failures.emplace_back(found.status().message());
      wanted = found.ok() ? GenerationSet::Of(*found) : GenerationSet::None();
    }
    for (const Register& one : family->registers) {
      if ((one.generations & wanted).empty()) continue;
      registers.rows.push_back({absl::StrCat(family->name, ".", one.name), one.width, one.location,
                                NamesOf(*family, one.generations),
                                internal::DescribeGenerations(*family, one.generations),
                                one.meaning});
    }
    for (int i = 0; std::cmp_less(i, family->generations.size()); ++i) {
      if (!wanted.contains(i)) continue;
      const GenerationName& one = family->generations[i];
      generations.rows.push_back({family->name, one.name, Cell::UnlessEmpty(one.alias),
                                  i == family->default_generation, one.meaning});
    }
  }
  if (failures.size() == families.size()) return absl::NotFoundError(absl::StrJoin(failures, "\n"));
  return Document{{}, {std::move(registers), std::move(generations)}, "registers"};
}

class RegCommand : public ReportCommand {
 public:
  explicit RegCommand(Families families) : families_(std::move(families)) {}

 protected:
  void DeclareRegister(Arguments& arguments, const std::string& help, bool required) {
    arguments.Add({"REGISTER", help, "", required}, name_);
    arguments.Add({"--cpu,--device", "The generation, as 'reg list' names it", "NAME"},
                  generation_);
  }
  absl::StatusOr<RegisterLayout> Layout() const {
    return FindRegister(families_, name_.value_or(""), generation_);
  }

  Families families_;
  std::optional<std::string> name_;
  std::optional<std::string> generation_;
};

class ListCommand final : public RegCommand {
  using RegCommand::RegCommand;

  void DeclareOwn(Arguments& arguments) override {
    DeclareRegister(arguments, "A register whose fields to list, or a family", false);
  }

  absl::StatusOr<Document> MakeDocument(Console& /*console*/) override {
    if (!name_) return ListRegisters(families_, generation_);
    for (const RegisterFamily* family : families_) {
      if (internal::SameName(*name_, family->name)) return ListRegisters({family}, generation_);
    }
    PMUKIT_ASSIGN_OR_RETURN(const RegisterLayout layout, Layout());
    return DescribeFields(layout, is_text());
  }
};

class DecodeCommand final : public RegCommand {
  using RegCommand::RegCommand;

  void DeclareOwn(Arguments& arguments) override {
    DeclareRegister(arguments, "A name from 'reg list'", true);
    arguments.Add({"VALUE", "A decimal or 0x hex number", "", true}, value_);
  }

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const RegisterLayout layout, Layout());
    const absl::StatusOr<uint64_t> raw = internal::ParseNumber(*value_);
    if (!raw.ok()) return WrongUsage(raw.status().message());
    PMUKIT_RETURN_IF_ERROR(CheckFits(layout, *raw));
    if (value_ == absl::StrCat(*raw) && value_->size() == 16) {
      console.Warn({"the value is read as decimal; if it is hex from a dump, put 0x before it"});
    }
    return DescribeValue(layout, *raw);
  }

  std::optional<std::string> value_;
};

class EncodeCommand final : public RegCommand {
  using RegCommand::RegCommand;

  void DeclareOwn(Arguments& arguments) override {
    DeclareRegister(arguments, "A name from 'reg list'", true);
    arguments.Add(
        {"FIELDS", "Each is FIELD=VALUE, with a number or a name from 'reg list REGISTER'", "",
         true},
        assignments_);
    arguments.Add({"--from", "Start from this value instead of zero", "VALUE"}, base_);
  }

  absl::StatusOr<Document> MakeDocument(Console& /*console*/) override {
    PMUKIT_ASSIGN_OR_RETURN(const RegisterLayout layout, Layout());
    PMUKIT_ASSIGN_OR_RETURN(const uint64_t raw,
                            EncodeRegister(layout, assignments_, base_.value_or(0)));
    if (is_text())
      return Document{.parts = {internal::Verbatim(Hex(raw, layout.description->width))}};
    Document document = DescribeValue(layout, raw);
    document.csv = "";
    return document;
  }

  std::vector<std::string> assignments_;
  std::optional<uint64_t> base_;
};

}  // namespace

Group RegCommands(const std::vector<Family>& families) {
  Families registers(families.size());
  std::ranges::transform(families, registers.begin(), &Family::registers);
  const RegisterExample& example = families.front().register_example;
  return {
      "reg",
      "List, decode and encode registers",
      {{"list", "List the registers and generations, or one register's fields", example.name,
        std::make_shared<ListCommand>(registers)},
       {"decode", "Show each field of a register value",
        absl::StrCat(example.name, " ", example.value), std::make_shared<DecodeCommand>(registers)},
       {"encode", "Build a register value from fields",
        absl::StrCat(example.name, " ", example.assignments),
        std::make_shared<EncodeCommand>(registers)}}};
}

}  // namespace pmukit::cli
