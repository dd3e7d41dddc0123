#include "compute/chemistry/partial_charges.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "compute/chemistry/ashgc.hpp"
#include "compute/chemistry/built_in_json.hpp"
#include "compute/chemistry/rdkit.hpp"
#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

// The table has molecules of up to five heavy atoms, and some sulfonium ions.
std::optional<std::vector<double>> from_template(const Compound& molecule) {
  const auto is_heavy = [](const Compound::Atom& atom) { return atom.element != kHydrogen; };
  const auto is_sulfonium = [](const Compound::Atom& atom) { return atom.element == kSulfur && atom.charge > 0; };
  if (std::ranges::count_if(molecule.atoms, is_heavy) > 5 && std::ranges::none_of(molecule.atoms, is_sulfonium))
    return std::nullopt;
  static const nlohmann::json table = parse_built_in(patterns().table("charge_templates.json"))["templates"];
  std::vector<int> elements(molecule.atoms.size());
  std::ranges::transform(molecule.atoms, elements.begin(), &Compound::Atom::element);
  std::ranges::sort(elements);
  const auto isomers = table.find(fmt::format("{} {}", fmt::join(elements, " "), molecule.charge()));
  if (isomers == table.end()) return std::nullopt;
  const std::unique_ptr<Matcher> matcher = patterns().matcher(molecule, Aromaticity::mdl);
  for (const auto& [smarts, values] : isomers->items()) {
    const std::vector<std::vector<int>> matches = matcher->find(smarts);
    if (matches.empty()) continue;
    std::vector<double> charges(elements.size());
    for (const std::vector<int>& match : matches)  // so equivalent atoms get the same
      for (std::size_t n = 0; n < match.size(); ++n)
        charges[match[n]] += values[n].get<double>() / static_cast<double>(matches.size());
    return charges;
  }
  return std::nullopt;
}

}  // namespace

Compound with_known_elements(Compound compound) {
  for (Compound::Atom& atom : compound.atoms) atom.element = lighter_analogue(atom.element);
  return compound;
}

PartialCharges partial_charges(const Compound& compound) {
  PartialCharges result{std::vector<double>(compound.atoms.size()), std::vector<bool>(compound.atoms.size())};
  for (const std::vector<int>& atoms : compound.molecules()) {
    const Compound molecule = with_known_elements(compound.part(atoms));
    std::optional<std::vector<double>> charges =
        atoms.size() == 1 ? std::vector<double>(1, molecule.charge()) : from_template(molecule);
    const bool needs_network = !charges;
    if (!charges) charges = ashgc_charges(molecule);
    for (std::size_t n = 0; n < atoms.size(); ++n) {
      result.values[atoms[n]] = (*charges)[n];
      result.is_from_network[atoms[n]] = needs_network;
    }
  }
  return result;
}

}  // namespace molvolt
