// The pages of binding energies and of scans.
#include <fmt/format.h>

#include <algorithm>

#include "app/panels/measure_pages.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/table_view.hpp"
#include "app/panels/widgets.hpp"
#include "compute/core/text.hpp"

namespace molvolt::ui {
namespace {

bool has_pb_model(const MeasureContext& page) {
  FieldSettings& field = page.settings.field;
  if (!has_field(page.molecule())) {
    text("This needs a structure with charges.", kQuiet);
    return false;
  }
  if (field.potential.has_boundary() && !field.shows_file_map) return true;
  text("These energies come from the Poisson–Boltzmann model.", kQuiet);
  if (button("Use the pb model", -FLT_MIN, "For the map too.")) {
    set_model(field.potential, Model::pb);
    field.shows_file_map = false;
  }
  return false;
}

void side_rows(const MeasureContext& page, const char* hint) {
  Selections& selections = page.settings.selections;
  selection_field("Part", selections.part, page.molecule(), hint, "One side of the complex.");
  if (!selections.part.empty())
    selection_field("Partner", selections.partner, page.molecule(), "all the rest", "The other side.");
}

void figure_row(const char* label, const std::string& figure, const ImVec4& colour, const char* help) {
  text(label);
  tooltip(help);
  text_on_right(figure, colour);
}

void term_rows(const BindingEnergy& energy, double tension) {
  const ImVec4 plain = ImGui::GetStyleColorVec4(ImGuiCol_Text);
  const auto kcal = [](double value) { return fmt::format("{:+.1f} kcal/mol", value); };
  figure_row("Electrostatic binding", kcal(energy.total()), kAccent,
             "The sum of the next three, for rigid sides. It is often positive even where they bind well, since water "
             "suits charges better than any partner does; compare poses or variants with it.");
  figure_row("   the part's desolvation", kcal(energy.part_desolvation), plain,
             "What its charges lose as the partner displaces water.");
  figure_row("   the partner's", kcal(energy.partner_desolvation), plain, "The same for the partner's charges.");
  figure_row("   screened interaction", kcal(energy.interaction), plain, "Of the two sides' charges, in the complex.");
  figure_row(fmt::format("Apart: {:.0f} Å² buried", energy.buried_area).c_str(), kcal(0 - tension * energy.buried_area),
             plain, "The solvent-accessible area that both sides lose, times a surface tension.");
  figure_row("Complementarity",
             std::isnan(energy.complementarity) ? "no contact" : fmt::format("{:+.2f}", energy.complementarity),
             kAccent,
             "+1 where the two sides' potentials are opposite all over the interface, and -1 where they are alike.");
  if (const std::optional<PbReport>& pb = energy.report.pb)
    text(fmt::format("Solved at {:.2g} Å, in {}.", pb->spacing, duration(energy.report.seconds)), kQuiet);
}

void mark_residues(const MeasureContext& page, std::span<const int> residues) {
  page.requests.highlight =
      page.state.chosen_row.empty() ? Highlight{} : highlight_of(page.shown.document.molecule(), residues);
}

void residue_rows(const MeasureContext& page) {
  MeanShares shares;
  shares.add(shares_by_residue(page.molecule(), *page.measures().binding));
  std::vector<int> residues;
  const Table table = shares.table(page.molecule(), page.selected.part, page.selected.partner, &residues);
  if (const auto row = table_view("shares", table, 4, page.state.chosen_row)) mark_residues(page, {&residues[*row], 1});
  csv_button(page, "Export CSV…", "binding", [&] { return Table(table); });
}

void contact_rows(const MeasureContext& page) {
  const Structure& molecule = page.molecule();
  MeanContacts contacts;
  contacts.add(molecule, page.measures().interactions);
  std::vector<Interaction> pairs;
  const Table table = contacts.table(molecule, &pairs);
  Table brief{{{"pair"}, {"kind"}, table.columns[3]}};
  const auto name = [&](int atom) {
    const Residue& residue = molecule.residues[molecule.atoms[atom].residue];
    return fmt::format("{}{} {}", residue.name, residue.number, molecule.atoms[atom].name);
  };
  for (const Interaction& pair : pairs)
    brief.rows.push_back({name(pair.first) + " – " + name(pair.second), pair.name(), pair.distance});
  if (const auto row = table_view("contacts", brief, 3, page.state.chosen_row, 13))
    mark_residues(page,
                  std::array{molecule.atoms[pairs[*row].first].residue, molecule.atoms[pairs[*row].second].residue});
  csv_button(page, "Export CSV…", "contacts", [&] { return Table(table); });
}

void scan_settings_rows(const MeasureContext& page) {
  ScanSettings& scan = page.settings.scan;
  const Structure& molecule = page.molecule();
  side_rows(page, "none; for binding, as chain B");
  ImGui::BeginDisabled(!scan.variants.empty());
  selection_field("Sites", scan.sites, molecule, page.selected.part ? "the interface" : "all",
                  "The residues to mutate, one at a time.");
  checked_field("Become", scan.targets, "ALA", "Amino acids, as ALA or K,E; or reverse, for the opposite charge.",
                [&](const std::string& words) {
                  std::vector<int> skipped;
                  variants_at(molecule, nullptr, words, skipped);
                });
  ImGui::EndDisabled();
  checked_field("Or variants", scan.variants, "E35Q; E35Q,D52N", "In place of those two, with semicolons between them.",
                [&](const std::string& words) { parse_variants(molecule, words); });
}

void choose_colours(const MeasureContext& page, const Table& table) {
  ScanState& scan = page.state.scan;
  const ScanJob& job = *scan.job;
  const std::pair before{scan.column, scan.shows_partner};
  scan.column = std::min(scan.column, static_cast<int>(table.columns.size()) - 1);
  if (begin_combo(row("Colour by").c_str(), table.columns[scan.column].name.c_str(),
                  "Red is for a rise, and green for a fall. Grey residues were not mutated.")) {
    for (int column = 1; column < std::ssize(table.columns); ++column)
      if (combo_entry(table.columns[column].name.c_str(), column == scan.column)) scan.column = column;
    end_combo();
  }
  static const std::array<Segment, 2> sides{
      {{"the part", "With its partner as a cartoon."}, {"the partner", "With the part as a cartoon."}}};
  if (job.part) scan.shows_partner = segments(row("Surface of").c_str(), sides, scan.shows_partner ? 1 : 0) == 1;
  if (!scan.colours || before != std::pair{scan.column, scan.shows_partner})
    scan.colours = std::make_shared<const ResidueValues>(
        values_by_residue(*scan.result, table, scan.column, scan.shows_partner ? job.partner : job.part));
}

void variant_rows(const MeasureContext& page) {
  const ScanState& scan = page.state.scan;
  const Table table = variant_table(*scan.result, page.settings.field.potential);
  choose_colours(page, table);
  text("The changes from the original. Click a row to see that mutant.", kQuiet);
  Table brief = original_table(*scan.result, page.settings.field.potential);
  brief.rows = table.rows;
  constexpr int kColumns = 4;
  if (scan.column >= kColumns) {
    std::swap(brief.columns[kColumns - 1], brief.columns[scan.column]);
    for (std::vector<Table::Cell>& cells : brief.rows) std::swap(cells[kColumns - 1], cells[scan.column]);
  }
  if (const auto row = table_view("variants", brief, kColumns, page.state.chosen_row)) {
    const Variant& variant = scan.job->variants[*row];
    const bool is_chosen = !page.state.chosen_row.empty();
    page.settings.comparison.with = is_chosen ? Compared::mutation : Compared::none;
    page.settings.comparison.mutations = is_chosen ? variant.name : "";
    page.settings.picture.view = View::both;
    std::vector<int> residues(variant.mutations.size());
    std::ranges::transform(variant.mutations, residues.begin(), &Mutation::residue);
    mark_residues(page, residues);
  }
  csv_button(page, "Export CSV…", "scan", [&] { return Table(table); });
}

}  // namespace

void binding_page(const MeasureContext& page) {
  if (!has_pb_model(page)) return;
  Settings& settings = page.settings;
  MeasureState& state = page.state;
  side_rows(page, "click a ligand or a chain");
  if (!page.selected.part) return text("Click a ligand or a chain in the picture, or type a selection.", kQuiet);
  static const std::array<Segment, 2> picks{
      {{"the part", "A click on a ligand, an ion or a chain makes it the part."},
       {"the partner", "A click makes it the partner, in place of all the rest."}}};
  state.picks_partner = segments(row("Click picks").c_str(), picks, state.picks_partner ? 1 : 0) == 1;
  bool is_coloured = shows_complementarity(settings);
  checkbox("Colour by complementarity", is_coloured,
           "The part's surface: green where the two fields suit each other, red where they clash.");
  if (is_coloured != shows_complementarity(settings))
    apply_preset(settings, is_coloured ? Preset::complementarity : Preset::field, page.molecule());
  ImGui::SameLine();
  ImGui::BeginDisabled(!page.pose.atoms);
  page.requests.put_back = button("Put back", -FLT_MIN, "Put all atoms where the file has them.");
  ImGui::EndDisabled();
  text("Drag the part to move it; with Ctrl, to turn it.", kQuiet);
  ImGui::Separator();

  const Measures& measures = page.measures();
  if (!measures.binding || measures.part != page.selected.part) return text("Computing…", kQuiet);
  term_rows(*measures.binding, settings.measure.surface_tension);
  if (std::ranges::any_of(measures.interactions, &Interaction::is_clash))
    text("Atoms of the two sides overlap, which no term here counts.", kWarning);
  static const std::array<Segment, 2> lists{{{"Residues", "Each one's share. They add up to the total."},
                                             {"Contacts", "Salt bridges, hydrogen bonds and other close pairs."}}};
  state.lists_contacts = segments("list", lists, state.lists_contacts ? 1 : 0) == 1;
  state.lists_contacts ? contact_rows(page) : residue_rows(page);
}

void scan_page(const MeasureContext& page) {
  if (!has_pb_model(page)) return;
  ScanState& scan = page.state.scan;
  scan_settings_rows(page);
  const bool is_running = scan.job && !scan.result;
  if (button(is_running ? "Stop" : "Scan", -FLT_MIN,
             "Each variant is built and solved, with the atoms where the file has them.")) {
    scan = {};
    page.requests.start_scan = !is_running;
  }
  for (const std::string& note : scan.notes) text(in_capitals(note.substr(0, 1)) + note.substr(1) + ".", kQuiet);
  if (!scan.job) return;
  if (!scan.result) return text(fmt::format("Solving {}…", counted(std::ssize(scan.job->variants), "variant")), kQuiet);
  variant_rows(page);
}

}  // namespace molvolt::ui
