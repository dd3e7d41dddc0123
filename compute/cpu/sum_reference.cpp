#include "compute/cpu/sum.hpp"
#include "compute/ops/probe_ops.hpp"
#include "compute/physics/dispatch.hpp"
#include "compute/physics/formulas.hpp"

namespace molvolt::cpu {

double potential_at(std::span<const PointCharge> charges, const PairPotential& potential, const Vec3d& point) {
  double sum = 0;
  with_law(potential.law, [&](auto law) {
    for (const PointCharge& atom : charges) {
      const Vec3d d = point - atom.position().as<double>();
      sum += pair_potential<law.value, double>(atom.charge, dot(d, d) + kSoftening, potential.kappa);
    }
  });
  return potential.prefactor * sum;
}

void sum_reference(ThreadPool& pool, const SumJob& job) {
  const Grid& grid = job.grid;
  const std::span charges(job.charges, job.charge_count);
  pool.run(grid.shape.x * grid.shape.y, [&](Index row) {
    for (Index at = row * grid.shape.z; at < (row + 1) * grid.shape.z; ++at)
      job.store(at, static_cast<float>(potential_at(charges, job.potential, grid.point(at))));
  });
}

void probe(ThreadPool& pool, const ProbeJob& job) {
  with_law(job.potential.law, [&](auto law) {
    pool.run(job.point_count, [&](Index point) { job.readings[point] = partial_reading<law.value>(job, point, 0, 1); });
  });
}

}  // namespace molvolt::cpu
