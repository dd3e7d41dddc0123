#pragma once

#include <functional>
#include <optional>

#include "app/gui/file_dialog.hpp"
#include "app/gui/viewport.hpp"
#include "app/panels/measure_pages.hpp"
#include "compute/io/mp4.hpp"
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
  // While the worker is still at the picture, it waits.
  void work(bool new_data, bool is_worker_busy);

  Index filmed() const { return film_ ? film_->written : -1; }  // -1 unless a film is being made
  void stop_film();
  bool needs_full_detail() const { return pending_ || film_; }
  bool is_busy() const { return film_ && film_->turning; }
  const std::string& news() const { return news_; }  // names the file last written

 private:
  using Writer = std::function<void(const std::filesystem::path&)>;
  // A Film is a series of figures that is being written, numbered or as MP4.
  struct Film {
    std::filesystem::path path;
    bool turning;
    std::unique_ptr<Mp4Writer> mp4;
    Index written = 0;
  };

  void ask(const char* hint, const std::string& suffix, Writer write);
  ExportSource source() const;
  Image draw_figure();
  void write_shared(const std::filesystem::path& path);
  void finish_film();
  void write_figure(const std::filesystem::path& path);
  void write_scene(const std::filesystem::path& path) const;
  void advance_film(bool new_data);

  SceneEditor& editor_;
  Viewport& viewport_;
  FileDialog dialog_{"Save", ""};
  Writer write_;
  std::optional<std::filesystem::path> pending_;
  Stopwatch waited_;  // for the picture, since that name was given
  std::optional<Film> film_;
  std::optional<FigureMaker> figures_;
  std::string news_;
};

}  // namespace molvolt
