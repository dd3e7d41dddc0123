#include "compute/chemistry/rdkit/conversion.hpp"

#include <GraphMol/MolOps.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "compute/core/text.hpp"

namespace molvolt {
namespace {

using Neighbours = std::vector<std::vector<Compound::Neighbour>>;

// The first neighbour of one end of a bond, apart from the other end; -1 if there is none.
int first_beside(const Neighbours& around, int end, int other) {
  for (const Compound::Neighbour& next : around[end])
    if (next.atom != other) return next.atom;
  return -1;
}

// RDKit lists an atom's neighbours in the order of its bonds. This is 1 if an even number of swaps sorts them.
int parity_of_neighbours(const RDKit::ROMol& molecule, const RDKit::Atom& atom) {
  std::vector<unsigned> seen;
  int parity = 1;
  for (const RDKit::Bond* bond : molecule.atomBonds(&atom)) {
    const unsigned other = bond->getOtherAtomIdx(atom.getIdx());
    for (const unsigned earlier : seen) parity = earlier > other ? -parity : parity;
    seen.push_back(other);
  }
  return parity;
}

void copy_labels(const Compound& compound, RDKit::RWMol& molecule) {
  for (RDKit::Atom* atom : molecule.atoms()) {
    const int hand = compound.atoms[atom->getIdx()].handedness * parity_of_neighbours(molecule, *atom);
    if (hand != 0) atom->setChiralTag(hand > 0 ? RDKit::Atom::CHI_TETRAHEDRAL_CCW : RDKit::Atom::CHI_TETRAHEDRAL_CW);
  }
  const Neighbours around = compound.neighbours();
  for (RDKit::Bond* bond : molecule.bonds()) {
    const auto& [first, second, order, side] = compound.bonds[bond->getIdx()];
    const int before = first_beside(around, first, second), after = first_beside(around, second, first);
    if (order != 2 || side == 0 || before < 0 || after < 0) continue;
    bond->setStereoAtoms(before, after);
    bond->setStereo(side > 0 ? RDKit::Bond::STEREOCIS : RDKit::Bond::STEREOTRANS);
  }
}

int side_of(const RDKit::Bond& bond, const Neighbours& around) {
  if (bond.getStereo() <= RDKit::Bond::STEREOANY || bond.getStereoAtoms().size() != 2) return 0;
  const auto first = static_cast<int>(bond.getBeginAtomIdx()), second = static_cast<int>(bond.getEndAtomIdx());
  int side = bond.getStereo() == RDKit::Bond::STEREOZ || bond.getStereo() == RDKit::Bond::STEREOCIS ? 1 : -1;
  if (bond.getStereoAtoms()[0] != first_beside(around, first, second)) side = -side;
  return bond.getStereoAtoms()[1] != first_beside(around, second, first) ? -side : side;
}

}  // namespace

RDKit::RWMol to_rdkit(const Compound& compound, StereoFrom stereo) {
  RDKit::RWMol molecule;
  for (const Compound::Atom& atom : compound.atoms) {
    RDKit::Atom* added = molecule.getAtomWithIdx(molecule.addAtom(false));
    added->setAtomicNum(atom.element);
    added->setFormalCharge(atom.charge);
    added->setNumExplicitHs(atom.hydrogens);
    added->setNoImplicit(true);
  }
  constexpr std::array kTypes{RDKit::Bond::SINGLE, RDKit::Bond::DOUBLE, RDKit::Bond::TRIPLE};
  for (const Compound::Bond& bond : compound.bonds)
    molecule.addBond(bond.first, bond.second, kTypes.at(bond.order - 1));
  molecule.updatePropertyCache(false);
  RDKit::MolOps::symmetrizeSSSR(molecule);
  if (stereo == StereoFrom::nowhere) return molecule;

  RDKit::MolOps::setAromaticity(molecule);
  RDKit::MolOps::setConjugation(molecule);
  RDKit::MolOps::setHybridization(molecule);
  if (stereo == StereoFrom::labels) {
    copy_labels(compound, molecule);
    return molecule;
  }
  auto conformer = std::make_unique<RDKit::Conformer>(compound.size());
  for (int n = 0; n < compound.size(); ++n) {
    const Vec3d& at = compound.atoms[n].position;
    conformer->setAtomPos(n, {at.x, at.y, at.z});
  }
  molecule.addConformer(conformer.release(), true);
  RDKit::MolOps::assignStereochemistryFrom3D(molecule);
  for (RDKit::Atom* atom : molecule.atoms())  // a phosphate's two oxygens differ only on paper
    if (atom->getAtomicNum() == 15) atom->setChiralTag(RDKit::Atom::CHI_UNSPECIFIED);
  return molecule;
}

Compound from_rdkit(RDKit::RWMol molecule) {
  RDKit::MolOps::Kekulize(molecule);
  Compound compound;
  std::map<int, int> counts;  // of each element so far
  for (const RDKit::Atom* atom : molecule.atoms()) {
    if (atom->getAtomicNum() == 0) throw std::runtime_error("an atom has no element; it may be an R group or a query");
    if (atom->getNumRadicalElectrons() > 0 && atom->getAtomicNum() == 6)
      throw std::runtime_error("a carbon is a radical");
    const RDKit::Atom::ChiralType tag = atom->getChiralTag();
    const int hand = tag == RDKit::Atom::CHI_TETRAHEDRAL_CCW ? 1 : tag == RDKit::Atom::CHI_TETRAHEDRAL_CW ? -1 : 0;
    Compound::Atom& added = compound.atoms.emplace_back(
        in_capitals(atom->getSymbol()) + std::to_string(++counts[atom->getAtomicNum()]),
        static_cast<std::uint8_t>(atom->getAtomicNum()), atom->getFormalCharge(),
        static_cast<int>(atom->getTotalNumHs()), hand * parity_of_neighbours(molecule, *atom));
    if (molecule.getNumConformers() == 0) continue;
    const RDGeom::Point3D& at = molecule.getConformer().getAtomPos(atom->getIdx());
    added.position = {at.x, at.y, at.z};
  }
  std::vector<const RDKit::Bond*> sources;
  for (const RDKit::Bond* bond : molecule.bonds()) {
    const RDKit::Bond::BondType type = bond->getBondType();
    if (type == RDKit::Bond::DATIVE || type == RDKit::Bond::ZERO || type == RDKit::Bond::HYDROGEN) continue;
    if (type < RDKit::Bond::SINGLE || type > RDKit::Bond::TRIPLE)
      throw std::runtime_error("a bond has no definite order");
    compound.bonds.push_back({static_cast<int>(bond->getBeginAtomIdx()), static_cast<int>(bond->getEndAtomIdx()),
                              static_cast<int>(bond->getBondTypeAsDouble())});
    sources.push_back(bond);
  }
  const Neighbours around = compound.neighbours();
  for (std::size_t n = 0; n < sources.size(); ++n) compound.bonds[n].side = side_of(*sources[n], around);
  return compound;
}

}  // namespace molvolt
