#include "compute/prepare/mutation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/prepare/names.hpp"
#include "compute/prepare/prepare.hpp"
#include "compute/topology/bonds.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

bool survives_mutation(std::string_view atom_name, std::string_view to) {
  return atom_name == "N" || atom_name == "CA" || atom_name == "C" || atom_name == "O" || atom_name == "OXT" ||
         (atom_name == "CB" && to != "GLY");
}

Mutation parse_mutation(const Structure& structure, const std::vector<Backbone>& backbones, const std::string& text,
                        const ParameterSet& parameters) {
  static const std::regex long_form("(?:(.*):)?()(-?[0-9]+[A-Za-z]?)=([A-Za-z]+)");
  static const std::regex short_form("(?:(.*):)?([A-Za-z]*)([0-9]+)([A-Za-z]+)");
  const auto refuse = [&](const std::string& why) {
    return UsageError(fmt::format("the mutation {}: {}", excerpt(text), why));
  };
  std::smatch parts;
  if (text.size() > 40 || !(std::regex_match(text, parts, long_form) || std::regex_match(text, parts, short_form)))
    throw refuse("write it as A:35=GLN, or as E35Q");
  Mutation mutation{-1, amino_acid(parts.str(4))};
  if (mutation.to.empty()) throw refuse(parts.str(4) + " is no amino acid");
  for (int r = 0; r < std::ssize(structure.residues); ++r) {
    const Residue& residue = structure.residues[r];
    if (in_capitals(residue.number) != in_capitals(parts.str(3)) ||
        (parts[1].matched && residue.chain != parts.str(1)) ||
        std::min({backbones[r].n, backbones[r].ca, backbones[r].c}) < 0)
      continue;
    if (mutation.residue >= 0)
      throw refuse(fmt::format("both {} and {} have that number; name the chain",
                               describe(structure.residues[mutation.residue]), describe(residue)));
    mutation.residue = r;
  }
  if (mutation.residue < 0) throw refuse("no amino acid has that place");
  const Residue& found = structure.residues[mutation.residue];
  if (backbones[mutation.residue].ca >= structure.charged()) throw refuse(describe(found) + " has no charges");
  if (parts.length(2) > 0 && family_of(amino_acid(parts.str(2)), parameters) != family_of(found.name, parameters))
    throw refuse(
        fmt::format("that residue is {}; to mutate it, write {}={}", describe(found), place_of(found), mutation.to));
  return mutation;
}

// Preparation names a charged amino end's last hydrogen H3, and a neutral carboxyl end's HXT.
std::vector<Protonation> neutral_ends(const Structure& prepared, std::span<const Mutation> mutations) {
  std::vector<Protonation> ends;
  for (const Mutation& mutation : prepared.report ? mutations : std::span<const Mutation>()) {
    const auto has = [&](std::string_view name) {
      return std::ranges::any_of(
          prepared.atoms, [&](const Atom& atom) { return atom.residue == mutation.residue && atom.name == name; });
    };
    const Residue& residue = prepared.residues[mutation.residue];
    if (residue.hetero) continue;
    if (has("H2") && !has("H3") && residue.starts_chain) ends.push_back({place_of(residue), "NH2"});
    if (has("HXT")) ends.push_back({place_of(residue), "COOH"});
  }
  return ends;
}

}  // namespace

std::string amino_acid(std::string_view code) {
  std::string name = in_capitals(code);
  if (name.size() == 1 && kAminoAcidLetters.find(name) != std::string_view::npos)
    return kAminoAcids[kAminoAcidLetters.find(name)];
  return std::ranges::count(kAminoAcids, name) > 0 || !states_like(name).empty() ? name : "";
}

std::string family_of(const std::string& residue_name, const ParameterSet& parameters) {
  const std::string state = identify(residue_name, parameters).state;
  const auto states = states_like(state);
  return states.empty() ? state : std::string(states[0].value);
}

std::string name_of(const Structure& structure, const Mutation& mutation) {
  const Residue& residue = structure.residues[mutation.residue];
  const auto place = [](const std::string& name) { return std::ranges::find(kAminoAcids, name) - kAminoAcids.begin(); };
  const std::size_t from = place(family_of(residue.name)), to = place(mutation.to);
  if (std::max(from, to) == kAminoAcidLetters.size() ||
      residue.number.find_first_not_of("0123456789") != std::string::npos)
    return place_of(residue) + '=' + mutation.to;
  return (residue.chain.empty() ? "" : residue.chain + ':') + kAminoAcidLetters[from] + residue.number +
         kAminoAcidLetters[to];
}

std::vector<Mutation> parse_mutations(const Structure& structure, std::string_view text,
                                      const ParameterSet& parameters) {
  const std::vector<Backbone> backbones = backbones_of(structure);
  std::vector<Mutation> mutations;
  for (std::size_t at = text.find_first_not_of(", ;"); at < text.size(); at = text.find_first_not_of(", ;", at)) {
    const std::string one(text.substr(at, text.find_first_of(", ;", at) - at));
    const Mutation mutation = parse_mutation(structure, backbones, one, parameters);
    if (std::ranges::count(mutations, mutation.residue, &Mutation::residue) > 0)
      throw UsageError(describe(structure.residues[mutation.residue]) + " is mutated twice");
    mutations.push_back(mutation);
    at += one.size();
  }
  return mutations;
}

Mutant mutate(const Structure& structure, std::span<const Mutation> mutations, const ParameterSet& parameters) {
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  Structure bare{.source = structure.source,
                 .residues = structure.residues,
                 .frame_count = 1,
                 .keeps_first_rules = structure.keeps_first_rules};
  std::vector<int> sources;
  for (std::size_t i = 0; i < structure.atoms.size(); ++i) {
    const Atom& atom = structure.atoms[i];
    const auto mutation = std::ranges::find(mutations, atom.residue, &Mutation::residue);
    bool kept = atom.element > kHydrogen && kinds[atom.residue] != ResidueKind::water;
    if (kept && mutation != mutations.end() &&
        family_of(mutation->to, parameters) != family_of(structure.residues[atom.residue].name, parameters)) {
      kept = survives_mutation(amber_atom_name(atom.name, identify(structure.residues[atom.residue].name, parameters)),
                               mutation->to);
    }
    if (!kept) continue;
    bare.atoms.push_back(
        {.name = atom.name, .residue = atom.residue, .element = atom.element, .formal_charge = atom.formal_charge});
    bare.positions.push_back(structure.positions[i]);
    sources.push_back(static_cast<int>(i));
  }
  bare.bonds = bonds_among(structure.bonds, sources);
  for (const auto& [residue, to] : mutations) bare.residues[residue].name = to;

  Mutant mutant{prepare(bare,
                        {.protonations = neutral_ends(structure, mutations), .ligand_charges = LigandCharges::none}, {},
                        parameters)};
  const std::vector<Backbone> backbones = backbones_of(structure);
  for (const Mutation& mutation : mutations) {
    const Index ca =
        std::ranges::find(mutant.structure.positions, structure.positions[backbones[mutation.residue].ca]) -
        mutant.structure.positions.begin();
    if (ca >= mutant.structure.charged())
      throw UsageError(fmt::format("{} could not be built in place of {}", mutation.to,
                                   describe(structure.residues[mutation.residue])));
    mutant.residues.push_back(mutant.structure.atoms[ca].residue);
  }
  return mutant;
}

std::vector<int> side_chain_partners(const Structure& structure) {
  std::vector<int> partners(structure.residues.size(), -1);
  for (const auto& [i, j, order] : structure.bonds) {
    const Atom &first = structure.atoms[i], &second = structure.atoms[j];
    if (first.residue == second.residue || std::max(i, j) >= structure.charged()) continue;
    if (!survives_mutation(first.name, "GLY")) partners[first.residue] = second.residue;
    if (!survives_mutation(second.name, "GLY")) partners[second.residue] = first.residue;
  }
  return partners;
}

void apply_mutations(const Structure& structure, std::span<const Mutation> mutations, std::vector<Group>& groups,
                     Findings& findings) {
  for (const auto& [index, to] : mutations) {
    const Residue& residue = structure.residues[index];
    for (Group& group : groups) {
      if (group.residue.number != residue.number || group.residue.name != residue.name ||
          (group.residue.chain != residue.chain && !group.residue.chain.starts_with(residue.chain + '-')))
        continue;
      findings.changed(group.residue, "mutated to " + to);
      if (family_of(to, *group.parameters) != family_of(residue.name, *group.parameters))
        std::erase_if(group.heavy, [&](const Group::Member& atom) { return !survives_mutation(atom.name, to); });
      group.hydrogens.clear();
      group.kind = Kind::protein;
      group.residue.name = group.state = to;
      group.residue.hetero = false;
    }
  }
}

Structure prepared_ion(const char* residue_name, const ParameterSet& parameters) {
  return prepare({.atoms = {{.name = residue_name, .element = element_of_symbol(residue_name)}},
                  .residues = {{.name = residue_name, .number = "1", .hetero = true}},
                  .positions = {{}},
                  .frame_count = 1},
                 {}, {}, parameters);
}

}  // namespace molvolt
