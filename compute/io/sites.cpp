#include "compute/io/sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

constexpr int kDropped = -1;           // in place of an atom's residue
constexpr double kWidestResidue = 20;  // Å

std::string place_key(const Residue& residue) {
  return fmt::format("{}\n{}\n{}", residue.chain, residue.segment, residue.number);
}

bool same_residue(const Residue& a, const Residue& b) {
  return a.number == b.number && a.name == b.name && a.chain == b.chain && a.segment == b.segment;
}

}  // namespace

// Where numbers have overflowed, waters and ions follow each other under one number.
bool SiteCollector::continues_current(const AtomSite& site) const {
  constexpr Index kLargestWater = 5;
  constexpr double kLongestBond = 2.1;  // Å
  if (current_ < 0 || site.residue.starts_chain || !same_residue(structure_.residues[current_], site.residue))
    return false;
  const int first = first_atoms_[current_];
  if (site.location.letter != 0 || site.atom.name != structure_.atoms[first].name || size() - first > kLargestWater)
    return true;
  return std::any_of(structure_.positions.begin() + first, structure_.positions.end(), [&](const Vec3d& at) {
    return length(at - site.position) < kLongestBond && site.atom.element != kOxygen;
  });
}

// Some programs put added hydrogens or second locations at the end of the file, so a residue may come again. But
// numbers also wrap round in large files; then the residue starts with the same atom as before, or lies far away.
int SiteCollector::residue_of(AtomSite& site) {
  if (continues_current(site)) return current_;
  const int new_residue = static_cast<int>(structure_.residues.size());
  const auto [known, is_new] = residues_.try_emplace(place_key(site.residue) + '\n' + site.residue.name, new_residue);
  if (!is_new) {
    const int first = first_atoms_[known->second];
    if ((site.location.letter != 0 || structure_.atoms[first].name != site.atom.name) &&
        length(structure_.positions[first] - site.position) < kWidestResidue)
      return known->second;
  }

  first_atoms_.push_back(static_cast<int>(size()));
  structure_.residues.push_back(std::move(site.residue));
  return known->second = new_residue;
}

void SiteCollector::add(AtomSite site) {
  if (site.atom.element == 0) site.atom.element = guess_element(site.atom.name, site.residue.name);
  site.atom.occupancy = site.location.occupancy;
  site.atom.residue = current_ = residue_of(site);
  structure_.atoms.push_back(std::move(site.atom));
  structure_.positions.push_back(site.position);
  locations_.push_back(site.location);
}

// Of residues that share a place, the one that is kept also gets the atoms that have no alternates.
void SiteCollector::choose_among_residues() {
  std::map<int, Location> alternates;  // the first of each residue that has any
  for (Index i = 0; i < size(); ++i)
    if (locations_[i].letter != 0) alternates.try_emplace(structure_.atoms[i].residue, locations_[i]);
  const auto start = [&](int residue) { return structure_.positions[first_atoms_[residue]]; };
  std::unordered_map<std::string, int> chosen_by_place;
  for (const auto& [residue, location] : alternates) {
    int& chosen = chosen_by_place.try_emplace(place_key(structure_.residues[residue]), residue).first->second;
    if (location.occupancy > alternates.at(chosen).occupancy) chosen = residue;
    structure_.residues[residue].location = location;
  }
  for (Index i = 0; i < size(); ++i) {
    int& residue = structure_.atoms[i].residue;
    if (!alternates.contains(residue)) continue;
    const int chosen = chosen_by_place.at(place_key(structure_.residues[residue]));
    if (chosen != residue && length(start(chosen) - start(residue)) < kWidestResidue)
      residue = locations_[i].letter == 0 ? chosen : kDropped;
  }
}

void SiteCollector::choose_among_locations() {
  std::vector<bool> has_alternates;
  has_alternates.reserve(structure_.residues.size());
  for (const Residue& residue : structure_.residues) has_alternates.push_back(residue.location.letter != 0);
  std::map<std::pair<int, std::string>, Index> firsts;
  for (Index i = 0; i < size(); ++i) {
    Atom& atom = structure_.atoms[i];
    if (atom.residue == kDropped || !has_alternates[atom.residue]) continue;
    if (Location& whole = structure_.residues[atom.residue].location; whole.letter != locations_[i].letter) whole = {};
    const Index first = firsts.try_emplace({atom.residue, atom.name}, i).first->second;
    if (first == i || (locations_[i].letter == 0 && locations_[first].letter == 0)) continue;
    atom.residue = kDropped;
    if (locations_[i].occupancy <= locations_[first].occupancy) continue;
    locations_[first] = locations_[i];
    structure_.positions[first] = structure_.positions[i];
    structure_.atoms[first].occupancy = atom.occupancy;
    structure_.atoms[first].b_factor = atom.b_factor;
  }
}

void SiteCollector::remove_dropped() {
  Structure kept;
  std::vector<int> renumbered(structure_.residues.size(), kDropped);
  for (Index i = 0; i < size(); ++i) {
    Atom& atom = structure_.atoms[i];
    if (atom.residue == kDropped) continue;
    if (renumbered[atom.residue] == kDropped) {
      renumbered[atom.residue] = static_cast<int>(kept.residues.size());
      kept.residues.push_back(structure_.residues[atom.residue]);
    }
    atom.residue = renumbered[atom.residue];
    kept.atoms.push_back(std::move(atom));
    kept.positions.push_back(structure_.positions[i]);
  }
  kept.passed_over = size() - std::ssize(kept.atoms);
  structure_ = std::move(kept);
}

Structure SiteCollector::finish(const std::string& source) && {
  if (std::ranges::any_of(locations_, &Location::letter)) {
    choose_among_residues();
    choose_among_locations();
    remove_dropped();
  }
  // Simulation programs write zeros, for which a crystallographer's would drop every atom.
  if (std::ranges::none_of(structure_.atoms, &Atom::occupancy))
    for (Atom& atom : structure_.atoms) atom.occupancy = 1;
  structure_.source = source;
  structure_.frame_count = 1;
  if (structure_.passed_over > 0)
    structure_.notes.push_back(
        fmt::format("{} alternate locations are left out; the highest occupancy wins", structure_.passed_over));
  return std::move(structure_);
}

}  // namespace molvolt
