#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "engine/output/annotations.hpp"
#include "engine/output/shared_picture.hpp"

// Scripts that set up the picture in PyMOL and in ChimeraX. They name atoms by their places in the structure's file, so
// nothing depends on how those programs read a selection. The user's own text appears only escaped, as a label's.
namespace molvolt {

// A ViewerScript is what both scripts say, of the picture's first molecule.
struct ViewerScript {
  using Runs = std::vector<std::pair<int, int>>;  // of atoms, each from its first to its last, counting from 0

  struct Part {
    LayerStyle style;
    Runs atoms;
    std::map<std::uint32_t, Runs> colours;  // none for a surface that has the potential's
    float opacity;
    std::vector<Depiction::MultipleBond> multiple_bonds;
    Runs cut;  // of its atoms, those that the slab takes away
  };

  ViewerScript(const SharedPicture& picture, std::string structure, std::string map);

  bool has_colour_bar() const {
    return picture.sides[0].settings.picture.has_colour_bar && picture.figure.legend && look.has_surface_potential();
  }

  bool labels_hydrogen_bonds() const { return hydrogen_bonds.size() <= kMostBondsWithLengths; }

  const SharedPicture& picture;
  const Look& look;
  std::string structure_file, map_file;  // the first is empty for a map alone
  std::string title;
  std::vector<Part> parts;
  Annotations annotations;
  std::vector<AtomPair> hydrogen_bonds;
  double units_per_kcal;
  glm::dvec3 target;  // the camera's, in the files' coordinates
};

// A ScriptText collects lines.
class ScriptText {
 public:
  template <class... Values>
  void line(fmt::format_string<Values...> pattern, Values&&... values) {
    text += fmt::format(pattern, std::forward<Values>(values)...) + '\n';
  }

  std::string text;
};

// Both programs read a long selection slowly, so it is given in pieces.
std::vector<std::string> in_pieces(const ViewerScript::Runs& runs, std::string (*name)(int first, int last),
                                   const char* joint);

std::string pymol_script(const ViewerScript& script);
std::string chimerax_script(const ViewerScript& script);

}  // namespace molvolt
