// The steps of a job that settle what a picture shows.
#include <fmt/format.h>

#include <algorithm>

#include "compute/core/elements.hpp"
#include "compute/topology/selection.hpp"
#include "engine/operations/job.hpp"
#include "engine/output/annotations.hpp"
#include "engine/output/captions.hpp"
#include "engine/settings/defaults.hpp"
#include "engine/settings/focus.hpp"
#include "engine/settings/further_entries.hpp"
#include "engine/settings/layer_plans.hpp"

namespace molvolt {

void Job::settle_layers() {
  Look& look = settings.picture.look;
  has_own_layers_ = !look.layers.empty() && !is_given("show");
  if (!look.layers.empty() && is_given("show")) {  // what that names is drawn too
    Look switches = look;
    switches.layers.clear();
    const std::vector<Layer> named = layers_of(switches, structure());
    look.layers.insert(look.layers.begin(), named.begin(), named.end());
  }
  if (is_given("pocket") && scene == nullptr) {
    if (!document.map()) default_to_pb();
    if (!is_given("show") && !is_given("layer")) apply_preset(settings, Preset::surface, structure());
  }
  if (scene == nullptr || is_given("show") || is_given("pocket")) take_ligands_out_of_surface(settings, structure());
  settle_b_factor_ranges(look, structure());

  const std::optional<float> slab = look.slab;
  if (look.complementarity && scene == nullptr && !is_given("focus") && !is_given("pocket"))
    focus_if_ligand(look, structure(), settings.selections.part);
  if (is_given("pocket")) show_pocket(settings, structure(), request.pocket);
  if (is_given("focus") && document.entries.size() == 1) select_some(structure(), look.focus);
  if (is_given("focus") && !focus_atoms(structure(), look.focus).empty()) focus_on(look, structure(), look.focus);
  if (is_given("slab")) look.slab = slab;
  if (is_given("slab")) look.clip = false;
  if (request.wants_no_slab || (is_given("clip") && look.clip)) look.slab.reset();
}

void Job::note_picture() {
  const Look& look = settings.picture.look;
  if (const std::string& absent = selected.enclosure.absent; !absent.empty())
    note(fmt::format(
        "the field is without {}, since only molecules with a surface count; --charges all counts everything", absent));
  for (const Index entry : further_entries_shown(settings, document))
    if (const std::string remark = place_on_first(settings, document, entry).remark; !remark.empty()) note(remark);

  const std::string& asked = is_given("pocket") ? request.pocket : look.focus;
  const std::vector<int> focus = focus_atoms(structure(), asked);
  if (!focus.empty() && focus.size() < atoms_in(select_atoms(structure(), asked)).size())
    note(fmt::format("{} selects several groups that lie apart; the picture is of {}", excerpt(asked),
                     describe(structure().residues[structure().atoms[focus[0]].residue])));
  if (!look.hydrogen_bonds.empty() && std::ranges::count(structure().atoms, kHydrogen, &Atom::element) == 0)
    note("the structure has no hydrogens, so no hydrogen bonds are found; --prepare adds them");
  if (annotations_of(structure(), settings.picture).labels.size() == kMostLabels)
    note(fmt::format("only the first {} labels are drawn", kMostLabels));

  const auto has_b_factor = [](const Atom& atom) { return atom.b_factor != 0; };
  for (const Layer& layer : layers_of(look, structure())) {
    if ((layer.colouring == Colouring::b_factor || layer.colouring == Colouring::plddt) &&
        std::ranges::none_of(structure().atoms, has_b_factor))
      note_once(structure().source + " has no B-factors, so the colours by them say nothing");
    if (look.layers.empty() || layer.is_hidden || layer.molecule > 1 || layer.selection.empty()) continue;
    const Mask atoms = atoms_of(layer, structure(), selected.drawn, 0);
    if (std::ranges::count(*atoms, true) == 0 && !atoms_in(select_atoms(structure(), layer.selection)).empty())
      note(fmt::format("the layer {} has only atoms that --draw leaves out, or that --show-solvent adds",
                       excerpt(describe(layer))));
    if (layer.colouring == Colouring::potential && settings.selections.charged.empty() &&
        encloses_part_of_molecule(atoms, structure()))
      note(
          fmt::format("the layer {} has a part of a chain, and the field is of all of it; where that part meets the "
                      "rest, its colours are from inside the molecule and mean nothing",
                      excerpt(describe(layer))));
    if (layer.style == LayerStyle::cartoon && document.entries.size() == 1 &&
        Cartoon(structure(), atoms).chains().empty())
      note(fmt::format("the layer {} draws nothing: a cartoon needs the backbone of two residues in a row",
                       excerpt(describe(layer))));
  }
}

void Job::settle_picture(bool keeps_settings) {
  // A part that nothing uses would still keep every molecule in the field.
  if (!keeps_settings && scene == nullptr && !settings.picture.look.complementarity) settings.selections.part.clear();
  settle_layers();
  settle_field(true);
  if (scene == nullptr || std::ranges::any_of(std::array{"layer", "label", "distance", "focus", "hydrogen-bonds"},
                                              [&](const char* name) { return is_given(name); }))
    require_picture_selections(settings.picture, document, selected);
  note_picture();
}

}  // namespace molvolt
