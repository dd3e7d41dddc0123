#pragma once

#include <string>

#include "compute/core/errors.hpp"
#include "compute/core/structure.hpp"

// Checks that coordinates belong to a topology. Each throws if they do not.
namespace molvolt {

// A WrongAtomCount is thrown for coordinates of more or fewer atoms than their topology has. A caller may then try them
// with a prepared or solvated structure.
class WrongAtomCount : public InputError {
 public:
  WrongAtomCount(const std::string& place, Index found, const Structure& topology);
  Index count;
};

// `place` is a file, or FILE:LINE.
void require_atom_count(const Structure& topology, const std::string& place, Index count);

// For coordinates whose atoms have names. Programs name hydrogens and ions differently, so only the elements must
// agree.
void require_same_atoms(const Structure& topology, const Structure& coordinates);

// For a topology that has just got its positions from `file`. It refuses them only if many bonds are stretched.
void require_plausible_bonds(const Structure& structure, const std::string& file);

// A structure with the first of a binary file's frames, and `frames` to read the others. It reads the last too, so that
// a file that is cut off is refused now.
Structure first_of(const std::shared_ptr<Trajectory>& frames, Index count, const std::string& file,
                   const Structure& topology);

// Refuses a coordinate that is not finite, or is past the limit.
void require_usable(std::span<const Vec3d> positions, const std::string& file, Index frame);

}  // namespace molvolt
