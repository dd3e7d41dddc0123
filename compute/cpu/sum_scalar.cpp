// The textbook loop: one core, one point and one atom at a time, in single precision.
#include "compute/cpu/sum.hpp"
#include "compute/physics/dispatch.hpp"
#include "compute/physics/formulas.hpp"

namespace molvolt::cpu {
namespace {

float inv_sqrt(float x) { return 1 / std::sqrt(x); }
float reciprocal(float x) { return 1 / x; }
float exp_of(float x) { return std::exp(x); }

#include "compute/physics/pair_potential.inc"

}  // namespace

void sum_scalar(const SumJob& job) {
  const auto kappa = static_cast<float>(job.potential.kappa);
  with_law(job.potential.law, [&](auto law) {
    for (Index at = 0; at < job.grid.points(); ++at) {
      const Vec3f point = job.grid.point(at).as<float>();
      float sum = 0;
      for (const PointCharge& atom : std::span(job.charges, job.charge_count)) {
        const Vec3f d = point - atom.position();
        sum += cpu::pair_potential<law.value>(atom.charge, dot(d, d) + static_cast<float>(kSoftening), kappa);
      }
      job.store(at, static_cast<float>(job.potential.prefactor) * sum);
    }
  });
}

}  // namespace molvolt::cpu
