#ifndef PMUKIT_COMMON_BASE_PACKED_H_
#define PMUKIT_COMMON_BASE_PACKED_H_

#include <variant>

namespace pmukit {

// What a packer returns: a value, or a small description of the rule that the request broke.
// Unlike absl::StatusOr, it is constexpr and never allocates.
template <typename Value, typename Refusal>
class [[nodiscard]] Packed {
 public:
  constexpr Packed(const Value& value) : state_(value) {}        // NOLINT(*-explicit-*)
  constexpr Packed(const Refusal& refusal) : state_(refusal) {}  // NOLINT(*-explicit-*)

  constexpr bool ok() const { return state_.index() == 0; }

  // These need ok().
  constexpr const Value& operator*() const { return std::get<0>(state_); }
  constexpr const Value* operator->() const { return &std::get<0>(state_); }

  // This needs !ok().
  constexpr const Refusal& refusal() const { return std::get<1>(state_); }

 private:
  std::variant<Value, Refusal> state_;
};

}  // namespace pmukit

#endif  // PMUKIT_COMMON_BASE_PACKED_H_
