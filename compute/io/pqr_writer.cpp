// A PQR file has two kinds of reader. APBS and MDAnalysis part its fields at blanks, and take one letter or nothing for
// the chain. VMD and PyMOL take the names and the residue's number from PDB's columns. So fields stand in those columns
// wherever that leaves a blank between them.
#include <fmt/format.h>
#include <fmt/ostream.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "compute/core/elements.hpp"
#include "compute/io/pdb_records.hpp"
#include "compute/io/pqr.hpp"

namespace molvolt {
namespace {

constexpr const char* kUnnamedSolvent = "(of water and ions)";

// A name made fit to write as a field, which must not be empty or hold a separator.
std::string as_field(std::string name, const char* otherwise) {
  std::ranges::replace_if(name, [](char c) { return std::string_view(" \t;|").find(c) != std::string::npos; }, '_');
  return name.empty() ? otherwise : name;
}

// A chain that is named by one letter keeps it. The others get the letters that are left, and then none. MDAnalysis
// needs a chain on all lines or on none, so one is kept for water and ions that have none beside chains that do.
std::map<std::string, std::string> chain_letters(const Structure& structure) {
  const std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  std::string free(alphabet);
  std::map<std::string, std::string> letters{{"", ""}};
  for (const Residue& residue : structure.residues) {
    if (residue.chain.size() == 1 && std::erase(free, residue.chain[0]) > 0) letters[residue.chain] = residue.chain;
  }
  for (Index i = 0; i < structure.charged(); ++i) {
    const std::string& chain = structure.residues[structure.atoms[i].residue].chain;
    if (!letters.contains(chain)) {
      letters[chain] = free.substr(0, 1);
      free.erase(0, 1);
    }
  }
  letters[kUnnamedSolvent] = letters.size() > 1 ? free.substr(0, 1) : "";
  return letters;
}

// Scripts read a PQR file's residue numbers as whole numbers. So a ligand whose number alone tells it from the rest of
// its chain goes without its insertion code, and a remark says so.
std::vector<Residue> without_needless_insertion_codes(std::ostream& out, std::vector<Residue> residues) {
  const auto plain_place = [](const Residue& residue) {
    return std::pair(residue.chain, residue.number.substr(0, residue.number.find_first_not_of("-0123456789")));
  };
  std::map<std::pair<std::string, std::string>, int> counts;
  for (const Residue& residue : residues) ++counts[plain_place(residue)];
  for (Residue& residue : residues) {
    const auto place = plain_place(residue);
    if (!residue.hetero || place.second.empty() || place.second == residue.number || counts[place] > 1) continue;
    fmt::print(out, "REMARK   residue {} is written as {}\n", place_of(residue), place.second);
    residue.number = place.second;
  }
  return residues;
}

// Columns 18 to 27, where all fits.
std::string residue_fields(const Residue& residue, int index, const std::string& chain, bool may_wrap) {
  Index number = index + 1;
  const char* const start = residue.number.c_str();
  const char* const rest = std::from_chars(start, start + residue.number.size(), number).ptr;
  const std::string insertion =
      rest != start && std::isalpha(static_cast<unsigned char>(*rest)) != 0 ? std::string(1, *rest) : "";
  const std::string digits = std::to_string(may_wrap && !chain.empty() ? number % 10'000 : number);
  std::string fields = fmt::format("{:>3}", as_field(residue.name, "UNK"));
  // Beyond column 27, VMD would take a number's last digit for x. So one of five digits goes without its chain.
  if (!chain.empty() && digits.size() < 5) fields += ' ' + chain;
  constexpr std::size_t kUpToNumber = 9;
  fields.resize(std::max(fields.size() + 1, kUpToNumber - std::min<std::size_t>(digits.size(), 4)), ' ');
  return fmt::format("{:<10}", fields + digits + insertion);
}

}  // namespace

void write_pqr(std::ostream& out, const Structure& structure) {
  write_membrane_remark(out, structure);
  const std::map<std::string, std::string> letters = chain_letters(structure);
  for (const auto& [chain, letter] : letters)
    if (letter != chain && chain != kUnnamedSolvent)
      fmt::print(out, "REMARK   chain {} is written {}\n", chain, letter.empty() ? "with no name" : "as " + letter);
  std::vector<int> heavy_atoms(structure.residues.size());
  for (const Atom& atom : structure.atoms) heavy_atoms[atom.residue] += atom.element > kHydrogen ? 1 : 0;
  const std::vector<Residue> residues = without_needless_insertion_codes(out, structure.residues);
  for (Index i = 0; i < structure.charged(); ++i) {
    const Atom& atom = structure.atoms[i];
    const Residue& residue = residues[atom.residue];
    if (i > 0 && residue.starts_chain && structure.atoms[i - 1].residue != atom.residue) out << "TER\n";
    const bool is_solvent = residue.hetero && residue.chain.empty() && heavy_atoms[atom.residue] == 1;
    const Vec3d& at = structure.positions[i];
    fmt::print(out, "{:<6}{:>5} {:<4} {}   {:8.3f} {:8.3f} {:8.3f} {:9.6f} {:6.4f}\n",
               residue.hetero ? "HETATM" : "ATOM", (i + 1) % (residue.hetero ? 10'000 : 100'000),
               aligned_name(as_field(atom.name, "X"), atom.element),
               residue_fields(residue, atom.residue, letters.at(is_solvent ? kUnnamedSolvent : residue.chain),
                              is_solvent && residue.name == "HOH"),
               at.x, at.y, at.z, atom.charge, atom.radius);
  }
  out << "END\n";
}

}  // namespace molvolt
