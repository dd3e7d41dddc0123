#include "compute/field/surface_builder.hpp"

#include <utility>

#include "compute/core/errors.hpp"

namespace molvolt {

SurfaceBuilder::SurfaceBuilder(PbDevice& on)
    : on_(on),
      bounds_(on.device),
      atoms_(on.device),
      around_arcs_(on.device),
      runs_(on.device),
      overlaps_(on),
      arcs_(on) {}

SphereCells SurfaceBuilder::sort(Sorted& sorted, SphereCells cells) {
  const Index count = sorted.unsorted.size();
  const Index columns = Index{cells.shape.x} * cells.shape.y, all = columns * cells.shape.z;
  int* free = sorted.numbers.resize(2 * all + 1 + columns + cells.shape.x + 2 * count);
  on_.fill(free, all + columns + cells.shape.x);
  const auto take = [&](Index size) { return std::exchange(free, free + size); };
  const CellSort job{.cells = cells,
                     .unsorted = sorted.unsorted.data(),
                     .in_cell = take(all),
                     .in_column = take(columns),
                     .in_plane = take(cells.shape.x),
                     .starts = take(all + 1),
                     .placed = take(count),
                     .sorted = sorted.spheres.resize(count),
                     .numbers = take(count)};
  on_.kernels->apply(CountInCells{job}, count);
  on_.kernels->apply(StartCells{job}, columns);
  on_.kernels->apply(PlaceInCells{job}, count);
  on_.kernels->apply(OrderInCells{job}, count);
  cells.spheres = job.sorted;
  cells.atoms = job.numbers;
  cells.starts = job.starts;
  return cells;
}

// The overlaps take 800 bytes an atom, so a large molecule goes in batches.
void SurfaceBuilder::find_arcs(const SphereCells& grown, Index spheres) {
  constexpr Index kBatch = 32768;
  arcs_.collect(4 * spheres + 1024, [&](const AppendList<ProbeArc>& arcs) {
    for (Index first = 0; first < spheres; first += kBatch) {
      const Index count = std::min(kBatch, spheres - first);
      const OverlapOps batch{grown, static_cast<int>(first), runs_.resize(count)};
      overlaps_.collect(100 * count, [&](const AppendList<Overlap>& overlaps) {
        on_.kernels->apply(ListOverlaps{batch, overlaps}, count);
      });
      on_.kernels->apply(FindArcs{batch, overlaps_.data(), arcs}, overlaps_.size());
    }
  });
}

void SurfaceBuilder::build(const ChargeSet& charges, double probe_radius) {
  const Index count = charges.size();
  const auto probe = static_cast<float>(probe_radius);
  if (charges.radii().size() != count) throw std::logic_error("the atoms were given no radii");
  const Index each = std::max<Index>(ceil_div(count, 4096), 8), runs = ceil_div(count, each);
  on_.kernels->apply(GrowAtoms{charges.on_device().data(), charges.radii().data(), count, each, probe,
                               atoms_.unsorted.resize(count), bounds_.resize(runs)},
                     runs);
  AtomBounds bounds;
  for (const AtomBounds& some : bounds_.download()) bounds.add(some);
  if (!std::isfinite(bounds.checksum)) throw AtomError("a position or a charge is not a finite number");
  if (bounds.largest_radius == 0)
    throw AtomError("no atom has a radius, so the molecule has no surface; --radii mbondi2 gives them by element");
  box_ = {bounds.low.as<double>(), bounds.high.as<double>()};
  largest_radius_ = bounds.largest_radius;

  const SphereCells grown = sort(atoms_, cells_around(box_.low, box_.high, bounds.largest_radius + probe, count));
  arcs_.resize(0);
  if (probe > 0) find_arcs(grown, count);
  on_.kernels->apply(BoundArcs{arcs_.data(), around_arcs_.unsorted.resize(arcs_.size())}, arcs_.size());
  const SphereCells arc_cells = sort(around_arcs_, cells_around(box_.low, box_.high, probe + kLongestArc / 2, count));
  surface_ = {grown, arc_cells, arcs_.data(), probe};

  if (!charges.has_point_charges()) return;
  const Index stray = on_.reduce(0xff, [&](unsigned* first) {
    on_.kernels->apply(FindStrayCharge{surface_, atoms_.unsorted.data(), first}, count);
  });
  if (stray < count)
    throw AtomError(stray,
                    "has a charge and no radius, and lies outside the molecule; give it a radius, as --radii "
                    "mbondi2 does");
}

Index SurfaceBuilder::bytes() const {
  Index sum = runs_.bytes() + overlaps_.bytes() + arcs_.bytes();
  for (const Sorted* sorted : {&atoms_, &around_arcs_})
    sum += sorted->unsorted.bytes() + sorted->spheres.bytes() + sorted->numbers.bytes();
  return sum;
}

}  // namespace molvolt
