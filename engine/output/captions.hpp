#pragma once

#include <string>

#include "engine/input/document.hpp"
#include "engine/pipeline/render_data.hpp"
#include "engine/settings/settings.hpp"

// What a result is, in words.
namespace molvolt {

// A Caption says in words what a picture or an exported file shows.
struct Caption {
  std::string title;
  std::string model;
  std::string quantity;  // as "Potential"
};

// `other` is what the picture's molecule is compared with, if anything.
Caption caption_of(const RenderData& data, const Document& document, const Settings& settings,
                   const Counterpart* other);

// What else a picture's reader must know: the isosurfaces' levels, and any atoms with no charges. A line for each.
std::string describe_drawing(const RenderData& data, const Settings& settings);

// A methods text for a paper: force field, model, grid, and what was left out. `absent` is an Enclosure's.
std::string methods_of(const Document& document, const Settings& settings, const Pose& pose, const Grid& grid,
                       std::optional<Method> method, const Counterpart* other, Index samples,
                       const std::string& absent);

// As "the multilevel sum, with an error of 1.2e-05 on sample points".
std::string describe_sum(const SolveReport& report);

// What a surface's value is, to go before its atom's name: "1.4 Å outside the surface of".
std::string describe_surface_reading(const RenderData& data, const Settings& settings);

std::string name_atom(const Structure& structure, int atom);  // as "OE1 of GLU A:35"
std::string name_probe(const Structure& structure, const Probe& probe);
std::string signed_figure(double value);  // three digits, or the whole part if that has more

}  // namespace molvolt
