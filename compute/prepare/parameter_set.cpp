#include "compute/prepare/parameter_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>
#include <utility>

#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

constexpr int kBitsPerType = 16;

template <class Types>
std::uint64_t key_of(const Types& types) {
  std::uint64_t key = 0;
  for (const int type : types) key = key << kBitsPerType | (type + 1);
  return key;
}

}  // namespace

int Template::find(std::string_view atom_name) const {
  const auto atom = std::ranges::find(atoms, atom_name, &TemplateAtom::name);
  return atom == atoms.end() ? -1 : static_cast<int>(atom - atoms.begin());
}

int Template::hydrogens_on(int atom) const {
  return static_cast<int>(
      std::ranges::count_if(atoms[atom].bonded, [&](int other) { return atoms[other].element == kHydrogen; }));
}

bool Template::in_ring(int first, int second) const {
  std::vector<int> reached{first};
  for (std::size_t n = 0; n < reached.size(); ++n) {
    for (const int next : atoms[reached[n]].bonded)
      if ((n > 0 || next != second) && std::ranges::count(reached, next) == 0) reached.push_back(next);
  }
  return std::ranges::count(reached, second) > 0;
}

BondOrder Template::order_between(int first, int second) const {
  for (const auto& [i, j, order] : bonds)
    if ((i == first && j == second) || (i == second && j == first)) return order;
  return BondOrder::unknown;
}

const Template* ParameterSet::find(std::string_view residue_name) const {
  const auto found = templates_.find(residue_name);
  return found == templates_.end() ? nullptr : &found->second;
}

Born ParameterSet::born(std::uint8_t element, bool on_nitrogen) const {
  constexpr Born kOthers{1.5, 0.8};
  const auto found = born_.find(element == kHydrogen && on_nitrogen ? "H-N" : element_symbol(element));
  return found == born_.end() ? kOthers : found->second;
}

const std::vector<double>* ParameterSet::parameters(std::initializer_list<int> types) const {
  const auto found = parameters_.find(key_of(types));
  return found == parameters_.end() ? nullptr : &found->second;
}

int ParameterSet::type_index(std::string_view name) const {
  const auto found = type_indices_.find(name);
  if (found == type_indices_.end()) throw std::invalid_argument(fmt::format("there is no atom type {}", name));
  return found->second;
}

int ParameterSet::add_type(AtomType type) {
  const auto index = static_cast<int>(types_.size());
  if (index + 1 == 1 << kBitsPerType) throw std::length_error("there are too many atom types");
  if (!type_indices_.try_emplace(type.name, index).second)
    throw std::invalid_argument(fmt::format("there is an atom type {} already", type.name));
  types_.push_back(std::move(type));
  return index;
}

void ParameterSet::add_parameters(std::span<const int> types, const std::vector<double>& values) {
  parameters_[key_of(types)] = parameters_[key_of(std::views::reverse(types))] = values;
}

void ParameterSet::add_bond(const std::array<int, 2>& types, double stiffness, double length) {
  add_parameters(types, {stiffness, length});
}

void ParameterSet::add_angle(const std::array<int, 3>& types, double stiffness, double radians) {
  add_parameters(types, {stiffness, radians});
}

void ParameterSet::add_torsion(const std::array<int, 4>& types, std::span<const TorsionTerm> terms) {
  std::vector<double> values;
  for (const auto& [height, periodicity, phase] : terms) values.insert(values.end(), {height, periodicity, phase});
  add_parameters(types, values);
}

void ParameterSet::add_born(const std::string& symbol, const Born& born) { born_[symbol] = born; }

void ParameterSet::add_template(Template added) {
  const auto refuse = [&](const std::string& why) {
    return std::invalid_argument(fmt::format("the template {} {}", added.name, why));
  };
  if (added.atoms.empty()) throw refuse("has no atoms");
  for (TemplateAtom& atom : added.atoms) {
    if (atom.type < 0 || atom.type >= std::ssize(types_)) throw refuse("has no known type for " + atom.name);
    atom.bonded.clear();
  }
  for (const auto& [i, j, order] : added.bonds) {
    if (std::min(i, j) < 0 || std::max(i, j) >= std::ssize(added.atoms))
      throw refuse("has a bond to an atom that it lacks");
    TemplateAtom& first = added.atoms[i];
    TemplateAtom& second = added.atoms[j];
    if (parameters({first.type, second.type}) == nullptr)
      throw refuse(fmt::format("has no parameters for the bond from {} to {}", first.name, second.name));
    if (first.element == kHydrogen && second.element == kHydrogen) continue;  // this bond only keeps water rigid
    first.bonded.push_back(j);
    second.bonded.push_back(i);
  }
  for (const TemplateAtom& atom : added.atoms)
    if (atom.element == kHydrogen && atom.bonded.empty()) throw refuse("has no heavy atom bonded to " + atom.name);
  Template& stored = templates_[added.name];
  stored = std::move(added);
}

}  // namespace molvolt
