// The window's loop: take the worker's newest RenderData, draw it with the panels, and pass on what the
// user asked for. Nothing here waits for a computation.
#include "app/gui/viewer.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/gui/autosave.hpp"
#include "app/gui/layout.hpp"
#include "app/gui/places_file.hpp"
#include "app/gui/window.hpp"
#include "app/panels/widgets.hpp"
#include "engine/live/live_worker.hpp"

namespace molvolt {
namespace {

// A Handover is what a new viewer needs to go on where another has had to stop.
struct Handover {
  Document document;
  SceneState state;
  ViewerOptions options;
};

// The Viewer owns all that the window shows and edits, and runs its loop, on one set of devices.
class Viewer {
 public:
  Viewer(Window& window, ComputeContext& devices, const Document& document, const SceneState& state,
         const ViewerOptions& options, std::optional<UnsavedScene>& copy)
      : options_(options),
        device_name_(devices.chosen().name()),
        devices_(devices),
        window_(window),
        editor_(document, state, drawing_budget(devices), &devices.tuning, devices.ladder()),
        lab_(devices, editor_, options.lab),
        viewport_(devices.chosen(), options.allow_interop, Window::wake),
        exporter_(editor_, viewport_),
        measure_(editor_, viewport_, exporter_),
        picture_(editor_, viewport_, exporter_),
        layout_(devices, lab_, measure_, picture_, exporter_),
        autosave_(editor_, viewport_, copy),
        worker_(devices, viewport_.exchanges()) {
    if (!viewport_.route().interop && devices.has_gpu())
      fmt::print(stderr, "molvolt: {}\n", viewport_.route().description);
    if (!options.lab_results.empty()) lab_.open(options.lab_results);
    editor_.threads = devices.cpu().pool().threads();
    editor_.keeps_arrangement = options.quit_after.has_value();
    if (options.camera) viewport_.set_camera(*options.camera);
    if (!options.fault.empty()) editor_.show_problem(options.fault);
    ask_worker();
  }

  Handover hand_over() {
    Handover rest{editor_.document(), viewport_.state_as_shown(editor_), options_};
    rest.state.controls.run = {};
    rest.state.controls.grab.reset();
    if (viewport_.data().structure) rest.options.camera = viewport_.camera;
    if (rest.options.quit_after && total_) *rest.options.quit_after -= total_->seconds();
    rest.options.lab_results.clear();
    return rest;
  }

  ViewerReport run() {
    window_.show();
    for (;;) {
      const Stopwatch watch;
      const bool last =
          window_.should_close() || (options_.quit_after && total_ && total_->seconds() >= *options_.quit_after);
      take_news();
      end_stage("taking the data");
      const Rates rates = total_ ? total_->rates(status_.steps_taken) : Rates{};
      const bool new_map = draw(last);
      tell_new_message();
      end_stage("drawing");
      if (last) return {rates, stages_, worker_stages(), viewport_.route().interop, read_pixels(window_.pixels())};
      window_.present();
      end_stage("presenting");
      count_frame(watch.seconds(), new_map);
      Window::wait_for_events(time_to_rest() - watch.seconds());
      end_stage("waiting for a map");
    }
  }

 private:
  void end_stage(const char* name) {
    const double seconds = in_stage_.lap();
    if (total_) add_time(stages_, name, seconds);
  }

  std::vector<StageTime> worker_stages() const {
    std::vector<StageTime> stages = status_.stages;
    for (const StageTime& before : worker_stages_before_) add_time(stages, before.name.c_str(), -before.seconds);
    return stages;
  }

  // A message goes to standard error too, where a script can see it.
  void tell_new_message() {
    const std::string& message = editor_.message();
    if (std::exchange(told_, message) != message && !message.empty()) fmt::print(stderr, "molvolt: {}\n", message);
  }

  void ask_worker() {
    LiveRequest request = editor_.request();
    measure_.add_wishes(request.analysis);
    request.analysis.rough_triangles = viewport_.rough_triangles();
    request.analysis.allows_rough_surface = is_playing() && !exporter_.needs_full_detail();
    request.exclusive_work = lab_.runner().exclusive_work();
    worker_.ask(request);
  }

  void take_news() {
    std::vector<std::filesystem::path> paths = window_.take_dropped_files();
    std::erase_if(paths, [&](const std::filesystem::path& path) { return lab_.open(path); });
    if (!paths.empty()) editor_.open(std::move(paths));
    lab_.take_news();
    const bool has_opened = editor_.finish_opening();
    if (const auto camera = editor_.take_camera()) viewport_.set_camera(*camera);

    const int problems_seen = status_.problem_count;
    status_ = worker_.status();
    if (status_.device_failed) throw DeviceFault(status_.problem);
    if (status_.problem_count != problems_seen) {
      Controls stopped = editor_.controls();
      stopped.run.playing = stopped.playback.playing = false;
      measure_.stop_scan();
      failed_frame_ = editor_.state().pose.frame;
      editor_.change(stopped);
      status_.lacked_memory ? editor_.show_lack_of_memory(status_.problem) : editor_.show_problem(status_.problem);
    }
    if (!total_ && ((viewport_.data().structure && !viewport_.is_drawing()) || status_.problem_count > 0)) {
      total_.emplace(status_.steps_taken);
      worker_stages_before_ = status_.stages;
    }
    const bool new_data = viewport_.collect(editor_);
    if (const auto lack = viewport_.take_lack_of_memory()) editor_.show_lack_of_memory(*lack);
    if (new_data) take_data();
    exporter_.work(new_data, status_.activity != nullptr || editor_.is_opening());
    advance_playback();
    autosave_.keep_up(has_opened);
  }

  void take_data() {
    measure_.take_data();
    const std::string title = title_of(*viewport_.data().measures->molecule);
    if (std::exchange(title_, title) != title) window_.set_title(title + " – molvolt");
  }

  // A trajectory's next frame is asked for when this one has come, so that none is skipped.
  void advance_playback() {
    SceneState state = editor_.state();
    Index& frame = state.pose.frame;
    if (!state.controls.playback.playing || !viewport_.shows(editor_) ||
        (viewport_.data().number != frame && failed_frame_ != frame) || until_next_frame() > 0)
      return;
    frame = (frame + 1) % editor_.structure().frame_count;
    playback_clock_ = {};
    failed_frame_.reset();
    editor_.change(state);
  }

  double until_next_frame() const {
    return 1 / editor_.controls().playback.frames_per_second - playback_clock_.seconds();
  }
  Index triangles() const { return viewport_.data().mesh.triangles + viewport_.data().surface.triangles; }
  bool is_playing() const { return editor_.controls().run.playing || editor_.controls().playback.playing; }

  // Returns whether a new map has reached the screen.
  bool draw(bool last) {
    window_.begin_frame(lab_.state().presenting);
    const Area area = layout_.draw(editor_, status_, status_line());
    viewport_.divide(editor_, area);
    autosave_.draw_offer(area);
    const Pointer::Result mouse = pointer_.handle(viewport_, editor_, measure_.is_at(ui::MeasurePage::binding));
    if (!picture_.follow(mouse) && mouse.clicked) measure_.click(mouse.pick);
    if (mouse.double_clicked) measure_.click(std::nullopt);
    ask_worker();
    if (options_.spin) viewport_.camera.orbit({0.12F * ImGui::GetIO().DeltaTime, 0});
    const bool new_map =
        viewport_.draw(editor_, window_.pixels().y, is_playing(), mouse.dragging || options_.spin || last);
    measure_.draw_pick();
    measure_.draw_changed_groups();
    picture_.draw_rings();
    window_.draw_overlay();
    places_file_.update(area);
    return new_map;
  }

  ui::StatusLine status_line() {
    const Route& route = viewport_.route();
    ui::StatusLine line{.device = route.interop ? device_name_ + ", " + route.description : device_name_,
                        .activity = editor_.is_opening() ? "Reading" : status_.activity,
                        .progress = editor_.is_opening() ? -1 : status_.progress,
                        .warning = route.interop ? "" : route.description};
    if (const std::optional<double> done = editor_.titration_progress()) {
      line.activity = "Titrating";
      line.progress = *done;
    }
    if (lab_.runner().running() != nullptr) {
      line.activity = "Measuring";
      line.progress = lab_.runner().progress();
    }
    const bool playing = is_playing();
    line.news = exporter_.news();
    if (editor_.structure().cell && !devices_.fft_warning().empty()) line.warning = devices_.fft_warning();
    if (viewport_.lacks_detail() || viewport_.data().has_rough_surface) line.warning = "less detail while moving";
    if (viewport_.data().coarse)
      line.warning = playing ? "coarse preview; pause for the full map and its timing" : "coarse preview";
    if (playing) line.rates = fmt::format("{:.0f} maps/s     ", recent_rates_.maps_per_second);
    if (editor_.controls().run.playing)
      line.rates += ui::with_separators(std::llround(recent_rates_.steps_per_second)) + " steps/s     ";
    line.rates += ui::with_separators(triangles()) + " triangles";
    return line;
  }

  void count_frame(double seconds, bool new_map) {
    if (!total_) return;
    for (FrameStats* stats : {&*total_, &recent_}) {
      stats->add_frame(seconds);
      if (new_map) stats->add_map(triangles());
    }
    if (recent_.seconds() < 1) return;
    recent_rates_ = recent_.rates(status_.steps_taken);
    recent_ = FrameStats(status_.steps_taken);
  }

  // The seconds from the start of one drawing to the next, unless input or a new map comes sooner.
  double time_to_rest() {
    constexpr int kFramesToSettle = 3;  // ImGui takes queued input a step at a time
    const ImGuiIO& io = ImGui::GetIO();
    const bool input =
        ImGui::IsAnyMouseDown() || io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || io.WantTextInput || io.KeyCtrl;
    quiet_frames_ = input ? 0 : std::min(quiet_frames_ + 1, kFramesToSettle);
    if (options_.spin || viewport_.is_drawing() || exporter_.is_busy()) return 0;
    // Drawing takes the device from an experiment, so it is done less often then.
    if (lab_.is_animating() && quiet_frames_ == kFramesToSettle)
      return lab_.runner().running() != nullptr ? 0.12 : 1.0 / 30;
    if (editor_.controls().playback.playing && until_next_frame() > 0) return std::min(until_next_frame(), 1.0 / 30);
    return is_playing() || editor_.is_opening() || status_.activity != nullptr || quiet_frames_ < kFramesToSettle
               ? 1.0 / 30
               : 0.1;
  }

  ViewerOptions options_;
  std::string device_name_;
  const Devices& devices_;
  Window& window_;

  SceneEditor editor_;
  LabView lab_;
  Viewport viewport_;
  Pointer pointer_;
  Exporter exporter_;
  MeasureView measure_;
  PictureView picture_;
  Layout layout_;
  Autosave autosave_;
  PlacesFile places_file_;
  LiveWorker worker_;  // last of these, so that it stops before the buffers go

  LiveStatus status_;
  std::string title_, told_;
  Stopwatch playback_clock_;
  std::optional<Index> failed_frame_;  // a trajectory frame that failed, so Play must not wait for it

  int quiet_frames_ = 0;

  std::optional<FrameStats> total_;
  FrameStats recent_{0};
  Rates recent_rates_;
  Stopwatch in_stage_;
  std::vector<StageTime> stages_, worker_stages_before_;
};

ViewerReport run_until_closed(Window& window, ComputeContext& context, const Document& document,
                              const SceneState& state, const ViewerOptions& options,
                              std::optional<UnsavedScene>& copy) {
  Handover rest{document, state, options};
  std::string fault;
  {
    std::optional<Viewer> viewer;
    try {
      return viewer.emplace(window, context, document, state, options, copy).run();
    } catch (const DeviceFault& error) {
      fault = error.what();
      if (viewer) rest = viewer->hand_over();
    }
  }
  ImGui::EndFrame();  // if one was under way
  ComputeContext cpu(Backend::cpu, context.cpu().pool().threads(), 0, context.graphics);
  cpu.blame_lack_of_gpu_on("the GPU has failed");
  rest.state.controls.kernel = with_defaults(cpu.chosen().fastest_kernel());
  rest.state.settings.motion.dynamics.launch = {};
  rest.options.fault = fault + ". The scene is as it was, and the CPU has taken over. A new start tries the GPU again.";
  return Viewer(window, cpu, rest.document, rest.state, rest.options, copy).run();
}

}  // namespace

ViewerReport run_viewer(Window& window, ComputeContext& context, const Document& document, const SceneState& state,
                        const ViewerOptions& options) {
  std::optional<UnsavedScene> copy;
  ViewerReport report = run_until_closed(window, context, document, state, options, copy);
  if (copy) copy->discard();
  return report;
}

}  // namespace molvolt
