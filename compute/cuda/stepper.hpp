#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <span>

#include "compute/model/dynamics.hpp"
#include "compute/model/topology.hpp"

namespace molvolt::cuda {

std::unique_ptr<Stepper> make_stepper(const Topology& topology, std::span<const Cluster> clusters, Solvent solvent,
                                      cudaStream_t stream);

}  // namespace molvolt::cuda
