#include "compute/analysis/probes.hpp"

#include <algorithm>
#include <numeric>

#include "compute/core/errors.hpp"
#include "compute/ops/device_op.hpp"

namespace molvolt {
namespace {

// What takes the left-out atoms' own Coulomb potential out of a reading in the molecule. The solvent's answer to them
// stays in it.
Reading without_own_charges(const Vec3d& point, Field& field, const FieldTask& task, const Structure& structure,
                            const LeftOut& left_out) {
  if (left_out.atoms.empty() && left_out.residues.empty()) return {};
  const std::vector<float>& radii = *field.radii(task.potential.pb.radii);
  const std::vector<PointCharge> atoms = field.charges().download();
  std::vector<PointCharge> own;
  bool is_inside = false;
  for (int i = 0; i < std::ssize(atoms); ++i) {
    const double distance = length(point - atoms[i].position().as<double>());
    is_inside = is_inside || distance < radii[i] || (distance == 0 && atoms[i].charge != 0);
    if (atoms[i].charge != 0 &&
        std::ranges::count(left_out.atoms, i) + std::ranges::count(left_out.residues, structure.atoms[i].residue) > 0)
      own.push_back(atoms[i]);
  }
  if (!own.empty() && !is_inside)
    throw UsageError(
        "a probe lies between two atoms and outside the molecule, where the pb model cannot leave their "
        "charges out; probe that point itself");
  const Vec3f at = point.as<float>();
  const PairPotential opposite{PairLaw::vacuum, -kCoulomb / task.potential.pb.inner_dielectric};
  return partial_reading<PairLaw::vacuum>({own.data(), std::ssize(own), &at, 1, opposite, nullptr}, 0, 0, 1);
}

}  // namespace

std::optional<Reading> read_from(const Map& map, const Vec3d& point) {
  Reading reading;
  ReadMap{{map.values.data(), map.grid}, &point, &reading}(0);
  return std::isnan(reading.potential) ? std::nullopt : std::optional(reading);
}

ProbeResult locate(const Probe& probe, std::span<const PointCharge> atoms, const Vec3d& centre) {
  if (probe.atoms.empty()) return {probe, probe.point - centre};
  const Vec3d first = atoms[probe.atoms.front()].position().as<double>();
  const Vec3d bond = atoms[probe.atoms.back()].position().as<double>() - first;
  return {probe, first + bond * 0.5, length(bond) > 0 ? std::optional(bond * (1 / length(bond))) : std::nullopt};
}

LeftOut left_out_by(const Probe& probe, const Structure& structure, bool feels_own_residue, int bonds) {
  LeftOut left_out{.atoms = probe.atoms};
  for (int step = 0; step < bonds && !probe.atoms.empty(); ++step) {
    const std::vector<int> reached = left_out.atoms;
    for (const auto& [i, j, order] : structure.bonds) {
      for (const auto& [from, to] : {std::pair(i, j), {j, i}})
        if (std::ranges::count(reached, from) > 0 && std::ranges::count(left_out.atoms, to) == 0)
          left_out.atoms.push_back(to);
    }
  }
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

void ProbeReader::read(ProbeResult& result, Field& field, const FieldTask& task, const Structure& structure,
                       const LeftOut& left_out) {
  const std::optional<SumTask> sum = task.pair_sum();
  if (!sum) {
    result.reading = field.read(task, {&result.position, 1})[0];
    if (!task.file_map && task.potential.has_boundary())
      result.reading = result.reading + without_own_charges(result.position, field, task, structure, left_out);
    return;
  }
  const Index count = std::ssize(structure.atoms);
  device_.apply(
      {ReadShares{{field.charges().on_device().data(), count, point_.upload(std::array{result.position.as<float>()}), 1,
                   sum->potential, readings_.resize(count)}}},
      count);
  std::vector<Reading> of_atoms = readings_.download();
  for (const int atom : left_out.atoms) of_atoms[atom] = {};
  std::vector<Reading>& shares = result.shares;
  shares.assign(structure.residues.size(), {});
  for (Index i = 0; i < count; ++i)
    shares[structure.atoms[i].residue] = shares[structure.atoms[i].residue] + of_atoms[i];
  for (const int residue : left_out.residues) shares[residue] = {};
  result.reading = std::accumulate(shares.begin(), shares.end(), Reading{});
}

}  // namespace molvolt
