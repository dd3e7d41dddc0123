#pragma once

#include <string>
#include <vector>

#include "engine/input/document.hpp"
#include "engine/output/framing.hpp"
#include "engine/output/palette.hpp"

// How a picture is divided into panels, and what is written round them.
namespace molvolt {

// A Panel is one picture of a row.
struct Panel {
  std::vector<int> sides;  // those that it draws
  Camera camera;
  Look look;
  std::string title;
  std::string caption;  // what holds for this panel and not for all
};

// A PanelRow is a whole picture: its panels, and below them the keys and the caption that they share.
struct PanelRow {
  std::vector<Panel> panels;
  std::vector<ColourKey> keys;
  std::string caption;
};

// Of the figure's settings, only the legend and the panels count.
PanelRow panels_of(const Sides& sides, const Document& document, const Settings& settings, const Camera& camera,
                   const FigureSettings& figure);

}  // namespace molvolt
