#include <fmt/format.h>

#include "app/panels/measure_pages.hpp"
#include "app/panels/widgets.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text.hpp"
#include "engine/output/captions.hpp"

namespace molvolt::ui {
namespace {

void figure_rows(FigureSettings& figure) {
  ImGui::InputInt2(row("Pixels").c_str(), &figure.size.x);
  name_control("Pixels");
  tooltip(fmt::format("Width and height. At 300 dots to the inch this is {:.1f} × {:.1f} cm.",
                      figure.size.x * 2.54 / 300, figure.size.y * 2.54 / 300));
  figure.size = glm::clamp(figure.size, 16, kMaxPictureSide);
  choose("Background", kBackgrounds, figure.background);
  std::vector<Segment> factors;
  for (int n = 1; n <= kMaxSupersampling; ++n)
    factors.push_back({fmt::format("{0} × {0}", n), "Each pixel is the mean of so many that are drawn."});
  figure.supersampling = segments(row("Supersample").c_str(), factors, figure.supersampling - 1) + 1;
  checkbox("Colour bar, units and model", figure.legend, "Write the legend on the figure.");
}

}  // namespace

void export_page(const MeasureContext& page) {
  const Look& look = page.settings.picture.look;
  const auto offer = [&](const char* label, Export what, bool enabled, const char* help) {
    ImGui::BeginDisabled(!enabled);
    if (button(label, 0, help)) page.requests.file = what;
    ImGui::EndDisabled();
  };
  ImGui::SeparatorText("Figure");
  figure_rows(page.settings.figure);
  if (page.filmed < 0) {
    offer("Save the figure…", Export::figure, true, "What the picture shows now, as a PNG file.");
    ImGui::SameLine();
    offer("Film a turn…", Export::turn, true, "120 numbered figures, once round.");
    ImGui::SameLine();
    offer("Film what plays…", Export::recording, true,
          "A numbered figure for each new map of dynamics or a trajectory, until you stop it.");
  } else {
    page.requests.stop_film = button(fmt::format("Stop filming ({})###stop", counted(page.filmed, "frame")).c_str(),
                                     -FLT_MIN, "The frames so far are kept.");
  }

  ImGui::SeparatorText("Data");
  offer("Meshes…", Export::meshes, look.surface || look.isosurface || look.cartoon,
        "The surface, isosurfaces and cartoon on show, as glTF or PLY.");
  ImGui::SameLine();
  offer("Map…", Export::map, true, "The map on show, as DX, MRC or cube.");
  ImGui::SameLine();
  offer("Structure…", Export::structure, !page.molecule().atoms.empty(),
        "The atoms where they are now, as PQR or PDB.");
  ImGui::SameLine();
  offer("Field lines…", Export::lines, look.lines, "The points of the field lines on show, as CSV.");

  ImGui::SeparatorText("Methods");
  const std::string methods =
      methods_of(page.shown.document, page.shown.settings, page.pose, page.grid, page.shown.data.solved.method,
                 page.selected.other.get(), page.shown.data.samples);
  text(methods, kQuiet);
  if (button("Copy", 0, "Put this text on the clipboard.")) ImGui::SetClipboardText(methods.c_str());
}

}  // namespace molvolt::ui
