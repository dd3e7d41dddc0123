#include "app/cli/analysis.hpp"

#include <algorithm>
#include <iostream>

#include "app/cli/progress_bar.hpp"
#include "app/cli/workers.hpp"

namespace molvolt::cli {
namespace {

constexpr Index kBytesPerPoint = 32;  // two maps, a statistic and a copy

Document open_for_analysis(const Options& options) {
  const bool takes_all = options.scene || options.settings.statistic != Statistic::none || options.film_frames > 0;
  return takes_all ? open_all_frames(options) : open_one_frame(options);
}

}  // namespace

Analysis::Analysis(const Options& options, bool needs_map, const std::function<GridBudget(Devices&)>& budget)
    : document(open_for_analysis(options)),
      context(open_context(options)),
      setup(set_up(options, context, document)),
      analysis(plan_analysis(setup.settings, setup.selected)),
      pipeline_(context.chosen(), document.molecule) {
  tell_device(context, options);
  const bool derived =
      analysis.other && (analysis.view == View::difference || analysis.other->ions > 0 || analysis.other->map);
  const bool whole = needs_map || settings().look.shows_map() ||
                     !plan_field(settings(), document, setup.selected, any_grid()).pair_sum() ||
                     analysis.statistic != Statistic::none || derived;

  task = plan_field(settings(), document, setup.selected,
                    !whole   ? any_grid()
                    : budget ? budget(context)
                             : context.grid_budget(kBytesPerPoint, kBytesPerPoint));
  is_whole_ = whole;
  shown_grid_ = whole ? task.grid : coarsened(task.grid, 1e12);  // the corners still place the camera and the cut
}

const std::vector<RenderData>& Analysis::compute(Index frame, const Atoms& moved, const std::optional<Cell>& moved_cell,
                                                 const AnalysisPipeline::RunStep& moment) {
  const bool is_first = frames_.empty();
  FieldTask shown = task;
  shown.grid = shown_grid_;
  frames_ = pipeline_.run({frame, moved, moved_cell}, shown, analysis, moment, ProgressBar("summing").callback());
  if (!is_first || !is_whole_ || !task.pair_sum()) return frames_;
  tell_if_unmet(task.method, frames_[0].used);
  if (frames_[0].used.method == Method::multilevel) tell("using " + describe(frames_[0].used));
  return frames_;
}

// A multilevel map may miss the accuracy, which only making it can show.
Method Analysis::method_for_map() {
  const bool can_try =
      task.pair_sum() && fits(task.grid.shape.as<double>(), context.grid_budget(kBytesPerPoint, kBytesPerPoint));
  return (can_try ? pipeline_.field().settle_method(task) : pipeline_.field().expected_method(task))
      .value_or(Method::direct);
}

Json Analysis::with_method(Json report) const {
  if (is_whole_ && task.pair_sum()) report.update(to_json(frames_.at(0).used));
  return report;
}

ExportSource Analysis::source() { return {document, settings(), frames_[0], maker(0).keep(frames_[0])}; }

Json to_json(const Table& table) {
  Json rows = Json::array();
  for (const std::vector<Table::Cell>& cells : table.rows) {
    Json& row = rows.emplace_back(Json::object());
    for (std::size_t n = 0; n < cells.size(); ++n) {
      std::string key = table.columns[n].name;
      std::ranges::replace(key, ' ', '_');
      std::visit([&](const auto& cell) { row[key] = cell; }, cells[n]);
    }
  }
  return rows;
}

void deliver(const Table& table, const std::filesystem::path& path) {
  path.empty() ? write_csv(std::cout, table) : export_table(path, table);
}

}  // namespace molvolt::cli
