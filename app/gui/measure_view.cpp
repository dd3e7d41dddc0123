#include "app/gui/measure_view.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/gui/marks.hpp"
#include "app/panels/widgets.hpp"
#include "compute/prepare/ionisable_groups.hpp"
#include "compute/topology/residue_kinds.hpp"
#include "engine/output/captions.hpp"
#include "engine/output/framing.hpp"
#include "engine/output/ph_text.hpp"
#include "engine/output/tables.hpp"
#include "engine/settings/energy_plans.hpp"

namespace molvolt {

void MeasureView::take_data() {
  const RenderData& data = viewport_.data();
  if (std::exchange(molecule_, data.measures->molecule) != data.measures->molecule) {
    state_ = {.open = state_.open, .page = state_.page, .pin = state_.pin, .ph = state_.ph};
    if (!editor_.is_opening() && !ImGui::IsAnyItemActive()) state_.ph.dragged.reset();
    dragged_charges_.reset();
    viewport_.highlight = {};
  }
  if (data.measures->tables || data.surface.vertices == 0 || state_.tabled != data.structure) {
    state_.tables = data.measures->tables;
    state_.tabled = data.structure;
  }
  if (data.measures->scan && data.measures->scan->job == state_.scan.job) state_.scan.result = data.measures->scan;
  if (viewport_.shows(editor_)) record_probes(state_.probe_log, data);
}

std::shared_ptr<const ChargesAtPh> MeasureView::dragged_charges() {
  const Entry& entry = editor_.document().first();
  const std::optional<double>& ph = state_.ph.dragged;
  if (!ph || !entry.titration || entry.molecule != molecule_) return dragged_charges_ = nullptr;
  if (!dragged_charges_ || dragged_charges_->ph != *ph)
    dragged_charges_ = std::make_shared<const ChargesAtPh>(
        ChargesAtPh{*ph, charges_at_ph(*entry.molecule, entry.titration->at(*ph), state_.ph.mean_charges)});
  return dragged_charges_;
}

void MeasureView::pick_site(int atom) {
  const std::shared_ptr<const Titration>& titration = editor_.document().first().titration;
  state_.ph.site = -1;
  viewport_.highlight = {};
  for (int n = 0; titration && atom >= 0 && n < std::ssize(titration->sites); ++n)
    if (titration->sites[n].group.residue == editor_.structure().atoms[atom].residue) state_.ph.site = n;
}

void MeasureView::draw_changed_groups() const {
  constexpr std::size_t kMostLabelled = 16;
  const Entry& entry = editor_.document().first();
  const std::optional<PreparationReport>& report = entry.molecule->report;
  const std::optional<double> asked_ph = entry.input.preparation.ph;
  if (!asked_ph) return;
  const double ph = *asked_ph;
  if (!is_at(ui::MeasurePage::ph) || !state_.ph.marks_changes || !report || !entry.titration ||
      !viewport_.shows(editor_))
    return;
  const RenderData& data = viewport_.data();
  std::map<std::string, int> charges;
  for (const GroupAtPh& group : entry.titration->at(data.ph.value_or(ph))) charges[group.key] = group.charge;
  std::vector<const IonisableGroup*> changed;
  for (const IonisableGroup& group : report->ionisable)
    if (charges.contains(group.key) && !is_standard(group, charges[group.key])) changed.push_back(&group);

  for (const IonisableGroup* group : changed) {
    const char* change = charges[group->key] == group->charge_with(true) ? " +H" : " −H";
    if (const auto at = viewport_.pixel_of(editor_, group->atoms[0]))
      draw_ring(*at, changed.size() <= kMostLabelled ? name_of(*entry.molecule, *group) + change : "",
                viewport_.layout().pictures[0]);
  }
}

void MeasureView::add_wishes(AnalysisRequest& analysis) {
  using enum ui::MeasurePage;
  const Settings& settings = editor_.settings();
  analysis.at_ph = dragged_charges();
  if (is_at(surface)) analysis.patch_level = settings.measure.patch_level;
  // The sequence strip has its colours from the same tables. They stand still while the atoms or charges move.
  const Controls& controls = editor_.controls();
  if (settings.picture.arrangement == Arrangement::explore && !controls.run.playing && !controls.playback.playing &&
      !analysis.at_ph && !is_at(binding))
    analysis.patch_level = settings.measure.patch_level;
  if (is_at(binding)) want_binding(analysis, settings, editor_.selected());
  if (!state_.scan.job || state_.scan.job->molecule != editor_.document().molecule()) return;
  analysis.scan = state_.scan.job;
  if (is_at(scan) || is_at(keep)) analysis.residue_values = state_.scan.colours;
}

// A click takes a polymer's whole chain, or else one residue.
void MeasureView::pick_side(int atom) {
  const Structure& structure = editor_.structure();
  const int clicked = structure.atoms[atom].residue;
  const Residue& residue = structure.residues[clicked];
  const ResidueKind kind = residue_kinds(structure)[clicked];
  std::string text = is_polymer(kind) ? kind == ResidueKind::protein ? "protein" : "nucleic"
                                      : fmt::format("resname \"{}\" and resid {}", residue.name, residue.number);
  if (!residue.chain.empty()) text += fmt::format(" and chain \"{}\"", residue.chain);
  Settings settings = editor_.settings();
  Selections& selections = settings.selections;
  const bool is_first = selections.part.empty();
  if (state_.picks_partner && !is_first) {
    selections.partner = text;
  } else {
    selections.part = text;
    selections.partner.clear();
  }
  if (is_first) apply_preset(settings, Preset::complementarity, structure);
  editor_.change(settings);
}

void MeasureView::face_new_part() {
  const RenderData& data = viewport_.data();
  const std::string& part = editor_.settings().selections.part;
  if (faced_part_ == part || !data.surface_scale || data.measures->part != editor_.selected().part) return;
  faced_part_ = part;
  if (const auto side = buried_side(*data.measures)) viewport_.camera.face(*side);
}

void MeasureView::start_scan() {
  ui::ScanState& scan = state_.scan;
  try {
    scan.notes = remarks_on_sides(editor_.structure(), editor_.settings(), editor_.selected());
    scan.job = plan_scan(editor_.settings(), editor_.document(), editor_.selected(), {}, editor_.threads, scan.notes);
    const std::vector<Backbone> backbones = backbones_of(editor_.structure());
    scan.shows_partner =
        scan.job->part && !holds(scan.job->part, backbones[scan.job->variants[0].mutations[0].residue].ca);
  } catch (const std::runtime_error& error) {
    editor_.show_problem(error.what());
  }
}

void MeasureView::pin(const Pick& pick) {
  Probe probe{.atoms = {pick.atom}};
  if (state_.pin == ui::Pin::point) {
    probe = {.point = viewport_.data().measures->centre + pick.point.as<double>() +
                      pick.normal.as<double>() * editor_.settings().measure.surface.offset};
  } else if (pick.atom < 0) {
    return;
  } else if (state_.pin == ui::Pin::bond) {
    const int first = std::exchange(state_.bond_from, state_.bond_from < 0 ? pick.atom : -1);
    if (first < 0 || first == pick.atom) return;
    probe.atoms = {first, pick.atom};
  }
  Settings settings = editor_.settings();
  ui::add_probe(settings, state_, probe);
  editor_.change(settings);
}

void MeasureView::click(const std::optional<Pick>& pick) {
  state_.picked = pick ? pick->atom : -1;
  if (state_.picked >= 0) state_.residue = editor_.structure().atoms[state_.picked].residue;
  if (is_at(ui::MeasurePage::ph)) pick_site(state_.picked);
  if (!pick) {
    viewport_.highlight = {};
    state_.chosen_row.clear();
  } else if (is_at(ui::MeasurePage::probes)) {
    pin(*pick);
  } else if (is_at(ui::MeasurePage::binding) && pick->atom >= 0 && editor_.settings().field.potential.has_boundary()) {
    pick_side(std::exchange(state_.picked, -1));
  }
}

void MeasureView::draw_pick() const {
  if (const auto at = state_.picked < 0 ? std::nullopt : viewport_.pixel_of(editor_, state_.picked))
    draw_ring(*at, name_atom(editor_.structure(), state_.picked), viewport_.layout().pictures[0]);
}

void MeasureView::draw(Settings& settings, RunControls& run) {
  const ui::MeasurePage before = state_.page;
  ui::measure_tabs(state_);
  if (state_.page != before && state_.page != ui::MeasurePage::keep) {  // a marked row may be wanted in a figure
    viewport_.highlight = {};
    state_.chosen_row.clear();
  }
  draw_page(settings, run, ui::measure_page);
}

void MeasureView::draw_export(Settings& settings, RunControls& run) {
  ui::begin_group("Export");
  draw_page(settings, run, ui::export_page);
  ui::end_group();
}

void MeasureView::draw_page(Settings& settings, RunControls& run, void (*page)(const ui::MeasureContext&)) {
  // The pH page reads nothing of the picture, so its slider stays while that catches up.
  if (!molecule_ || (molecule_ != editor_.document().molecule() && !is_at(ui::MeasurePage::ph)))
    return ui::text("Computing…", ui::kQuiet);
  if (is_at(ui::MeasurePage::binding)) face_new_part();
  state_.ph.is_titrating = editor_.titration_progress().has_value();
  ui::MeasureRequests requests;
  const ViewState view_state = viewport_.view_state(editor_);
  page({settings,
        run,
        viewport_.state_as_shown(editor_).pose,
        state_,
        requests,
        editor_.selected(),
        editor_.grid(),
        {editor_.document(), editor_.settings(), view_state.sides[0]},
        exporter_.filmed()});
  if (requests.ph && !editor_.document().first().titration && settings.picture.look.layers.empty())
    apply_preset(settings, Preset::surface, editor_.structure());
  if (requests.put_back) ++run.resets;
  if (requests.start_scan) {
    apply_preset(settings, Preset::surface, {});  // with no layers, since the scan says whose surface it is
    settings.picture.look.cartoon = editor_.selected().part != nullptr;
    start_scan();
  }
  serve(requests);
}

void MeasureView::serve(const ui::MeasureRequests& requests) {
  if (requests.highlight) viewport_.highlight = *requests.highlight;

  if (requests.look_against) viewport_.camera.face(gl::to_glm(*requests.look_against));
  if (requests.file) exporter_.ask(*requests.file);
  if (requests.table) exporter_.ask(*requests.table, requests.table_name);
  if (requests.ph) editor_.set_ph(*requests.ph, state_.ph.mean_charges);
  if (requests.stop_titrating) editor_.stop_titrating();
  if (requests.stop_film) exporter_.stop_film();
  if (requests.browse_for_other) other_dialog_.open();
}

void MeasureView::draw_dialog() {
  if (auto paths = other_dialog_.draw(); !paths.empty()) editor_.compare_with(std::move(paths));
}

}  // namespace molvolt
