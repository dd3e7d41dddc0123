#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/analysis/measures.hpp"
#include "engine/settings/look.hpp"

namespace molvolt::ui {

// The SequenceStrip shows a molecule's chains and ligands in one row of letters. Each residue has the colour of the
// mean potential on its part of the surface.
class SequenceStrip {
 public:
  // A Marks says which residues stand out: the one under the mouse in the picture, and the one to bring into sight.
  struct Marks {
    int hovered = -1, revealed = -1;
    Mask chosen;  // atoms
  };
  // An Action is what the mouse does in the strip.
  struct Action {
    int hovered = -1, double_clicked = -1;
    std::optional<std::vector<int>> chosen;  // residues
  };

  static float height();
  void set_molecule(const Structure& structure);
  bool is_empty() const { return cells_.empty(); }
  Action draw(const Structure& structure, const SurfaceTables* tables, const Look& look, const Marks& marks);

 private:
  struct Cell {
    int residue = -1;  // or none, for a gap or a chain's name
    int atom = -1;     // one of that residue's
    char letter = ' ';
    bool is_numbered = false;
  };

  Action follow_mouse(float width);

  std::vector<Cell> cells_;
  int pressed_ = -1;  // the cell where a drag began
};

}  // namespace molvolt::ui
