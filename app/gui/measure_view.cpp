#include "app/gui/measure_view.hpp"

#include <utility>

#include "app/gui/marks.hpp"
#include "app/panels/widgets.hpp"
#include "engine/output/tables.hpp"

namespace molvolt {

void MeasureView::take_data() {
  const RenderData& data = viewport_.data();
  if (std::exchange(molecule_, data.measures->molecule) != data.measures->molecule) {
    state_ = {.open = state_.open, .page = state_.page, .pin = state_.pin};
    viewport_.highlight = {};
  }
  if (data.measures->tables || data.surface.vertices == 0 || state_.tabled != data.structure) {
    state_.tables = data.measures->tables;
    state_.tabled = data.structure;
  }
  if (viewport_.shows(editor_)) record_probes(state_.probe_log, data);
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
  if (!pick) {
    viewport_.highlight = {};
    state_.chosen_row.clear();
  } else if (state_.open && state_.page == ui::MeasurePage::probes) {
    pin(*pick);
  }
}

void MeasureView::draw_pick(const Area& area) const {
  if (state_.picked < 0 || !viewport_.shows(editor_) || area.size().x < ui::em(6)) return;
  const RenderData& data = viewport_.data();
  const Area part = viewport_.area_of(0, area);
  const auto place = project(viewpoint_of(data, viewport_.view_state(editor_).shot(part.size())),
                             gl::to_glm((*data.measures->atoms)[state_.picked].position()));
  if (!place) return;
  const TextColours colours(Background::dark);
  const ImVec2 at = part.at(*place);
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PushClipRect(part.top_left, part.bottom_right);
  list.AddCircle(at, ui::em(0.55F), colours.mark, 0, ui::em(0.12F));
  draw_label({at.x, at.y + ui::em(1.9F)}, name_atom(editor_.structure(), state_.picked), colours);
  list.PopClipRect();
}

void MeasureView::draw(Settings& settings, RunControls& run) {
  const ui::MeasurePage before = state_.page;
  ui::measure_tabs(state_);
  if (state_.page != before && state_.page != ui::MeasurePage::keep) {  // a marked row may be wanted in a figure
    viewport_.highlight = {};
    state_.chosen_row.clear();
  }
  if (molecule_ != editor_.document().molecule()) return ui::text("Computing…", ui::kQuiet);
  ui::MeasureRequests requests;
  const ViewState view_state = viewport_.view_state(editor_);
  ui::measure_page({settings,
                    run,
                    viewport_.state_as_shown(editor_).pose,
                    state_,
                    requests,
                    editor_.selected(),
                    editor_.grid(),
                    {editor_.document(), editor_.settings(), view_state.sides[0]},
                    exporter_.filmed()});
  serve(requests);
}

void MeasureView::serve(const ui::MeasureRequests& requests) {
  if (requests.highlight) viewport_.highlight = *requests.highlight;

  if (requests.look_against) viewport_.camera.face(gl::to_glm(*requests.look_against));
  if (requests.file) exporter_.ask(*requests.file);
  if (requests.table) exporter_.ask(*requests.table, requests.table_name);
  if (requests.stop_film) exporter_.stop_film();
  if (requests.browse_for_other) other_dialog_.open();
}

void MeasureView::draw_dialog() {
  if (auto paths = other_dialog_.draw(); !paths.empty()) editor_.compare_with(std::move(paths));
}

}  // namespace molvolt
