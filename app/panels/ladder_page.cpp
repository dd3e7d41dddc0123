#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/panels/lab_pages.hpp"
#include "app/panels/widgets.hpp"
#include "compute/core/text.hpp"

namespace molvolt::ui {
namespace {

// A Row is a rung as the table shows it. Speeds are in evaluations a second, so that two jobs can stand side by side.
struct Row {
  const lab::Rung* rung;
  double speed;  // 0 if it has no time
  bool is_recorded;
};

std::vector<Row> recorded_rows(const lab::Results* recorded) {
  if (recorded == nullptr) return {};
  const lab::Result& result = recorded->by_experiment.at("ladder");
  std::vector<Row> rows;
  for (const lab::Rung& rung : result.rungs)
    if (rung.backend == "cuda" && rung.seconds > 0) rows.push_back({&rung, result.evaluations / rung.seconds, true});
  return rows;
}

// The bars are logarithmic: the rungs span four powers of ten. A recorded one is hollow.
void speed_bar(const Row& row, double slowest, double fastest) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const double share = (0.3 + std::log(row.speed / slowest)) / (0.3 + std::log(fastest / slowest));
  const std::string& backend = row.rung->backend;
  const ImU32 colour = ImGui::GetColorU32(backend == "cuda" ? kAccent : backend == "cpu" ? kRival : kThird);
  const ImVec2 low{corner.x, corner.y + em(0.12F)};
  const ImVec2 high{corner.x + static_cast<float>(share) * ImGui::GetContentRegionAvail().x, corner.y + em(0.92F)};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  row.is_recorded ? list.AddRect(low, high, colour, em(0.12F), 0, em(0.09F))
                  : list.AddRectFilled(low, high, colour, em(0.12F));
}

void figure(const std::string& words, const ImVec4& colour) {
  ImGui::Dummy({0, 0});
  text_on_right(words, colour);
}

void figures(const Row& row, double foot, double slowest, double fastest) {
  const lab::Rung& rung = *row.rung;
  ImGui::TableNextColumn();
  if (!(row.speed > 0)) {
    text(rung.problem.substr(0, rung.problem.find('\n')));
    return;
  }
  speed_bar(row, slowest, fastest);
  const double gain = row.speed / foot;
  const std::string speed_up = !(foot > 0) ? ""
                               : gain < 10 ? fmt::format("{:.1f}×", gain)
                                           : with_separators(std::llround(gain)) + "×";
  for (const std::string& words :
       {(rung.share < 1 ? "≈ " : "") + duration(rung.seconds), speed_up, fmt::format("{:.0e}", rung.error)}) {
    ImGui::TableNextColumn();
    figure(words, ImGui::GetStyleColorVec4(ImGuiCol_Text));
  }
}

void set_up_columns() {
  for (const auto& [name, width] :
       {std::pair("kernel", 8.0F), {"speed (log)", 0.0F}, {"a map", 4.8F}, {"speed-up", 4.6F}, {"error", 3.2F}})
    ImGui::TableSetupColumn(name, width > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch,
                            em(width));
  for (int column = 0; column < 5; ++column) {
    ImGui::TableNextColumn();
    column < 2 ? text(ImGui::TableGetColumnName(), kQuiet) : figure(ImGui::TableGetColumnName(), kQuiet);
  }
}

// Returns the row that was clicked, if one was. A presentation gives away no row after the chosen one, and leaves out
// enough of the earlier ones that the source has room.
const Row* rung_table(std::span<const Row> rows, const std::string& chosen, bool presenting) {
  double slowest = INFINITY, fastest = 0;
  for (const Row& row : rows) {
    if (row.speed > 0) slowest = std::min(slowest, row.speed);
    fastest = std::max(fastest, row.speed);
  }
  const double foot = rows.empty() || rows[0].is_recorded ? 0 : rows[0].speed;
  const auto is_chosen = [&](const Row& row) { return row.rung->kernel == chosen; };
  if (presenting) {
    constexpr float kSourceLines = 17;
    const auto room = static_cast<std::size_t>(std::max(3.0F, ImGui::GetContentRegionAvail().y / em(1) - kSourceLines));
    rows = rows.first(std::min<std::size_t>(std::ranges::find_if(rows, is_chosen) - rows.begin() + 1, rows.size()));
    rows = rows.last(std::min(room, rows.size()));
  }
  const Row* clicked = nullptr;
  ImGui::PushStyleVarY(ImGuiStyleVar_CellPadding, presenting ? 0 : em(0.06F));
  if (ImGui::BeginTable("rungs", 5)) {
    begin_group("ladder");
    set_up_columns();
    for (const Row& row : rows) {
      const lab::Rung& rung = *row.rung;
      ImGui::TableNextRow();
      ImGui::TableNextColumn();
      ImGui::PushID(&rung);
      ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyleColorVec4(ImGuiCol_HeaderActive));
      if (ImGui::Selectable("##rung", is_chosen(row), ImGuiSelectableFlags_SpanAllColumns) && rung.problem.empty())
        clicked = &row;
      name_control(rung.kernel);
      ImGui::PopStyleColor();
      ImGui::PopID();
      tooltip(rung.problem + rung.launch +
              (rung.share < 1 ? fmt::format("\nEstimated from {:.2g} % of the grid.", 100 * rung.share) : ""));
      ImGui::SameLine(0, 0);
      text(in_capitals(rung.backend) + ' ' + rung.kernel);
      figures(row, foot, slowest, fastest);
    }
    end_group();
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  return clicked;
}

void label_recorded(const LadderSubject& subject) {
  const lab::Result& recorded = subject.recorded->by_experiment.at("ladder");
  const std::string& machine = subject.recorded->machine;
  const bool is_same_job = recorded.job == subject.result.job;
  text(fmt::format("Hollow bars: recorded on an {}{}", machine.substr(0, machine.find(',')),
                   is_same_job ? "" : fmt::format(", for {}. Speeds are for each evaluation", recorded.job)),
       kRival);
}

}  // namespace

void climb(KernelChoice& choice, LabState& state, const Ladder& ladder, const lab::Results* recorded, PairLaw law,
           int rungs) {
  const std::vector<Row> above = recorded_rows(recorded);
  const auto on = std::ranges::find(above, state.recorded_rung, [](const Row& row) { return row.rung->kernel; });
  if (on != above.end()) {
    const Index next = std::min(on - above.begin() + rungs, std::ssize(above) - 1);
    state.recorded_rung = next < 0 ? "" : above[next].rung->kernel;
    return;
  }
  state.recorded_rung.clear();
  for (Index n = std::ranges::find(ladder, choice.variant) - ladder.begin() + rungs; n >= 0 && n < std::ssize(ladder);
       n += rungs) {
    if (with_defaults(*ladder[n]).obstacle(law)) continue;
    choice = with_defaults(*ladder[n]);
    return;
  }
  if (rungs > 0 && !above.empty()) state.recorded_rung = above[0].rung->kernel;
}

void ladder_page(const LadderSubject& subject, KernelChoice& choice, LabState& state) {
  std::vector<Row> rows;
  rows.reserve(subject.result.rungs.size());
  for (const lab::Rung& rung : subject.result.rungs)
    rows.push_back({&rung, rung.seconds > 0 ? subject.result.evaluations / rung.seconds : 0, false});
  std::ranges::copy(recorded_rows(subject.recorded), std::back_inserter(rows));
  const std::string chosen = state.recorded_rung.empty() ? choice.variant->name : state.recorded_rung;
  const bool is_measured = std::ranges::count(rows, chosen, [](const Row& row) { return row.rung->kernel; }) > 0;
  if (subject.hides_later_rungs && !is_measured) std::erase_if(rows, std::mem_fn(&Row::is_recorded));
  if (const Row* clicked = rung_table(rows, chosen, subject.hides_later_rungs)) {
    const KernelVariant* kernel = find_kernel(subject.ladder, clicked->rung->kernel);
    state.recorded_rung =
        kernel == nullptr && key_lines_of(clicked->rung->kernel) != nullptr ? clicked->rung->kernel : "";
    if (kernel != nullptr) choice = with_defaults(*kernel);
  }
  if (subject.recorded != nullptr && (!subject.hides_later_rungs || !state.recorded_rung.empty()))
    label_recorded(subject);

  ImGui::Separator();
  const KeyLines* key = key_lines_of(chosen);
  ImGui::BeginChild(chosen.c_str());
  if (key != nullptr) {
    if (small_button(state.shows_whole_file ? "Key lines###file" : "Whole file###file",
                     "The green lines are what this rung changes from the one below."))
      state.shows_whole_file = !state.shows_whole_file;
    ImGui::SameLine();
  }
  text(fmt::format("{}: {}", chosen,
                   state.recorded_rung.empty() ? choice.variant->explanation : explanation_of_cuda_kernel(chosen)),
       ImGui::GetStyleColorVec4(ImGuiCol_Text));
  key != nullptr ? kernel_source_view(*key, state.shows_whole_file) : source_view(subject.user_source);
  ImGui::EndChild();
}

}  // namespace molvolt::ui
