#include "pmukit/common/access/terms.h"

#include <algorithm>

namespace pmukit::internal {

Term Terms::Of(Root::Kind kind, uint32_t a, uint32_t b) {
  const auto [number, is_new] = numbers_.try_emplace({uint64_t{a} << 32 | b, kind}, roots_.size());
  if (is_new) roots_.push_back({kind, a, b});
  return {number->second, 0};
}

Term Terms::At(uint32_t root, int64_t offset) {
  return root != Term::kUndefined && std::in_range<int32_t>(offset)
             ? Term{root, static_cast<int32_t>(offset)}
             : Term();
}

Term Terms::Add(Term x, Term y) {
  if (!x.is_defined() || !y.is_defined()) return {};
  const int64_t offset = int64_t{x.offset} + y.offset;
  const auto [low, high] = std::minmax(x.root, y.root);
  if (low == Term::kZero) return At(high, offset);
  // Compilers multiply by adding, as in `lea (%rax,%rax,2)`.
  const auto as_product = [&](uint32_t root) {
    return roots_[root].kind == Root::Kind::kProduct
               ? std::pair<uint32_t, int64_t>(roots_[root].a, roots_[root].factor())
               : std::pair<uint32_t, int64_t>(root, 1);
  };
  const auto [first, first_factor] = as_product(low);
  const auto [second, second_factor] = as_product(high);
  return At(first == second ? Multiply({first, 0}, first_factor + second_factor).root
                            : Of(Root::Kind::kSum, low, high).root,
            offset);
}

Term Terms::Multiply(Term x, int64_t factor) {
  if (!x.is_defined() || !std::in_range<int32_t>(factor)) return {};
  const int64_t offset = x.offset * factor;
  if (x.root == Term::kZero || factor == 0) return At(Term::kZero, offset);
  if (const Root root = roots_[x.root]; root.kind == Root::Kind::kProduct) {
    x.root = root.a;
    factor *= root.factor();
  }
  if (!std::in_range<int32_t>(factor)) return {};
  return At(Of(Root::Kind::kProduct, x.root, static_cast<uint32_t>(factor)).root, offset);
}

}  // namespace pmukit::internal
