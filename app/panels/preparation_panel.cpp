#include <fmt/format.h>

#include <algorithm>

#include "app/panels/formula_view.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"
#include "compute/core/text.hpp"
#include "compute/prepare/prepare.hpp"

namespace molvolt::ui {
namespace {

void assembly_row(std::optional<std::string>& chosen, const std::vector<Assembly>& assemblies) {
  if (assemblies.empty()) return;
  constexpr const char* kAsDeposited = "as deposited";
  const std::string current = !chosen ? kAsDeposited : chosen->empty() ? assemblies.front().name : *chosen;
  if (!begin_combo(row("Assembly").c_str(), current.c_str(),
                   "The atoms as the file has them, or a biological assembly built from them."))
    return;
  if (combo_entry(kAsDeposited, !chosen)) chosen.reset();
  for (const Assembly& assembly : assemblies)
    if (combo_entry(assembly.name.c_str(), assembly.name == current)) chosen = assembly.name;
  end_combo();
}

bool ligand_rows(PreparationSettings& settings) {
  row("Ligands");
  ImGui::BeginDisabled(settings.keep == Keep::polymer);
  const bool browse =
      button("Add a file…", 0,
             "Take a ligand's bonds or its docked poses from an SDF file, or its charges from a MOL2 or PQR file.");
  ImGui::EndDisabled();
  std::erase_if(settings.ligands, [&](const std::filesystem::path& path) {
    begin_group(path.c_str());
    const bool remove = button("Remove", 0, "Go without this file's charges.") || settings.keep == Keep::polymer;
    end_group();
    ImGui::SameLine();
    text(path.filename().string());
    return remove;
  });
  std::erase_if(settings.ligand_smiles, [&](const std::string& smiles) {
    begin_group(smiles.c_str());
    const bool remove = button("Remove", 0, "Go without this SMILES.") || settings.keep == Keep::polymer;
    end_group();
    ImGui::SameLine();
    text(smiles);
    return remove;
  });
  return browse;
}

// Only the rows in sight are drawn: a virus shell has a hundred thousand.
template <class Row>
void long_list(std::size_t rows, Row draw_row) {
  ImGui::BeginChild("rows");
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(rows)); clipper.Step();) {
    for (int n = clipper.DisplayStart; n < clipper.DisplayEnd; ++n) {
      ImGui::PushID(n);
      draw_row(n);
      ImGui::PopID();
    }
  }
  ImGui::EndChild();
}

void findings_tab(const char* title, const std::vector<Finding>& findings) {
  const bool open = ImGui::BeginTabItem(fmt::format("{0} ({1})###{0}", title, findings.size()).c_str());
  name_control(title);
  if (!open) return;
  long_list(findings.size(), [&](int n) {
    const std::string words = describe(findings[n]);
    text(words);
    tooltip(words);
  });
  ImGui::EndTabItem();
}

// A click on a formula's atom holds for each residue of its group.
void groups_tab(std::vector<Protonation>& wishes, const std::vector<GroupReport>& groups) {
  if (groups.empty()) return;
  const bool open = ImGui::BeginTabItem(fmt::format("Ligands ({})###Ligands", groups.size()).c_str());
  name_control("Ligands tab");
  if (!open) return;
  int chosen = std::min(ImGui::GetStateStorage()->GetInt(ImGui::GetID("shown")), static_cast<int>(groups.size()) - 1);
  const auto title = [](const GroupReport& group) {
    return describe(Finding{
        group.residue, describe_charge(group.charge) + (group.guesses.empty() ? " e" : " e, guessed"), group.places});
  };
  if (begin_combo(row("Group").c_str(), title(groups[chosen]).c_str(),
                  "The residues that have charges of their own.")) {
    for (int n = 0; n < std::ssize(groups); ++n)
      if (combo_entry(title(groups[n]).c_str(), n == chosen)) chosen = n;
    end_combo();
  }
  ImGui::GetStateStorage()->SetInt(ImGui::GetID("shown"), chosen);
  const GroupReport& group = groups[chosen];
  text(fmt::format("Bonds from {}, state from {}, charges from {}, terms from {}.", group.bonds_from, group.state_from,
                   group.charges_from, group.terms_from),
       kQuiet);
  for (const std::string& guess : group.guesses) text("A guess: " + guess + '.', kWarning);
  if (button("Copy SMILES", 0, group.smiles.c_str())) ImGui::SetClipboardText(group.smiles.c_str());
  ImGui::SameLine();
  text("Click an atom to add or take a proton, or a metal to change its charge.", kQuiet);
  if (const std::optional<ChargeChange> change = formula_view(group.formula, group.smiles)) {
    for (const std::string& place : group.places) {
      const std::string atom = place + '/' + group.formula.atoms[change->atom].name;
      std::erase_if(wishes, [&](const Protonation& wish) { return wish.residues == atom; });
      wishes.push_back({atom, describe_charge(change->charge)});
    }
  }
  ImGui::EndTabItem();
}

void protonation_tab(std::vector<Protonation>& wishes, const std::vector<Site>& sites) {
  const bool open = ImGui::BeginTabItem("Protonation");
  name_control("Protonation");
  if (!open) return;
  ImGui::BeginDisabled(wishes.empty());
  if (button("Standard states", 0, "Undo every choice made here.")) wishes.clear();
  ImGui::EndDisabled();
  long_list(sites.size(), [&](int n) {
    const Site& site = sites[n];
    const auto states = states_like(site.state);
    std::vector<Segment> choices;
    int current = -1;  // a half of a disulfide is in none of them
    for (const auto& state : states) {
      if (site.state == state.name) current = static_cast<int>(choices.size());
      choices.push_back({state.name, state.explanation});
    }
    const int chosen = segments(row((site.state + ' ' + site.place).c_str()).c_str(), choices, current);
    if (chosen == current) return;
    std::erase_if(wishes, [&](const Protonation& wish) { return wish.residues == site.place; });
    wishes.push_back({site.place, states[chosen].name});
  });
  ImGui::EndTabItem();
}

}  // namespace

void warning_rows(PreparationSettings& settings, const Structure& structure, std::size_t most_warnings,
                  bool with_notes) {
  const std::vector<Warning> warnings = warnings_of(structure);
  for (std::size_t n = 0; n < std::min(warnings.size(), most_warnings); ++n) {
    const auto& [words, protonations, wants_assembly] = warnings[n];
    text("Warning: " + words + '.', kWarning);
    begin_group(fmt::format("warning {}", n + 1).c_str());
    if (!protonations.empty() &&
        button(("Use " + protonations[0].state).c_str(), 0, "Give these residues that protonation."))
      std::ranges::copy(protonations, std::back_inserter(settings.protonations));
    if (wants_assembly && button("Join the models", 0, "Open them as one assembly.")) settings.assembly = "";
    end_group();
  }
  if (warnings.size() > most_warnings)
    text(fmt::format("The report has {} more.", warnings.size() - most_warnings), kWarning);
  for (const std::string& note : structure.notes)
    if (with_notes && std::ranges::count(warnings, note, &Warning::text) == 0) text(note, kQuiet);
}

bool preparation_panel(PreparationSettings& settings, const Structure& structure, const PreparationReport& report) {
  text("Amber ff14SB, OL15 and OL3 at pH 7: " + summary_of(structure, report) + '.',
       ImGui::GetStyleColorVec4(ImGuiCol_Text));
  warning_rows(settings, structure, SIZE_MAX, true);
  ImGui::Separator();
  choose("Keep", kKeeps, settings.keep);
  choose("Charges", kLigandCharges, settings.ligand_charges);
  if (settings.ligand_charges == LigandCharges::none || settings.keep == Keep::polymer)
    std::erase_if(settings.protonations, is_for_compound);
  if (settings.ligand_charges == LigandCharges::none) {
    settings.ligand_smiles.clear();
    settings.keeps_five_prime_phosphates = false;
  } else if (settings.keeps_five_prime_phosphates || std::ranges::any_of(report.left_out, [](const Finding& row) {
               return row.what.find("5' phosphate") != std::string::npos;
             })) {
    checkbox("Keep 5' phosphates", settings.keeps_five_prime_phosphates,
             "Amber's strands lack them, so their charges are computed.");
  }
  assembly_row(settings.assembly, structure.assemblies);
  const bool browse = ligand_rows(settings);
  if (settings.replace_charges && button("Use the file's own charges", 0, "Go back to the structure as it was read."))
    settings = {};
  if (ImGui::BeginTabBar("report")) {
    groups_tab(settings.protonations, report.groups);
    findings_tab("Left out", report.left_out);
    findings_tab("Changed", report.changed);
    protonation_tab(settings.protonations, report.sites);
    ImGui::EndTabBar();
  }
  return browse;
}

}  // namespace molvolt::ui
