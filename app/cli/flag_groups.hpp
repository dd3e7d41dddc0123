#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/options.hpp"

// The flags that several commands share. Each fills its part of the options.
namespace molvolt::cli {

void add_device_options(CLI::App& app, Options& options);
void add_kernel_options(CLI::App& app, Options& options);
void add_group_options(CLI::App& app, Options& options);  // after the device's
void add_workers_option(CLI::App& app, Options& options);
void add_model_options(CLI::App& app, Options& options);
void add_field_options(CLI::App& app, Options& options);
void add_map_unit_option(CLI::App& app, Options& options);
void add_input_options(CLI::App& app, Options& options);
void add_solvent_option(CLI::App& app, Options& options);
void add_dynamics_options(CLI::App& app, Options& options);
void add_surface_options(CLI::App& app, Options& options);
void add_line_option(CLI::App& app, Options& options);
void add_alignment_option(CLI::App& app, Options& options);
void add_comparison_options(CLI::App& app, Options& options);
void add_picture_options(CLI::App& app, Options& options);
void add_map_options(CLI::App& app, Options& options);

}  // namespace molvolt::cli
