#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"
#include "compute/core/text.hpp"

namespace molvolt::ui {

namespace {

std::string count_residues(const std::vector<Finding>& findings) {
  constexpr std::size_t kMostNamed = 6;
  std::vector<std::string> counts;
  for (const Finding& finding : std::span(findings).first(std::min(findings.size(), kMostNamed)))
    counts.push_back(fmt::format("{}{} × {}", finding.fate == Fate::partly_drawn ? "part of " : "",
                                 finding.places.size(), finding.residue));
  return fmt::format("{}{}", fmt::join(counts, ", "), findings.size() > kMostNamed ? " and more" : "");
}

bool history_button(const char* name, ImGuiDir way, bool enabled, const char* help) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = arrow_button(name, way, help);
  ImGui::EndDisabled();
  ImGui::SameLine(0, em(0.2F));
  return pressed;
}

}  // namespace

FileChoice file_panel(const Document& document, bool can_undo, bool can_redo) {
  const Structure& structure = *document.molecule();
  FileChoice choice;
  choice.browse = button("Open…", 0,
                         "Open a structure, a topology with its coordinates or trajectory, a map or a scene (Ctrl+O). "
                         "Files can also be dropped on the window, and an entry fetched by its code.");
  ImGui::SameLine(0, em(0.2F));
  choice.save =
      button("Save…", 0,
             "Save all that you see as a scene (Ctrl+S). Figures and data are under Figure, or Measure and Export.");
  ImGui::SameLine(0, em(0.2F));
  choice.undo = history_button("Undo", ImGuiDir_Left, can_undo, "Undo (Ctrl+Z).");
  choice.redo = history_button("Redo", ImGuiDir_Right, can_redo, "Redo (Ctrl+Y).");
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (begin_combo("##Samples", "Samples", "Molecules that come with molvolt.")) {
    for (const Sample& sample : kSamples) {
      if (combo_entry(sample.title, structure.source == sample.title)) choice.sample = &sample;
      tooltip(sample.explanation);
    }
    end_combo();
  }
  if (!structure.atoms.empty()) {
    text(fmt::format(
             "{}, {}, {}", counted(structure.charged(), "atom"), counted(std::ssize(structure.residues), "residue"),
             structure.has_charges ? "charge " + describe_charge(document.first().net_charge) + " e" : "no charges"),
         kQuiet);
  }
  constexpr std::size_t kMostWarnings = 2;  // the report has all
  PreparationSettings wanted = document.input().preparation;
  warning_rows(wanted, structure, structure.report ? kMostWarnings : SIZE_MAX, !structure.report);
  if (wanted != document.input().preparation) choice.remedy = wanted;
  if (structure.report) {
    text(fmt::format("Added {} and {}.", counted(structure.report->heavy_atoms_added, "heavy atom"),
                     counted(structure.report->hydrogens_added, "hydrogen")),
         kQuiet);
    if (!structure.report->left_out.empty())
      text("Left out: " + count_residues(structure.report->left_out) + '.', kRival);
    const std::string warnings =
        structure.notes.empty() ? "" : fmt::format(" ({})", counted(std::ssize(structure.notes), "note"));
    choice.prepare = button(("Report and settings" + warnings + "…").c_str(), -FLT_MIN,
                            "What preparation did; and water, assemblies, ligands and protonation.");
    return choice;
  }
  if (structure.has_charges && !structure.topology)
    choice.prepare =
        button("Prepare for dynamics", -FLT_MIN, "Replace the file's charges with Amber's, and add a force field.");
  return choice;
}

}  // namespace molvolt::ui
