#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_stdlib.h>

#include "app/panels/measure_pages.hpp"
#include "app/panels/widgets.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text.hpp"
#include "engine/output/captions.hpp"

namespace molvolt::ui {
namespace {

void size_rows(FigureSettings& figure) {
  static const std::array<Segment, 2> units{
      {{"pixels", "For a slide or a web page."},
       {"cm", "For print. The file states its dpi, and the lettering is of 8 points."}}};
  if (const bool is_for_print = segments(row("Size in").c_str(), units, figure.dpi > 0 ? 1 : 0) == 1;
      is_for_print != (figure.dpi > 0))
    figure.dpi = is_for_print ? kPrintDpi : 0;
  if (figure.dpi == 0) {
    ImGui::InputInt2(row("Pixels").c_str(), &figure.size.x);
    name_control("Pixels");
    tooltip("Width and height.");
  } else {
    glm::vec2 centimetres = glm::dvec2(figure.size) * (kCentimetresPerInch / figure.dpi);
    const double dpi_before = figure.dpi;
    const bool is_typed = ImGui::InputFloat2(row("Centimetres").c_str(), &centimetres.x, "%.1f");
    name_control("Centimetres");
    tooltip(fmt::format("Width and height; that is {} × {} pixels. A journal's column is about 8.5 cm wide.",
                        figure.size.x, figure.size.y));
    slider("Resolution", figure.dpi, {72, 1200, "%.0f dpi", true}, "Most journals ask for 300, or 600 with lettering.");
    if ((is_typed || figure.dpi != dpi_before) && std::isfinite(centimetres.x + centimetres.y))
      figure.size = glm::round(glm::clamp(glm::dvec2(centimetres), 0.0, 1e3) * (figure.dpi / kCentimetresPerInch));
  }
  figure.size = glm::clamp(figure.size, 16, kMaxPictureSide);
}

// A bar parts the titles of several panels.
void lettering_rows(PictureSettings& picture, FigureSettings& figure) {
  const bool had_title = picture.titles.empty() ? figure.legend : picture.titles != std::vector<std::string>{""};
  const std::array before{had_title, figure.legend && picture.has_caption, figure.legend && picture.has_colour_bar};
  std::array wanted = before;
  checkbox("Title", wanted[0], "Write a title above each panel.");
  ImGui::SameLine();
  checkbox("Caption", wanted[1], "Name the model below the picture.");
  ImGui::SameLine();
  checkbox("Colour bar", wanted[2], "It stands below the picture, never over it.");
  if (wanted != before) {
    figure.legend = true;
    picture.has_caption = wanted[1];
    picture.has_colour_bar = wanted[2];
    if (!wanted[0] || !had_title) picture.titles.assign(wanted[0] ? 0 : 1, "");
  }
  if (!wanted[0]) return;
  std::string titles = fmt::format("{}", fmt::join(picture.titles, "|"));
  const bool is_typed = ImGui::InputTextWithHint(row("Own title").c_str(), "in place of the file's name", &titles);
  name_control("Own title");
  tooltip("For several panels, put | between their titles.");
  if (!is_typed) return;
  picture.titles.assign(titles.empty() ? 0 : 1, "");
  for (const char c : titles)
    c == '|' && picture.titles.size() < kMostTitles ? void(picture.titles.emplace_back())
                                                    : picture.titles.back().push_back(c);
}

void figure_rows(Settings& settings) {
  FigureSettings& figure = settings.figure;
  size_rows(figure);
  choose_among("panels", kPanels, figure.panels);
  choose("Background", kBackgrounds, figure.background);
  std::vector<Segment> factors;
  for (int n = 1; n <= kMaxSupersampling; ++n)
    factors.push_back({fmt::format("{0} × {0}", n), "Each pixel is the mean of so many that are drawn."});
  figure.supersampling = segments(row("Supersample").c_str(), factors, figure.supersampling - 1) + 1;
  lettering_rows(settings.picture, figure);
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
  figure_rows(page.settings);
  if (page.filmed < 0) {
    offer("Save the figure…", Export::figure, true, "What the picture shows now, as a PNG file.");
    ImGui::SameLine();
    offer("Film a turn…", Export::turn, true, "120 figures, once round: as MP4, or numbered.");
    ImGui::SameLine();
    offer("Film what plays…", Export::recording, true,
          "A figure for each new map of dynamics or a trajectory, until you stop it.");
  } else {
    page.requests.stop_film = button(fmt::format("Stop filming ({})###stop", counted(page.filmed, "frame")).c_str(),
                                     -FLT_MIN, "The frames so far are kept.");
  }

  ImGui::SeparatorText("Share");
  offer("Web page…", Export::page, true,
        "One HTML file that turns, zooms and reads out the potential, with no network.");
  ImGui::SameLine();
  offer("PyMOL or ChimeraX…", Export::script, true,
        "A script that sets this picture up, with the structure and the map.");

  ImGui::SeparatorText("Data");
  offer("Meshes…", Export::meshes, look.has_surface() || look.isosurface || look.has_cartoon(),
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
                 page.selected.other.get(), page.shown.data.samples, page.selected.enclosure.absent);
  text(methods, kQuiet);
  if (button("Copy", 0, "Put this text on the clipboard.")) ImGui::SetClipboardText(methods.c_str());
}

}  // namespace molvolt::ui
