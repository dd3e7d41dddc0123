#include "engine/output/shared_picture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/io/output_file.hpp"
#include "engine/output/file_names.hpp"
#include "engine/output/viewer_scripts.hpp"
#include "engine/output/web_page.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

bool has_extension(const fs::path& path, std::string_view capitals) {
  return in_capitals(path.extension().string()) == capitals;
}

// A script names the file, so its name has only characters that mean nothing in either language.
fs::path beside_script(const fs::path& script, const char* extension) {
  std::string stem = script.stem().string();
  const auto is_odd = [](unsigned char c) { return c > 127 || (std::isalnum(c) == 0 && c != '-'); };
  const bool had_odd = std::ranges::any_of(stem, [&](char c) { return c != '_' && is_odd(c); });
  const unsigned long checksum = checksum_of(stem);  // so that two such names stay different
  std::ranges::replace_if(stem, is_odd, '_');
  return script.parent_path() /
         fmt::format("{}{}-molvolt{}", stem, had_odd ? fmt::format("-{:04x}", checksum & 0xffff) : "", extension);
}

std::vector<std::string> note_left_out(const char* what, std::initializer_list<std::pair<bool, const char*>> parts) {
  std::vector<const char*> names;
  for (const auto& [is_shown, name] : parts)
    if (is_shown) names.push_back(name);
  if (names.empty()) return {};
  return {fmt::format("{} leaves out: {}", what, fmt::join(names, ", "))};
}

std::vector<std::string> export_script(const fs::path& path, const SharedPicture& picture) {
  const ExportSource& source = picture.sides[0];
  const Look& look = source.settings.picture.look;
  if (source.data.surface_scale)
    throw UsageError("a script colours its surface from the map, and this surface shows other values; write .html");
  const fs::path structure_path = beside_script(path, ".pdb"), map_path = beside_script(path, ".dx");
  for (const fs::path& own : {structure_path, map_path}) {
    require_no_input(own, input_files(source.document));
    require_writable(own);
  }
  const bool has_atoms = !source.data.structure->atoms.empty();
  const ViewerScript script(picture, has_atoms ? structure_path.filename().string() : "", map_path.filename().string());
  const std::string text = has_extension(path, ".PML") ? pymol_script(script) : chimerax_script(script);
  const PlacedMap map = map_of(source);
  Structure structure = posed(*source.data.structure, *source.data.atoms, source.centre());
  structure.uncharged = 0;  // so that those atoms are written too
  if (has_atoms) export_structure(structure_path, structure);
  export_map(map_path, map);
  write_file(path, [&](std::ostream& out) { out << text; });

  std::vector<std::string> notes =
      note_left_out("a script", {{picture.sides.size() > 1, "all molecules but the first"},
                                 {look.slice, "the slice"},
                                 {look.clip, "the slice's cut"},
                                 {look.lines, "the field lines"},
                                 {look.dipole, "the dipole"},
                                 {!source.settings.measure.probes.empty(), "the probes"},
                                 {source.data.membrane && look.membrane, "the membrane's disc"}});
  notes.push_back(fmt::format("the script opens {}{}, so keep them together",
                              has_atoms ? structure_path.filename().string() + " and " : "",
                              map_path.filename().string()));
  return notes;
}

}  // namespace

PanelRow SharedPicture::panels() const {
  Sides all;
  for (const ExportSource& side : sides) all.push_back(&side.data);
  return panels_of(all, sides[0].document, sides[0].settings, camera, {.legend = figure.legend});
}

bool is_page_name(const fs::path& path) { return has_extension(path, ".HTML") || has_extension(path, ".HTM"); }
bool is_script_name(const fs::path& path) { return has_extension(path, ".PML") || has_extension(path, ".CXC"); }

std::vector<std::string> export_shared(const fs::path& path, const SharedPicture& picture) {
  if (is_script_name(path)) return export_script(path, picture);
  const std::string page = web_page(picture);
  write_file(path, [&](std::ostream& out) { out << page; });
  const Settings& settings = picture.sides[0].settings;
  const Look& look = settings.picture.look;
  return note_left_out("a web page", {{look.slice && look.arrows, "the slice's arrows"},
                                      {look.slice && picture.sides[0].data.sliced != Sliced::potential, "the slice"},
                                      {look.clip, "the slice's cut"},
                                      {look.dipole, "the dipole"},
                                      {!settings.measure.probes.empty(), "the probes"}});
}

}  // namespace molvolt
