load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/build:defs.bzl", "pmukit_test")

# It runs inside other programs' malloc, so it needs only libc: no C++ library, no Abseil, no
# precompiled header and no sanitizer.
COPTS = [
    "-fasynchronous-unwind-tables",
    "-fno-builtin-calloc",
    "-fno-builtin-free",
    "-fno-builtin-malloc",
    "-fno-exceptions",
    "-fno-plt",
    "-fno-sanitize=all",
    "-fvisibility=hidden",
    "-U_GLIBCXX_ASSERTIONS",
]

cc_library(
    name = "call_stack",
    srcs = [
        "call_stack.cc",
        "frame_rule.cc",
    ],
    hdrs = [
        "call_stack.h",
        "frame_rule.h",
    ],
    copts = COPTS,
    include_prefix = "pmukit/ibs/preload",
    target_compatible_with = ["@platforms//cpu:x86_64"],
    deps = ["//ibs/heap:format"],
)

cc_library(
    name = "hooks",
    srcs = [
        "exec_hooks.cc",
        "log_entry.cc",
        "log_file.cc",
        "malloc_hooks.cc",
        "new_hooks.cc",
        "next_function.cc",
    ],
    hdrs = [
        "log_entry.h",
        "log_file.h",
        "next_function.h",
    ],
    copts = COPTS,
    include_prefix = "pmukit/ibs/preload",
    visibility = ["//tools:__pkg__"],
    deps = [
        ":call_stack",
        "//ibs/heap:format",
    ],
    alwayslink = True,
)

pmukit_test(
    name = "call_stack_test",
    copts = ["-fomit-frame-pointer"],
    deps = [":call_stack"],
)
