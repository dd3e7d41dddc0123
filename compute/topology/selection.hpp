#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compute/core/errors.hpp"
#include "compute/core/mask.hpp"
#include "compute/core/structure.hpp"

// The selection language; docs/selections.md describes it.
namespace molvolt {

// A SelectionError reports a fault in a selection's text. Its message repeats the text, with a mark under the fault.
class SelectionError : public UsageError {
 public:
  SelectionError(std::string_view text, std::size_t place, const std::string& problem);
  std::size_t place() const { return place_; }  // in bytes
  const char* problem() const { return problem_.what(); }

 private:
  std::size_t place_;
  std::runtime_error problem_;
};

// A flag for each atom, by the first frame's positions. An empty text selects all.
std::vector<bool> select_atoms(const Structure& structure, std::string_view text);

// Refuses a selection of no atoms. An empty text gives a null mask.
Mask select_some(const Structure& structure, std::string_view text);

std::vector<bool> guide_atoms(const Structure& structure);  // each Cα and C4'; with fewer than three, all atoms

// Texts that select this residue, or this atom alone. They go by names where they can, so they outlast a change of pH.
std::string selection_of(const Residue& residue);
std::string selection_of(const Structure& structure, int atom);

// Whether the selected atoms can change as they move.
bool looks_at_positions(std::string_view text);

std::vector<int> atoms_in(const std::vector<bool>& flags);

}  // namespace molvolt
