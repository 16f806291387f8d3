load("@rules_cc//cc:defs.bzl", "cc_library")

# Sources for //common/binary to include, since it compiles them with a bound on their work.
cc_library(
    name = "demanglers",
    textual_hdrs = [
        "libiberty/cp-demangle.c",
        "libiberty/cp-demangle.h",
        "libiberty/rust-demangle.c",
    ],
    visibility = ["//visibility:public"],
    deps = [":headers"],
)

cc_library(
    name = "headers",
    hdrs = [
        "include/ansidecl.h",
        "include/demangle.h",
        "include/libiberty.h",
        "include/safe-ctype.h",
    ],
    strip_include_prefix = "include",
)
