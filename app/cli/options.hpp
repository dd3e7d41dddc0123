#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "engine/commands/call.hpp"

namespace molvolt::cli {

// The options are what the command line said: a call, and what only a terminal or the window has.
struct Options : Call {
  char** argv = nullptr;
  bool json = false;
  std::filesystem::path link_folder;

  std::string lab_page;
  bool presents = false;
  std::filesystem::path lab_results, screenshot;
  std::optional<double> quit_after;
};

void run_window(const Options& options);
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
