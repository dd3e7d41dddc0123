#include "compute/bench/results.hpp"

#include <fmt/format.h>
#include <fmt/ostream.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/device/kernel_table.hpp"
#include "compute/field/accuracy.hpp"
#include "compute/io/json.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/table.hpp"

namespace molvolt {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Trial, launch, seconds, error, problem)

namespace lab {

NLOHMANN_JSON_SERIALIZE_ENUM(Style, {{Style::line, "line"},
                                     {Style::model, "model"},
                                     {Style::points, "points"},
                                     {Style::bars, "bars"},
                                     {Style::spans, "spans"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Series, name, style, x, y, labels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Chart, title, x_label, y_label, log_x, log_y, categories, series)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Rung, kernel, backend, launch, seconds, share, error, joules, problem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Race::Runner, name, finishes, picture)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Race, runners)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Result, job, kernel, summary, evaluations, charts, rungs, trials, race)

namespace {

constexpr const char* kFormat = "molvolt lab results";
constexpr int kVersion = 1;

bool is_csv(const std::filesystem::path& path) { return in_capitals(path.extension().string()) == ".CSV"; }

bool is_whole(const Series& series, const Chart& chart) {
  if (series.style == Style::bars) return series.x.size() == chart.categories.size();
  return series.x.size() == series.y.size() * (series.style == Style::spans ? 2 : 1) &&
         (series.style != Style::points || series.labels.size() == series.y.size());
}

bool is_whole(const Result& result) {
  for (const Chart& chart : result.charts)
    if (!std::ranges::all_of(chart.series, [&](const Series& series) { return is_whole(series, chart); })) return false;
  return std::ranges::all_of(result.race.runners, [](const Race::Runner& runner) {
    return runner.picture.size() == runner.finishes.size() * Race::kSide;
  });
}

// One table in long form: a row for each figure.
void write_csv(std::ostream& out, const Results& results) {
  out << "experiment,series,block_size,tile_atoms,points_per_thread,x,x_label,value,value_label,error,note\n";
  for (const auto& [name, result] : results.by_experiment) {
    const auto timed = [&](const std::string& kernel, const std::string& launch, double seconds, double error,
                           const std::string& note) {
      fmt::print(out, "{},{},{},,,{},seconds,{},{}\n", csv_text(name), csv_text(kernel), launch,
                 seconds > 0 ? fmt::format("{:.6g}", seconds) : "", seconds > 0 ? fmt::format("{:.2g}", error) : "",
                 csv_text(note));
    };
    for (const Trial& trial : result.trials) {
      const auto& [block, tile, points] = trial.launch;
      timed(result.kernel, fmt::format("{},{},{}", block, tile, points), trial.seconds, trial.error, trial.problem);
    }
    for (const Rung& rung : result.rungs)
      timed(rung.kernel, ",,", rung.seconds, rung.error,
            rung.problem + rung.launch + (rung.share < 1 ? " (estimated)" : ""));
    for (const Chart& chart : result.charts) {
      for (const Series& series : chart.series) {
        for (std::size_t n = 0; n < series.x.size(); ++n) {
          const bool is_bar = series.style == Style::bars;
          fmt::print(out, "{},{},,,,{},{},{:.6g},{},,{}\n", csv_text(name), csv_text(series.name),
                     is_bar ? csv_text(chart.categories[n]) : fmt::format("{:.6g}", series.x[n]),
                     csv_text(is_bar ? chart.y_label : chart.x_label),
                     is_bar ? series.x[n] : series.y[series.style == Style::spans ? n / 2 : n],
                     csv_text(is_bar ? chart.x_label : chart.y_label),
                     csv_text(series.style == Style::points  ? series.labels[n]
                              : series.style == Style::model ? "computed"
                                                             : ""));
        }
      }
    }
  }
}

}  // namespace

void require_results_name(const std::filesystem::path& path) {
  if (!is_csv(path) && in_capitals(path.extension().string()) != ".JSON")
    throw UsageError(path.string() + ": the name must end in .json or .csv");
  require_writable(path);
}

void save_results(const std::filesystem::path& path, const Results& results) {
  require_results_name(path);
  if (is_csv(path)) {
    write_file(path, [&](std::ostream& out) { write_csv(out, results); });
  } else {
    write_versioned(path, kFormat, kVersion, {{"machine", results.machine}, {"experiments", results.by_experiment}});
  }
}

namespace {

Results results_in(const Json& json, const std::filesystem::path& path) {
  try {
    Results results{json.at("machine"), path.filename().string(), json.at("experiments")};
    for (const auto& [name, result] : results.by_experiment)
      if (!is_whole(result))
        throw InputError(path.string(), fmt::format("the results of {} are damaged", excerpt(name)));
    return results;
  } catch (const Json::exception& error) {
    throw InputError(path.string(), fmt::format("the results are damaged ({})", error.what()));
  }
}

}  // namespace

Results load_results(const std::filesystem::path& path) {
  return results_in(read_versioned(path, kFormat, kVersion), path);
}

Results parse_results(std::string_view text, const std::string& name) { return results_in(Json::parse(text), name); }

Efficiency efficiency_of(const Result& result, const Rung& rung, double cpu_dollars, double gpu_dollars) {
  const double gflop = kFlopsPerEvaluation * result.evaluations / 1e9;
  Efficiency efficiency{.gflops = gflop / rung.seconds};
  if (rung.joules > 0) {
    efficiency.watts = rung.joules / rung.seconds;
    efficiency.joules = rung.joules;
    efficiency.gflops_per_watt = gflop / rung.joules;
  }
  if (const double dollars = rung.backend == "cpu" ? cpu_dollars : gpu_dollars; dollars > 0)
    efficiency.gflops_per_dollar = efficiency.gflops / dollars;
  return efficiency;
}

float colour_range_of(const Race::Runner& runner) {
  std::vector<float> sizes = runner.picture;
  for (float& size : sizes) size = std::abs(size);
  const auto tenth = sizes.begin() + std::ssize(sizes) * 9 / 10;
  std::ranges::nth_element(sizes, tenth);
  return std::max(*tenth, 1e-20F);
}

double best_seconds(const std::vector<Trial>& trials) {
  double best = INFINITY;
  for (const Trial& trial : trials)
    if (trial.seconds > 0) best = std::min(best, trial.seconds);
  return best;
}

std::vector<Tunable> tunables_tried(const std::vector<Trial>& trials) {
  std::vector<Tunable> tunables;
  for (Tunable tunable : {block_size_of({}), tile_atoms_of({}), points_per_thread_of({})}) {
    std::set<int> values;
    for (const Trial& trial : trials) values.insert(trial.launch.*tunable.field);
    tunable.choices.assign(values.begin(), values.end());
    if (values.size() > 1) tunables.push_back(tunable);
  }
  return tunables;
}

double live_error_bound(bool is_direct, double accuracy) { return std::max(kWrongAbove, is_direct ? 0 : 3 * accuracy); }

Throughput throughput_of(double evaluations, double seconds, std::optional<double> ceiling) {
  const double rate = evaluations / seconds;
  return {rate, ceiling ? rate / *ceiling : 0};
}

}  // namespace lab
}  // namespace molvolt
