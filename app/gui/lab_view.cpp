#include "app/gui/lab_view.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/panels/chart.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"
#include "assets/embedded.hpp"
#include "compute/core/text.hpp"
#include "compute/io/output_file.hpp"
#include "compute/parallel/device_list.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

using ui::em;

const lab::Result& result_of(const lab::Results& results, const char* name) {
  static const lab::Result none;
  const auto found = results.by_experiment.find(name);
  return found == results.by_experiment.end() ? none : found->second;
}

// NAME.EXT, or else NAME-2.EXT and so on: a button never overwrites a file.
fs::path unused_name(const std::string& name, const char* extension) {
  fs::path path = name + extension;
  for (int n = 2; fs::exists(path); ++n) path = fmt::format("{}-{}{}", name, n, extension);
  return fs::absolute(path);
}

}  // namespace

LabView::LabView(ComputeContext& context, SceneEditor& editor, ui::LabState state)
    : context_(context), editor_(editor), state_(std::move(state)), runner_(context, context.graphics.time_update) {}

template <class Work>
void LabView::attempt(Work work) {
  try {
    work();
  } catch (const std::exception& error) {
    editor_.show_problem(error.what());
  }
}

bool LabView::is_animating() const {
  constexpr double kLongestRace = 12;
  return runner_.running() != nullptr ||
         (state_.open && state_.page == "race" && ImGui::GetTime() < state_.race_began + kLongestRace);
}

void LabView::take_news() {
  runner_.take_news();
  if (const auto path = std::exchange(to_open_, std::nullopt)) open(*path);
  attempt([&] {
    if (context_.kernel_file->reload_if_saved()) choose_own_kernel();
    if (const std::optional<LaunchSettings> launch = runner_.take_tuned_step()) {
      Settings settings = editor_.settings();
      settings.motion.dynamics.launch = *launch;
      editor_.change(settings);
      context_.tuning.remember_step(settings.motion.dynamics.solvent, editor_.structure().charged(), *launch);
    }
    const std::optional<SumTask> tuned = runner_.take_tuned();
    if (!tuned) return;
    Controls controls = editor_.controls();
    if (controls.kernel.variant == tuned->kernel.variant) controls.kernel = tuned->kernel;
    editor_.change(controls);
    context_.tuning.remember(*tuned, std::ssize(editor_.structure().atoms));
  });
}

void LabView::choose_own_kernel() {
  const KernelVariant* own = find_kernel(context_.ladder(), user::kKernelName);
  if (own == nullptr) throw std::runtime_error("your own kernel needs a CUDA device, and " + context_.why_no_gpu());
  Controls controls = editor_.controls();
  if (controls.kernel.variant != own) controls.kernel = with_defaults(*own);
  controls.kernel.revision = context_.kernel_file->text().revision;
  editor_.dismiss_message();
  editor_.change(controls);
}

bool LabView::open(const fs::path& path) {
  const std::string extension = in_capitals(path.extension().string());
  if (extension != ".JSON" && extension != ".CU") return false;
  attempt([&] {
    if (extension == ".JSON") {
      saved_ = lab::load_results(path);
      runner_.cancel();
    } else {
      context_.kernel_file->open(path);
      choose_own_kernel();
      state_.page = user::kKernelName;
    }
    state_.open = true;
  });
  return true;
}

void LabView::handle_keys(KernelChoice& kernel) {
  if (ImGui::IsKeyPressed(ImGuiKey_F5, false)) {
    state_.presenting = !state_.presenting;
    if (state_.presenting && !std::exchange(state_.open, true)) state_.page = "ladder";
  }
  const std::optional<PairLaw> law = info(editor_.settings().field.potential.model).law;
  if (!state_.open || !law) return;
  const auto pressed = [](ImGuiKey key, ImGuiKey clicker) {
    return ImGui::IsKeyPressed(key, false) || ImGui::IsKeyPressed(clicker, false);
  };
  if (pressed(ImGuiKey_RightArrow, ImGuiKey_PageDown))
    ui::climb(kernel, state_, context_.ladder(), recorded(), *law, 1);
  if (pressed(ImGuiKey_LeftArrow, ImGuiKey_PageUp)) ui::climb(kernel, state_, context_.ladder(), recorded(), *law, -1);
  if (!ImGui::IsKeyPressed(ImGuiKey_Home, false)) return;
  kernel = with_defaults(*context_.ladder().front());
  state_.recorded_rung.clear();
}

void LabView::tune_button() {
  const lab::Experiment& tune = *lab::find_experiment("tune");
  if (editor_.controls().kernel.variant->tunables.empty()) return;
  if (runner_.running() == &tune) {
    if (ui::button("Cancel###tune", em(6), "Stop the search, and keep the settings as they are.")) runner_.cancel();
  } else if (ui::button(
                 "Auto-tune###tune", em(6),
                 "Search for this kernel's fastest settings, use them, and remember them for jobs of this size.")) {
    runner_.start(tune, editor_.request(), state_.switches);
  }
  const lab::Result& result = result_of(runner_.results(), tune.name);
  if (result.kernel != editor_.controls().kernel.variant->name && !result.kernel.empty()) return;
  ImGui::SameLine();
  ui::text(result.summary, ui::kQuiet);
}

void LabView::tune_step_button() {
  const lab::Experiment& tune = *lab::find_experiment("tune-step");
  const bool running = runner_.running() == &tune;
  ui::begin_group("Dynamics kernels");
  if (ui::button(running ? "Cancel###step" : "Auto-tune###step", em(6),
                 "Time every setting on this molecule, use the fastest, and remember it."))
    running ? runner_.cancel() : runner_.start(tune, editor_.request(), state_.switches);
  ui::end_group();
  ImGui::SameLine();
  ui::text(result_of(runner_.results(), tune.name).summary, ui::kQuiet);
}

// One row has the groups, and then the pages of the chosen group.
void LabView::tabs() {
  const auto has_page = [&](const lab::PageGroup& group) { return std::ranges::count(group.pages, state_.page) > 0; };
  const std::span groups = lab::page_groups();
  const auto current = static_cast<int>(std::ranges::find_if(groups, has_page) - groups.begin());
  if (!ImGui::BeginTable("tabs", 2)) return;
  ImGui::TableSetupColumn("groups", ImGuiTableColumnFlags_WidthFixed, em(17));
  ImGui::TableNextColumn();
  std::vector<ui::Segment> titles;
  for (const lab::PageGroup& group : groups) titles.push_back({group.title, group.explanation});
  const int chosen = ui::segments("lab groups", titles, current);
  const auto& pages = groups[chosen].pages;
  if (chosen != current) state_.page = pages[0];

  ImGui::TableNextColumn();
  ImGui::Indent(em(1));
  titles.clear();
  for (const char* page : pages) {
    const lab::Experiment* experiment = lab::find_experiment(page);
    titles.push_back(experiment != nullptr ? ui::Segment{experiment->title, experiment->question}
                                           : ui::Segment{"Yours", "Write a kernel of your own."});
  }
  state_.page =
      pages[ui::segments("lab", titles, static_cast<int>(std::ranges::find(pages, state_.page) - pages.begin()))];
  ImGui::Unindent(em(1));
  ImGui::EndTable();
}

const lab::Results* LabView::recorded() const {
  if (context_.has_gpu() || saved_) return nullptr;
  static const lab::Results run = lab::parse_results(embedded("recorded_lab.json"), "the recorded run");
  return &run;
}

void LabView::recorded_page(const lab::Experiment& experiment) {
  const lab::Result& result = result_of(*recorded(), experiment.name);
  ui::text(experiment.question);
  ui::text(fmt::format("Recorded on an {}. Here CUDA is not in use.", recorded()->machine), ui::kRival);
  if (!state_.presenting) ui::text(result.job + (result.kernel.empty() ? "" : "; kernel " + result.kernel), ui::kQuiet);
  ui::text(result.summary, ImGui::GetStyleColorVec4(ImGuiCol_Text));
  if (state_.page == "race") ui::race_page(result.race, state_.race_began);
  if (state_.page == "heat-map") ui::tuning_page(result, nullptr, state_.switches);
  ui::draw_charts(result.charts);
}

void LabView::experiment_page(const lab::Experiment& experiment, KernelChoice& kernel) {
  // Once a recorded rung is chosen, the pages about the chosen kernel follow it to the recorded run.
  const bool follows_rung = !state_.recorded_rung.empty() && experiment.depends_on != lab::DependsOn::all_kernels;
  if ((experiment.needs_cuda || follows_rung) && recorded() != nullptr) return recorded_page(experiment);
  const FieldSettings& field = editor_.settings().field;
  if (!saved_ && field.shows_file_map)
    return ui::text("This map comes from a file, so there is no sum to study.", ui::kQuiet);
  if (!saved_ && !info(field.potential.model).law && state_.page != lab::kSolverExperiment)
    return ui::text("This page is about sums over pairs, which this model is not. Solver is about Poisson–Boltzmann.",
                    ui::kQuiet);
  if (!saved_) runner_.keep_current(experiment, editor_.request(), state_.switches);
  ui::text(experiment.question);
  if (!saved_) {
    const bool running = runner_.running() == &experiment;
    ImGui::SameLine();
    if (ui::small_button(running ? "Cancel###again" : "Measure again###again",
                         running ? "Stop measuring." : "Repeat this on the atoms as they are now."))
      running ? runner_.cancel() : runner_.start(experiment, editor_.request(), state_.switches);
  }
  const lab::Result& now = result_of(shown(), experiment.name);
  if (saved_) ui::text(fmt::format("From {}, measured on {}", saved_->file, saved_->machine), ui::kRival);
  if (!state_.presenting || saved_)
    ui::text(now.job + (now.kernel.empty() ? "" : "; kernel " + now.kernel), ui::kQuiet);
  if (!now.summary.empty()) ui::text(now.summary, ImGui::GetStyleColorVec4(ImGuiCol_Text));

  if (state_.page == "ladder")
    ui::ladder_page(
        {now, recorded(), context_.ladder(), state_.presenting && !saved_, context_.kernel_file->text().source}, kernel,
        state_);
  if (state_.page == "race") ui::race_page(now.race, state_.race_began);
  if (state_.page == "energy") ui::energy_page(now, state_);
  if (state_.page == "update" && !saved_ && context_.has_gpu()) ui::update_switches(state_.switches);
  if (state_.page == "workers" && !saved_)
    ui::checked_field("Devices", state_.switches.workers, "all that there are",
                      "GPUs by their numbers, and cpu, as in 0,1,cpu. One may be named twice. Enter applies it.",
                      [](const std::string& list) {
                        if (!list.empty()) parse_devices(list);
                      });
  if (state_.page == "heat-map") {
    ui::begin_group("heat map");
    if (!saved_) tune_button();
    ui::tuning_page(result_of(shown(), saved_ && now.trials.empty() ? "tune" : experiment.name),
                    saved_ ? nullptr : &kernel, state_.switches);
    ui::end_group();
  }
  ui::draw_charts(now.charts);
}

void LabView::own_kernel_page(const KernelChoice& kernel, const LiveStatus& status) {
  const user::KernelFile::Text text = context_.kernel_file->text();
  ImGui::BeginDisabled(!context_.has_gpu());
  if (ui::button("New from the template", 0, "Write my_kernel.cu in the current folder, and use it.")) {
    attempt([&] {
      const fs::path path = unused_name("my_kernel", ".cu");
      write_file(path, [](std::ostream& out) { out << embedded("my_kernel.cu"); });
      to_open_ = path;
    });
  }
  ImGui::SameLine();
  if (ui::button("Open a kernel…", 0, "Use a .cu file of yours.")) kernel_dialog_.open();
  ImGui::EndDisabled();
  if (!context_.has_gpu()) ui::text("This needs a CUDA device, and " + context_.why_no_gpu() + '.', ui::kQuiet);
  if (!text.path.empty())
    ui::text(fmt::format("Edit {} and save it. It runs in a process of its own, so a fault or a hang costs nothing.",
                         text.path.string()),
             ui::kQuiet);
  if (kernel.variant->name == std::string_view(user::kKernelName)) ui::kernel_race(status, {"yours", "CPU"});
  ui::source_view(text.path.empty() ? embedded("my_kernel.cu") : text.source);
}

void LabView::file_row() {
  if (ui::button("Open results…", 0, "Show results that were saved, here or on another machine."))
    results_dialog_.open();
  ImGui::SameLine();
  if (saved_) {
    if (ui::button("Back to this machine", 0, "Close the saved results.")) saved_.reset();
    return;
  }
  ImGui::SetNextItemWidth(em(9));
  ImGui::InputText("##name", &export_name_);
  ui::name_control("export name");
  ui::tooltip("The name of the file to export to, without its extension.");
  for (const auto& [label, extension] : {std::pair("Export JSON", ".json"), {"Export CSV", ".csv"}}) {
    ImGui::SameLine();
    if (!ui::button(label, 0, "Save all that has been measured so far.")) continue;
    attempt([&] {
      const fs::path path = unused_name(export_name_, extension);
      lab::save_results(path, runner_.results());
      news_ = "Wrote " + path.string();
    });
  }
  ImGui::SameLine();
  ui::text(news_);
}

void LabView::draw(KernelChoice& kernel, const LiveStatus& status) {
  const std::string last_page = state_.page;
  tabs();
  if (state_.page != last_page && !state_.recorded_rung.empty()) state_.race_began = ImGui::GetTime();
  ImGui::BeginChild("page", {0, state_.presenting ? 0 : -ImGui::GetFrameHeightWithSpacing()});
  if (const lab::Experiment* experiment = lab::find_experiment(state_.page)) {
    experiment_page(*experiment, kernel);
  } else {
    own_kernel_page(kernel, status);
  }
  ImGui::EndChild();
  if (!state_.presenting) file_row();
  for (FileDialog* dialog : {&results_dialog_, &kernel_dialog_})
    if (const auto paths = dialog->draw(); !paths.empty()) to_open_ = paths.front();
}

}  // namespace molvolt
