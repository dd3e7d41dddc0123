#include "app/gui/annotator.hpp"

#include <algorithm>
#include <numbers>

#include "app/panels/widgets.hpp"
#include "engine/settings/focus.hpp"
#include "engine/settings/layer_plans.hpp"
#include "render/picking.hpp"

namespace molvolt {
namespace {

using ui::em;

constexpr float kLengthSize = 0.85F;  // of a distance's lettering, in em

ImVec2 as_imgui(glm::vec2 point) { return {point.x, point.y}; }

// A LabelSheet draws texts on one picture, and keeps each clear of those before it and of some atoms.
class LabelSheet {
 public:
  LabelSheet(const Area& area, const TextColours& colours) : area_(area), colours_(colours) {}

  void avoid(glm::vec2 point) { taken_.push_back({as_imgui(point - em(0.4F)), as_imgui(point + em(0.4F))}); }

  void dashes(glm::vec2 from, glm::vec2 to) const {
    const int count = std::clamp(static_cast<int>(glm::distance(from, to) / em(0.55F)), 1, 500);
    const auto at = [&](float n) { return as_imgui(glm::mix(from, to, n / static_cast<float>(count))); };
    for (const auto& [ink, width] : {std::pair(colours_.backdrop, em(0.2F)), {colours_.plain, em(0.09F)}})
      for (int n = 0; n < count; ++n)
        list_.AddLine(at(static_cast<float>(n) + 0.2F), at(static_cast<float>(n) + 0.8F), ink, width);
  }

  // The offset, of those at about this reach, at which a text covers least. Of equals, it takes one that leads
  // outwards.
  glm::vec2 clear_offset(glm::vec2 anchor, const std::string& words, float size, float reach) const {
    constexpr int kDirections = 16;
    const glm::vec2 middle(area_.at({0.5F, 0.5F}).x, area_.at({0.5F, 0.5F}).y), half = half_size(words, size);
    glm::vec2 best(0);
    float least = INFINITY;
    for (int n = 0; n < 3 * kDirections; ++n) {
      const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(n) / kDirections;
      const int ring = n / kDirections;
      const glm::vec2 way(std::cos(angle), std::sin(angle));
      const glm::vec2 centre = anchor + way * (half + em(reach * static_cast<float>(1 + ring)));
      float cost =
          0.3F * static_cast<float>(ring) - 0.2F * glm::dot(way, anchor - middle) / (glm::distance(anchor, middle) + 1);
      for (const Area& other : taken_)
        cost += overlap({as_imgui(centre - half), as_imgui(centre + half)}, other) / (em(1) * em(1)) * 4;
      if (!area_.contains(as_imgui(centre - half)) || !area_.contains(as_imgui(centre + half))) cost += 100;
      if (cost >= least) continue;
      least = cost;
      best = (centre - anchor) * glm::vec2(1, -1) / em(1);
    }
    return best;
  }

  // With a line to the anchor, if that is some way off.
  Area write(glm::vec2 anchor, glm::vec2 offset, const std::string& words, float size, bool has_leader,
             bool is_faint = false) {
    const ImU32 ink = is_faint ? (colours_.plain & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 110) : colours_.plain;
    const glm::vec2 half = half_size(words, size), centre = glm::round(anchor + offset * glm::vec2(1, -1) * em(1));
    const Area box{as_imgui(centre - half), as_imgui(centre + half)};
    if (const glm::vec2 nearest = glm::clamp(anchor, centre - half, centre + half);
        has_leader && glm::distance(nearest, anchor) > em(0.4F))
      list_.AddLine(as_imgui(anchor), as_imgui(nearest), ink, std::max(em(0.06F), 1.0F));
    list_.AddRectFilled(box.top_left, box.bottom_right, colours_.backdrop, em(0.25F));
    list_.AddText(ImGui::GetFont(), em(size), as_imgui(glm::round(centre - half + padding())), ink, words.c_str());
    return taken_.emplace_back(box);
  }

 private:
  static glm::vec2 padding() { return {em(0.25F), em(0.08F)}; }
  static glm::vec2 half_size(const std::string& words, float size) {
    const ImVec2 extent = ImGui::GetFont()->CalcTextSizeA(em(size), FLT_MAX, 0, words.c_str());
    return glm::vec2(extent.x, extent.y) / 2.0F + padding();
  }
  static float overlap(const Area& a, const Area& b) {
    return std::max(std::min(a.bottom_right.x, b.bottom_right.x) - std::max(a.top_left.x, b.top_left.x), 0.0F) *
           std::max(std::min(a.bottom_right.y, b.bottom_right.y) - std::max(a.top_left.y, b.top_left.y), 0.0F);
  }

  ImDrawList& list_ = *ImGui::GetBackgroundDrawList();
  const Area& area_;
  const TextColours& colours_;
  std::vector<Area> taken_;
};

// Whether much of a solid surface lies between the atom and the eye. The atoms stand for their surface.
bool is_on_far_side(const RenderData& data, const Look& look, const Viewpoint& viewpoint, int atom) {
  constexpr float kLeastDepth = 9, kRadius = 2;  // Å
  constexpr std::size_t kMostAtoms = 200'000;
  if (!look.has_surface() || look.is_translucent() || look.slab || look.clip || data.atoms->size() > kMostAtoms)
    return false;
  const glm::vec3 place = place_of((*data.atoms)[atom]);
  const glm::vec3 to_eye = glm::normalize(glm::vec3(glm::inverse(viewpoint.view) * glm::vec4(0, 0, 0, 1)) - place);
  int in_the_way = 0;
  for (Index i = 0; i < std::ssize(*data.atoms); ++i) {
    const glm::vec3 to_other = place_of((*data.atoms)[i]) - place;
    const float depth = glm::dot(to_other, to_eye);
    if (depth > kLeastDepth && holds(data.drawn, i) && glm::distance(to_other, depth * to_eye) < kRadius) ++in_the_way;
  }
  return in_the_way >= 3;
}

}  // namespace

const Annotator::Known& Annotator::update(const RenderData& data, const PictureSettings& picture) {
  const Look& look = picture.look;
  Known& known = known_[{data.entry, data.of_other}];
  if (auto subject = std::tuple(data.structure, picture.labels, picture.distances, look.focus, look.hydrogen_bonds);
      known.subject != subject) {
    known = {std::move(subject), annotations_of(*data.structure, picture)};
    if (!look.hydrogen_bonds.empty())
      known.bonding = atoms_of({.selection = look.hydrogen_bonds}, *data.structure, data.drawn, data.entry);
  }
  if (known.bonding && std::exchange(known.atoms, data.atoms) != data.atoms)
    known.hydrogen_bonds = hydrogen_bonds_of(*data.structure, *data.atoms, known.bonding, data.drawn);
  return known;
}

void Annotator::draw(const RenderData& data, const PictureSettings& picture, const Viewpoint& viewpoint,
                     const Area& area, const TextColours& colours, std::vector<DrawnLabel>& drawn) {
  constexpr std::size_t kMostAvoided = 300;
  if (picture.labels.empty() && picture.distances.empty() && picture.look.hydrogen_bonds.empty()) return;
  const Known& known = update(data, picture);
  const auto pixel_of = [&](int atom) {
    const ImVec2 at = area.at(project(viewpoint, place_of((*data.atoms)[atom])).value_or(glm::vec2(-1)));
    return glm::vec2(at.x, at.y);
  };
  const auto is_in_sight = [&](int atom) { return area.contains(as_imgui(pixel_of(atom))); };
  ImGui::GetBackgroundDrawList()->PushClipRect(area.top_left, area.bottom_right);
  LabelSheet sheet(area, colours);
  for (const int atom :
       std::span(known.annotations.kept_clear).first(std::min(known.annotations.kept_clear.size(), kMostAvoided)))
    sheet.avoid(pixel_of(atom));

  std::vector<AtomPair> lengths;
  for (const AtomPair& pair : known.annotations.distances) {
    if (!is_in_sight(pair[0]) && !is_in_sight(pair[1])) continue;
    sheet.dashes(pixel_of(pair[0]), pixel_of(pair[1]));
    lengths.push_back(pair);
  }
  for (const Interaction& bond : known.hydrogen_bonds)
    if (known.hydrogen_bonds.size() <= kMostBondsWithLengths && !picture.look.focus.empty() && is_in_sight(bond.first))
      lengths.push_back({bond.first, bond.second});
  for (const auto& [i, j] : lengths)
    for (const float share : {0.25F, 0.5F, 0.75F, 1.0F}) sheet.avoid(glm::mix(pixel_of(i), pixel_of(j), share));
  for (const AtomPair& pair : lengths) {
    const glm::vec2 middle = (pixel_of(pair[0]) + pixel_of(pair[1])) / 2.0F;
    const std::string words = describe_length(data, pair);
    sheet.write(middle, sheet.clear_offset(middle, words, kLengthSize, 0.45F), words, kLengthSize, false);
  }

  for (const bool has_offset : {true, false}) {
    for (const AtomLabel& label : known.annotations.labels) {
      if (label.source.offset.has_value() != has_offset || !is_in_sight(label.atom)) continue;
      const glm::vec2 anchor = pixel_of(label.atom);
      const glm::vec2 offset =
          label.source.offset ? *label.source.offset : sheet.clear_offset(anchor, label.text, 1, 1.6F);
      drawn.push_back(
          {label.source,
           sheet.write(anchor, offset, label.text, 1, true, is_on_far_side(data, picture.look, viewpoint, label.atom)),
           offset});
    }
  }
  ImGui::GetBackgroundDrawList()->PopClipRect();
}

}  // namespace molvolt
