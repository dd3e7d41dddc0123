#pragma once

#include <memory>

#include "compute/cpu/static_partition.hpp"

namespace molvolt::cpu {

// In vacuum or implicit water, for float or double.
template <class T>
std::unique_ptr<Nonbonded> make_all_pairs(StaticPartition& partition, const System& system);

}  // namespace molvolt::cpu
