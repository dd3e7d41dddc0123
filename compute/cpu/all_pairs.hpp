#pragma once

#include <memory>

#include "compute/cpu/static_partition.hpp"

namespace molvolt::cpu {

// Makes the nonbonded forces for vacuum or implicit water. T is float or double.
template <class T>
std::unique_ptr<Nonbonded> make_all_pairs(StaticPartition& partition, const System& system);

}  // namespace molvolt::cpu
