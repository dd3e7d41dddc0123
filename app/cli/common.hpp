#pragma once

#include <filesystem>
#include <string>

#include "app/cli/options.hpp"
#include "app/lab/compute_context.hpp"
#include "compute/io/json.hpp"
#include "engine/settings/selected.hpp"

// The steps that several commands start or end with.
namespace molvolt::cli {

void tell(const std::string& news);  // on standard error
void tell_notes(const Structure& structure);
void tell_device(Devices& devices, const Options& options);  // unless the user named it
void tell_of_fft(const Devices& devices);                    // if it is not the GPU's own

void print_json(const Json& object);
Json to_json(const Vec3d& vector);
Json to_json(const Grid& grid);

// To name a kernel, or its launch settings, is to ask for the direct sum.
MethodSettings method_of(const Options& options);
std::string describe(const SolveReport& used);
Json to_json(const SolveReport& used);
void tell_if_unmet(const MethodSettings& asked, const SolveReport& used);

// The kernel that the options name, or the back end's fastest.
const KernelVariant& chosen_kernel(const Options& options, ComputeContext& context);
// The task with that kernel: at the options' launch settings if there are any, else at the remembered ones.
SumTask with_kernel(SumTask task, const KernelVariant& kernel, const LaunchSettings& wishes, ComputeContext& context,
                    Index atoms);

inline GridBudget any_grid() { return {0x1p62, 0x1p31, "what can be counted"}; }  // for one that is not summed

DynamicsSettings dynamics_of(const Options& options, const Structure& structure);
// At the launch settings that the machine remembers, unless the options have others.
DynamicsSettings tuned_dynamics_of(const Options& options, const Structure& structure, const ComputeContext& context);
Summed summed_of(const Options& options, const Structure& structure);

bool shows_file_map(const Options& options, const Document& document);

// The options' settings with all that they leave open filled in, and what they select.
struct Setup {
  Settings settings;
  Selected selected;
};
Setup set_up(const Options& options, ComputeContext& context, const Document& document);

void require_counterpart(const Selected& selected);
bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second);      // which need not exist
void require_distinct(const std::filesystem::path& first, const std::filesystem::path& second);  // two outputs

// From the files, or of random atoms.
struct BenchJob {
  Molecule molecule;
  std::vector<PointCharge> charges;
  SumTask task;
  std::optional<IsoLevels> levels;
};
BenchJob make_bench_job(const Options& options, ComputeContext& context);

// From the files, or the first sample if there are none. They tell what the user should know of it.
Document open_all_frames(const Options& options);
Document open_one_frame(const Options& options);
Molecule open_for_forces(const Options& options);

}  // namespace molvolt::cli
