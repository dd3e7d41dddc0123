#include "app/gui/exporter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "compute/io/formats.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/png.hpp"
#include "engine/output/file_names.hpp"
#include "engine/output/shared_picture.hpp"

namespace molvolt {
namespace fs = std::filesystem;

void Exporter::ask(const char* hint, const std::string& suffix, Writer write) {
  const Structure& structure = editor_.structure();
  std::string name = without_gz(structure.source.empty() ? "map" : structure.source).stem().string();
  std::ranges::replace(name, ':', '-');  // as in pdb:1aki
  dialog_.save(hint, name + suffix);
  write_ = std::move(write);
}

void Exporter::ask(Table table, const char* suffix) {
  ask("A table, with the units in its header.", fmt::format("-{}.csv", suffix),
      [table = std::move(table)](const fs::path& path) {
        require_extension("the table", path, ".csv");
        export_table(path, table);
      });
}

void Exporter::ask(ui::Export what) {
  using enum ui::Export;
  const auto start_film = [this, turning = what == turn](const fs::path& path) {
    if (!is_mp4_name(path)) require_extension("the film", path, ".png");
    const double rate = turning ? ShotSettings{}.frames_per_second : editor_.controls().playback.frames_per_second;
    film_ = {path, turning, is_mp4_name(path) ? std::make_unique<Mp4Writer>(path, rate) : nullptr};
  };
  switch (what) {
    case scene:
      return ask("A scene names its input files, and holds all else.", kSceneExtension,
                 [this](const fs::path& path) { write_scene(path); });
    case figure: return ask("A PNG picture.", ".png", [this](const fs::path& path) { write_figure(path); });
    case turn:
    case recording:
      return ask("With .png, each frame gets a number, and replaces any such file. .mp4 needs ffmpeg.", "-film.png",
                 start_film);
    case page: return ask("One HTML file.", ".html", [this](const fs::path& path) { write_shared(path); });
    case script:
      return ask("End the name in .pml for PyMOL, or in .cxc for ChimeraX.", ".pml",
                 [this](const fs::path& path) { write_shared(path); });
    case meshes:
      return ask("End the name in .glb for glTF, or in .ply.", ".glb", [this](const fs::path& path) {
        export_meshes(path, source());
        news_ = missing_from_meshes(editor_.settings().picture.look);
      });
    case map:
      return ask("End the name in .dx, .mrc or .cube.", ".dx", [this](const fs::path& path) {
        const PlacedMap placed = map_of(source());
        export_map(path, placed);
        news_ = misplacement_in(path, placed.map.grid);
      });
    case structure:
      return ask("End the name in .pqr, .pdb or .cif.", "-new.pqr",
                 [this](const fs::path& path) { export_structure(path, source()); });
    case lines:
      if (viewport_.data().lines == 0) return;
      const ExportSource shown = source();
      return ask(line_table(read_part<LinePoint>(shown.data, shown.read, kLinesPart), shown.settings.field.potential,
                            shown.centre()),
                 "lines");
  }
}

void Exporter::draw_dialog() {
  if (const std::vector<fs::path> paths = dialog_.draw(); !paths.empty()) {
    pending_ = paths[0];
    waited_ = {};
  }
}

ExportSource Exporter::source() const {
  const RenderView& data = viewport_.view_state(editor_).sides[0];
  return {editor_.document(), editor_.settings(), data, data.reader(), true};
}

Image Exporter::draw_figure() {
  FigureMaker& figures = figures_ ? *figures_ : figures_.emplace();
  return figures.draw(viewport_.view_state(editor_), editor_.settings().figure);
}

void Exporter::write_figure(const fs::path& path) {
  require_extension("the figure", path, ".png");
  const Image image = draw_figure();
  write_file(path, [&](std::ostream& out) { write_png(out, image, editor_.settings().figure.dpi); });
}

void Exporter::write_shared(const fs::path& path) {
  if (!is_page_name(path) && !is_script_name(path))
    throw UsageError(path.string() + ": the name must end in .html, .pml or .cxc");
  SharedPicture picture{.camera = viewport_.camera, .figure = editor_.settings().figure};
  for (const RenderView& side : viewport_.view_state(editor_).sides)
    picture.sides.push_back({editor_.document(), editor_.settings(), side, side.reader(), true});
  news_ = fmt::format("{}", fmt::join(export_shared(path, picture), "; "));
}

void Exporter::finish_film() {
  const std::optional<Film> film = std::exchange(film_, std::nullopt);
  if (!film || !film->mp4) return;
  film->mp4->finish();
  news_ = "Wrote " + film->path.filename().string();
}

void Exporter::stop_film() {
  try {
    finish_film();
  } catch (const std::exception& error) {
    editor_.show_problem(error.what());
  }
}

void Exporter::write_scene(const fs::path& path) const {
  require_extension("the scene", path, kSceneExtension);
  save_scene(path, editor_.document(), viewport_.state_as_shown(editor_), viewport_.viewing());
}

void Exporter::advance_film(bool new_data) {
  constexpr int kFramesInTurn = 120;
  Film& film = film_.value();
  if (!film.turning && film.written > 0 && !(new_data && (viewport_.data().moved || viewport_.data().coarse))) return;
  const fs::path path = numbered(film.path, ++film.written);
  film.mp4 ? film.mp4->add(draw_figure()) : write_figure(path);
  news_ = film.mp4 ? fmt::format("Filmed frame {}", film.written) : "Wrote " + path.filename().string();
  if (film.turning) viewport_.camera.spin(2 * std::numbers::pi_v<float> / kFramesInTurn);
  if (film.turning && film.written == kFramesInTurn) finish_film();
}

void Exporter::work(bool new_data, bool is_worker_busy) {
  constexpr double kPatience = 3;  // s; the worker says that it is busy only after a while
  if (!viewport_.data().structure) return;
  if (is_worker_busy) waited_ = {};
  const bool is_ready = viewport_.shows_all(editor_) && !viewport_.data().has_rough_surface;
  const bool lags = !is_ready || (viewport_.data().coarse && !editor_.controls().run.playing);
  if (pending_ && lags && waited_.seconds() < kPatience) {
    news_ = "It will be written when the picture is ready";
    return;
  }
  try {
    if (const auto path = std::exchange(pending_, std::nullopt)) {
      news_.clear();
      if (!is_ready) throw std::runtime_error("nothing was written: the picture is not yet of the latest settings");
      require_no_input(*path, input_files(editor_.document()));
      write_(*path);
      news_ = "Wrote " + path->filename().string() + (news_.empty() ? "" : "; " + news_);
    }
    if (film_) advance_film(new_data);
  } catch (const std::exception& error) {
    film_.reset();
    editor_.show_problem(error.what());
  }
}

}  // namespace molvolt
