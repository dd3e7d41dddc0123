# Mesa's software OpenGL, for machines with no driver. It has an environment of its own: beside
# molvolt's libraries it would hide the system's Mesa, which drives AMD and Intel cards.
channels: [conda-forge, nodefaults]
dependencies:
  - mesalib
