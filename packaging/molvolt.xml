<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-molvolt-scene">
    <comment>molvolt scene</comment>
    <sub-class-of type="application/json"/>
    <icon name="molvolt"/>
    <glob pattern="*.molvolt"/>
  </mime-type>
  <mime-type type="chemical/x-pqr">
    <comment>Structure with charges and radii</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.pqr"/>
  </mime-type>
  <mime-type type="chemical/x-pdb">
    <comment>Protein Data Bank structure</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.pdb"/>
  </mime-type>
  <mime-type type="chemical/x-mmcif">
    <comment>PDBx/mmCIF structure</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.cif"/>
  </mime-type>
  <mime-type type="chemical/x-mol2">
    <comment>Tripos MOL2 molecule</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mol2"/>
  </mime-type>
  <mime-type type="chemical/x-gaussian-cube">
    <comment>Gaussian cube map</comment>
    <glob pattern="*.cube"/>
  </mime-type>
  <mime-type type="application/x-opendx">
    <comment>OpenDX map</comment>
    <glob pattern="*.dx"/>
  </mime-type>
  <mime-type type="application/x-mrc-map">
    <comment>CCP4/MRC map</comment>
    <glob pattern="*.mrc"/>
    <glob pattern="*.ccp4"/>
  </mime-type>
</mime-info>
