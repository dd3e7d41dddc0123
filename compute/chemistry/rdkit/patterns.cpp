// The module for SMARTS and SMILES. It holds the tables of assets/chemistry too, so that a package has them only once.
#include <GraphMol/MolOps.h>
#include <GraphMol/SmilesParse/SmilesParse.h>
#include <GraphMol/SmilesParse/SmilesWrite.h>
#include <GraphMol/Substruct/SubstructMatch.h>

#include <map>
#include <mutex>
#include <stdexcept>

#include "assets/embedded.hpp"
#include "compute/chemistry/rdkit.hpp"
#include "compute/chemistry/rdkit/conversion.hpp"

namespace molvolt {
namespace {

const RDKit::ROMol& parsed(const std::string& smarts) {
  static std::mutex turn;
  static std::map<std::string, std::unique_ptr<RDKit::RWMol>> known;
  const std::scoped_lock lock(turn);
  std::unique_ptr<RDKit::RWMol>& pattern = known[smarts];
  if (!pattern) pattern = RDKit::v2::SmilesParse::MolFromSmarts(smarts);
  if (!pattern) throw std::logic_error("this is no SMARTS pattern: " + smarts);
  return *pattern;
}

class RdkitMatcher final : public Matcher {
 public:
  RdkitMatcher(const Compound& compound, Aromaticity model) : molecule_(to_rdkit(compound, StereoFrom::nowhere)) {
    RDKit::MolOps::setAromaticity(
        molecule_, model == Aromaticity::mdl ? RDKit::MolOps::AROMATICITY_MDL : RDKit::MolOps::AROMATICITY_RDKIT);
  }

  std::vector<std::vector<int>> find(const std::string& smarts) const override {
    const RDKit::ROMol& pattern = parsed(smarts);
    RDKit::SubstructMatchParameters wishes;
    wishes.uniquify = false;
    wishes.maxMatches = wishes.maxRecursiveMatches = 1'000'000;
    std::vector<std::vector<int>> matches;
    for (const RDKit::MatchVectType& match : RDKit::SubstructMatch(molecule_, pattern, wishes)) {
      std::vector<int>& tagged = matches.emplace_back();
      for (const auto& [in_pattern, atom] : match) {
        const auto tag = static_cast<std::size_t>(pattern.getAtomWithIdx(in_pattern)->getAtomMapNum());
        if (tag > tagged.size()) tagged.resize(tag);
        if (tag > 0) tagged[tag - 1] = atom;
      }
    }
    return matches;
  }

 private:
  RDKit::RWMol molecule_;
};

std::unique_ptr<Matcher> make_matcher(const Compound& compound, Aromaticity model) {
  return std::make_unique<RdkitMatcher>(compound, model);
}

std::string smiles_of(const Compound& compound) {
  return RDKit::MolToSmiles(to_rdkit(compound, StereoFrom::positions));
}

Compound from_smiles(const std::string& smiles) {
  std::unique_ptr<RDKit::RWMol> molecule;
  try {
    molecule = RDKit::v2::SmilesParse::MolFromSmiles(smiles, {.parseName = false});
  } catch (const std::exception& error) {
    throw std::runtime_error(error.what());
  }
  if (!molecule || molecule->getNumAtoms() == 0) throw std::runtime_error("it is not in SMILES' syntax");
  return from_rdkit(*molecule).with_hydrogens_counted();
}

}  // namespace
}  // namespace molvolt

extern "C" __attribute__((visibility("default"))) const molvolt::PatternModule molvolt_module{
    molvolt::make_matcher, molvolt::smiles_of, molvolt::from_smiles, molvolt::embedded};
