#include "compute/prepare/placement.hpp"

#include <algorithm>

#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

bool in_one_residue(const Draft& draft, int a, int b) {
  return draft.structure.atoms[a].residue == draft.structure.atoms[b].residue;
}

// The placed atoms that are bonded to this one. Those of its own residue come first, and heavy atoms before hydrogens.
std::vector<int> placed_partners(const Draft& draft, int atom, int except) {
  std::vector<int> partners;
  std::ranges::copy_if(draft.graph[atom], std::back_inserter(partners),
                       [&](int other) { return other != except && draft.placed[other]; });
  std::ranges::sort(partners, {}, [&](int other) {
    return std::tuple(!in_one_residue(draft, atom, other), draft.element(other) == kHydrogen, other);
  });
  return partners;
}

Vec3d direction(const Draft& draft, int from, int to) { return unit(draft.position(to) - draft.position(from)); }
Vec3d direction_in_template(const Draft& draft, int from, int to) {
  return unit(draft.template_atom(to).position - draft.template_atom(from).position);
}
double bond_length(const Draft& draft, int atom, int parent) {
  const TemplateAtom &first = draft.template_atom(atom), &second = draft.template_atom(parent);
  const std::vector<double>* values = draft.parameters->parameters({first.type, second.type});
  return values != nullptr ? values->at(1) : length(first.position - second.position);
}
Axes between(const Vec3d& a, const Vec3d& b) { return {a + b, a - b}; }

}  // namespace

Placement::Placement(const Draft& draft, int atom, int parent)
    : origin_(draft.position(parent)), length_(bond_length(draft, atom, parent)) {
  const std::vector<int> partners = placed_partners(draft, parent, atom);
  if (partners.empty()) {
    along_ = direction_in_template(draft, parent, atom);
    for (const int next : draft.graph[atom]) {  // from a lone Cα, towards the neighbouring residue
      if (in_one_residue(draft, atom, next)) continue;
      for (const int beyond : placed_partners(draft, next, atom)) along_ = direction(draft, parent, beyond);
      if (draft.placed[next]) along_ = direction(draft, parent, next);
    }
  } else if (partners.size() == 1) {
    turn_about(draft, atom, parent, partners[0]);
  } else if (partners.size() > 2) {
    // Equally far from all three, even if they lie almost in a plane with the parent.
    const Vec3d a = direction(draft, parent, partners[0]);
    const Vec3d normal =
        unit(cross(direction(draft, parent, partners[1]) - a, direction(draft, parent, partners[2]) - a));
    along_ = dot(normal, a) > 0 ? -normal : normal;
  } else {
    const Axes axes = between(direction(draft, parent, partners[0]), direction(draft, parent, partners[1]));
    if (in_one_residue(draft, parent, partners[1])) {
      const Axes model =
          between(direction_in_template(draft, parent, partners[0]), direction_in_template(draft, parent, partners[1]));
      along_ = axes.to_world(model.to_local(direction_in_template(draft, parent, atom)));
    } else {  // the template lacks the neighbouring residue: an amide, or a phosphate
      along_ = axes.to_world(draft.is_planar(parent) ? Vec3d{-1, 0, 0} : unit({-1, 0, std::sqrt(2.0)}));
    }
  }
}

void Placement::turn_about(const Draft& draft, int atom, int parent, int neighbour) {
  const std::vector<int> beyond = placed_partners(draft, neighbour, parent);
  const int reference = beyond.empty() ? neighbour : beyond[0];
  const Axes axes(direction(draft, parent, neighbour), draft.position(reference) - draft.position(neighbour));
  const bool in_template = in_one_residue(draft, parent, neighbour);
  if (in_template && !beyond.empty() && in_one_residue(draft, parent, reference)) {
    const Draft::TemplatedResidue& templated = draft.templated_residue_of(atom);
    if ((draft.is_planar(parent) && draft.is_planar(neighbour)) ||
        templated.residue_template->in_ring(parent - templated.first_atom, neighbour - templated.first_atom)) {
      const Axes model(direction_in_template(draft, parent, neighbour),
                       direction_in_template(draft, neighbour, reference));
      along_ = axes.to_world(model.to_local(direction_in_template(draft, parent, atom)));
      return;
    }
  }
  const double cosine =
      in_template ? dot(direction_in_template(draft, parent, neighbour), direction_in_template(draft, parent, atom))
      : draft.is_planar(parent) ? -0.5
                                : -1.0 / 3;
  const double sine = std::sqrt(std::max(0.0, 1 - cosine * cosine));
  along_ = axes.x * cosine;
  first_ = axes.y * sine;
  second_ = axes.z * sine;
  pivot_ = neighbour;
}

Vec3d Placement::position(double torsion) const {
  return origin_ + (along_ + first_ * std::cos(torsion) + second_ * std::sin(torsion)) * length_;
}

}  // namespace molvolt
