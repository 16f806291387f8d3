load("//tools/build:defs.bzl", "PROJECT", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "demangle",
    visibility = PROJECT,
    deps = [":demanglers"],
)

pmukit_library(
    name = "demanglers",
    srcs = [
        "cxx_demangler.c",
        "rust_demangler.c",
    ],
    hdrs = [
        "demangler_budget.h",
        "demanglers.h",
    ],
    implementation_deps = ["@pmukit_libiberty//:demanglers"],
)

pmukit_test(
    name = "demangle_test",
    deps = [":demangle"],
)

pmukit_fuzzer(
    name = "demangle_fuzzer",
    deps = [":demangle"],
)
