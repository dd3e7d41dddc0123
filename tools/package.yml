# What ./install and tools/package run.
channels: [conda-forge, nodefaults]
dependencies:
  - patchelf>=0.18
  - binutils
  - rattler-build
  - xz
