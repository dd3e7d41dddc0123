#include "compute/titration/empirical_terms.hpp"

#include <algorithm>

#include "assets/embedded.hpp"
#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/io/json.hpp"
#include "compute/io/line_reader.hpp"
#include "compute/topology/bonds.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {
namespace {

// From 0 at one value to 1 at the other, and no further.
double ramp(double value, double none, double full) { return std::clamp((value - none) / (full - none), 0.0, 1.0); }

// Donors count the hydrogen bonds that an acid can take, by their kind. A poor one counts as a part of one.
struct Donors {
  double backbone = 0, hydroxyls = 0, amides = 0, histidines = 0;
  double other_groups = 0;  // cations, and carboxyls, which donate when they are neutral

  double sum() const { return backbone + hydroxyls + amides + histidines + other_groups; }
};

class SiteSurroundings {
 public:
  SiteSurroundings(const Structure& structure, std::span<const Vec3d> positions, const Mask& present)
      : structure_(structure),
        positions_(positions),
        graph_(graph_of(structure.bonds, structure.atoms.size())),
        group_of_(structure.atoms.size()) {
    for (int i = 0; i < structure.charged(); ++i)
      if (holds(present, i) && structure.atoms[i].element != kHydrogen) cells_.insert(i, positions[i]);
    for (const IonisableGroup& group : structure.report.value().ionisable)
      for (const int atom : group.atoms) group_of_[atom] = &group;
  }

  // By the heavy atoms within 10 Å: 0 on the surface, and about 1 in a protein's core.
  double burial(const IonisableGroup& group) const {
    constexpr double kOnSurface = 150, kInCore = 210, kMost = 1.2;
    Vec3d centre;
    for (const int atom : group.atoms)
      centre = centre + positions_[atom] * (1 / static_cast<double>(group.atoms.size()));
    double count = 0;
    cells_.around(centre, kBurialReach,
                  [&](int atom) { count += ramp(length(positions_[atom] - centre), kBurialReach, kBurialReach - 2); });
    return std::clamp((count - kOnSurface) / (kInCore - kOnSurface), 0.0, kMost);
  }

  Donors donors(const IonisableGroup& acid) const {
    Donors found;
    cells_.around(positions_[acid.atoms[0]], kDonorReach, [&](int atom) {
      const auto& [name, residue, element] =
          std::tie(structure_.atoms[atom].name, structure_.atoms[atom].residue, structure_.atoms[atom].element);
      const bool is_backbone = name == "N" && !structure_.residues[residue].hetero;
      if ((element != kNitrogen && element != kOxygen) || (residue == acid.residue && !is_backbone)) return;
      const IonisableGroup* other = group_of_[atom];
      const bool has_hydrogen = std::ranges::any_of(graph_[atom], [&](int next) { return is_hydrogen(next); });
      if (other != nullptr && other->kind != "TYR" && !other->kind.empty()) {
        (other->kind == "HIS" ? found.histidines : found.other_groups) += strength(acid, atom, other->kind == "ARG");
      } else if (has_hydrogen && element == kOxygen) {
        found.hydroxyls += strength(acid, atom, false);
      } else if (has_hydrogen) {
        (is_backbone ? found.backbone : found.amides) += strength(acid, atom, true);
      }
    });
    return found;
  }

 private:
  static constexpr double kBurialReach = 11, kDonorReach = 6.5;  // Å

  bool is_hydrogen(int atom) const { return structure_.atoms[atom].element == kHydrogen; }

  // A hydrogen that can turn, or come and go, counts wherever it now is.
  double strength(const IonisableGroup& acid, int donor, bool must_aim) const {
    constexpr double kLongest = 3.8, kFull = 3.0, kMoreForSulfur = 0.45;  // Å
    double best = 0;
    for (const int acceptor : acid.atoms) {
      const double distance = length(positions_[acceptor] - positions_[donor]) -
                              (structure_.atoms[acceptor].element == kSulfur ? kMoreForSulfur : 0);
      double aim = must_aim ? 0 : 1;
      for (const int next : graph_[donor])
        if (is_hydrogen(next))
          aim = std::max(
              aim, ramp(dot(unit(positions_[next] - positions_[donor]), unit(positions_[acceptor] - positions_[next])),
                        0.3, 0.8));
      best = std::max(best, aim * ramp(distance, kLongest, kFull));
    }
    return best;
  }

  const Structure& structure_;
  std::span<const Vec3d> positions_;
  BondGraph graph_;
  std::vector<const IonisableGroup*> group_of_;
  CellList cells_{kBurialReach};
};

}  // namespace

double PkaWeights::of(const std::string& term) const {
  const auto found = weights.find(term);
  return found == weights.end() ? 0 : found->second;
}

PkaWeights read_pka_weights(const std::filesystem::path& path) {
  constexpr Index kMostBytes = 1 << 16;
  constexpr double kLargestWeight = 100;
  try {
    const Json json =
        path.empty() ? Json::parse(embedded("pka_weights.json")) : Json::parse(unpacked_bytes(path, kMostBytes));
    PkaWeights read{json.at("inner dielectric"), json.at("spacing"), json.at("weights").get<PkaTerms>()};
    bool is_sound =
        read.inner_dielectric >= 1 && read.inner_dielectric <= 100 && read.spacing >= 0.2 && read.spacing <= 1.2;
    for (const auto& [term, weight] : read.weights) is_sound = is_sound && std::abs(weight) <= kLargestWeight;
    if (!is_sound) throw InputError(path.string(), "a weight, the spacing or the dielectric is out of range");
    return read;
  } catch (const Json::exception&) {
    throw InputError(path.string(), "it is not a file of weights, as tools/fit_pka.py writes");
  }
}

std::vector<PkaTerms> empirical_terms(const Structure& structure, std::span<const Vec3d> positions, const Mask& present,
                                      std::span<const IonisableGroup> groups) {
  const SiteSurroundings surroundings(structure, positions, present);
  std::vector<PkaTerms> all;
  all.reserve(groups.size());
  for (const IonisableGroup& group : groups) {
    PkaTerms& terms = all.emplace_back();
    double burial = surroundings.burial(group);
    const Donors donors = group.is_acid ? surroundings.donors(group) : Donors{};
    if (group.kind == "CYS") {  // a thiolate needs several partners, and then hardly minds being buried
      constexpr double kEnough = 1.5;
      const double share = std::min(donors.sum() / kEnough, 1.0);
      terms["thiolate's partners"] = share * share;
      burial *= 1 - share * share;
    } else if (group.is_acid) {
      terms = {{"backbone donors", donors.backbone},
               {"hydroxyl donors", donors.hydroxyls},
               {"amide donors", donors.amides},
               {"histidine donors", donors.histidines}};
    }
    terms["burial"] = group.is_acid ? burial : -burial;
  }
  return all;
}

}  // namespace molvolt
