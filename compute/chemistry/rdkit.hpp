#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compute/core/compound.hpp"

// What molvolt asks of RDKit. Loading its libraries takes as long as starting molvolt, so they stand behind two modules
// (the folder rdkit), which are loaded when a ligand first needs them. All throw std::runtime_error for bad input.
namespace molvolt {

enum class Aromaticity : std::uint8_t {
  usual,  // RDKit's, in which pyrrole and pyridone are aromatic
  mdl,    // Sage's, in which only rings of alternating bonds are
};

// A Matcher finds SMARTS patterns in one compound.
class Matcher {
 public:
  virtual ~Matcher() = default;
  // Each match lists the atoms that the pattern tags as :1, :2 and so on.
  virtual std::vector<std::vector<int>> find(const std::string& smarts) const = 0;
};

struct PatternModule {
  std::unique_ptr<Matcher> (*matcher)(const Compound&, Aromaticity);
  std::string (*smiles_of)(const Compound& placed);    // its positions give the stereochemistry
  Compound (*from_smiles)(const std::string& smiles);  // with its hydrogens counted, and no positions
  std::string_view (*table)(std::string_view name);    // a file of assets/chemistry
};

// A MolRecord is one molecule of an SDF file.
struct MolRecord {
  Compound compound;
  bool is_flat = false;  // it is a drawing, not a shape
};

struct GeometryModule {
  MolRecord (*read_record)(const std::string& text);
  std::vector<Vec3d> (*conformation)(const Compound&);    // the same each time
  std::vector<Vec3d> (*drawing)(const Compound& placed);  // in the plane z = 0, with bonds of 1.5
};

const PatternModule& patterns();
const GeometryModule& geometries();

}  // namespace molvolt
