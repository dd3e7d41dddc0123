#include "compute/analysis/cartoon.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

constexpr int kSides = 12, kRingsPerResidue = 8;
constexpr float kTube = 0.28F, kRibbon = 1.1F, kArrowhead = 1.75F, kThickness = 0.24F, kNucleicTube = 0.7F,
                kStem = 0.26F;  // half widths

Vec3f unit(const Vec3f& v) { return length(v) > 1e-6F ? v * (1 / length(v)) : Vec3f{1, 0, 0}; }

// The part of `hint` that is square to `along`, or any such direction.
Vec3f square_to(const Vec3f& along, const Vec3f& hint) {
  const Vec3f rest = hint - along * dot(hint, along);
  return unit(length(rest) > 1e-3F ? rest : cross(along, std::abs(along.x) < 0.9F ? Vec3f{1, 0, 0} : Vec3f{0, 1, 0}));
}

// A Ring is one elliptical cross-section of a tube or a ribbon.
struct Ring {
  Vec3f centre, along, across;
  float width, thickness;
  int atom;
};

// Joins the rings into a tube, with a lid at each end.
void add_tube(SurfaceMesh& mesh, std::vector<Ring> rings) {
  static const auto circle = [] {
    std::array<std::pair<float, float>, kSides> points;
    for (int n = 0; n < kSides; ++n) {
      const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(n) / kSides;
      points[n] = {std::cos(angle), std::sin(angle)};
    }
    return points;
  }();
  const auto lid = [](Ring ring, float way) {
    ring.centre += ring.along * (way * ring.thickness / 2);
    ring.width = ring.thickness = 0;
    ring.along = ring.along * way;
    return ring;
  };
  rings.insert(rings.begin(), lid(rings.front(), -1));
  rings.push_back(lid(rings.back(), 1));
  for (const Ring& ring : rings) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    const Vec3f up = cross(ring.along, ring.across);
    for (const auto& [c, s] : circle) {
      const Vec3f normal =
          ring.width > 0 ? unit(ring.across * (c * ring.thickness) + up * (s * ring.width)) : ring.along;
      mesh.vertices.push_back(
          {ring.centre + ring.across * (c * ring.width) + up * (s * ring.thickness), NAN, normal, 1, ring.atom});
    }
    for (std::uint32_t n = 0; n < kSides && &ring != rings.data(); ++n) {
      const std::uint32_t a = first + n;
      const std::uint32_t b = first + (n + 1) % kSides;
      mesh.triangles.push_back({{a - kSides, b - kSides, b}});
      mesh.triangles.push_back({{a - kSides, b, a}});
    }
  }
}

// A plate round the ring's atoms, with a rounded rim.
void add_base(SurfaceMesh& mesh, std::span<const int> ring, std::span<const PointCharge> atoms) {
  constexpr float kHalfThickness = 0.24F, kMargin = 0.12F;
  constexpr std::array kRimAngles{90.0F, 45.0F, 0.0F, -45.0F, -90.0F};
  const auto count = static_cast<std::uint32_t>(ring.size());
  const auto corner = [&](std::uint32_t n) { return atoms[ring[n % count]].position(); };
  Vec3f centre{}, up{};
  for (std::uint32_t n = 0; n < count; ++n) centre += corner(n) * (1 / static_cast<float>(count));
  for (std::uint32_t n = 0; n < count; ++n) up += cross(corner(n) - centre, corner(n + 1) - centre);
  up = unit(up);

  const auto top = static_cast<std::uint32_t>(mesh.vertices.size());
  for (const float side : {1.0F, -1.0F})
    mesh.vertices.push_back({centre + up * (side * kHalfThickness), NAN, up * side, 1, ring[0]});
  constexpr auto kRows = static_cast<std::uint32_t>(kRimAngles.size());
  const auto vertex = [&](std::uint32_t n, std::uint32_t row) { return top + 2 + n % count * kRows + row; };
  for (std::uint32_t n = 0; n < count; ++n) {
    const Vec3f outwards = unit(cross(corner(n + 1) - corner(n + count - 1), up));
    const Vec3f flat = corner(n) - up * dot(corner(n) - centre, up) + outwards * kMargin;
    for (const float degrees : kRimAngles) {
      const float angle = degrees * std::numbers::pi_v<float> / 180;
      const Vec3f normal = outwards * std::cos(angle) + up * std::sin(angle);
      mesh.vertices.push_back({flat + normal * kHalfThickness, NAN, normal, 1, ring[0]});
    }
    mesh.triangles.push_back({{top, vertex(n, 0), vertex(n + 1, 0)}});
    mesh.triangles.push_back({{top + 1, vertex(n + 1, kRows - 1), vertex(n, kRows - 1)}});
    for (std::uint32_t row = 0; row + 1 < kRows; ++row) {
      mesh.triangles.push_back({{vertex(n, row), vertex(n, row + 1), vertex(n + 1, row + 1)}});
      mesh.triangles.push_back({{vertex(n, row), vertex(n + 1, row + 1), vertex(n + 1, row)}});
    }
  }
}

// The outline of a purine or a pyrimidine, from the atom nearest to the sugar. Nothing if the residue has neither.
std::vector<int> base_outline(const Structure& structure, const std::map<std::string_view, int>& atoms, int sugar) {
  for (const std::vector<std::string_view>& names :
       {std::vector<std::string_view>{"N9", "C8", "N7", "C5", "C6", "N1", "C2", "N3", "C4"},
        {"N1", "C2", "N3", "C4", "C5", "C6"}}) {
    std::vector<int> ring;
    for (const std::string_view name : names)
      if (atoms.contains(name)) ring.push_back(atoms.at(name));
    if (ring.size() < names.size()) continue;
    const auto distance = [&](int atom) { return length(structure.positions[atom] - structure.positions[sugar]); };
    std::ranges::rotate(ring, std::ranges::min_element(ring, {}, distance));  // in pseudouridine that is C5
    return ring;
  }
  return {};
}

void add_chain(SurfaceMesh& mesh, std::span<const Cartoon::Knot> knots, std::span<const PointCharge> atoms) {
  const int last = static_cast<int>(knots.size()) - 1;
  const auto raw = [&](int n) { return atoms[knots[std::clamp(n, 0, last)].atom].position(); };
  std::vector<Vec3f> points;
  std::vector<Vec3f> sides;
  for (int n = 0; n <= last; ++n) {
    // A strand's pleats are ironed out.
    points.push_back(knots[n].fold == Fold::strand ? raw(n) * 0.5F + (raw(n - 1) + raw(n + 1)) * 0.25F : raw(n));
    const Vec3f before = n > 0 ? sides.back() : Vec3f{};
    const Vec3f hint =
        knots[n].side < 0 ? before : atoms[knots[n].side].position() - atoms[knots[n].side_from].position();
    const Vec3f side = square_to(unit(raw(n + 1) - raw(n - 1)), hint);
    sides.push_back(dot(side, before) < 0 ? -side : side);
  }
  // Catmull and Rom's spline, with longer tangents in a helix to keep it round.
  const auto tangent = [&](int n) {
    return (points[std::min(n + 1, last)] - points[std::max(n - 1, 0)]) * (knots[n].fold == Fold::helix ? 0.85F : 0.5F);
  };
  const auto width = [&](int n) {
    return knots[n].nucleic ? kNucleicTube : knots[n].fold == Fold::coil ? kTube : kRibbon;
  };
  const auto is_tip = [&](int n) {
    return knots[n].fold == Fold::strand && (n == last || knots[n + 1].fold != Fold::strand);
  };

  std::vector<Ring> rings;
  for (int n = 0; n < last; ++n) {
    const Vec3f chord = points[n + 1] - points[n];
    const Vec3f square = chord * 3 - tangent(n) * 2 - tangent(n + 1);
    const Vec3f cubic = tangent(n) + tangent(n + 1) - chord * 2;
    for (int step = 0; step < kRingsPerResidue + (n + 1 == last ? 1 : 0); ++step) {
      const float t = static_cast<float>(step) / kRingsPerResidue;
      const Vec3f along = unit(tangent(n) + (square * 2 + cubic * (3 * t)) * t);
      Ring ring{points[n] + (tangent(n) + (square + cubic * t) * t) * t,
                along,
                square_to(along, sides[n] * (1 - t) + sides[n + 1] * t),
                std::lerp(is_tip(n) ? kTube : width(n), width(n + 1), t * t * (3 - 2 * t)),
                knots[n].nucleic ? kNucleicTube : kThickness,
                knots[t < 0.5F ? n : n + 1].atom};
      if (is_tip(n + 1)) {
        if (step == 0) rings.push_back(ring);  // the arrowhead's shoulder
        ring.width = std::lerp(kArrowhead, kTube, t);
      }
      rings.push_back(ring);
    }
  }
  add_tube(mesh, std::move(rings));

  for (int n = 0; n <= last; ++n) {
    if (knots[n].base.empty()) continue;
    add_base(mesh, knots[n].base, atoms);
    const Vec3f end = atoms[knots[n].base[0]].position();
    const Vec3f along = unit(end - points[n]);
    const Vec3f across = square_to(along, {});
    add_tube(mesh, {{points[n], along, across, kStem, kStem, knots[n].base[0]},
                    {end, along, across, kStem, kStem, knots[n].base[0]}});
  }
}

}  // namespace

Cartoon::Cartoon(const Structure& structure, const Mask& drawn) {
  constexpr double kLongestPeptideStep = 4.5, kLongestNucleicStep = 8.5;  // Å between knots
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  const std::vector<Backbone> backbones = backbones_of(structure);
  const std::vector<Fold> folds = secondary_structure(structure);
  std::map<int, std::map<std::string_view, int>> nucleotides;  // each one's atoms, by name
  for (int i = 0; i < std::ssize(structure.atoms); ++i)
    if (const Atom& atom = structure.atoms[i]; kinds[atom.residue] == ResidueKind::nucleic)
      nucleotides[atom.residue][atom.name] = i;
  for (std::size_t r = 0; r < kinds.size(); ++r) {
    const Backbone& own = backbones[r];
    Knot knot{.atom = own.ca, .side = own.c < 0 ? -1 : own.o, .side_from = own.c, .fold = folds[r]};
    if (kinds[r] == ResidueKind::nucleic)
      knot = {
          .atom = own.c4, .base = base_outline(structure, nucleotides[static_cast<int>(r)], own.c1), .nucleic = true};
    if (!is_polymer(kinds[r]) || knot.atom < 0 || !holds(drawn, knot.atom)) continue;
    const Knot* before = chains_.empty() ? nullptr : &chains_.back().back();
    if (before == nullptr || before->nucleic != knot.nucleic ||
        structure.atoms[before->atom].residue + 1 != static_cast<int>(r) ||
        length(structure.positions[before->atom] - structure.positions[knot.atom]) >
            (knot.nucleic ? kLongestNucleicStep : kLongestPeptideStep))
      chains_.emplace_back();
    chains_.back().push_back(std::move(knot));
  }
  std::erase_if(chains_, [](const std::vector<Knot>& chain) { return chain.size() < 2; });
}

SurfaceMesh Cartoon::mesh(std::span<const PointCharge> atoms) const {
  SurfaceMesh result;
  for (const std::vector<Knot>& chain : chains_) add_chain(result, chain, atoms);
  return result;
}

}  // namespace molvolt
