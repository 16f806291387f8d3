#ifndef PMUKIT_COMMON_BASE_DIAGNOSTICS_H_
#define PMUKIT_COMMON_BASE_DIAGNOSTICS_H_

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace pmukit::internal {

// A warning says that an answer may be incomplete or wrong. A note says how to read it.
enum class Severity : uint8_t { kWarning, kNote };

// One thing that the user should know about one subject.
struct Diagnostic {
  // The wording of all that have one cause. Declare each as a constant.
  struct Kind {
    std::string_view name;  // Such as "stripped". Kinds are equal by it.
    Severity severity = Severity::kWarning;
    // $0 is the subject, $1 the detail and $2 the weight. Unless it has $2, the weight follows it.
    std::string_view of_one;
    // $0 is the number of subjects, and $1 their weight. The heaviest follow it, with their
    // details. If it is empty, each subject has its own message.
    std::string_view of_many = {};
    std::string_view unit = "sample";  // Of the weight.
  };

  // The weight of what affects a whole input. It comes first, and is not shown.
  static constexpr uint64_t kAll = uint64_t{1} << 62;

  // One that is worded already, and shares its message with no other.
  static Diagnostic Warning(std::string text) {
    return {{"warning", Severity::kWarning, "$0"}, kAll, std::move(text)};
  }
  static Diagnostic Note(std::string text) {
    return {{"note", Severity::kNote, "$0"}, kAll, std::move(text)};
  }

  std::string Message() const;

  Kind kind;
  uint64_t weight = 0;       // How much it affects. It is 0 if that is not known.
  std::string subject = {};  // Such as the path of a file.
  std::string detail = {};   // What the kind leaves open, as a clause.
  std::string remedy = {};   // What the user can do, as a clause.
};

// Warnings and notes. What it gives does not depend on the order in which they came.
class Diagnostics {
 public:
  // If it differs from an earlier one only in its weight, the two weights add up.
  void Add(Diagnostic diagnostic);
  void Merge(const Diagnostics& other);

  bool empty() const { return all_.empty(); }
  // The heaviest first.
  std::vector<Diagnostic> All() const;
  // One for each kind, the heaviest first.
  std::vector<std::string> Messages(Severity severity = Severity::kWarning) const;

 private:
  struct ByAllButWeight {
    bool operator()(const Diagnostic& a, const Diagnostic& b) const {
      return std::tie(a.kind.name, a.subject, a.detail, a.remedy) <
             std::tie(b.kind.name, b.subject, b.detail, b.remedy);
    }
  };

  std::vector<const Diagnostic*> HeaviestFirst() const;

  std::set<Diagnostic, ByAllButWeight> all_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_DIAGNOSTICS_H_
