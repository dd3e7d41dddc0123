#include "engine/commands/output_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/core/text.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/mp4.hpp"
#include "compute/io/output_file.hpp"
#include "engine/output/file_names.hpp"
#include "engine/output/shared_picture.hpp"
#include "engine/stored/scene_file.hpp"

namespace molvolt {
namespace {

using NamedOutput = std::pair<const char*, std::filesystem::path>;  // its flag, and its file

void check_tables(const Call& call, std::initializer_list<NamedOutput> tables) {
  for (const NamedOutput& table : tables) {
    if (call.leads() && !table.second.empty()) require_extension(table.first, table.second, ".csv");
    for (const NamedOutput& other : std::span(tables.begin(), &table)) require_distinct(other.second, table.second);
  }
}

// Under MPI, only the first rank need be able to write it.
void check_map(const Call& call, const char* flag, const std::filesystem::path& path) {
  if (!path.empty()) call.leads() ? require_map_name(flag, path) : void(map_writer_for(flag, path));
}

}  // namespace

void check_table_outputs(const Call& call) {
  check_tables(call, {{"-o", call.output},
                      {"--residues", call.residue_table},
                      {"--contacts", call.contact_table},
                      {"--curves", call.curve_table}});
}

void check_map_output(const Call& call) { check_map(call, "-o", call.output); }

void check_share_output(const Call& call) {
  check_tables(call, {{"--shares", call.share_table}});
  require_distinct(call.output, call.share_table);
}

void check_surface_outputs(const Call& call) {
  if (!call.output.empty()) require_mesh_name("-o", call.output);
  check_tables(call, {{"--residues", call.residue_table}, {"--patches", call.patch_table}});
}

void check_average_outputs(const Call& call) {
  check_map(call, "-o", call.output);
  check_map(call, "--deviation", call.deviation_map);
  require_distinct(call.output, call.deviation_map);
}

void check_comparison_output(const Call& call) {
  (is_structure_name(call.output) ? check_structure_output : check_map_output)(call);
}

void check_structure_output(const Call& call) {
  if (!call.output.empty()) require_structure_name("-o", call.output);
}

bool is_picture_name(const std::filesystem::path& path) {
  return in_capitals(path.extension().string()) == ".PNG" || is_mp4_name(path);
}

void check_picture_output(const Call& call) {
  const std::filesystem::path& path = call.output;
  if (!is_picture_name(path) && !is_page_name(path) && !is_script_name(path) && !is_mesh_name(path) && !is_scene(path))
    throw UsageError(fmt::format("-o {}: the name must end in .png, .mp4, .html, .pml, .cxc, .glb, .ply or {}",
                                 path.string(), kSceneExtension));
  require_writable(path);
}

void check_results_output(const Call& call) {
  if (!call.output.empty()) lab::require_results_name(call.output);
}

std::vector<std::filesystem::path> inputs_of(const Call& call, const Document& document) {
  Request request;
  call.arguments.apply(request);
  std::vector<std::filesystem::path> inputs = input_files(document);
  for (const auto& more : {call.files,
                           request.compared_files,
                           {call.points, request.compute.kernel_file, request.variants_file, request.ph.weights}})
    std::ranges::copy(more, std::back_inserter(inputs));
  return inputs;
}

void protect_inputs(const Call& call, const Document& document) {
  const std::vector<std::filesystem::path> inputs = inputs_of(call, document);
  for (const std::filesystem::path& output : {call.output, call.residue_table, call.patch_table, call.share_table,
                                              call.contact_table, call.curve_table, call.deviation_map})
    require_no_input(output, inputs);
}

void snap_grid_for_ccp4(Call& call) {
  const auto brings_grid = [](const std::filesystem::path& path) { return is_map(path) || is_scene(path); };
  if ((is_ccp4_name(call.output) || is_ccp4_name(call.deviation_map)) && !call.arguments.has("origin") &&
      !call.arguments.has("snap-grid") && std::ranges::none_of(call.files, brings_grid))
    call.arguments.set("snap-grid", true);
}

}  // namespace molvolt
