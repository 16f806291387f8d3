load("//tests/releases:defs.bzl", "release_test")
load(":targets.bzl", "COMMANDS", "LIBRARIES")

# Release 0.1 is commit a9a548e. It wrote the scripts in inputs/, and all other inputs are synthetic.
release_test(
    name = "release_test",
    commands = COMMANDS,
    libraries = LIBRARIES,
    programs = {
        "aie_program": ["//aie"],
        "cell_program": ["//cell"],
        "ebb_program": [
            "//common/registers:codec",
            "//common/registers:lookup",
            "//ebb",
        ],
        "ibs_program": ["//ibs"],
    },
)
