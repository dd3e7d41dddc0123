#pragma once

#include "compute/prepare/draft.hpp"
#include "compute/prepare/moiety.hpp"

namespace molvolt {

// Takes the bonds to a moiety's metals apart, so that its donors keep the electrons, and gives each metal its oxidation
// state as its charge. Throws std::runtime_error if no likely state follows.
void detach_metals(Moiety& moiety);

// Holds each of the draft's restrained metals, and its donors, at the distances and angles that they have.
void restrain_metals(Draft& draft, Topology& topology);

}  // namespace molvolt
