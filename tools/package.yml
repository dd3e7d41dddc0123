# What ./install, tools/package and a wheel's build run. This Python's headers are for a module of its own.
channels: [conda-forge, nodefaults]
dependencies:
  - patchelf>=0.18
  - binutils
  - rattler-build
  - xz
  - python=3.11
  - hatchling
