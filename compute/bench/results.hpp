#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compute/bench/tuner.hpp"

// What the lab has measured, as plain values that can be saved and shown on any machine.
namespace molvolt::lab {

// The operations are counted as the plain formula has them: 3 subtractions, 5 for r², the root, and 2 to add the term.
constexpr double kFlopsPerEvaluation = 11;

enum class Style : std::uint8_t {
  line,
  model,   // a line that is computed, not measured
  points,  // each with a label
  bars,    // one for each of the chart's categories, stacked on those of the series before; only x is used
  spans,   // x holds a start and an end for each y
};

// A Series is one line, or one set of points or bars, in a chart.
struct Series {
  std::string name;
  Style style = Style::line;
  std::vector<double> x, y;
  std::vector<std::string> labels;

  void add(double at, double value) {
    x.push_back(at);
    y.push_back(value);
  }
};

// A Chart is one plot of a result.
struct Chart {
  std::string title, x_label, y_label;
  bool log_x = false, log_y = false;
  std::vector<std::string> categories;
  std::vector<Series> series;
};

// A Rung is the measurement of one kernel of the ladder.
struct Rung {
  std::string kernel, backend, launch;
  double seconds = 0;  // 0 if there is a problem
  double share = 1;    // of the grid that was run
  double error = 0;
  double joules = 0;  // for a map; 0 if not measured
  std::string problem;
};

// A Race has kernels fill the same square of the map, a row at a time.
struct Race {
  static constexpr int kSide = 120;
  struct Runner {
    std::string name;
    std::vector<double> finishes;  // of each row so far, in seconds from the start
    std::vector<float> picture;    // those rows, in kcal/(mol e)
  };
  std::vector<Runner> runners;
};

// A Result is what one experiment found. Each experiment uses only the fields that it needs.
struct Result {
  std::string job;         // the molecule, the grid and the model
  std::string kernel;      // the kernel that was studied, if one was
  std::string summary;     // what was found, or why it could not be measured
  double evaluations = 0;  // in one map
  std::vector<Chart> charts;
  std::vector<Rung> rungs;
  std::vector<Trial> trials;
  Race race;
};

// Results are all the experiments' results from one machine.
struct Results {
  std::string machine;
  std::string file;  // the file that they were read from; empty for those of this run
  std::map<std::string, Result> by_experiment;
};

// Writes JSON, or a CSV table if the name ends in .csv.
void save_results(const std::filesystem::path& path, const Results& results);
void require_results_name(const std::filesystem::path& path);
Results load_results(const std::filesystem::path& path);
Results parse_results(std::string_view text, const std::string& name);  // of a run that is built into the program

// An Efficiency says what a kernel achieves for its power and its price. A figure is empty where the energy was not
// measured, or no price is known.
struct Efficiency {
  double gflops = 0;  // GFLOP/s
  std::optional<double> watts, joules, gflops_per_watt, gflops_per_dollar;
};
// The rung must have a time. A price of 0 is not known.
Efficiency efficiency_of(const Result& result, const Rung& rung, double cpu_dollars, double gpu_dollars);

// The size of potential that a tenth of the runner's points exceed, in kcal/(mol e). Its picture must not be empty.
float colour_range_of(const Race::Runner& runner);

// The least time among the trials; infinite if none has one.
double best_seconds(const std::vector<Trial>& trials);
// The settings that vary among the trials, each with the values that were tried. Saved results say no more of a kernel.
std::vector<Tunable> tunables_tried(const std::vector<Trial>& trials);

// The relative error above which a live map counts as wrong. Any but a direct sum may reach three times the accuracy
// that was asked for, since only the first multilevel map of moving atoms is held to it.
double live_error_bound(bool is_direct, double accuracy);

// A Throughput is the speed of a direct sum, which evaluates each atom at each grid point.
struct Throughput {
  double evaluations_per_second = 0;
  double share_of_ceiling = 0;  // 0 if the device has no ceiling
};
// `ceiling` is the reciprocal square roots that the device can take in a second.
Throughput throughput_of(double evaluations, double seconds, std::optional<double> ceiling);

}  // namespace molvolt::lab
