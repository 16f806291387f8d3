# For builds without Bzlmod: --noenable_bzlmod --enable_workspace.
workspace(name = "pmukit")

load("//tools/deps:deps.bzl", "pmukit_deps", "pmukit_dev_deps")

pmukit_deps()

pmukit_dev_deps()
