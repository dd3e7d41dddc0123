#include <regex>

#include "app/panels/key_lines.hpp"
#include "app/panels/lab_pages.hpp"
#include "app/panels/widgets.hpp"
#include "assets/embedded.hpp"
#include "engine/settings/look.hpp"

namespace molvolt::ui {
namespace {

// The words that give a loop its shape, and those that only a GPU has.
void draw_code(std::string_view code) {
  static const std::regex marked(
      R"(\b(?:(for|if|else|return|const|float|double|int|void|auto)|(__\w+|atomicAdd|threadIdx|blockIdx|blockDim|barrier|gl_\w+))\b)");
  const auto piece = [](const char* begin, const char* end, const ImVec4& colour) {
    ImGui::SameLine(0, 0);
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(begin, end);
    ImGui::PopStyleColor();
  };
  const ImVec4 plain = ImGui::GetStyleColorVec4(ImGuiCol_Text);
  const char *next = code.data(), *end = next + code.size();
  for (std::cregex_iterator word(next, end, marked); word != std::cregex_iterator(); ++word) {
    piece(next, (*word)[0].first, plain);
    next = (*word)[0].second;
    piece((*word)[0].first, next, (*word)[1].matched ? kThird : kRival);
  }
  piece(next, end, plain);
}

void draw_lines(std::span<const SourceLine> lines) {
  constexpr std::size_t kLongestMarked = 400;  // a user's file may have any line, and a regex recurses
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts.back(), 0.85F * ImGui::GetStyle().FontSizeBase);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, {kBackgroundColour.r, kBackgroundColour.g, kBackgroundColour.b, 1});
  ImGui::BeginChild("source", {}, ImGuiChildFlags_FrameStyle, ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PopStyleColor();
  for (const SourceLine& line : lines) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 opposite{ImGui::GetWindowPos().x + ImGui::GetWindowWidth(), corner.y + ImGui::GetTextLineHeight()};
    if (line.is_changed)
      ImGui::GetWindowDrawList()->AddRectFilled(corner, opposite,
                                                ImGui::GetColorU32({kAccent.x, kAccent.y, kAccent.z, 0.2F}));
    ImGui::TextColored(kQuiet, "%3d ", line.number);
    const std::size_t comment = std::min({line.text.find("//"), line.text.size(), kLongestMarked});
    if (ImGui::IsRectVisible(corner, opposite)) draw_code(line.text.substr(0, comment));
    ImGui::SameLine(0, 0);
    ImGui::TextColored(kAccent, "%s", std::string(line.text.substr(comment)).c_str());
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
  ImGui::PopFont();
}

}  // namespace

void source_view(std::string_view source) { draw_lines(whole_source(source)); }

void kernel_source_view(const KeyLines& key, bool shows_whole_file) {
  draw_lines(shows_whole_file ? whole_source(embedded(key.file), key.changed) : key_source(key));
}

}  // namespace molvolt::ui
