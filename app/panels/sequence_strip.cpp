#include "app/panels/sequence_strip.hpp"

#include <algorithm>
#include <map>

#include "app/panels/widgets.hpp"
#include "compute/topology/residue_kinds.hpp"
#include "engine/output/palette.hpp"

namespace molvolt::ui {

float SequenceStrip::height() { return std::round(em(2.3F) + ImGui::GetStyle().ScrollbarSize + em(0.3F)); }

void SequenceStrip::set_molecule(const Structure& structure) {
  cells_.clear();
  pressed_ = -1;
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  const std::vector<int> chains = chain_numbers(structure, kinds);
  std::vector<int> atoms(kinds.size(), -1);
  for (int i = 0; i < std::ssize(structure.atoms); ++i)
    if (int& first = atoms[structure.atoms[i].residue]; first < 0) first = i;
  const auto add_text = [&](const std::string& words, int residue) {
    for (const char letter : words) cells_.push_back({residue, residue < 0 ? -1 : atoms[residue], letter});
  };
  int last = -1;
  for (int r = 0; r < std::ssize(kinds); ++r) {
    const Residue& residue = structure.residues[r];
    if (kinds[r] == ResidueKind::water || atoms[r] < 0 || structure.atoms[atoms[r]].is_solvent) continue;
    const bool starts = last < 0 || chains[r] != chains[last] || !is_polymer(kinds[r]) || kinds[r] != kinds[last];
    const long number = std::strtol(residue.number.c_str(), nullptr, 10);
    if (starts)
      add_text((last < 0 ? "" : " ") + (residue.chain.empty() || !is_polymer(kinds[r]) ? "" : residue.chain + ":"), -1);
    if (!starts && number > std::strtol(structure.residues[last].number.c_str(), nullptr, 10) + 1) add_text("-", -1);
    add_text(is_polymer(kinds[r]) ? std::string(1, letter_of(residue, kinds[r])) : residue.name, r);
    if (is_polymer(kinds[r])) cells_.back().is_numbered = number % 10 == 0 && std::to_string(number) == residue.number;
    last = r;
  }
}

SequenceStrip::Action SequenceStrip::follow_mouse(float width) {
  Action action;
  const int under = std::clamp(static_cast<int>((ImGui::GetMousePos().x - ImGui::GetItemRectMin().x) / width), 0,
                               static_cast<int>(cells_.size()) - 1);
  if (ImGui::IsItemHovered()) {
    action.hovered = cells_[under].residue;
    ImGui::SetScrollX(ImGui::GetScrollX() - 10 * width * ImGui::GetIO().MouseWheel);
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) action.double_clicked = action.hovered;
  }
  if (ImGui::IsItemActivated()) pressed_ = action.double_clicked < 0 ? under : -1;
  if (!ImGui::IsItemActive() || pressed_ < 0) return action;
  std::vector<int>& chosen = action.chosen.emplace();
  for (int n = std::min(pressed_, under); n <= std::max(pressed_, under); ++n)
    if (cells_[n].residue >= 0) chosen.push_back(cells_[n].residue);
  return action;
}

SequenceStrip::Action SequenceStrip::draw(const Structure& structure, const SurfaceTables* tables, const Look& look,
                                          const Marks& marks) {
  const float width = std::round(em(0.9F));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::InvisibleButton("sequence", {width * static_cast<float>(cells_.size()), em(2.2F)});
  name_control("sequence");
  const Action action = follow_mouse(width);
  if (const auto cell = std::ranges::find(cells_, marks.revealed, &Cell::residue);
      marks.revealed >= 0 && cell != cells_.end())
    ImGui::SetScrollX(width * static_cast<float>(cell - cells_.begin()) - ImGui::GetWindowWidth() / 2);

  std::map<int, double> means;
  if (tables != nullptr)
    for (const Region& region : tables->residues) means[region.residues.at(0)] = region.mean;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto packed = [](const glm::vec3& colour) { return ImGui::GetColorU32({colour.r, colour.g, colour.b, 1}); };
  const auto first = static_cast<std::size_t>(ImGui::GetScrollX() / width);
  const std::size_t end =
      std::min(cells_.size(), first + static_cast<std::size_t>(ImGui::GetWindowWidth() / width) + 2);
  for (std::size_t n = first; n < end; ++n) {
    const Cell& cell = cells_[n];
    const ImVec2 low{corner.x + width * static_cast<float>(n), std::round(corner.y + em(0.95F))};
    const ImVec2 high{low.x + width, low.y + std::round(em(1.2F))};
    const auto mean = means.find(cell.residue);
    const bool is_on_surface = mean != means.end();
    if (is_on_surface)
      list.AddRectFilled(
          low, high,
          packed(potential_colour(static_cast<float>(mean->second) / look.colour_range, potential_colours(look))));
    const std::string letter(1, cell.letter);
    list.AddText({std::round(low.x + (width - ImGui::CalcTextSize(letter.c_str()).x) / 2), low.y + 1},
                 is_on_surface ? IM_COL32_BLACK : ImGui::GetColorU32(cell.residue < 0 ? kAccent : kQuiet),
                 letter.c_str());
    if (cell.is_numbered)
      list.AddText(ImGui::GetFont(), std::round(em(0.8F)), {low.x, corner.y}, ImGui::GetColorU32(kQuiet),
                   structure.residues[cell.residue].number.c_str());
    if (cell.residue < 0) continue;
    if (marks.chosen && (*marks.chosen)[cell.atom])
      list.AddRectFilled({low.x, high.y - em(0.18F)}, high, packed(kMarkColour));
    if (cell.residue == marks.hovered || cell.residue == action.hovered)
      list.AddRect({low.x + 1, low.y}, {high.x - 1, high.y}, packed(kMarkColour), 0, 0, 2);
  }
  return action;
}

}  // namespace molvolt::ui
