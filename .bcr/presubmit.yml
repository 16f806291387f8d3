matrix:
  platform: [debian12, ubuntu2404]
  bazel: [7.x, 8.x, 9.x]
tasks:
  verify_targets:
    name: Build the libraries and the command
    platform: ${{ platform }}
    bazel: ${{ bazel }}
    build_flags: [--cxxopt=-std=c++20, --host_cxxopt=-std=c++20]
    build_targets:
      - "@pmukit//aie"
      - "@pmukit//cell"
      - "@pmukit//ebb"
      - "@pmukit//ibs"
      - "@pmukit//tools:pmukit"
