#include "app/panels/formula_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/panels/widgets.hpp"
#include "compute/chemistry/protonation_rules.hpp"
#include "compute/chemistry/rdkit.hpp"
#include "compute/chemistry/rings.hpp"
#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/structure.hpp"
#include "compute/core/text.hpp"

namespace molvolt::ui {
namespace {

// A FormulaLayout is what is worked out once for a compound.
struct FormulaLayout {
  std::string key;
  std::vector<Vec3d> places;
  std::vector<std::vector<int>> rings;
  std::vector<std::optional<int>> other_charges;
};

const FormulaLayout& layout_of(const Compound& compound, const std::string& smiles) {
  static FormulaLayout layout;
  std::string key = smiles;
  for (const Compound::Atom& atom : compound.atoms) key += atom.name;
  if (layout.key == key) return layout;
  layout = {key, geometries().drawing(compound), small_rings(compound, 8)};
  for (int atom = 0; atom < compound.size(); ++atom) layout.other_charges.push_back(other_charge(compound, atom));
  return layout;
}

// Empty for a carbon that a corner stands for.
std::string label_of(const Compound& compound, int n) {
  const Compound::Atom& atom = compound.atoms[n];
  if (atom.element == 0) return "R";
  if (atom.element == kCarbon && atom.charge == 0 && compound.size() > 1) return "";
  std::string label = element_symbol(atom.element);
  if (atom.hydrogens > 0) label += atom.hydrogens > 1 ? fmt::format("H{}", atom.hydrogens) : "H";
  if (std::abs(atom.charge) > 1) label += fmt::format(" {}", std::abs(atom.charge));
  return label + (atom.charge > 0 ? "+" : atom.charge < 0 ? "−" : "");
}

ImU32 ink_of(std::uint8_t element) {
  if (element == kNitrogen) return IM_COL32(120, 160, 255, 255);
  if (element == kOxygen) return IM_COL32(255, 110, 100, 255);
  if (element == kSulfur || element == kPhosphorus || is_metal(element)) return IM_COL32(240, 180, 70, 255);
  return is_halogen(element) ? IM_COL32(110, 210, 130, 255) : ImGui::GetColorU32(ImGuiCol_Text);
}

ImVec2 on_screen(const Vec3d& at) { return {static_cast<float>(at.x), static_cast<float>(at.y)}; }

// A ring's double bond has its second line inside the ring, and shorter. Any other has its lines side by side.
void draw_bond(const Compound::Bond& bond, Vec3d from, Vec3d to, const FormulaLayout& layout, double gap) {
  const auto line = [](const Vec3d& a, const Vec3d& b) {
    ImGui::GetWindowDrawList()->AddLine(on_screen(a), on_screen(b), ImGui::GetColorU32(ImGuiCol_Text),
                                        ImGui::GetFontSize() / 11);
  };
  const Vec3d along = unit(to - from);
  Vec3d across = Vec3d{-along.y, along.x, 0} * gap;
  const auto ring = std::ranges::find_if(layout.rings, [&](const std::vector<int>& atoms) {
    return std::ranges::count(atoms, bond.first) > 0 && std::ranges::count(atoms, bond.second) > 0;
  });
  if (bond.order != 2 || ring == layout.rings.end()) {
    for (int n = 0; n < bond.order; ++n)
      line(from + across * (n - (bond.order - 1) / 2.0), to + across * (n - (bond.order - 1) / 2.0));
    return;
  }
  Vec3d inwards;
  for (const int atom : *ring) inwards = inwards + layout.places[atom] - layout.places[bond.first];
  if (inwards.x * across.x - inwards.y * across.y < 0) across = -across;
  line(from, to);
  line(from + across + along * (0.6 * gap), to + across - along * (0.6 * gap));
}

}  // namespace

std::optional<ChargeChange> formula_view(const Compound& compound, const std::string& smiles) {
  const FormulaLayout& layout = layout_of(compound, smiles);
  const double em = ImGui::GetFontSize();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 room{ImGui::GetContentRegionAvail().x,
                    std::max(ImGui::GetContentRegionAvail().y, 14 * ImGui::GetFontSize())};
  const Box box = widened(bounding_box(layout.places), 1);
  const double scale = std::min({room.x / (box.high.x - box.low.x), room.y / (box.high.y - box.low.y), 2 * em});
  const auto size = static_cast<float>(std::min(em, 0.85 * scale));
  const auto place = [&](int atom) {
    const Vec3d offset = (layout.places[atom] - box.centre()) * scale;
    return Vec3d{corner.x + room.x / 2 + offset.x, corner.y + room.y / 2 - offset.y, 0};
  };
  for (const Compound::Bond& bond : compound.bonds) {
    const Vec3d margin = unit(place(bond.second) - place(bond.first)) * (0.6 * size);
    draw_bond(bond, place(bond.first) + (label_of(compound, bond.first).empty() ? Vec3d{} : margin),
              place(bond.second) - (label_of(compound, bond.second).empty() ? Vec3d{} : margin), layout, 0.24 * scale);
  }

  std::optional<ChargeChange> change;
  ImDrawList& drawing = *ImGui::GetWindowDrawList();
  for (int atom = 0; atom < compound.size(); ++atom) {
    const std::string label = label_of(compound, atom);
    if (label.empty()) continue;
    const ImVec2 start = on_screen(place(atom) - Vec3d{0.33 * size, 0.5 * size, 0});
    const ImVec2 extent = ImGui::GetFont()->CalcTextSizeA(size, FLT_MAX, 0, label.c_str());
    ImU32 backdrop = ImGui::GetColorU32(ImGuiCol_WindowBg);
    if (const std::optional<int> other = layout.other_charges[atom]) {
      const std::string name = "atom " + compound.atoms[atom].name;
      ImGui::SetCursorScreenPos(start);
      if (ImGui::InvisibleButton(name.c_str(), extent)) change = {atom, *other};
      name_control(name.c_str());
      if (ImGui::IsItemHovered()) backdrop = ImGui::GetColorU32(ImGuiCol_ButtonHovered);
      tooltip(fmt::format("Give {} a charge of {}.", compound.atoms[atom].name, describe_charge(*other)));
    }
    drawing.AddRectFilled(start, {start.x + extent.x, start.y + extent.y}, backdrop, size / 4);
    drawing.AddText(ImGui::GetFont(), size, start, ink_of(compound.atoms[atom].element), label.c_str());
  }
  ImGui::SetCursorScreenPos(corner);
  ImGui::Dummy(room);
  return change;
}

}  // namespace molvolt::ui
