#include "app/gui/exporter.hpp"

#include <fmt/format.h>

#include <numbers>

#include "compute/io/formats.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/png.hpp"
#include "engine/output/file_names.hpp"

namespace molvolt {
namespace fs = std::filesystem;

void Exporter::ask(const char* hint, const std::string& suffix, Writer write) {
  const Structure& structure = editor_.structure();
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
  if (const std::vector<fs::path> paths = dialog_.draw(); !paths.empty()) pending_ = paths[0];
}

ExportSource Exporter::source() const {
  const RenderView& data = viewport_.view_state(editor_).sides[0];
  return {editor_.document(), editor_.settings(), data, data.reader(), editor_.settings().picture.look.cartoon};
}

void Exporter::write_figure(const fs::path& path) {
  require_extension("the figure", path, ".png");
  if (!figures_) figures_.emplace();
  const Image image = figures_->draw(viewport_.view_state(editor_), editor_.settings().figure);
  write_file(path, [&](std::ostream& out) { write_png(out, image); });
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
  write_figure(path);
  news_ = "Wrote " + path.filename().string();
  if (film.turning) viewport_.camera.spin(2 * std::numbers::pi_v<float> / kFramesInTurn);
  if (film.turning && film.written == kFramesInTurn) film_.reset();
}

void Exporter::work(bool new_data) {
  if (!viewport_.data().structure) return;
  try {
    if (const auto path = std::exchange(pending_, std::nullopt)) {
      news_.clear();
      if (!viewport_.shows(editor_))
        throw std::runtime_error("nothing was written: the picture is not yet of the latest settings");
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
