#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "compute/cpu/thread_pool.hpp"
#include "compute/model/dynamics.hpp"
#include "compute/model/topology.hpp"

namespace molvolt::cpu {

// Of the loops over all pairs. Bonded terms and the integrator are float64 either way.
enum class Precision : std::uint8_t { float32, float64 };

// The pool, the topology and the clusters must outlive the stepper.
std::unique_ptr<Stepper> make_stepper(ThreadPool& pool, const Topology& topology, std::span<const Cluster> clusters,
                                      Solvent solvent, Precision precision);

}  // namespace molvolt::cpu
