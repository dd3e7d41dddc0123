#pragma once

#include "compute/prepare/draft.hpp"

namespace molvolt {

// Warns of overlaps, of bonds that the templates know nothing of, and of bonds that are torn.
void warn_of_contacts(const Draft& draft, Findings& findings);

}  // namespace molvolt
