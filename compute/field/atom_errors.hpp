#pragma once

#include "compute/core/errors.hpp"
#include "compute/core/structure.hpp"

namespace molvolt {

// Does a solver's work, and names the file and the atom in what it says of them.
template <class Work>
auto naming_atoms(const Structure& structure, Work work) {
  try {
    return work();
  } catch (const AtomError& error) {
    throw InputError(structure.source,
                     error.atom < 0 ? error.what() : describe_atom(structure, error.atom) + " " + error.what());
  }
}

}  // namespace molvolt
