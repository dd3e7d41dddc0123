// The window's loop: take the worker's newest frame, draw it with the panels, and pass on what the
// user asked for. Nothing here waits for a computation.
#include "app/gui/viewer.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/gui/layout.hpp"
#include "app/gui/legend.hpp"
#include "app/gui/scene_view.hpp"
#include "app/gui/window.hpp"
#include "app/panels/widgets.hpp"
#include "compute/engine/live_worker.hpp"

namespace molvolt {
namespace {

class Viewer {
 public:
  Viewer(Window& window, Machine& devices, const Document& document, const Settings& settings,
         const ViewerOptions& options)
      : options_(options),
        device_name_(devices.chosen().name()),
        window_(window),
        workspace_(document, settings, drawing_budget(devices), &devices.tuning),
        lab_(devices, workspace_, options.lab),
        layout_(devices, lab_),
        exchange_(Window::wake),
        scene_(devices.chosen(), options.allow_interop, exchange_),
        worker_(devices, exchange_) {
    if (!scene_.route().interop && devices.has_gpu()) fmt::print(stderr, "molvolt: {}\n", scene_.route().description);
    if (!options.lab_results.empty()) lab_.open(options.lab_results);
    ask_worker();
  }

  ViewerReport run() {
    window_.show();
    for (;;) {
      const Stopwatch watch;
      const bool last =
          window_.should_close() || (options_.quit_after && total_ && total_->seconds() >= *options_.quit_after);
      take_news();
      const Rates rates = total_ ? total_->rates(status_.steps_taken) : Rates{};
      const bool new_map = draw(last);
      if (last) return {rates, scene_.route().interop, read_pixels(window_.pixels())};
      window_.present();
      count_frame(watch.seconds(), new_map);
      Window::wait_for_events(time_to_rest() - watch.seconds());
    }
  }

 private:
  void ask_worker() {
    LiveRequest request = workspace_.request();
    request.errand = lab_.laboratory().errand();
    worker_.ask(request);
  }

  void take_news() {
    std::vector<std::filesystem::path> paths = window_.take_dropped_files();
    std::erase_if(paths, [&](const std::filesystem::path& path) { return lab_.open(path); });
    if (!paths.empty()) workspace_.open(std::move(paths));
    lab_.take_news();
    workspace_.finish_opening();

    const int problems_seen = status_.problem_count;
    status_ = worker_.status();
    if (status_.problem_count != problems_seen) {
      Settings stopped = workspace_.settings();
      stopped.transport.playing = stopped.film.playing = false;
      failed_frame_ = stopped.film.frame;
      workspace_.change(stopped);
      workspace_.complain(status_.problem);
    }
    if (!total_ && ((framed_ && !scene_.is_drawing()) || status_.problem_count > 0))
      total_.emplace(status_.steps_taken);
    if (scene_.collect()) frame_camera();
    advance_film();
  }

  // Preparing a molecule in another way should not take the view away from it.
  void frame_camera() {
    const Frame& frame = scene_.frame();
    if (frame.structure == framed_) return;
    const Camera fresh = Camera::framing(frame.grid);
    if (!framed_ || frame.structure->source != framed_->source ||
        std::abs(fresh.distance / framing_distance_ - 1) > 0.1)
      camera_ = fresh;
    framing_distance_ = fresh.distance;
    framed_ = frame.structure;
    window_.set_title(title_of(*framed_) + " – molvolt");
  }

  // The next frame is asked for when this one has come, so that none is skipped.
  void advance_film() {
    Settings settings = workspace_.settings();
    Film& film = settings.film;
    if (!film.playing || framed_ != workspace_.document().molecule ||
        (scene_.frame().number != film.frame && failed_frame_ != film.frame) || until_next_frame() > 0)
      return;
    film.frame = (film.frame + 1) % framed_->frame_count;
    film_clock_ = {};
    failed_frame_.reset();
    workspace_.change(settings);
  }

  double until_next_frame() const { return 1 / workspace_.settings().film.frames_per_second - film_clock_.seconds(); }
  bool is_playing() const { return workspace_.settings().transport.playing || workspace_.settings().film.playing; }

  // Returns whether a new map has reached the screen.
  bool draw(bool last) {
    window_.begin_frame(lab_.state().presenting);
    const Area area = layout_.draw(workspace_, status_, status_line());
    ask_worker();
    const Settings& settings = workspace_.settings();
    const bool steering = steer(camera_, area, workspace_.grid());
    if (options_.spin) camera_.orbit({0.12F * ImGui::GetIO().DeltaTime, 0});

    const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
    const glm::ivec2 size((area.bottom_right.x - area.top_left.x) * scale.x,
                          (area.bottom_right.y - area.top_left.y) * scale.y);
    const bool new_map = scene_.draw({settings.look, camera_, size}, is_playing(), steering || options_.spin || last);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(kBackgroundColour.r, kBackgroundColour.g, kBackgroundColour.b, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (const Canvas& picture = scene_.picture();
        picture.size().x > 0 && area.bottom_right.x > area.top_left.x + ui::em(6)) {
      picture.copy_to(0, {area.top_left.x * scale.x, window_.pixels().y - picture.size().y});
      draw_legend(*framed_, workspace_.request().map.get(), settings, area.top_left, area.bottom_right);
    }
    window_.draw_overlay();
    return new_map;
  }

  ui::StatusLine status_line() const {
    const Route& route = scene_.route();
    ui::StatusLine line{.device = route.interop ? device_name_ + ", " + route.description : device_name_,
                        .activity = workspace_.is_opening() ? "Reading" : status_.activity,
                        .progress = workspace_.is_opening() ? -1 : status_.progress,
                        .warning = route.interop ? "" : route.description};
    if (lab_.laboratory().running() != nullptr) {
      line.activity = "Measuring";
      line.progress = lab_.laboratory().progress();
    }
    const bool playing = is_playing();
    if (scene_.frame().coarse)
      line.warning = playing ? "coarse preview; pause for the full map and its timing" : "coarse preview";
    if (playing) line.rates = fmt::format("{:.0f} maps/s     ", recent_rates_.maps_per_second);
    if (workspace_.settings().transport.playing)
      line.rates += ui::with_separators(std::llround(recent_rates_.steps_per_second)) + " steps/s     ";
    line.rates += ui::with_separators(scene_.frame().mesh.triangles) + " triangles";
    return line;
  }

  void count_frame(double seconds, bool new_map) {
    if (!total_) return;
    for (FrameStats* stats : {&*total_, &recent_}) {
      stats->add_frame(seconds);
      if (new_map) stats->add_map(scene_.frame().mesh.triangles);
    }
    if (recent_.seconds() < 1) return;
    recent_rates_ = recent_.rates(status_.steps_taken);
    recent_ = FrameStats(status_.steps_taken);
  }

  // From the start of one frame to the next, unless input or a new map comes sooner.
  double time_to_rest() {
    constexpr int kFramesToSettle = 3;  // ImGui takes queued input a step at a time
    const ImGuiIO& io = ImGui::GetIO();
    const bool input = ImGui::IsAnyMouseDown() || io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || io.WantTextInput;
    quiet_frames_ = input ? 0 : std::min(quiet_frames_ + 1, kFramesToSettle);
    if (options_.spin || scene_.is_drawing()) return 0;
    // Drawing takes the device from an experiment, so it is done less often then.
    if (lab_.is_animating() && quiet_frames_ == kFramesToSettle)
      return lab_.laboratory().running() != nullptr ? 0.12 : 1.0 / 30;
    if (workspace_.settings().film.playing && until_next_frame() > 0) return std::min(until_next_frame(), 1.0 / 30);
    return is_playing() || status_.activity != nullptr || quiet_frames_ < kFramesToSettle ? 1.0 / 30 : 0.1;
  }

  ViewerOptions options_;
  std::string device_name_;
  Window& window_;

  Workspace workspace_;
  LabView lab_;
  Layout layout_;
  FrameExchange exchange_;
  SceneView scene_;
  LiveWorker worker_;  // last of these, so that it stops before the buffers go

  LiveStatus status_;
  Camera camera_;
  Molecule framed_;
  float framing_distance_ = 1;
  Stopwatch film_clock_;
  std::optional<Index> failed_frame_;  // that Play must not wait for

  int quiet_frames_ = 0;

  std::optional<FrameStats> total_;
  FrameStats recent_{0};
  Rates recent_rates_;
};

}  // namespace

ViewerReport run_viewer(Window& window, Machine& machine, const Document& document, const Settings& settings,
                        const ViewerOptions& options) {
  return Viewer(window, machine, document, settings, options).run();
}

}  // namespace molvolt
