#ifndef PMUKIT_COMMON_WEB_CHARTS_H_
#define PMUKIT_COMMON_WEB_CHARTS_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "pmukit/common/document/chart.h"

namespace pmukit::internal {

// `id` is that of the plot's element, if it has one.
std::string HtmlOf(const Plot& plot, std::string_view id);
std::string HtmlOf(const BarPairs& bars);
// `address_of` gives the attribute that leads to an id, or "".
std::string HtmlOf(const Strips& strips,
                   absl::FunctionRef<std::string(std::string_view)> address_of);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_WEB_CHARTS_H_
