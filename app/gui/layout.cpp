#include "app/gui/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/gui/notice.hpp"
#include "engine/settings/defaults.hpp"

namespace molvolt {
namespace {

using ui::em;

constexpr ImGuiWindowFlags kFixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                                    ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoBringToFrontOnFocus;

template <class Contents>
void fixed_window(const char* id, const Area& area, ImGuiWindowFlags flags, Contents contents) {
  ImGui::SetNextWindowPos(area.top_left);
  ImGui::SetNextWindowSize({area.bottom_right.x - area.top_left.x, area.bottom_right.y - area.top_left.y});
  if (ImGui::Begin(id, nullptr, kFixed | flags)) contents();
  ImGui::End();
}

void message_box(SceneEditor& editor, const Area& picture) {
  if (editor.message().empty()) return;
  notice("message", picture, ui::kWarning, editor.message(), [&] {
    if (const std::optional<double> spacing = editor.offered_spacing()) {
      if (ui::button(fmt::format("Use a spacing of {:g} Å", *spacing).c_str(), 0, "A coarser grid takes less memory."))
        editor.take_offer();
      ImGui::SameLine();
    }
    if (ui::button("Dismiss", 0, "Close this message (Escape).") || ImGui::IsKeyPressed(ImGuiKey_Escape))
      editor.dismiss_message();
  });
}

ui::FileChoice head_rows(const SceneEditor& editor, Arrangement& arrangement) {
  const std::array<ui::Segment, 2> arrangements{
      {{"Explore", kArrangements[0].explanation}, {"Race", kArrangements[1].explanation}}};
  arrangement = static_cast<Arrangement>(ui::segments("arrangement", arrangements, static_cast<int>(arrangement)));
  return ui::file_panel(editor.document(), editor.can_undo(), editor.can_redo());
}

}  // namespace

void Layout::report_window(SceneEditor& editor, const Area& picture) {
  const Structure& structure = editor.structure();
  if (!shows_report_ || !structure.report) return;
  const PreparationSettings& current = editor.document().input().preparation;
  PreparationSettings wanted = current;
  ImGui::SetNextWindowPos({picture.bottom_right.x - em(0.5F), em(0.5F)}, ImGuiCond_Appearing, {1, 0});
  ImGui::SetNextWindowSize({em(29), em(structure.report->groups.empty() ? 29.0F : 44.0F)}, ImGuiCond_Appearing);
  if (ImGui::Begin("Preparation", &shows_report_, ImGuiWindowFlags_NoCollapse)) {
    ImGui::BeginDisabled(editor.is_opening());
    if (ui::preparation_panel(wanted, structure, *structure.report)) ligand_dialog_.open();
    ImGui::EndDisabled();
  }
  ImGui::End();
  std::ranges::move(ligand_dialog_.draw(), std::back_inserter(wanted.ligands));
  if (wanted != current) editor.prepare(wanted);
}

void Layout::serve(const ui::FileChoice& file, SceneEditor& editor) {
  if (file.undo) editor.undo();
  if (file.redo) editor.redo();
  if (file.save) exporter_.ask(ui::Export::scene);
  if (file.sample != nullptr) editor.open(*file.sample);
  if (file.browse) dialog_.open();
  if (auto paths = dialog_.draw(); !paths.empty()) editor.open(std::move(paths));
  const bool has_report = editor.structure().report.has_value();
  if (file.water) editor.set_water_model(*file.water);
  if (file.remedy) editor.prepare(*file.remedy);
  if (file.prepare && !has_report) editor.prepare({.replace_charges = true});
  if (file.prepare) shows_report_ = !shows_report_ || !has_report;

  if (const auto missing = editor.take_missing_input()) {
    incomplete_scene_ = missing->opened();
    locate_dialog_.open();
  }
  if (auto paths = locate_dialog_.draw(); !paths.empty()) {
    paths.insert(paths.begin(), incomplete_scene_.begin(), incomplete_scene_.end());
    editor.open(std::move(paths));
  }
}

void Layout::mode_row() {
  static const std::array<ui::Segment, 4> modes{
      {{"Live", "The kernel in use, timed as it works."},
       {"Measure", "Patches, probes, averages, comparisons, ions, pH, binding, scans, and export."},
       {"Lab", "Every kernel, the tuner, and experiments that show why the GPU is fast."},
       {"Present",
        "The lab in large type (F5). The right and left arrows, or a clicker, step through the ladder; Home goes to "
        "its foot."}}};
  ui::LabState& state = lab_.state();
  const int mode = ui::segments("mode", modes, state.presenting ? 3 : state.open ? 2 : measure_.state().open ? 1 : 0);
  measure_.state().open = mode == 1;
  state.open = mode > 1;
  state.presenting = mode == 3;
}

const KernelVariant& Layout::timed_kernel(const SceneState& state, const LiveStatus& status) const {
  const bool is_direct = status.method != Method::multilevel && !state.settings.field.potential.has_boundary();
  return is_direct ? *state.controls.kernel.variant : context_.chosen().fastest_kernel();
}

ui::RaceDevices Layout::race_devices(const SceneState& state, const LiveStatus& status) const {
  const KernelVariant& kernel = timed_kernel(state, status);
  return {context_.has_gpu(),
          kernel.name,
          context_.name_of_device(kernel),
          context_.cpu().resources(),
          context_.why_no_gpu(),
          status.method.has_value(),
          state.settings.field.potential.has_boundary(),
          status.races_map};
}

void Layout::live_panels(SceneState& state, const LiveStatus& status) {
  Settings& settings = state.settings;
  Controls& controls = state.controls;
  KernelChoice& choice = controls.kernel;
  if (settings.field.shows_file_map) {
    ui::text("This map comes from a file, so there is no sum to time.", ui::kQuiet);
    return;
  }
  const std::optional<PairLaw> law = info(settings.field.potential.model).law;
  if (law && settings.field.summed != Summed::box) ui::method_panel(settings.field.method);
  if (law && settings.field.method.method != Method::multilevel) {
    ui::kernel_panel(choice, context_.ladder(), *law);
    lab_.tune_button();
  }
  const bool solves_pb = settings.field.potential.has_boundary();
  if (solves_pb) ui::solver_panel(controls.pb_launch, settings.field.method, context_.has_gpu());
  if (context_.has_gpu() && ui::step_panel(settings.motion.dynamics.launch)) lab_.tune_step_button();
  ui::timing_panel(status, timed_kernel(state, status).backend, settings.field.method.accuracy,
                   race_devices(state, status));
}

Area Layout::draw_race(const SceneEditor& editor, SceneState& state, const LiveStatus& status, ui::FileChoice& file,
                       float floor) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  // The lab takes the left panels' room, and most of the picture's.
  const bool in_lab = lab_.state().open;
  const float right_width = in_lab ? std::clamp(0.72F * size.x, std::min(em(52), size.x - 1), size.x - 1)
                                   : em(measure_.state().open ? 25 : 21);
  const Area picture{{in_lab ? 0 : std::round(em(19.5F)), 0}, {std::round(size.x - right_width), floor}};
  Settings& settings = state.settings;
  const Structure& structure = editor.structure();
  if (!in_lab)
    fixed_window("shown", {{0, 0}, {picture.top_left.x, floor}}, 0, [&] {
      file = head_rows(editor, settings.picture.arrangement);
      ui::map_panel(settings, editor.document());
      ui::trajectory_panel(state, structure);
      if (!settings.field.shows_file_map)
        file.water = ui::dynamics_panel(settings.motion, state.controls, editor.document(), status);
      ui::field_panel(settings, structure, editor.grid(), status.solved);
      ui::selection_panel(settings, structure);
      picture_.draw_panels(settings);
    });
  fixed_window("computed", {{picture.bottom_right.x, 0}, {size.x, floor}}, 0, [&] {
    mode_row();
    in_lab                  ? lab_.draw(state.controls.kernel, status)
    : measure_.state().open ? measure_.draw(settings, state.controls.run)
                            : live_panels(state, status);
  });
  return picture;
}

// Whether Measure is open is the same in both arrangements.
void Layout::explore_tabs() {
  static const std::array<ui::Segment, 4> tabs{
      {{"Picture", "Pockets, layers, views, labels and light."},
       {"Field", "The model, its grid, and dynamics."},
       {"Measure", "Patches, probes, averages, comparisons, ions, pH, binding and scans."},
       {"Figure", "Figures, films, web pages, scripts and data."}}};
  bool& measures = measure_.state().open;
  if (measures != (tab_ == ExploreTab::measure)) tab_ = measures ? ExploreTab::measure : ExploreTab::picture;
  ImGui::Spacing();
  tab_ = static_cast<ExploreTab>(ui::segments("mode", tabs, static_cast<int>(tab_)));
  measures = tab_ == ExploreTab::measure;
}

Area Layout::draw_explore(const SceneEditor& editor, SceneState& state, const LiveStatus& status, ui::FileChoice& file,
                          float floor) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const bool has_sequence = picture_.has_sequence();
  const Area picture{{std::round(em(25)), 0}, {size.x, floor - (has_sequence ? ui::SequenceStrip::height() : 0)}};
  Settings& settings = state.settings;
  const Structure& structure = editor.structure();
  fixed_window("explored", {{0, 0}, {picture.top_left.x, floor}}, 0, [&] {
    file = head_rows(editor, settings.picture.arrangement);
    ui::trajectory_panel(state, structure);
    explore_tabs();
    if (tab_ == ExploreTab::picture) picture_.draw_panels(settings);
    if (tab_ == ExploreTab::measure) measure_.draw(settings, state.controls.run);
    if (tab_ == ExploreTab::figure) measure_.draw_export(settings, state.controls.run);
    if (tab_ != ExploreTab::field) return;
    ui::map_panel(settings, editor.document());
    ui::field_panel(settings, structure, editor.grid(), status.solved);
    ui::selection_panel(settings, structure);
    if (!settings.field.shows_file_map)
      file.water = ui::dynamics_panel(settings.motion, state.controls, editor.document(), status);
  });
  ImGui::PushStyleVarY(ImGuiStyleVar_WindowPadding, em(0.15F));
  if (has_sequence)
    fixed_window("sequence", {{picture.top_left.x, picture.bottom_right.y}, {size.x, floor}},
                 ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_NoScrollWithMouse,
                 [&] { picture_.draw_sequence(measure_.state()); });
  ImGui::PopStyleVar();
  return picture;
}

Area Layout::draw(SceneEditor& editor, const LiveStatus& status, ui::StatusLine status_line) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const float floor = std::round(size.y - em(1) - 2 * ImGui::GetStyle().WindowPadding.y);
  SceneState state = editor.state();
  Settings& settings = state.settings;
  Controls& controls = state.controls;
  const Structure& structure = editor.structure();
  ui::FileChoice file;
  const bool explores = settings.picture.arrangement == Arrangement::explore && !lab_.state().open;
  const Area picture =
      explores ? draw_explore(editor, state, status, file, floor) : draw_race(editor, state, status, file, floor);
  if (explores && !settings.field.shows_file_map)
    status_line.timing = ui::timing_line(status, timed_kernel(state, status).backend, settings.field.method.accuracy,
                                         race_devices(state, status));
  fixed_window("status", {{0, floor}, size}, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse,
               [&] { ui::status_bar(status_line); });
  message_box(editor, picture);

  if (!ImGui::GetIO().WantCaptureKeyboard) {
    const bool frames = controls.playback.playing || (!controls.run.playing && plays_frames(settings, structure));
    bool& playing = frames ? controls.playback.playing : controls.run.playing;
    if (ImGui::IsKeyPressed(ImGuiKey_Space, false)) playing = !playing;
    lab_.handle_keys(controls.kernel);
    file.browse |= ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_O);
    file.save |= ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_S);
    file.undo |= ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_Z);
    file.redo |= ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_Y) ||
                 ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z);
  }
  editor.change(state);
  picture_.serve();
  if (!ImGui::IsAnyMouseDown() && !ImGui::IsAnyItemActive()) editor.end_step();  // so a drag is one step
  serve(file, editor);
  measure_.draw_dialog();
  exporter_.draw_dialog();
  report_window(editor, picture);
  return picture;
}

}  // namespace molvolt
