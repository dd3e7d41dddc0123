// The pages that put another map in the place of the molecule's, or beside it.
#include <fmt/format.h>

#include <algorithm>

#include "app/output/captions.hpp"
#include "app/panels/measure_pages.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/table_view.hpp"
#include "app/panels/widgets.hpp"
#include "compute/model/text.hpp"
#include "compute/prepare/mutation.hpp"

namespace molvolt::ui {
namespace {

bool has_charges(const MeasureDesk& desk) {
  if (!has_field(desk.molecule())) text("This needs a structure with charges.", kQuiet);
  return has_field(desk.molecule());
}

void alignment_row(const MeasureDesk& desk) {
  selection_field("Superpose on", desk.settings.selections.aligned, desk.molecule(), "the backbone",
                  "The atoms to superpose on, or \"none\".", true);
}

void export_buttons(const MeasureDesk& desk, bool with_structure) {
  if (button("Export the map…", 0, "Write the map on show; of two, the left one.")) desk.requests.file = Export::map;
  if (!with_structure) return;
  ImGui::SameLine();
  if (button("Export the structure…", 0, "Write the other one's atoms and charges, as they are now."))
    desk.requests.file = Export::structure;
}

// Returns the residue, if one is chosen.
const Residue* residue_row(const MeasureDesk& desk) {
  const std::vector<Residue>& residues = desk.molecule().residues;
  int& chosen = desk.state.residue;
  if (ImGui::BeginCombo(row("Residue").c_str(),
                        chosen < 0 ? "click one in the picture, or here" : describe(residues[chosen]).c_str(),
                        ImGuiComboFlags_HeightLarge)) {
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(residues.size())); clipper.Step();) {
      for (int r = clipper.DisplayStart; r < clipper.DisplayEnd; ++r) {
        ImGui::PushID(r);
        if (ImGui::Selectable("##residue", r == chosen)) chosen = r;
        ImGui::SameLine(0, 0);
        text(describe(residues[r]));
        ImGui::PopID();
      }
    }
    ImGui::EndCombo();
  }
  return chosen < 0 ? nullptr : &residues[chosen];
}

void mutation_rows(const MeasureDesk& desk) {
  std::string& mutations = desk.settings.comparison.mutations;
  const Residue* residue = residue_row(desk);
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
                [&](const std::string& words) { parse_mutations(desk.molecule(), words); });
}

void charges_off_rows(const MeasureDesk& desk) {
  std::string& off = desk.settings.comparison.off;
  const Residue* residue = residue_row(desk);
  ImGui::BeginDisabled(residue == nullptr);
  if (button("Switch off its charges", -FLT_MIN, "Set every charge of that residue to zero.") && residue != nullptr)
    off = (residue->chain.empty() ? "" : fmt::format("chain \"{}\" and ", residue->chain)) + "resid " + residue->number;
  ImGui::EndDisabled();
  selection_field("Switched off", off, desk.molecule(), "resname LYS ARG", "The atoms that lose their charge.");
}

void similarity_rows(const MeasureDesk& desk) {
  const std::optional<Similarity>& similarity = desk.measures().similarity;
  if (!similarity) return text("No similarity can be given: the grid has no field 3 to 7 Å from the atoms.", kQuiet);
  const PotentialSettings& units = desk.settings.potential;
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

void average_page(const MeasureDesk& desk) {
  if (!has_charges(desk)) return;
  Settings& settings = desk.settings;
  choose("Show", kStatistics, settings.statistic);
  alignment_row(desk);
  const Frame& frame = desk.shown.frame;
  if (frame.samples == 0)
    return text("Over every frame of a trajectory or an ensemble, or over each map of a run as it plays.", kQuiet);
  text(fmt::format("Over {} {}.", counted(frame.samples, "frame"), frame.time ? "of this run" : "of the file"),
       kAccent);
  if (frame.samples == 1) text("Play dynamics, or open a trajectory, for more.", kQuiet);
  if (frame.time) {
    text("A scene does not hold a run's frames; export the map to keep it.", kQuiet);
    if (button("Start again", 0, "Forget the frames so far, as after equilibration.")) ++settings.transport.restarts;
    ImGui::SameLine();
  }
  export_buttons(desk, false);
}

void compare_page(const MeasureDesk& desk) {
  if (!has_charges(desk)) return;
  ComparisonSettings& comparison = desk.settings.comparison;
  std::vector<Segment> kinds;
  for (const auto& kind : std::span(kCompared).first(kCompared.size() - 1))
    kinds.push_back({kind.name, kind.explanation});
  comparison.with = static_cast<Compared>(segments("with", kinds, static_cast<int>(comparison.with)));
  if (comparison.with == Compared::mutation) mutation_rows(desk);
  if (comparison.with == Compared::charges_off) charges_off_rows(desk);
  if (comparison.with == Compared::model) choose("Model", kModels, comparison.model);
  if (comparison.with == Compared::structure || comparison.with == Compared::map)
    desk.requests.browse_for_other = button(comparison.with == Compared::map ? "Open a map…" : "Open a structure…",
                                            -FLT_MIN, "Choose the file to compare with.");
  if (comparison.with == Compared::structure) alignment_row(desk);
  if (!desk.selected.other || comparison.with == Compared::ions) {
    if (comparison.with == Compared::none) text("Choose what to compare this molecule with.", kQuiet);
    return;
  }
  ImGui::Separator();
  text(desk.selected.other->title, kRival);
  choose("View", kViews, desk.settings.view);
  if (desk.measures().other != desk.selected.other) return text("Computing…", kQuiet);
  similarity_rows(desk);
  export_buttons(desk, comparison.with != Compared::map && comparison.with != Compared::model);
}

void ions_page(const MeasureDesk& desk) {
  if (!has_charges(desk)) return;
  ComparisonSettings& comparison = desk.settings.comparison;
  double net = 0;
  for (const PointCharge& atom : *desk.measures().atoms) net += atom.charge;
  const IonSpecies& species = choose_ions(comparison, net).species;
  int kind = species.value;
  choose("Ion", kIons, kind);
  if (kind != species.value) {
    comparison.ion = kind;
    comparison.ion_count.reset();
    if (comparison.with == Compared::ions && choose_ions(comparison, net).count < 1) comparison.ion_count = 1;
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
    desk.settings.view = View::other;
    if (choose_ions(comparison, net).count < 1) comparison.ion_count = count;
  }
  const Measures& measures = desk.measures();
  if (!placed || measures.other != desk.selected.other) return;
  choose("View", kViews, desk.settings.view);
  text(fmt::format("The net charge goes from {} to {} e. While the molecule moves, they are placed anew in each frame.",
                   describe_charge(net),
                   describe_charge(net + static_cast<double>(measures.ions.size()) * species.charge)),
       kQuiet);
  if (const auto clicked = table_view("ions", ion_table(measures, {}), 2, desk.state.chosen_row)) {
    const Molecule& with_ions = measures.other->structure;
    desk.requests.highlight =
        desk.state.chosen_row.empty()
            ? Highlight{}
            : highlight_of(with_ions, std::array{static_cast<int>(desk.molecule().residues.size()) + *clicked});
    desk.requests.look_against = measures.ions[*clicked];
  }
  export_buttons(desk, true);
  ImGui::SameLine();
  csv_button(desk, "CSV…", "ions", [&] { return ion_table(measures, desk.shown.centre()); });
}

}  // namespace molvolt::ui
