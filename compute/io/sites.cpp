#include "compute/io/sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compute/model/elements.hpp"

namespace molvolt {
namespace {

constexpr double kWidestResidue = 20;  // Å

std::string place_key(const Residue& residue) {
  return fmt::format("{}\n{}\n{}", residue.chain, residue.segment, residue.number);
}

bool same_residue(const Residue& a, const Residue& b) {
  return a.number == b.number && a.name == b.name && a.chain == b.chain && a.segment == b.segment;
}

}  // namespace

// Some programs put added hydrogens or second locations at the end of the file, so a residue may come again. But
// numbers also wrap round in large files; then the residue starts with the same atom as before, or lies far away.
int SiteCollector::residue_of(AtomSite& site) {
  if (current_ >= 0 && !site.residue.starts_chain && same_residue(structure_.residues[current_], site.residue))
    return current_;
  const int fresh = static_cast<int>(structure_.residues.size());
  const auto [known, is_new] = residues_.try_emplace(place_key(site.residue) + '\n' + site.residue.name, fresh);
  if (!is_new) {
    const int first = first_atoms_[known->second];
    if ((site.is_alternate || structure_.atoms[first].name != site.atom.name) &&
        length(structure_.positions[first] - site.position) < kWidestResidue)
      return known->second;
  }
  if (site.is_alternate) rivals_[place_key(site.residue)].push_back({fresh, site.occupancy});
  first_atoms_.push_back(static_cast<int>(size()));
  structure_.residues.push_back(std::move(site.residue));
  return known->second = fresh;
}

void SiteCollector::add(AtomSite site) {
  if (site.atom.element == 0) site.atom.element = guess_element(site.atom.name, site.residue.name);
  site.atom.residue = current_ = residue_of(site);
  if (site.is_alternate) {
    const auto [best, is_new] = alternates_.try_emplace(fmt::format("{} {}", current_, site.atom.name),
                                                        Alternate{static_cast<int>(size()), site.occupancy});
    if (!is_new) {
      ++passed_over_;
      if (site.occupancy <= best->second.occupancy) return;
      best->second.occupancy = site.occupancy;
      structure_.positions[best->second.atom] = site.position;
      return;
    }
  }
  structure_.atoms.push_back(std::move(site.atom));
  structure_.positions.push_back(site.position);
}

void SiteCollector::drop_rival_residues() {
  constexpr int kDropped = -1;
  std::vector<int> renumbered(structure_.residues.size());
  for (const auto& [place, rivals] : rivals_) {
    const int winner = std::ranges::max_element(rivals, {}, &Rival::occupancy)->residue;
    for (const Rival& rival : rivals) {
      const Vec3d apart =
          structure_.positions[first_atoms_[rival.residue]] - structure_.positions[first_atoms_[winner]];
      if (rival.residue != winner && length(apart) < kWidestResidue) renumbered[rival.residue] = kDropped;
    }
  }
  if (std::ranges::count(renumbered, kDropped) == 0) return;

  Structure kept;
  for (std::size_t r = 0; r < renumbered.size(); ++r) {
    if (renumbered[r] == kDropped) continue;
    renumbered[r] = static_cast<int>(kept.residues.size());
    kept.residues.push_back(structure_.residues[r]);
  }
  for (Index i = 0; i < size(); ++i) {
    Atom atom = structure_.atoms[i];
    atom.residue = renumbered[atom.residue];
    if (atom.residue == kDropped) continue;
    kept.atoms.push_back(std::move(atom));
    kept.positions.push_back(structure_.positions[i]);
  }
  passed_over_ += size() - std::ssize(kept.atoms);
  structure_ = std::move(kept);
}

Structure SiteCollector::finish(const std::string& source) && {
  drop_rival_residues();
  structure_.source = source;
  structure_.frame_count = 1;
  if (passed_over_ > 0)
    structure_.notes.push_back(
        fmt::format("{} alternate locations are left out; the highest occupancy wins", passed_over_));
  return std::move(structure_);
}

}  // namespace molvolt
