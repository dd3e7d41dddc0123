# The programs that tools/test-with-peers gives our files to.
channels: [conda-forge, nodefaults]
dependencies:
  - apbs
  - gemmi
  - mdanalysis
  - mrcfile
  - pdb2pqr
  - pymol-open-source
  - vmd
