# What tools/lint runs.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-tools=22.1
  - clang=22.1
  - shellcheck
  - ruff=0.16
  - mypy
  - numpy
  - py-rattler
