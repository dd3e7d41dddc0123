#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/operations/engine.hpp"

namespace molvolt::cli {

// The options are what the command line said. Settings are among the arguments; the other members are for the command
// itself, such as where its results go.
struct Options {
  std::vector<std::filesystem::path> files;
  Arguments arguments;
  Ranks* ranks = nullptr;  // under mpirun
  char** argv = nullptr;

  bool json = false;
  bool is_quiet = false;  // it tells of no notes and no progress
  std::filesystem::path output, residue_table, patch_table, share_table, contact_table, curve_table, deviation_map;
  std::filesystem::path link_folder;
  RunFiles run_files;
  BatchFiles batch_files;

  std::filesystem::path points;
  ProbeSites probe_sites;
  std::string selection;
  std::vector<std::string> experiments;

  std::string lab_page;
  bool presents = false;
  std::filesystem::path lab_results, screenshot;
  std::optional<double> quit_after;

  bool leads() const { return ranks == nullptr || ranks->place().rank == 0; }
};

void run_info(const Options& options);
void run_select(const Options& options);
void run_prepare(const Options& options);
void run_methods(const Options& options);
void run_doctor(const Options& options);
void run_map(const Options& options);
void run_average(const Options& options);
void run_probe(const Options& options);
void run_surface(const Options& options);
void run_lines(const Options& options);
void run_histogram(const Options& options);
void run_compare(const Options& options);
void run_ions(const Options& options);
void run_solvation(const Options& options);
void run_binding(const Options& options);
void run_pka(const Options& options);
void run_scan(const Options& options);
void run_batch(const Options& options);
void run_apbs(const Options& options);
void run_energy(const Options& options);
void run_md(const Options& options);
void run_render(const Options& options);
void run_bench(const Options& options);
void run_tune(const Options& options);
void run_lab(const Options& options);

}  // namespace molvolt::cli
