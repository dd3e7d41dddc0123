#include "compute/analysis/variants.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "compute/analysis/counterparts.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text.hpp"
#include "compute/io/fields.hpp"
#include "compute/prepare/ionisable_groups.hpp"
#include "compute/topology/cell_list.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

std::vector<std::string> targets_in(std::string_view list) {
  std::vector<std::string> targets;
  for (std::size_t at = list.find_first_not_of(", ;"); at < list.size(); at = list.find_first_not_of(", ;", at)) {
    const std::string_view word = list.substr(at, list.find_first_of(", ;", at) - at);
    targets.push_back(in_capitals(word) == in_capitals(kChargeReversal) ? kChargeReversal : amino_acid(word));
    if (targets.back().empty())
      throw UsageError(fmt::format("--to: {} is no amino acid, and not \"{}\"", excerpt(word), kChargeReversal));
    at += word.size();
  }
  if (targets.empty()) throw UsageError("--to names no amino acid");
  return targets;
}

std::string reversed(const std::string& family) {
  return family == "ASP" || family == "GLU" ? "LYS" : family == "LYS" || family == "ARG" ? "GLU" : "";
}

}  // namespace

Variant parse_variant(const Structure& molecule, std::string_view text) {
  Variant variant{.mutations = parse_mutations(molecule, text)};
  if (variant.mutations.empty()) throw UsageError("a variant needs a mutation, as E35Q");
  for (const Mutation& mutation : variant.mutations)
    variant.name += (variant.name.empty() ? "" : ",") + name_of(molecule, mutation);
  return variant;
}

std::vector<Variant> parse_variants(const Structure& molecule, std::string_view list) {
  std::vector<Variant> variants;
  for (const std::string_view text : split(list, ";"))
    if (!trimmed(text).empty()) variants.push_back(parse_variant(molecule, text));
  return variants;
}

std::vector<Variant> read_variants(const Structure& molecule, const std::filesystem::path& path,
                                   std::vector<std::string>& notes) {
  constexpr std::size_t kLongestLine = 2000;
  static const std::regex like_mutation(R"(\d[A-Za-z]?=|[A-Za-z]-?\d+[A-Za-z]|(^|[ ,;:])[A-Za-z]{1,3}\d+ *($|[,;]))");
  std::vector<Variant> variants;
  bool is_first = true;
  for (LineReader reader(path); reader.next_with_text();) {
    std::string text(reader.line().substr(0, reader.line().find('#')));
    if (text.size() > kLongestLine) reader.fail("the line is too long for a variant");
    std::ranges::replace_if(text, [](char letter) { return std::string_view("\t\"/+").find(letter) < 4; }, ' ');
    if (text.find_first_not_of(" ,;\f\v\x1a") == std::string::npos) continue;
    if (variants.size() == kMostVariants) reader.fail(fmt::format("there are over {} variants", kMostVariants));
    try {
      variants.push_back(parse_variant(molecule, text));
    } catch (const UsageError& error) {
      if (!is_first || std::regex_search(text, like_mutation))
        reader.fail(fmt::format("{}. A line has one variant's mutations, and no other column", error.what()));
      notes.push_back(fmt::format("{}:{}: {} is taken for a title", reader.file(), reader.number(), excerpt(text)));
    }
    is_first = false;
  }
  if (variants.empty()) throw InputError(path.string(), "it names no variant");
  return variants;
}

std::vector<Variant> variants_at(const Structure& molecule, const Mask& sites, std::string_view targets,
                                 std::vector<int>& skipped) {
  const std::vector<std::string> wanted = targets_in(targets);
  const std::vector<Backbone> backbones = backbones_of(molecule);
  const std::vector<int> partners = side_chain_partners(molecule);
  std::vector<bool> is_site(molecule.residues.size());
  for (Index i = 0; i < molecule.charged(); ++i)
    if (holds(sites, i) && !molecule.atoms[i].is_solvent) is_site[molecule.atoms[i].residue] = true;

  std::vector<Variant> variants;
  for (int r = 0; r < std::ssize(is_site); ++r) {
    if (!is_site[r] || std::min({backbones[r].n, backbones[r].ca, backbones[r].c}) < 0) continue;
    const std::string family = family_of(molecule.residues[r].name);
    if (family.empty() && molecule.residues[r].hetero && molecule.residues[r].starts_chain) continue;  // a ligand
    for (const std::string& target : wanted) {
      const Mutation mutation{r, target == kChargeReversal ? reversed(family) : target};
      if (mutation.to.empty() || mutation.to == family) continue;
      if (family == "GLY" || family == "PRO" || partners[r] >= 0) {
        skipped.push_back(r);
        break;
      }
      variants.push_back({name_of(molecule, mutation), {mutation}});
    }
  }
  return variants;
}

Mask interface_between(const Structure& molecule, const Mask& part, const Mask& partner) {
  constexpr double kReach = 4.5;  // Å
  const auto is_of = [&](const Mask& side, int i) { return holds(side, i) && molecule.atoms[i].element != kHydrogen; };
  CellList cells(2 * kReach);
  for (int i = 0; i < molecule.charged(); ++i)
    if (is_of(part, i)) cells.insert(i, molecule.positions[i]);
  std::vector<bool> touches(molecule.residues.size());
  for (int i = 0; i < molecule.charged(); ++i) {
    if (!is_of(partner, i)) continue;
    cells.around(molecule.positions[i], kReach, [&](int other) {
      if (length(molecule.positions[i] - molecule.positions[other]) < kReach)
        touches[molecule.atoms[i].residue] = touches[molecule.atoms[other].residue] = true;
    });
  }
  std::vector<bool> flags(molecule.atoms.size());
  for (std::size_t i = 0; i < flags.size(); ++i) flags[i] = touches[molecule.atoms[i].residue];
  return mask_of(std::move(flags));
}

Counterpart mutant_of(const Structure& molecule, std::vector<Mutation> mutations, std::optional<double> ph) {
  const std::vector<int> partners = side_chain_partners(molecule);
  for (std::size_t n = 0; n < mutations.size(); ++n) {
    const int residue = mutations[n].residue, partner = partners[residue];
    if (partner < 0) continue;
    if (family_of(molecule.residues[residue].name) != "CYS" || family_of(molecule.residues[partner].name) != "CYS")
      throw UsageError(fmt::format("{} is bonded to {}, so it can be mutated only as the file is read, by --mutations",
                                   describe(molecule.residues[residue]), describe(molecule.residues[partner])));
    if (std::ranges::count(mutations, partner, &Mutation::residue) == 0) mutations.push_back({partner, "CYS"});
  }

  for (Mutation& mutation : mutations) mutation.to = ph ? model_state(mutation.to, *ph) : mutation.to;
  const Mutant mutant = mutate(molecule, mutations);
  std::vector<Graft> grafts;
  std::vector<std::string> names;
  for (std::size_t n = 0; n < mutations.size(); ++n) {
    grafts.push_back({mutations[n].residue, mutant.residues[n]});
    names.push_back(describe(molecule.residues[mutations[n].residue]) + " to " + mutations[n].to);
  }
  Counterpart other = grafted(molecule, mutant.structure, grafts);
  other.title = fmt::format("{}", fmt::join(names, ", "));
  return other;
}

}  // namespace molvolt
