load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "zstd",
    srcs = glob([
        "lib/common/*.c",
        "lib/common/*.h",
        "lib/*compress/*.c",
        "lib/*compress/*.h",
    ]),
    hdrs = glob(["lib/*.h"]),
    includes = ["lib"],
    local_defines = ["ZSTD_DISABLE_ASM"],
    visibility = ["//visibility:public"],
)
