#include "compute/analysis/probes.hpp"

#include <algorithm>
#include <numeric>

#include "compute/field/summation.hpp"
#include "compute/ops/device_op.hpp"

namespace molvolt {
namespace {

template <class Element>
Index bytes_of(const std::vector<Element>& elements) {
  return std::ssize(elements) * Index{sizeof(Element)};
}

}  // namespace

Prober::Prober(Device& device, const Structure& structure, std::span<const Vec3d> points)
    : device_(device),
      structure_(structure),
      points_(points),
      charges_(device.allocate(std::ssize(structure.atoms) * Index{sizeof(PointCharge)})),
      centred_points_(device.allocate(std::ssize(points) * Index{sizeof(Vec3f)})),
      readings_(device.allocate(std::ssize(points) * Index{sizeof(Reading)})) {}

std::vector<Reading> Prober::read(std::span<const Vec3d> positions, const PairPotential& potential) {
  const std::vector<PointCharge> charges = centred_charges(structure_, positions);
  // Rounded as the atoms are, so that a point on an atom feels no field from that atom.
  const Vec3d centre = centre_of(structure_, positions);
  std::vector<Vec3f> points(points_.size());
  std::ranges::transform(points_, points.begin(), [&](const Vec3d& point) { return (point - centre).as<float>(); });

  device_.copy(charges_.get(), charges.data(), bytes_of(charges));
  device_.copy(centred_points_.get(), points.data(), bytes_of(points));
  device_.probe({static_cast<const PointCharge*>(charges_.get()), structure_.charged(),
                 static_cast<const Vec3f*>(centred_points_.get()), std::ssize(points), potential,
                 static_cast<Reading*>(readings_.get())});
  std::vector<Reading> readings(points.size());
  device_.copy(readings.data(), readings_.get(), bytes_of(readings));
  return readings;
}

std::optional<Reading> read_from(const Map& map, const Vec3d& point) {
  Reading reading;
  ReadMap{{map.values.data(), map.grid}, point, &reading}(0);
  return std::isnan(reading.potential) ? std::nullopt : std::optional(reading);
}

ProbeResult locate(const Probe& probe, std::span<const PointCharge> atoms, const Vec3d& centre) {
  if (probe.atoms.empty()) return {probe, probe.point - centre};
  const Vec3d first = atoms[probe.atoms.front()].position().as<double>();
  const Vec3d bond = atoms[probe.atoms.back()].position().as<double>() - first;
  return {probe, first + bond * 0.5, length(bond) > 0 ? std::optional(bond * (1 / length(bond))) : std::nullopt};
}

LeftOut left_out_by(const Probe& probe, const Structure& structure, bool feels_own_residue) {
  LeftOut left_out{.atoms = probe.atoms};
  for (const int atom : probe.atoms)
    if (!feels_own_residue) left_out.residues.push_back(structure.atoms[atom].residue);
  return left_out;
}

LeftOut LeftOut::for_counterpart(const Counterpart& other) const {
  LeftOut theirs{.residues = residues};
  for (const int atom : atoms)
    if (const auto found = std::ranges::find(other.sources, atom); found != other.sources.end())
      theirs.atoms.push_back(static_cast<int>(found - other.sources.begin()));
  return theirs;
}

std::vector<Reading> ShareReader::read(const Structure& structure, const PointCharge* charges,
                                       const PairPotential& potential, const Vec3d& position, const LeftOut& left_out) {
  const Index count = std::ssize(structure.atoms);
  device_.apply({ReadShares{{charges, count, point_.upload(std::array{position.as<float>()}), 1, potential,
                             readings_.resize(count)}}},
                count);
  std::vector<Reading> of_atoms = readings_.download();
  for (const int atom : left_out.atoms) of_atoms[atom] = {};
  std::vector<Reading> shares(structure.residues.size());
  for (Index i = 0; i < count; ++i)
    shares[structure.atoms[i].residue] = shares[structure.atoms[i].residue] + of_atoms[i];
  for (const int residue : left_out.residues) shares[residue] = {};
  return shares;
}

Reading ShareReader::read(const MapView& map, const Vec3d& position) {
  device_.apply({ReadMap{map, position, readings_.resize(1)}}, 1);
  return readings_.download()[0];
}

Reading total(std::span<const Reading> shares) { return std::accumulate(shares.begin(), shares.end(), Reading{}); }

}  // namespace molvolt
