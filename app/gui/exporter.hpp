#pragma once

#include <functional>
#include <optional>

#include "app/gui/file_dialog.hpp"
#include "app/gui/viewport.hpp"
#include "app/panels/measure_pages.hpp"
#include "engine/output/exports.hpp"

namespace molvolt {

// Asks for a file's name, and writes what the window shows to it.
class Exporter {
 public:
  Exporter(SceneEditor& editor, Viewport& viewport) : editor_(editor), viewport_(viewport) {}

  void ask(ui::Export what);
  void ask(Table table, const char* suffix);
  void draw_dialog();
  // Between two frames of the window, since a figure has an ImGui context of its own.
  void work(bool new_data);

  Index filmed() const { return film_ ? film_->written : -1; }  // -1 unless a film is being made
  void stop_film() { film_.reset(); }
  bool is_busy() const { return pending_ || (film_ && film_->turning); }
  const std::string& news() const { return news_; }  // of the last file

 private:
  using Writer = std::function<void(const std::filesystem::path&)>;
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
