#pragma once

#include <filesystem>
#include <string>

#include "app/cli/options.hpp"
#include "app/lab/machine.hpp"
#include "app/state/molecule.hpp"
#include "compute/lab/json.hpp"

// The steps that several commands start or end with.
namespace molvolt::cli {

void tell(const std::string& news);  // on standard error
void tell_notes(const Structure& structure);
void tell_device(Devices& devices, const Options& options);  // unless the user named it

void print_json(const Json& object);
Json to_json(const Vec3d& vector);
Json to_json(const Grid& grid);

// The kernel that the options name, or the back end's fastest.
const KernelVariant& chosen_kernel(const Options& options, Machine& machine);
// The task with that kernel: at the options' launch settings if there are any, else at the remembered ones.
SumTask with_kernel(SumTask task, const KernelVariant& kernel, const LaunchSettings& wishes, Machine& machine,
                    Index atoms);
// The options' settings, with the kernel and the isosurfaces' level too.
Settings picture_settings(const Options& options, Machine& machine, const Document& document);

// From the files, or of random atoms.
struct BenchJob {
  Molecule molecule;
  std::vector<PointCharge> charges;
  SumTask task;
  std::optional<IsoLevels> levels;
};
BenchJob make_bench_job(const Options& options, Machine& machine);

// From the files, or the first sample if there are none. They tell what the user should know of it.
Document open_all_frames(const Options& options);
Document open_one_frame(const Options& options);
Molecule open_for_forces(const Options& options);

// Refuses, before any work is done, an output with another extension or with no place to go.
void check_output(const char* flag, const std::filesystem::path& path, const char* extension);

}  // namespace molvolt::cli
