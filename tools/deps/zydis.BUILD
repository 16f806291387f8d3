load("@rules_cc//cc:defs.bzl", "cc_library")

# Only the decoder.
cc_library(
    name = "zydis",
    srcs = [
        "src/Decoder.c",
        "src/DecoderData.c",
        "src/Mnemonic.c",
        "src/Register.c",
        "src/SharedData.c",
        "src/String.c",
        "src/Utils.c",
    ],
    hdrs = glob(["include/**/*.h"]),
    defines = [
        "ZYDIS_DISABLE_ENCODER",
        "ZYDIS_DISABLE_KNC",
        "ZYDIS_STATIC_BUILD",
    ],
    includes = [
        "include",
        "src",
    ],
    textual_hdrs = glob(["src/Generated/*.inc"]),
    visibility = ["//visibility:public"],
    deps = ["@pmukit_zycore//:headers"],
)
