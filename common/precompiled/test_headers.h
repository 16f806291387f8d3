#ifndef PMUKIT_COMMON_PRECOMPILED_TEST_HEADERS_H_
#define PMUKIT_COMMON_PRECOMPILED_TEST_HEADERS_H_

// What most tests read. No source includes this file.

#include <random>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#endif  // PMUKIT_COMMON_PRECOMPILED_TEST_HEADERS_H_
