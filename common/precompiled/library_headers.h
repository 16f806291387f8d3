#ifndef PMUKIT_COMMON_PRECOMPILED_LIBRARY_HEADERS_H_
#define PMUKIT_COMMON_PRECOMPILED_LIBRARY_HEADERS_H_

// What most libraries read. No source includes this file.

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <variant>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#endif  // PMUKIT_COMMON_PRECOMPILED_LIBRARY_HEADERS_H_
