// The list of layers, and that of the scene's molecules.
#include <fmt/format.h>

#include <algorithm>

#include "app/panels/panels.hpp"
#include "app/panels/picture_panels.hpp"
#include "app/panels/widgets.hpp"
#include "compute/topology/selection.hpp"
#include "engine/settings/layer_plans.hpp"

namespace molvolt::ui {
namespace {

void style_combo(Layer& layer) {
  if (!begin_combo("##style", kLayerStyles[static_cast<int>(layer.style)].name, "How these atoms are drawn.")) return;
  for (const auto& [style, name, explanation] : kLayerStyles) {
    if (combo_entry(name, style == layer.style)) {
      if (layer.colouring == usual_layer(layer.style, "").colouring) layer.colouring = usual_layer(style, "").colouring;
      layer.style = style;
      if (!layer.draws_atoms()) layer.hydrogens = Hydrogens::polar;
    }
    tooltip(explanation);
  }
  end_combo();
}

void colouring_combo(Layer& layer) {
  if (!begin_combo("##colour", name_colouring(layer).c_str(), "What the colours show.", ImGuiComboFlags_HeightLargest))
    return;
  const auto offer = [&](const char* name, Colouring colouring, std::optional<std::uint32_t> colour) {
    if (!combo_entry(name, name == name_colouring(layer))) return;
    layer.colouring = colouring;
    layer.colour = colour;
    layer.b_factors.reset();
  };
  if (layer.style == LayerStyle::surface) offer("potential", Colouring::potential, std::nullopt);
  for (const auto& [colouring, name, explanation] : kColourings) {
    offer(name, colouring, std::nullopt);
    tooltip(explanation);
  }
  ImGui::Separator();
  for (const auto& [code, name, explanation] : kNamedColours) offer(name, Colouring::plain, code);
  end_combo();
}

// Those that are less often wanted.
void more_layer_rows(Layer& layer, Index molecules) {
  slider("Opacity", layer.opacity, {5, 100, "%.0f %%"}, "How much it hides.", 100);
  if (layer.draws_atoms()) choose("Hydrogens", kHydrogens, layer.hydrogens);
  if (layer.colouring == Colouring::element &&
      begin_combo(
          row("Carbon").c_str(),
          layer.colour ? name_colouring({.colouring = Colouring::plain, .colour = layer.colour}).c_str() : "usual",
          "The colour of the carbons, or of a cartoon's backbone.")) {
    if (combo_entry("usual", !layer.colour)) layer.colour.reset();
    for (const auto& [code, name, explanation] : kNamedColours)
      if (combo_entry(name, layer.colour == code)) layer.colour = code;
    end_combo();
  }
  if (molecules > 1)
    slider("Molecule", layer.molecule, {0, static_cast<double>(molecules), layer.molecule == 0 ? "all" : "%.0f"},
           "The molecule that this layer draws, by its place in the list.");
}

// Returns whether to remove it.
bool layer_row(Layer& layer, const Document& document) {
  const float gap = em(0.2F);
  bool is_shown = !layer.is_hidden;
  checkbox("##shown", is_shown, "Draw this layer.");
  layer.is_hidden = !is_shown;
  ImGui::SameLine(0, gap);
  ImGui::SetNextItemWidth(em(5.2F));
  style_combo(layer);
  ImGui::SameLine(0, gap);
  ImGui::SetNextItemWidth(-2 * (ImGui::GetFrameHeight() + gap));
  colouring_combo(layer);
  ImGui::SameLine(0, gap);
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
  const ImGuiID key = ImGui::GetID("is open");
  bool is_open = ImGui::GetStateStorage()->GetBool(key);
  is_open = is_open != button("…", ImGui::GetFrameHeight(), "Opacity, hydrogens and carbon.");
  ImGui::GetStateStorage()->SetBool(key, is_open);
  ImGui::SameLine(0, gap);
  const bool is_removed = button("×", ImGui::GetFrameHeight(), "Remove this layer.");
  ImGui::PopStyleVar();
  checked_field(
      "of", layer.selection, "all",
      "The atoms of this layer, as: polymer, chain A, ligand, plddt > 70. Enter applies it.",
      [&](const std::string& words) {
        const auto has_some = [&](const Entry& entry) {
          return !atoms_in(select_atoms(*entry.molecule, words)).empty();
        };
        if (std::ranges::none_of(document.entries, has_some)) select_some(*document.molecule(), words);
      },
      ImGui::GetStyle().WindowPadding.x + ImGui::GetFrameHeight() + gap);
  if (is_open) more_layer_rows(layer, std::ranges::count(document.entries, false, &Entry::is_compared_file));
  return is_removed;
}

void whole_field_row(const PictureContext& context) {
  std::string& charged = context.settings.selections.charged;
  if (context.absent.empty() && charged != "all") return;
  bool counts_all = charged == "all";
  checkbox(
      "Count what has no surface in the field", counts_all,
      "A surface is coloured from just outside it, where a ligand or a partner lies. So those are usually left out "
      "of the field, which is then the one that they feel as they bind.");
  if (counts_all != (charged == "all")) charged = counts_all ? "all" : "";
}

}  // namespace

void layer_rows(const PictureContext& context) {
  Look& look = context.settings.picture.look;
  const std::vector<Layer> before = look.layers.empty() ? layers_of(look, context.molecule()) : look.layers;
  std::vector<Layer> layers = before;
  for (int n = 0; n < std::ssize(layers); ++n) {
    begin_group(fmt::format("layer {}", n + 1).c_str());
    const bool is_removed = layer_row(layers[n], context.document);
    end_group();
    if (is_removed) layers.erase(layers.begin() + n);
    ImGui::Spacing();
  }
  ImGui::BeginDisabled(layers.size() >= kMostLayers);
  if (button("Add a layer", -FLT_MIN, "Draw some atoms in one more style."))
    layers.push_back(usual_layer(look.has_cartoon() ? LayerStyle::sticks : LayerStyle::cartoon, ""));
  ImGui::EndDisabled();
  whole_field_row(context);
  if (layers == before) return;
  look.layers = std::move(layers);
  if (look.layers.empty()) look.atoms = look.cartoon = look.surface = false;
}

void molecules_panel(const PictureContext& context) {
  PictureSettings& picture = context.settings.picture;
  const Index count = std::ranges::count(context.document.entries, false, &Entry::is_compared_file);
  if (!section(fmt::format("Molecules{}###molecules", count > 1 ? fmt::format(" ({})", count) : "").c_str(), false))
    return;
  for (int n = 0; n < count && count > 1; ++n) {
    const Entry& entry = context.document.entries[n];
    begin_group(fmt::format("molecule {}", n + 1).c_str());
    bool is_shown = !picture.hides(n);
    checkbox("##shown", is_shown, "Draw this one.");
    if (is_shown == picture.hides(n))
      is_shown ? void(std::erase(picture.hidden, n + 1)) : picture.hidden.push_back(n + 1);
    ImGui::SameLine();
    ImGui::BeginDisabled(n == 0);
    if (button("×", ImGui::GetFrameHeight(), "Close this one. The first is the one that moves and is measured."))
      context.requests.entry_to_remove = n;
    ImGui::EndDisabled();
    ImGui::SameLine();
    const std::optional<double>& ph = entry.input.preparation.ph;
    text(fmt::format("{}  {}{}", n + 1, title_of(*entry.molecule), ph ? fmt::format(", pH {:.3g}", *ph) : ""));
    end_group();
  }
  static const std::array<Segment, 2> ways{{{"side by side", "A panel for each, with one camera and one colour scale."},
                                            {"superposed", "All in one panel."}}};
  if (count > 1) picture.is_superposed = segments("placing", ways, picture.is_superposed ? 1 : 0) == 1;
  context.requests.adds_entry = button("Add a molecule or a map…", -FLT_MIN,
                                       "It is laid on the first one by its backbone, and has a field of its own.");
}

}  // namespace molvolt::ui
