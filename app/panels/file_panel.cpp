#include <fmt/format.h>

#include <cmath>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace molvolt::ui {

FileChoice file_panel(const Structure& structure) {
  FileChoice choice;
  choice.browse = button(
      "Open…", em(5.6F),
      "Open a PQR file, or an Amber topology with its coordinates (Ctrl+O). Files can also be dropped on the window.");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::BeginCombo("##samples", "Samples")) {
    for (const Sample& sample : kSamples) {
      if (ImGui::Selectable(sample.title, structure.source == sample.title)) choice.sample = &sample;
      tooltip(sample.explanation);
    }
    ImGui::EndCombo();
  } else {
    tooltip("Molecules that come with molvolt.");
  }
  const double charge = std::round(net_charge(structure) * 100) / 100;
  text(fmt::format("{} atoms, {} residues, charge {} e", with_separators(std::ssize(structure.atoms)),
                   with_separators(std::ssize(structure.residues)), charge == 0 ? "0" : fmt::format("{:+g}", charge)),
       kQuiet);
  for (const std::string& note : structure.notes) text(note, kRival);
  return choice;
}

}  // namespace molvolt::ui
