#include <fmt/ranges.h>

#include <set>

#include "compute/io/json.hpp"
#include "engine/output/viewer_scripts.hpp"

namespace molvolt {
namespace {

using Runs = ViewerScript::Runs;

std::string chimerax_atom(int atom) { return fmt::format("#1@@serial_number={}", atom + 1); }

void chimerax_select(ScriptText& out, const Runs& runs) {
  const auto name = [](int first, int last) {
    return first == last ? chimerax_atom(first)
                         : fmt::format("(#1@@serial_number>={} & #1@@serial_number<={})", first + 1, last + 1);
  };
  out.line("select clear");
  for (const std::string& piece : in_pieces(runs, name, " | ")) out.line("select add {}", piece);
}

// Between double quotes, ChimeraX takes a backslash's escapes and nothing else. A command ends with its line.
std::string chimerax_text(const std::string& text) {
  std::string quoted = "\"";
  for (const unsigned char c : Json::parse(to_text(text)).get<std::string>()) {  // which makes it valid UTF-8
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c < ' ' || c == 127 ? ' ' : static_cast<char>(c);
  }
  return quoted + '"';
}

void add_chimerax_part(ScriptText& out, const ViewerScript::Part& part, const std::string& colour_from_map) {
  constexpr std::array kStyles{"", "", "stick", "ball", "sphere"};
  const char target = part.style == LayerStyle::surface ? 's' : part.style == LayerStyle::cartoon ? 'c' : 'a';
  out.line("");
  chimerax_select(out, part.atoms);
  if (target == 's') out.line("surface enclose sel replace false");
  if (target == 'c') out.line("cartoon sel\nshow sel & nucleic atoms\nnucleotides sel tube/slab shape box");
  if (target == 'a') out.line("show sel atoms\nstyle sel {}", kStyles[static_cast<int>(part.style)]);
  if (part.colours.empty()) out.line("{}", colour_from_map);
  for (const auto& [colour, runs] : part.colours) {
    chimerax_select(out, runs);
    out.line("color sel #{:06x} target {}{}", colour, target, target == 'c' ? "f" : "");  // f: the bases' plates
  }
  if (part.opacity == 1) return;
  chimerax_select(out, part.atoms);
  out.line("transparency sel {:.0f} target {}", 100 * (1 - part.opacity), target);
}

}  // namespace

std::string chimerax_script(const ViewerScript& script) {
  const Look& look = script.look;
  const Settings& settings = script.picture.sides[0].settings;
  const SliceColours signs = potential_colours(look);
  const bool is_dark = script.picture.figure.background == Background::dark;
  const char* ink = is_dark ? "white" : "black";
  const double range = look.colour_range * script.units_per_kcal;
  const int map = script.structure_file.empty() ? 1 : 2;
  ScriptText out;
  out.line("# Written by molvolt. Open it in ChimeraX while no other model is open.");
  if (map == 2) out.line("open ./{} autoStyle false\nhide #1 atoms\nhide #1 cartoons", script.structure_file);
  out.line("open ./{}", script.map_file);
  const IsoLevels& levels = settings.picture.levels;
  out.line("volume #{} style surface step 1 level {:g} color #{:06x} level {:g} color #{:06x} transparency {:.2f}", map,
           levels.negative * script.units_per_kcal, code_of(signs.negative), levels.positive * script.units_per_kcal,
           code_of(signs.positive), 1 - look.isosurface_opacity);
  if (!look.isosurface) out.line("volume #{} hide", map);
  const std::string colour_from_map = fmt::format(
      "color electrostatic sel map #2 palette {:g},#{:06x}:0,#{:06x}:{:g},#{:06x} offset {:g}", -range,
      code_of(signs.negative), code_of(signs.zero), range, code_of(signs.positive), settings.measure.surface.offset);
  for (const ViewerScript::Part& part : script.parts) add_chimerax_part(out, part, colour_from_map);

  out.line("\nselect clear");
  std::set<AtomPair> measured;  // a pair that is measured twice is an error there
  for (const auto& [pairs, colour] : {std::pair(&script.annotations.distances, std::string(ink)),
                                      {&script.hydrogen_bonds, fmt::format("#{:06x}", code_of(kHydrogenBondColour))}})
    for (const auto& [i, j] : *pairs)
      if (measured.insert({std::min(i, j), std::max(i, j)}).second)
        out.line("distance {} | {} color {} decimalPlaces 1", chimerax_atom(i), chimerax_atom(j), colour);
  for (const AtomLabel& label : script.annotations.labels)
    out.line("label {} residues text {} color {}", chimerax_atom(label.atom), chimerax_text(label.text), ink);
  if (!script.title.empty())
    out.line("2dlabels text {} xpos 0.03 ypos 0.93 color {}", chimerax_text(script.title), ink);
  if (script.has_colour_bar())
    out.line("key #{:06x}:{:g} #{:06x}:0 #{:06x}:{:g} pos 0.35,0.06 size 0.3,0.04", code_of(signs.negative), -range,
             code_of(signs.zero), code_of(signs.positive), range);
  out.line("set bgColor #{:06x}\nlighting {} depthCue {}\ngraphics silhouettes true",
           is_dark ? code_of(kBackgroundColour) : 0xffffff, look.occlusion ? "soft" : "simple", look.depth_cue);

  // Its camera's matrix goes from the view to the scene, by rows. Its field of view is the width's.
  const Camera& camera = script.picture.camera;
  const glm::dmat3 turn = glm::mat3_cast(camera.turn);
  const glm::dvec3 eye = script.target + glm::dvec3(0, 0, camera.distance) * turn;
  std::vector<double> matrix;
  for (int row = 0; row < 3; ++row) matrix.insert(matrix.end(), {turn[row][0], turn[row][1], turn[row][2], eye[row]});
  const glm::vec2 size = script.picture.figure.size;
  out.line("windowsize {} {}", size.x, size.y);
  out.line("camera mono fieldOfView {:.2f}",
           glm::degrees(2 * std::atan(camera.half_side() / camera.distance * std::max(size.x / size.y, 1.0F))));
  const std::string target = fmt::format("{:.3f},{:.3f},{:.3f}", script.target.x, script.target.y, script.target.z);
  out.line("view matrix camera {:.6f}\ncofr {}", fmt::join(matrix, ","), target);
  if (look.orthographic) out.line("camera ortho");
  if (look.slab) out.line("clip front {:g} position {}", -*look.slab, target);
  if (look.slab && look.has_surface() && !look.has_cartoon())
    out.line("clip model #!1 false");  // only surfaces are cut
  return out.text;
}

}  // namespace molvolt
