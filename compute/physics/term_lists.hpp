#pragma once

#include <functional>

#include "compute/core/dynamics.hpp"
#include "compute/physics/bonded.hpp"

namespace molvolt {

// TermLists lay out all of a system's bonded terms as one row of slots, in a device's memory. Each kind starts on a
// multiple of 32, so that a warp has one kind.
struct TermLists {
  static constexpr int kAlignment = 32;

  template <class Term>
  struct List {
    const Term* data;
    int count;
    MOLVOLT_HOST_DEVICE int slots() const { return (count + kAlignment - 1) / kAlignment * kAlignment; }
  };

  enum class Part : std::uint8_t { bond, angle, torsion, nonbonded, cmap };

  // A Share is one term's energy, and the part of the total that it belongs to.
  struct Share {
    Part part;
    double energy;

    MOLVOLT_HOST_DEVICE double& place_in(Energy& all) const {
      return part == Part::bond      ? all.bond
             : part == Part::angle   ? all.angle
             : part == Part::torsion ? all.torsion
             : part == Part::cmap    ? all.cmap
                                     : all.nonbonded;
    }
  };

  List<SplinedCmap> cmaps;
  List<Torsion> torsions;
  List<Angle> angles;
  List<Pair14> pairs;
  List<ExcludedPair> excluded, rigid_excluded;
  List<Bond> bonds, rigid_bonds;

  // The rigid terms come last. They push along constraints, which undo that, so a step can leave them out.
  int flexible_slots, all_slots;
  int flexible_atoms;  // no later atom is in a flexible term

  // `atoms` has position(atom) and push(atom, force).
  template <class Atoms>
  MOLVOLT_HOST_DEVICE Share evaluate_slot(int slot, Atoms& atoms) const {
    Share share{Part::bond, 0};
    const auto take = [&](const auto& list, Part part) {
      if (slot >= 0 && slot < list.slots()) share = {part, slot < list.count ? add(list.data[slot], atoms) : 0};
      slot -= list.slots();
    };
    take(cmaps, Part::cmap);
    take(torsions, Part::torsion);
    take(angles, Part::angle);
    take(pairs, Part::nonbonded);
    take(excluded, Part::nonbonded);
    take(bonds, Part::bond);
    take(rigid_excluded, Part::nonbonded);
    take(rigid_bonds, Part::bond);
    return share;
  }

 private:
  template <class Term, class Atoms>
  MOLVOLT_HOST_DEVICE static double add(const Term& term, Atoms& atoms) {
    Vec3d x[Term::kAtoms];
    MOLVOLT_UNROLL
    for (int a = 0; a < Term::kAtoms; ++a) x[a] = atoms.position(term.atom[a]);
    const TermForces<Term> result = evaluate(term, x);
    MOLVOLT_UNROLL
    for (int a = 0; a < Term::kAtoms; ++a) atoms.push(term.atom[a], result.on[a]);
    return result.energy;
  }
};

// `keep` copies bytes to where they will stay, and returns that place.
TermLists list_terms(const System& system, const std::function<const void*(const void* bytes, Index size)>& keep);

}  // namespace molvolt
