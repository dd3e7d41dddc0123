#include "app/panels/measure_pages.hpp"

#include <algorithm>

#include "app/panels/widgets.hpp"

namespace molvolt::ui {
namespace {

// A Page is one tab under Measure. kPages lists them in the order of MeasurePage.
struct Page {
  const char *name, *help;
  void (*draw)(const MeasureContext&);
};

constexpr std::array<Page, 9> kPages{{
    {"Surface", "Positive and negative patches, and the potential by residue.", surface_page},
    {"Probes", "The potential and field at atoms, bonds and points, and the residues that make them.", probes_page},
    {"Average", "The mean and standard deviation over a trajectory or a run.", average_page},
    {"Compare", "A mutant, another structure, another model, or a map from a file.", compare_page},
    {"Ions", "Counter-ions at the potential's extremes.", ions_page},
    {"pH", "pKa values, and a slider that titrates the molecule.", ph_page},
    {"Binding", "How well a ligand or a chain suits its partner, as it is dragged or as it moves.", binding_page},
    {"Scan", "What each of many mutations does to binding, solvation, charge and patches.", scan_page},
    {"Export", "Figures, films, meshes, maps and a methods text.", export_page},
}};

}  // namespace

void measure_tabs(MeasureState& state) {
  std::vector<Segment> tabs;
  tabs.reserve(kPages.size());
  for (const Page& page : kPages) tabs.push_back({page.name, page.help});
  constexpr int kInFirstRow = 5;
  const int first = segments("measure", std::span(tabs).first(kInFirstRow), static_cast<int>(state.page));
  const int second = segments("measure more", std::span(tabs).subspan(kInFirstRow), first - kInFirstRow);
  state.page = static_cast<MeasurePage>(second + kInFirstRow);
  ImGui::Spacing();
}

void measure_page(const MeasureContext& page) {
  const Page& chosen = kPages[static_cast<int>(page.state.page)];
  begin_group(chosen.name);
  chosen.draw(page);
  end_group();
}

Highlight highlight_of(const Molecule& molecule, std::span<const int> residues, float level) {
  std::vector<bool> wanted(molecule->residues.size());
  for (const int residue : residues) wanted[residue] = true;
  std::vector<bool> atoms(molecule->atoms.size());
  for (std::size_t i = 0; i < atoms.size(); ++i) atoms[i] = wanted[molecule->atoms[i].residue];
  return {molecule, std::make_shared<const std::vector<bool>>(std::move(atoms)), level};
}

void csv_button(const MeasureContext& page, const char* label, const char* name, const std::function<Table()>& make) {
  if (!button(label, 0, "Write these figures to a CSV file, with the units in its header.")) return;
  page.requests.table = make();
  page.requests.table_name = name;
}

}  // namespace molvolt::ui
