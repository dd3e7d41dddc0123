"""Sources from other packages' objects. None of those is imported unless the user has handed over one of its own."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ._arrays import Doubles, doubles, lengths, periodic_box
from ._errors import InputError
from ._sources import Columns, Source, Text

ANGSTROMS_PER_NM = 10


def _is_a(thing: object, package: str, *names: str) -> bool:
    return any(kind.__module__.split(".")[0] == package and kind.__name__ in names for kind in type(thing).__mro__)


def _texts(values: Iterable[Any]) -> list[str]:
    return [str(value) for value in values]


def _numbered(numbers: Iterable[Any], insertion_codes: Iterable[str]) -> list[str]:
    return [f"{number}{code.strip()}" for number, code in zip(numbers, insertion_codes)]


class _FramesOfGroup:
    """Reads the frames of an MDAnalysis atom group, and leaves its universe just as it was.

    The frame that the universe was at is kept as it stood then, with any changes that the user had made to it.
    """

    def __init__(self, group: Any) -> None:
        self.group = group
        self.at, self.kept = group.universe.trajectory.ts.frame, self._current()
        self.reading = self._reading()

    def _current(self) -> tuple[Doubles, Sequence[float]]:
        return lengths(self.group.positions, "the positions"), periodic_box(self.group.dimensions)

    def _reading(self) -> tuple[str, int, int]:
        trajectory = self.group.universe.trajectory
        return str(trajectory.filename), len(trajectory), len(trajectory.transformations)

    def __call__(self, frame: int) -> tuple[Doubles, Sequence[float]]:
        if self._reading() != self.reading:
            raise InputError("the universe has another trajectory, or more transformations, than when it was loaded")
        if frame == self.at:
            return self.kept
        trajectory = self.group.universe.trajectory
        before = trajectory.ts.copy()
        trajectory[frame]
        try:
            return self._current()
        finally:
            trajectory[before.frame]
            trajectory.ts.positions[:] = before.positions
            trajectory.ts.dimensions = before.dimensions


def _bonds_within(group: Any) -> Doubles | None:
    if not hasattr(group.universe, "bonds"):
        return None
    places = np.full(len(group.universe.atoms), -1)
    places[group.ix] = np.arange(len(group))
    pairs = places[group.universe.bonds.indices.reshape(-1, 2)]
    return doubles(pairs[(pairs >= 0).all(axis=1)], "the bonds")


def _from_mdanalysis(thing: Any, picks_frame: bool) -> Source:
    universe = thing.universe
    group = universe.atoms[thing.atoms.ix]
    if len(group) == 0 or not hasattr(universe, "trajectory"):
        raise InputError("the atom group is empty" if len(group) == 0 else "the universe has no positions")
    count, at = len(universe.trajectory), universe.trajectory.ts.frame

    read = _FramesOfGroup(group)
    positions, box = read(0)
    title = str(universe.filename) if isinstance(universe.filename, str) else "the universe"
    columns = Columns(title, positions, frames=(count, read) if count > 1 else None)
    if _is_a(thing, "MDAnalysis", "UpdatingAtomGroup"):
        columns.notes.append("the group's selection is not updated: the atoms that it has now are taken in every frame")
    if at > 0 and not picks_frame:
        columns.notes.append(
            f"all {count} frames are taken, not only the universe's current one; frame={at + 1} takes that one"
        )
    if count > 1 or not _is_a(universe.trajectory, "MDAnalysis", "PDBReader", "MMTFReader"):  # whose box is a crystal's
        columns.box = box

    texts = {"name": "names", "element": "elements", "residue_name": "resnames", "chain": "chainIDs"}
    for column, attribute in (texts | {"segment": "segids", "location": "altLocs"}).items():
        if hasattr(group, attribute):
            columns.texts[column] = _texts(getattr(group, attribute))
    if hasattr(group, "resids"):
        columns.texts["residue_number"] = _numbered(group.resids, getattr(group, "icodes", [""] * len(group)))
    if hasattr(group, "record_types"):
        columns.numbers["hetero"] = doubles(group.record_types == "HETATM", "the records")
    numbers = {"formal_charge": "formalcharges", "occupancy": "occupancies", "b_factor": "tempfactors"}
    # Only a topology's masses and bonds are to be trusted. Others are guessed, or only in part there.
    if hasattr(group, "charges") and universe.atoms.charges.any():
        numbers |= {"charge": "charges", "radius": "radii", "mass": "masses"}
        columns.bonds = _bonds_within(group)
    for column, attribute in numbers.items():
        if hasattr(group, attribute):
            columns.numbers[column] = doubles(getattr(group, attribute), attribute)
    if "mass" in columns.numbers:
        columns.numbers["mass"] = np.nan_to_num(columns.numbers["mass"])  # a mass that is not known
    return columns


def _openmm_lengths(values: Any, name: str) -> Doubles:
    """OpenMM takes plain numbers for nanometres."""
    if isinstance(values, list | tuple) and values and hasattr(values[0], "value_in_unit"):
        return np.array([lengths(value, name) for value in values])
    return lengths(values, name) * (1 if hasattr(values, "value_in_unit") else ANGSTROMS_PER_NM)


def _openmm_box(vectors: Any) -> Sequence[float]:
    edges = _openmm_lengths(vectors, "the box")
    sizes = np.linalg.norm(edges, axis=1)
    cosines = [edges[i] @ edges[j] / (sizes[i] * sizes[j]) for i, j in ((1, 2), (0, 2), (0, 1))]
    return periodic_box([*sizes, *np.degrees(np.arccos(cosines))])


def _add_openmm_topology(columns: Columns, topology: Any) -> None:
    atoms = list(topology.atoms())
    residues = [atom.residue for atom in atoms]
    columns.texts |= {
        "name": _texts(atom.name for atom in atoms),
        "residue_name": _texts(residue.name for residue in residues),
        "residue_number": _numbered((one.id for one in residues), (one.insertionCode for one in residues)),
        "chain": _texts(residue.chain.id for residue in residues),
    }
    numbers = [atom.element.atomic_number if atom.element else 0 for atom in atoms]
    columns.numbers["element"] = doubles(numbers, "the elements")


def _add_openmm_system(columns: Columns, system: Any, context: Any) -> None:
    import openmm
    from openmm.unit import angstrom, dalton, elementary_charge

    forces = system.getForces()
    nonbonded = [force for force in forces if isinstance(force, openmm.NonbondedForce)]
    if len(nonbonded) != 1:
        raise InputError(f"the system has {len(nonbonded)} NonbondedForces, and its charges must be in just one")
    force, atoms = nonbonded[0], range(system.getNumParticles())
    charges = [force.getParticleParameters(atom)[0].value_in_unit(elementary_charge) for atom in atoms]
    values = {
        force.getGlobalParameterName(n): force.getGlobalParameterDefaultValue(n)
        for n in range(force.getNumGlobalParameters())
    } | (dict(context.getParameters()) if context is not None else {})
    for n in range(force.getNumParticleParameterOffsets()):
        name, atom, scale, *_ = force.getParticleParameterOffset(n)
        charges[atom] += values[name] * scale
    columns.numbers["charge"] = doubles(charges, "the charges")
    columns.numbers["mass"] = doubles([system.getParticleMass(atom).value_in_unit(dalton) for atom in atoms], "masses")
    for born in (one for one in forces if isinstance(one, openmm.GBSAOBCForce)):
        radii = [born.getParticleParameters(atom)[1].value_in_unit(angstrom) for atom in atoms]
        columns.numbers["radius"] = doubles(radii, "the radii")
    if any(isinstance(one, openmm.AmoebaMultipoleForce | openmm.DrudeForce) for one in forces):
        columns.notes.append("only the charges of the NonbondedForce are taken, with no multipoles or polarisation")


def _from_openmm(things: Sequence[Any]) -> Source:
    """A simulation; or a system, a topology or both, with positions or with whatever holds them."""
    found: dict[str, Any] = {}
    for thing in things:
        if _is_a(thing, "openmm", "Simulation", "Context"):
            context = getattr(thing, "context", thing)
            parts = {"System": context.getSystem(), "Context": context, "State": context.getState(getPositions=True)}
            parts["Topology"] = getattr(thing, "topology", None)
        elif _is_a(thing, "openmm", "System", "Topology", "State"):
            parts = {type(thing).__name__: thing}
        elif hasattr(thing, "topology") or hasattr(thing, "positions"):
            parts = {"Topology": getattr(thing, "topology", None), "positions": getattr(thing, "positions", None)}
            parts["box"] = getattr(thing, "boxVectors", None)
        else:
            parts = {"positions": thing}
        if state := parts.pop("State", None):
            parts |= {"positions": state.getPositions(asNumpy=True), "box": state.getPeriodicBoxVectors(asNumpy=True)}
        for name, part in parts.items():
            if part is not None and found.setdefault(name, part) is not part:
                raise InputError(f"two of OpenMM's objects give the {name.lower()}; hand over just one of them")
    system, topology = found.get("System"), found.get("Topology")
    if "positions" not in found or (system is None and topology is None):
        raise InputError("give an OpenMM system or topology with its positions, as load(system, topology, positions)")

    columns = Columns("the OpenMM system", _openmm_lengths(found["positions"], "the positions"))
    if topology is not None:
        _add_openmm_topology(columns, topology)
    if system is None:
        return columns
    _add_openmm_system(columns, system, found.get("Context"))
    if topology is not None:
        del columns.numbers["mass"]  # with heavy hydrogens it would mislead
        columns.bonds = doubles([(a.index, b.index) for a, b in topology.bonds()], "the bonds").reshape(-1, 2)
    if system.usesPeriodicBoundaryConditions():
        columns.box = _openmm_box(found.get("box", system.getDefaultPeriodicBoxVectors()))
    return columns


def _from_rdkit(molecule: Any) -> Source:
    from rdkit import Chem

    if molecule.GetNumAtoms() == 0:
        raise InputError("the RDKit molecule has no atoms")
    labels = (atom.GetPDBResidueInfo() for atom in molecule.GetAtoms())
    residues = {(label.GetChainId(), label.GetResidueNumber()) for label in labels if label is not None}
    conformers = [conformer.GetId() for conformer in molecule.GetConformers() if conformer.Is3D()]
    if not conformers:
        return Text("molecule.smi", Chem.MolToSmiles(molecule) + "\n")
    if len(residues) > 1:
        return Text("molecule.pdb", Chem.MolToPDBBlock(molecule))
    end = "$$$$\n"
    if all(atom.HasProp("PartialCharge") for atom in molecule.GetAtoms()):
        charges = (atom.GetProp("PartialCharge") for atom in molecule.GetAtoms())
        end = ">  <atom.dprop.PartialCharge>\n" + "\n".join(charges) + "\n\n" + end
    return Text("molecule.sdf", "".join(Chem.MolToMolBlock(molecule, confId=one) + end for one in conformers))


def _from_gemmi(structure: Any) -> Source:
    structure = structure.clone()
    structure.setup_entities()
    name = "".join(letter if letter.isalnum() else "_" for letter in structure.name) or "structure"
    return Text(f"{name}.cif", structure.make_mmcif_document().as_string())


def _from_biotite(atoms: Any) -> Source:
    columns = Columns("the atom array", lengths(atoms.coord, "the positions"))
    texts = {"name": "atom_name", "element": "element", "residue_name": "res_name", "chain": "chain_id"}
    numbers = {"hetero": "hetero", "occupancy": "occupancy", "b_factor": "b_factor", "radius": "radius"}
    known = atoms.get_annotation_categories()
    if "charge" in known:
        numbers["formal_charge" if np.issubdtype(atoms.charge.dtype, np.integer) else "charge"] = "charge"
    if "partial_charge" in known:
        numbers["charge"] = "partial_charge"
    columns.texts = {column: _texts(atoms.get_annotation(name)) for column, name in texts.items()}
    columns.texts["residue_number"] = _numbered(atoms.res_id, atoms.ins_code)
    if "altloc_id" in known:
        columns.texts["location"] = [letter.strip(".?") for letter in atoms.altloc_id]
    if "sym_id" in known:  # the copies in an assembly share their chains' names
        copies = zip(atoms.chain_id, atoms.sym_id)
        columns.texts["chain"] = [f"{chain}-{copy + 1}" if copy > 0 else str(chain) for chain, copy in copies]
    for column, name in numbers.items():
        if name in known:
            columns.numbers[column] = doubles(atoms.get_annotation(name), name)
    return columns


def source_of(things: Sequence[Any], picks_frame: bool) -> Source:
    openmm_kinds = "Simulation", "Context", "System", "Topology", "PDBFile", "PDBxFile", "Modeller"
    if any(_is_a(thing, "openmm", *openmm_kinds) for thing in things):
        return _from_openmm(things)
    if len(things) == 1:
        if _is_a(things[0], "MDAnalysis", "Universe", "GroupBase", "Residue", "Segment"):
            return _from_mdanalysis(things[0], picks_frame)
        if _is_a(things[0], "rdkit", "Mol"):
            return _from_rdkit(things[0])
        if _is_a(things[0], "gemmi", "Structure"):
            return _from_gemmi(things[0])
        if _is_a(things[0], "biotite", "AtomArray", "AtomArrayStack"):
            return _from_biotite(things[0])
    raise InputError(
        f"load cannot take {' with '.join(type(thing).__name__ for thing in things)}. It takes files, or one object of "
        "MDAnalysis, RDKit, gemmi or biotite, or an OpenMM system with positions; Molecule.from_arrays takes arrays"
    )
