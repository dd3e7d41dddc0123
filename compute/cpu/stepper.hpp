#pragma once

#include <cstdint>
#include <memory>

#include "compute/core/dynamics.hpp"
#include "compute/cpu/thread_pool.hpp"

namespace molvolt::cpu {

// This is the precision of the pairs and of Ewald's lattice. Bonded terms and the integrator are float64 either way.
enum class Precision : std::uint8_t { float32, float64 };

// The pool must outlive the stepper.
std::unique_ptr<Stepper> make_stepper(ThreadPool& pool, const System& system, Precision precision);

}  // namespace molvolt::cpu
