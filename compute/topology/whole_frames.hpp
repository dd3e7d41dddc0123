#pragma once

#include "compute/core/structure.hpp"

namespace molvolt {

// Undoes what wrapping into a periodic box has done, in the first frame and in each later one as it is read: molecules
// become whole, the parts of a complex come together, and the solvent gathers round them. A frame that needs none of
// that stays as it is. What is done goes to the structure's frame notes. Under the first rules it is only noted.
void make_frames_whole(Structure& structure);

// From now on each frame that is read is checked for a bond that is far too long, which goes to the frame notes. So are
// the present positions, if their number in the file is given.
void check_bonds_of_frames(const std::shared_ptr<Structure>& structure, std::optional<Index> first_frame);

}  // namespace molvolt
