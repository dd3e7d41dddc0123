# What tools/make-assets takes the force field and the samples from.
channels: [conda-forge, nodefaults]
dependencies:
  - ambertools=26.0
  - openmm=8.6.1
  - apbs=3.4.1
  - biotite=1.6.0
  - mdanalysis=2.10.0
