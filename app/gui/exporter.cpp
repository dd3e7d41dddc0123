#include "app/gui/exporter.hpp"

#include <fmt/format.h>

#include <numbers>

#include "compute/io/formats.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/png.hpp"

namespace molvolt {
namespace fs = std::filesystem;

void Exporter::ask(const char* hint, const std::string& suffix, Writer write) {
  const Structure& structure = workspace_.structure();
  dialog_.save(hint, without_gz(structure.source.empty() ? "map" : structure.source).stem().string() + suffix);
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
    require_extension("the film", path, ".png");
    film_ = {path, turning};
  };
  switch (what) {
    case scene:
      return ask("A scene names its input files, and holds all else.", kSceneExtension,
                 [this](const fs::path& path) { write_scene(path); });
    case figure: return ask("A PNG picture.", ".png", [this](const fs::path& path) { write_figure(path); });
    case turn:
    case recording:
      return ask("The frames get this name with a number, and replace any such files.", "-film.png", start_film);
    case meshes:
      return ask("End the name in .glb for glTF, or in .ply.", ".glb",
                 [this](const fs::path& path) { export_meshes(path, exhibit()); });
    case map:
      return ask("End the name in .dx, .mrc or .cube.", ".dx",
                 [this](const fs::path& path) { export_map(path, exhibit()); });
    case structure:
      return ask("End the name in .pqr or .pdb.", "-new.pqr",
                 [this](const fs::path& path) { export_structure(path, exhibit()); });
    case lines:
      if (stage_.frame().lines == 0) return;
      const Exhibit shown = exhibit();
      return ask(line_table(read_part<LinePoint>(shown.frame, shown.read, kLinesPart), shown.settings.potential,
                            shown.centre()),
                 "lines");
  }
}

void Exporter::draw_dialog() {
  if (const std::vector<fs::path> paths = dialog_.draw(); !paths.empty()) pending_ = paths[0];
}

Exhibit Exporter::exhibit() const {
  const FrameView& frame = stage_.sitting(workspace_).sides[0];
  return {workspace_.document(), workspace_.settings(), frame, frame.reader()};
}

void Exporter::write_figure(const fs::path& path) {
  require_extension("the figure", path, ".png");
  if (!figures_) figures_.emplace();
  const Image image = figures_->draw(stage_.sitting(workspace_), workspace_.settings().figure);
  write_file(path, [&](std::ostream& out) { write_png(out, image); });
}

void Exporter::write_scene(const fs::path& path) const {
  require_extension("the scene", path, kSceneExtension);
  save_scene(path, workspace_.document(), stage_.settings_as_shown(workspace_), stage_.viewing());
}

void Exporter::advance_film(bool new_frame) {
  constexpr int kFramesInTurn = 120;
  Film& film = film_.value();
  if (!film.turning && film.written > 0 && !(new_frame && (stage_.frame().moved || stage_.frame().coarse))) return;
  const fs::path path = numbered(film.path, ++film.written);
  write_figure(path);
  news_ = "Wrote " + path.filename().string();
  if (film.turning) stage_.camera.spin(2 * std::numbers::pi_v<float> / kFramesInTurn);
  if (film.turning && film.written == kFramesInTurn) film_.reset();
}

void Exporter::work(bool new_frame) {
  if (!stage_.frame().structure) return;
  try {
    if (const auto path = std::exchange(pending_, std::nullopt)) {
      news_.clear();
      if (!stage_.shows(workspace_))
        throw std::runtime_error("nothing was written: the picture is not yet of the latest settings");
      write_(*path);
      news_ = "Wrote " + path->filename().string();
    }
    if (film_) advance_film(new_frame);
  } catch (const std::exception& error) {
    film_.reset();
    workspace_.complain(error.what());
  }
}

}  // namespace molvolt
