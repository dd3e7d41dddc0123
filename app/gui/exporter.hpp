#pragma once

#include <functional>
#include <optional>

#include "app/gui/file_dialog.hpp"
#include "app/gui/viewport.hpp"
#include "app/panels/measure_pages.hpp"
#include "engine/output/exports.hpp"

namespace molvolt {

// The Exporter asks for a file's name, and writes what the window shows to that file.
class Exporter {
 public:
  Exporter(SceneEditor& editor, Viewport& viewport) : editor_(editor), viewport_(viewport) {}

  void ask(ui::Export what);
  void ask(Table table, const char* suffix);
  void draw_dialog();
  // Writes what was asked for. Call it between two drawings of the window, since a figure has its own ImGui context.
  void work(bool new_data);

  Index filmed() const { return film_ ? film_->written : -1; }  // -1 unless a film is being made
  void stop_film() { film_.reset(); }
  bool is_busy() const { return pending_ || (film_ && film_->turning); }
  const std::string& news() const { return news_; }  // names the file last written

 private:
  using Writer = std::function<void(const std::filesystem::path&)>;
  // A Film is a series of numbered figures that is being written.
  struct Film {
    std::filesystem::path path;
    bool turning;
    Index written = 0;
  };

  void ask(const char* hint, const std::string& suffix, Writer write);
  ExportSource source() const;
  void write_figure(const std::filesystem::path& path);
  void write_scene(const std::filesystem::path& path) const;
  void advance_film(bool new_data);

  SceneEditor& editor_;
  Viewport& viewport_;
  FileDialog dialog_{"Save", ""};
  Writer write_;
  std::optional<std::filesystem::path> pending_;
  std::optional<Film> film_;
  std::optional<FigureMaker> figures_;
  std::string news_;
};

}  // namespace molvolt
