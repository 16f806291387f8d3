name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: debian:12
      options: --privileged # For perf record, and for Bazel's sandbox.
    env:
      PMUKIT_CACHE: /var/cache/pmukit
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git zstd
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: |
            /var/cache/pmukit/disk
            /var/cache/pmukit/tidy
          key: pmukit-${{ github.sha }}
          restore-keys: pmukit-
      - run: .ci/run --no-corpus ${{ github.event_name == 'push' && '--full' || '' }}
      - run: >-
          ./bazelw run //bench:benchmarks --
          --benchmark_out="$PWD/benchmarks.json" --benchmark_out_format=json
      - uses: actions/upload-artifact@v4
        with:
          name: benchmarks
          path: benchmarks.json
