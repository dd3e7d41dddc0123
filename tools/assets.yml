# What tools/make-assets takes the force field and the samples from.
channels: [conda-forge, nodefaults]
dependencies:
  - ambertools=26.0
  - openmm=8.6.1
  - apbs=3.4.1
  - biotite=1.6.0
  - mdanalysis=2.10.0
  - openff-toolkit-base=0.19.0
  - openff-interchange-base=0.5.5
  - openff-nagl-base=0.5.5
  - openff-nagl-models=2026.09.0
  - openff-forcefields=2026.09.0
  - rdkit
  - pytorch-cpu
