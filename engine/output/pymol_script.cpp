#include <fmt/ranges.h>

#include <cctype>

#include "engine/output/viewer_scripts.hpp"

namespace molvolt {
namespace {

using Runs = ViewerScript::Runs;

std::vector<std::string> pymol_ranks(const Runs& runs) {
  return in_pieces(
      runs,
      [](int first, int last) { return first == last ? std::to_string(first) : fmt::format("{}-{}", first, last); },
      "+");
}

// A Python expression for the text. PyMOL's own parser sees the line first, so all that it might act on is escaped.
std::string python_text(std::string_view text) {
  std::string literal;
  for (const unsigned char c : text)
    literal += c < 127 && (std::isalnum(c) != 0 || c == ' ') ? std::string(1, static_cast<char>(c))
                                                             : fmt::format("\\x{:02x}", c);
  return fmt::format(R"(b"{}".decode(errors="replace"))", literal);
}

void add_pymol_part(ScriptText& out, const ViewerScript::Part& part, const std::string& name) {
  constexpr std::array kRepresentations{"surface", "cartoon", "sticks", "sticks", "spheres"};
  out.line("\nselect part, none");
  for (const std::string& ranks : pymol_ranks(part.atoms))
    out.line("select part, part or (molecule and rank {})", ranks);
  out.line("create {0}, part, zoom=0\nas {1}, {0}", name, kRepresentations[static_cast<int>(part.style)]);
  if (part.style == LayerStyle::surface) out.line("flag ignore, {0}, clear\nset surface_mode, 1, {0}", name);
  if (part.style == LayerStyle::sticks) out.line("show nb_spheres, {}", name);
  if (part.style == LayerStyle::balls)
    out.line("show spheres, {0}\nset sphere_scale, 0.22, {0}\nset stick_radius, 0.16, {0}", name);
  for (const Depiction::MultipleBond& bond : part.multiple_bonds)
    out.line("valence {0}, {1} and rank {2}, {1} and rank {3}", bond.sticks, name, bond.first, bond.second);
  // PyMOL's clipping plane would cut the ligand too.
  for (const std::string& ranks : pymol_ranks(part.cut)) out.line("hide everything, {} and rank {}", name, ranks);
  if (part.colours.empty()) out.line("set surface_color, scale, {}", name);
  for (const auto& [colour, runs] : part.colours)
    for (const std::string& ranks : pymol_ranks(runs)) out.line("color 0x{:06x}, {} and rank {}", colour, name, ranks);
  if (part.opacity < 1)
    for (const char* setting : {"transparency", "cartoon_transparency", "stick_transparency", "sphere_transparency"})
      out.line("set {}, {:.2f}, {}", setting, 1 - part.opacity, name);
}

}  // namespace

std::string pymol_script(const ViewerScript& script) {
  const Look& look = script.look;
  const Settings& settings = script.picture.sides[0].settings;
  const SliceColours signs = potential_colours(look);
  const bool is_dark = script.picture.figure.background == Background::dark;
  ScriptText out;
  out.line("# Written by molvolt. Run it as: pymol FILE.pml\n/import os\nset pdb_hetatm_guess_valences, off");
  for (const auto& [file, name] : {std::pair(script.structure_file, "molecule"), {script.map_file, "potential"}})
    if (!file.empty()) out.line(R"(/cmd.load(os.path.join(os.path.dirname(__script__), "{}"), "{}"))", file, name);
  if (!script.structure_file.empty())
    out.line("dss molecule\nhide everything, molecule\n/cmd.set_title(\"molecule\", 1, {})", python_text(script.title));
  const auto rgb = [](const glm::vec3& colour) {
    return fmt::format("[{:.3f}, {:.3f}, {:.3f}]", colour.r, colour.g, colour.b);
  };
  out.line("ramp_new scale, potential, [{:g}, 0, {:g}], [{}, {}, {}]", -look.colour_range * script.units_per_kcal,
           look.colour_range * script.units_per_kcal, rgb(signs.negative), rgb(signs.zero), rgb(signs.positive));
  if (!script.has_colour_bar()) out.line("disable scale");
  // PyMOL can take the potential only on the surface, or one probe radius outside it.
  out.line("set surface_ramp_above_mode, {}\nset solvent_radius, {:g}", settings.measure.surface.offset > 0 ? 1 : 0,
           settings.measure.surface.probe_radius);
  out.line(
      "set stick_radius, 0.22\nset valence, 1\nset valence_mode, 0\nset cartoon_ring_mode, 3\nset cartoon_ring_finder, "
      "2");
  for (std::size_t n = 0; n < script.parts.size(); ++n)
    add_pymol_part(out, script.parts[n], fmt::format("layer_{}", n + 1));

  out.line("\ndelete part");
  const IsoLevels& levels = settings.picture.levels;
  for (const auto& [name, level, colour] :
       {std::tuple("negative", levels.negative, signs.negative), {"positive", levels.positive, signs.positive}})
    if (look.isosurface)
      out.line("isosurface {0}, potential, {1:g}\ncolor 0x{2:06x}, {0}\nset transparency, {3:.2f}, {0}", name,
               level * script.units_per_kcal, code_of(colour), 1 - look.isosurface_opacity);
  for (const auto& [name, pairs] :
       {std::pair("hydrogen_bonds", &script.hydrogen_bonds), {"distances", &script.annotations.distances}})
    for (const auto& [i, j] : *pairs) out.line("distance {}, molecule and rank {}, molecule and rank {}", name, i, j);
  for (const AtomLabel& label : script.annotations.labels)
    out.line(R"(/cmd.alter("molecule and rank {}", "label = text", space=dict(text={})))", label.atom,
             python_text(label.text));
  if (!script.labels_hydrogen_bonds()) out.line("hide labels, hydrogen_bonds");
  if (!script.annotations.distances.empty()) out.line("set dash_color, {}, distances", is_dark ? "white" : "black");
  if (!script.annotations.labels.empty()) out.line("show labels, molecule");
  out.line("set float_labels, on\nset label_color, {}\nset dash_color, 0x{:06x}\nbg_color 0x{:06x}",
           is_dark ? "white" : "black", code_of(kHydrogenBondColour), is_dark ? code_of(kBackgroundColour) : 0xffffff);
  out.line("set ray_interior_color, 0x{:06x}\nset depth_cue, {:d}\nset ambient_occlusion_mode, {:d}",
           code_of(kCapColour), look.depth_cue, look.occlusion && !look.slab);
  out.line("set ambient_occlusion_scale, 15\nset label_size, 20");
  out.line("set label_position, (0, 0, 10)\nset label_position, (1.5, 1, 10), molecule");
  // What is hidden of a surface still shades what is left.
  if (look.slab) out.line("set ray_shadows, off\nset ambient, 0.4");

  constexpr float kMargin = 1.1F;  // for PyMOL's colour bar and labels, which lie over the picture
  const Camera& camera = script.picture.camera;
  const glm::mat3 turn = glm::mat3_cast(camera.turn);
  const glm::vec2 size = script.picture.figure.size;
  const float degrees =
      glm::degrees(2 * std::atan(kMargin * camera.half_side() / camera.distance / std::min(size.x / size.y, 1.0F)));
  const auto reach = static_cast<float>(
      length(script.picture.sides[0].data.grid.last_point() - script.picture.sides[0].data.grid.origin));
  out.line("viewport {}, {}\nset field_of_view, {:.2f}", size.x, size.y, degrees);
  out.line("set_view ({:.6f}, 0, 0, {:.3f}, {:.3f}, {:.3f}, {:.3f}, {:.3f}, {:.3f}, {:.2f})",
           fmt::join(std::span(&turn[0][0], 9), ", "), -camera.distance, script.target.x, script.target.y,
           script.target.z, std::max(camera.distance - reach, 1.0F), camera.distance + reach,
           look.orthographic ? degrees : -degrees);
  return out.text;
}

}  // namespace molvolt
