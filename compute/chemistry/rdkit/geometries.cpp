// The module for SDF records, and for laying a compound out in two or three dimensions.
#include <GraphMol/Depictor/RDDepictor.h>
#include <GraphMol/DistGeomHelpers/Embedder.h>
#include <GraphMol/FileParsers/FileParsers.h>
#include <GraphMol/MolOps.h>

#include <stdexcept>

#include "compute/chemistry/rdkit.hpp"
#include "compute/chemistry/rdkit/conversion.hpp"

namespace molvolt {
namespace {

std::vector<Vec3d> positions_of(const RDKit::ROMol& molecule, int count) {
  std::vector<Vec3d> positions;
  positions.reserve(count);
  for (int n = 0; n < count; ++n) {
    const RDGeom::Point3D& at = molecule.getConformer().getAtomPos(n);
    positions.push_back({at.x, at.y, at.z});
  }
  return positions;
}

MolRecord read_record(const std::string& text) {
  try {
    const auto molecule = RDKit::v2::FileParsers::MolFromMolBlock(text, {.removeHs = false, .strictParsing = false});
    if (!molecule || molecule->getNumAtoms() == 0) throw std::runtime_error("it has no atoms");
    return {from_rdkit(*molecule), !molecule->getConformer().is3D()};
  } catch (const std::exception& error) {
    throw std::runtime_error(error.what());
  }
}

// Distance geometry with RDKit's torsions from crystals. A strained cage may need a start from random places.
std::vector<Vec3d> conformation(const Compound& compound) {
  RDKit::RWMol molecule = to_rdkit(compound, StereoFrom::labels);
  if (compound.size() < 60) RDKit::MolOps::addHs(molecule);  // they better the shape, but slow a large one tenfold
  for (const bool is_last_try : {false, true}) {
    RDKit::DGeomHelpers::EmbedParameters wishes = RDKit::DGeomHelpers::ETKDGv3;
    wishes.randomSeed = 1;
    wishes.maxIterations = 10;
    wishes.embedFragmentsSeparately = false;
    wishes.useRandomCoords = wishes.ignoreSmoothingFailures = is_last_try;
    wishes.useExpTorsionAnglePrefs = !is_last_try;
    if (RDKit::DGeomHelpers::EmbedMolecule(molecule, wishes) >= 0) return positions_of(molecule, compound.size());
  }
  throw std::runtime_error("no shape in three dimensions was found for it");
}

std::vector<Vec3d> drawing(const Compound& compound) {
  RDKit::RWMol molecule = to_rdkit(compound, StereoFrom::positions);
  RDDepict::compute2DCoords(molecule, nullptr, true, true, 0, 0, 0, false, false, true);
  return positions_of(molecule, compound.size());
}

}  // namespace
}  // namespace molvolt

extern "C" __attribute__((visibility("default")))
const molvolt::GeometryModule molvolt_module{molvolt::read_record, molvolt::conformation, molvolt::drawing};
