#pragma once

#include <memory>

#include "compute/cpu/crew.hpp"

namespace molvolt::cpu {

// In a periodic box, for float or double.
template <class T>
std::unique_ptr<Nonbonded> make_pme(Crew& crew, const System& system);

}  // namespace molvolt::cpu
