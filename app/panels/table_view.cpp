#include "app/panels/table_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/panels/widgets.hpp"

namespace molvolt::ui {
namespace {

// As many decimals as give the column's largest figure three digits.
int decimals_for(const Table& table, int column) {
  double largest = 0;
  for (const std::vector<Table::Cell>& row : table.rows)
    if (const double* number = std::get_if<double>(&row[column])) largest = std::fmax(largest, std::abs(*number));
  return largest > 0 ? static_cast<int>(std::clamp(2 - std::floor(std::log10(largest)), 0.0, 8.0)) : 0;
}

std::vector<int> sorted_rows(const Table& table) {
  std::vector<int> order(table.rows.size());
  std::iota(order.begin(), order.end(), 0);
  const ImGuiTableSortSpecs* sort = ImGui::TableGetSortSpecs();
  if (sort == nullptr || sort->SpecsCount == 0) return order;
  std::ranges::stable_sort(order, {}, [&](int row) {
    const double* number = std::get_if<double>(&table.rows[row][sort->Specs->ColumnIndex]);
    const double key = number == nullptr ? row : std::isnan(*number) ? 0 : *number;
    return sort->Specs->SortDirection == ImGuiSortDirection_Ascending ? key : -key;
  });
  return order;
}

void draw_cell(const Table::Cell& cell, int decimals) {
  if (const double* number = std::get_if<double>(&cell)) {
    ImGui::Dummy({});
    if (!std::isnan(*number))
      text_on_right(fmt::format("{:.{}f}", *number, decimals), ImGui::GetStyleColorVec4(ImGuiCol_Text));
    return;
  }
  const auto& words = std::get<std::string>(cell);
  const bool fits = ImGui::CalcTextSize(words.c_str()).x <= ImGui::GetContentRegionAvail().x + 1;
  text(words);
  if (!fits) tooltip(words);
}

}  // namespace

std::optional<int> table_view(const char* id, const Table& table, int columns, std::string& chosen, float first_width) {
  constexpr ImGuiTableFlags kFlags = ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_Sortable |
                                     ImGuiTableFlags_SortTristate | ImGuiTableFlags_PadOuterX;
  const float height = std::max(ImGui::GetContentRegionAvail().y - ImGui::GetFrameHeightWithSpacing(), em(8));
  if (table.rows.empty() || !ImGui::BeginTable(id, columns, kFlags, {0, height})) return std::nullopt;
  std::vector<int> decimals;
  for (int column = 0; column < columns; ++column) {
    const Table::Column& head = table.columns[column];
    const bool is_number = std::holds_alternative<double>(table.rows[0][column]);
    ImGui::TableSetupColumn(
        (head.name + '\n' + head.unit).c_str(),
        ImGuiTableColumnFlags_WidthStretch | (is_number ? ImGuiTableColumnFlags_PreferSortDescending : 0),
        is_number ? std::max(ImGui::CalcTextSize(head.name.c_str()).x + em(1.9F), em(3.4F))
                  : em(column == 0 ? first_width : 8));
    decimals.push_back(decimals_for(table, column));
  }
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableHeadersRow();

  const std::vector<int> order = sorted_rows(table);
  std::optional<int> clicked;
  ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyleColorVec4(ImGuiCol_ButtonActive));
  begin_group(id);
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(order.size())); clipper.Step();) {
    for (int n = clipper.DisplayStart; n < clipper.DisplayEnd; ++n) {
      const std::vector<Table::Cell>& row = table.rows[order[n]];
      const auto& name = std::get<std::string>(row[0]);
      ImGui::TableNextColumn();
      ImGui::PushID(n);
      if (ImGui::Selectable("##row", name == chosen,
                            ImGuiSelectableFlags_SpanAllColumns | ImGuiSelectableFlags_AllowOverlap)) {
        clicked = order[n];
        chosen = name == chosen ? "" : name;
      }
      name_control(name);
      ImGui::PopID();
      ImGui::SameLine(0, 0);
      for (int column = 0; column < columns; ++column) {
        if (column > 0) ImGui::TableNextColumn();
        draw_cell(row[column], decimals[column]);
      }
    }
  }
  end_group();
  ImGui::PopStyleColor();
  ImGui::EndTable();
  return clicked;
}

}  // namespace molvolt::ui
