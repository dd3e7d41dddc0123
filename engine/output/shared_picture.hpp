#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/output/exports.hpp"
#include "engine/output/panels.hpp"

// A picture in a form that another program draws: a web page, or a script for PyMOL or ChimeraX.
namespace molvolt {

// A SharedPicture is all that those files are made from.
struct SharedPicture {
  std::vector<ExportSource> sides;  // as in Sides
  Camera camera;
  FigureSettings figure;

  PanelRow panels() const;
};

bool is_page_name(const std::filesystem::path& path);    // .html
bool is_script_name(const std::filesystem::path& path);  // .pml or .cxc

// Writes the page; or the script, with the structure and the map beside it. Returns what the user should know.
std::vector<std::string> export_shared(const std::filesystem::path& path, const SharedPicture& picture);

}  // namespace molvolt
