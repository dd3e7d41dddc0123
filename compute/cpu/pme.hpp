#pragma once

#include <memory>

#include "compute/cpu/static_partition.hpp"

namespace molvolt::cpu {

// Makes the nonbonded forces for a periodic box. T is float or double.
template <class T>
std::unique_ptr<Nonbonded> make_pme(StaticPartition& partition, const System& system);

}  // namespace molvolt::cpu
