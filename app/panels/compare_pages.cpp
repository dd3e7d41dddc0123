// The pages that put another map in the place of the molecule's, or beside it.
#include <fmt/format.h>

#include <algorithm>

#include "app/panels/measure_pages.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/table_view.hpp"
#include "app/panels/widgets.hpp"
#include "compute/core/text.hpp"
#include "compute/prepare/mutation.hpp"
#include "engine/output/captions.hpp"

namespace molvolt::ui {
namespace {

bool has_charges(const MeasureContext& page) {
  if (!has_field(page.molecule())) text("This needs a structure with charges.", kQuiet);
  return has_field(page.molecule());
}

void alignment_row(const MeasureContext& page) {
  selection_field("Superpose on", page.settings.selections.aligned, page.molecule(), "the backbone",
                  "The atoms to superpose on, or \"none\".", true);
}

void export_buttons(const MeasureContext& page, bool with_structure) {
  if (button("Export the map…", 0, "Write the map on show; of two, the left one.")) page.requests.file = Export::map;
  if (!with_structure) return;
  ImGui::SameLine();
  if (button("Export the structure…", 0, "Write the other one's atoms and charges, as they are now."))
    page.requests.file = Export::structure;
}

// Returns the residue, if one is chosen.
const Residue* residue_row(const MeasureContext& page) {
  const std::vector<Residue>& residues = page.molecule().residues;
  int& chosen = page.state.residue;
  if (begin_combo(row("Residue").c_str(),
                  chosen < 0 ? "click one in the picture, or here" : describe(residues[chosen]).c_str(), "",
                  ImGuiComboFlags_HeightLarge)) {
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(residues.size())); clipper.Step();) {
      for (int r = clipper.DisplayStart; r < clipper.DisplayEnd; ++r) {
        ImGui::PushID(r);
        if (ImGui::Selectable("##residue", r == chosen)) chosen = r;
        const std::string name = describe(residues[r]);
        name_control(name);
        ImGui::SameLine(0, 0);
        text(name);
        ImGui::PopID();
      }
    }
    end_combo();
  }
  return chosen < 0 ? nullptr : &residues[chosen];
}

void mutation_rows(const MeasureContext& page) {
  std::string& mutations = page.settings.comparison.mutations;
  const Residue* residue = residue_row(page);
  ImGui::BeginDisabled(residue == nullptr);
  for (std::size_t n = 0; n < kAminoAcids.size(); ++n) {
    if (n % 10 > 0) ImGui::SameLine(0, em(0.12F));
    const float width = (ImGui::GetContentRegionAvail().x + em(0.12F)) / static_cast<float>(10 - n % 10) - em(0.12F);
    ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
    if (button(kAminoAcids[n], width, "Mutate that residue to this one.") && residue != nullptr)
      mutations = place_of(*residue) + '=' + kAminoAcids[n];
    ImGui::PopStyleVar();
  }
  ImGui::EndDisabled();
  checked_field("Mutations", mutations, "E35Q, A:52=ASN",
                "One or more. The new side chains get ff14SB charges, and nothing else moves.",
                [&](const std::string& words) { parse_mutations(page.molecule(), words); });
}

void charges_off_rows(const MeasureContext& page) {
  std::string& off = page.settings.comparison.off;
  const Residue* residue = residue_row(page);
  ImGui::BeginDisabled(residue == nullptr);
  if (button("Switch off its charges", -FLT_MIN, "Set every charge of that residue to zero.") && residue != nullptr)
    off = (residue->chain.empty() ? "" : fmt::format("chain \"{}\" and ", residue->chain)) + "resid " + residue->number;
  ImGui::EndDisabled();
  selection_field("Switched off", off, page.molecule(), "resname LYS ARG", "The atoms that lose their charge.");
}

void similarity_rows(const MeasureContext& page) {
  const std::optional<Similarity>& similarity = page.measures().similarity;
  if (!similarity) return text("No similarity can be given: the grid has no field 3 to 7 Å from the atoms.", kQuiet);
  const PotentialSettings& units = page.settings.field.potential;
  const auto line = [](const char* label, const std::string& figure, const char* help) {
    text(label);
    tooltip(help);
    text_on_right(figure, kAccent);
  };
  line("Similarity (Hodgkin)", fmt::format("{:.3f}", similarity->hodgkin),
       "2 Σab / (Σa² + Σb²): 1 for equal maps, 0 for unrelated ones, -1 for opposite ones.");
  line("Similarity of shape (Carbó)", fmt::format("{:.3f}", similarity->carbo),
       "Σab / √(Σa² Σb²), which takes no notice of scale.");
  line("RMS difference",
       fmt::format("{:.3g} {}", similarity->rms_difference * units.units_per_kcal(), info(units.unit).name),
       "The root of the mean of (a - b)².");
  text(fmt::format("On {} that lie 3 to 7 Å from the atoms.", counted(similarity->points, "point")), kQuiet);
}

}  // namespace

void average_page(const MeasureContext& page) {
  if (!has_charges(page)) return;
  Settings& settings = page.settings;
  choose("Show", kStatistics, settings.field.statistic);
  alignment_row(page);
  const RenderData& data = page.shown.data;
  if (data.samples == 0)
    return text("Over every frame of a trajectory or an ensemble, or over each map of a run as it plays.", kQuiet);
  text(fmt::format("Over {} {}.", counted(data.samples, "frame"), data.time ? "of this run" : "of the file"), kAccent);
  if (data.samples == 1) text("Play dynamics, or open a trajectory, for more.", kQuiet);
  if (data.time) {
    text("A scene does not hold a run's frames; export the map to keep it.", kQuiet);
    if (button("Start again", 0, "Forget the frames so far, as after equilibration.")) ++page.run.restarts;
    ImGui::SameLine();
  }
  export_buttons(page, false);
}

void compare_page(const MeasureContext& page) {
  if (!has_charges(page)) return;
  ComparisonSettings& comparison = page.settings.comparison;
  std::vector<Segment> kinds;
  for (const auto& kind : std::span(kCompared).first(kCompared.size() - 1))
    kinds.push_back({kind.name, kind.explanation});
  comparison.with = static_cast<Compared>(segments("with", kinds, static_cast<int>(comparison.with)));
  if (comparison.with == Compared::mutation) mutation_rows(page);
  if (comparison.with == Compared::charges_off) charges_off_rows(page);
  if (comparison.with == Compared::model) choose("Model", models(), comparison.model);
  if (comparison.with == Compared::structure || comparison.with == Compared::map)
    page.requests.browse_for_other = button(comparison.with == Compared::map ? "Open a map…" : "Open a structure…",
                                            -FLT_MIN, "Choose the file to compare with.");
  if (comparison.with == Compared::structure) alignment_row(page);
  if (!page.selected.other || comparison.with == Compared::ions) {
    if (comparison.with == Compared::none) text("Choose what to compare this molecule with.", kQuiet);
    return;
  }
  ImGui::Separator();
  text(page.selected.other->title, kRival);
  choose("View", kViews, page.settings.picture.view);
  if (page.measures().other != page.selected.other) return text("Computing…", kQuiet);
  similarity_rows(page);
  export_buttons(page, comparison.with != Compared::map && comparison.with != Compared::model);
}

void ions_page(const MeasureContext& page) {
  if (!has_charges(page)) return;
  ComparisonSettings& comparison = page.settings.comparison;
  const double net = total_charge(*page.measures().atoms);
  const IonSpecies& species = choose_ions(comparison, net).species;
  int kind = species.value;
  choose("Ion", kIons, kind);
  if (kind != species.value) {
    comparison.ion = kind;
    comparison.ion_count.reset();
    if (comparison.with == Compared::ions) want_at_least_one_ion(comparison, net);
  }
  auto count = static_cast<int>(std::max<Index>(choose_ions(comparison, net).count, 1));
  if (slider("Count", count, {1, std::max(100.0, 2 * std::abs(net)), "%.0f"},
             "By default, as many as neutralise the molecule."))
    comparison.ion_count = count;
  slider("From atoms", comparison.ion_spacing.from_atoms, {2, 15, "%.1f Å"},
         "The least distance from an atom's centre.");
  slider("From ions", comparison.ion_spacing.from_ions, {2, 15, "%.1f Å"}, "The least distance between two ions.");

  const bool placed = comparison.with == Compared::ions;
  if (button(placed ? "Remove the ions" : "Place the ions", -FLT_MIN,
             "Each goes to the grid point of lowest energy, in the field of those before it.")) {
    comparison.with = placed ? Compared::none : Compared::ions;
    page.settings.picture.view = View::other;
    want_at_least_one_ion(comparison, net);
  }
  const Measures& measures = page.measures();
  if (!placed || measures.other != page.selected.other) return;
  choose("View", kViews, page.settings.picture.view);
  text(fmt::format("The net charge goes from {} to {} e. While the molecule moves, they are placed anew in each frame.",
                   describe_charge(net), describe_charge(total_charge(*measures.other_atoms))),
       kQuiet);
  if (const auto clicked = table_view("ions", ion_table(measures, {}), 2, page.state.chosen_row)) {
    const Molecule& with_ions = measures.other->structure;
    page.requests.highlight =
        page.state.chosen_row.empty()
            ? Highlight{}
            : highlight_of(with_ions, std::array{static_cast<int>(page.molecule().residues.size()) + *clicked});
    page.requests.look_against = measures.ions[*clicked];
  }
  export_buttons(page, true);
  ImGui::SameLine();
  csv_button(page, "CSV…", "ions", [&] { return ion_table(measures, page.shown.centre()); });
}

}  // namespace molvolt::ui
