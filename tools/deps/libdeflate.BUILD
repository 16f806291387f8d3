load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "deflate",
    srcs = glob([
        "lib/**/*.h",
        "lib/*/cpu_features.c",
    ]) + [
        "common_defs.h",
        "lib/adler32.c",
        "lib/deflate_decompress.c",
        "lib/utils.c",
        "lib/zlib_decompress.c",
    ],
    hdrs = ["libdeflate.h"],
    includes = ["."],
    visibility = ["//visibility:public"],
)
