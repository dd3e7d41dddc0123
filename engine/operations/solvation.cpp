// The operation that gives the solvation energy of every frame, and each residue's share.
#include <algorithm>
#include <cmath>

#include "compute/analysis/extrapolation.hpp"
#include "compute/analysis/series.hpp"
#include "compute/core/errors.hpp"
#include "engine/operations/job.hpp"
#include "engine/operations/results_json.hpp"
#include "engine/settings/energy_plans.hpp"

namespace molvolt {
namespace {

constexpr std::size_t kSpacingCount = kExtrapolationSpacings.size();

// A FrameEnergy is what a worker delivers of one frame. The residues' shares travel beside it.
struct FrameEnergy {
  double solvation, coulomb, of_salt;
  std::array<double, kSpacingCount> by_spacing;
  SolveReport report;  // of the finest grid, with the iterations and seconds of all
};

// One task for each spacing.
std::vector<FieldTask> solvation_tasks(const Job& job) {
  Settings settings = job.settings;
  std::vector<FieldTask> tasks;
  for (std::size_t n = 0; n < (job.request.extrapolates ? kSpacingCount : 1); ++n) {
    settings.field.grid.spacing = job.settings.field.grid.spacing * kExtrapolationSpacings[n];
    tasks.push_back(plan_energy_grid(settings, job.document, job.selected).task);
    tasks.back().pb_launch = job.request.compute.pb_launch;
  }
  return tasks;
}

TaskOutput solve_frame(Field& field, const Structure& structure, Index frame, std::span<const FieldTask> tasks) {
  const std::vector<Vec3d> positions = positions_in(structure, frame);
  field.charges().origin = centre_of(structure, positions);
  field.charges().upload(charges_from(field.charges().origin, structure, positions));

  FrameEnergy energy{};
  std::vector<std::array<double, kSpacingCount>> of_residues(structure.residues.size());
  std::array<double, kSpacingCount> of_salt{};
  for (std::size_t n = 0; n < tasks.size(); ++n) {
    SolvationEnergy found = field.solvation(tasks[n]).value();
    for (std::size_t i = 0; i < found.of_atoms.size(); ++i)
      of_residues[structure.atoms[i].residue][n] += found.of_atoms[i];
    of_salt[n] = found.of_salt;
    energy.by_spacing[n] = found.total();
    energy.coulomb = found.coulomb;
    found.report.iterations += energy.report.iterations;
    found.report.seconds += energy.report.seconds;
    energy.report = found.report;
  }
  const auto final_of = [&](std::span<const double> values) {
    return tasks.size() == 1 ? values[0] : limit_of(values);
  };
  energy.solvation = final_of(energy.by_spacing);
  energy.of_salt = final_of(of_salt);
  std::vector<double> shares(of_residues.size());
  std::ranges::transform(of_residues, shares.begin(), final_of);
  return {to_bytes(energy), to_bytes<double>(shares)};
}

Table residue_energies(const Structure& structure, std::span<const RunningMean> shares) {
  std::vector<double> charges(structure.residues.size());
  std::vector<bool> counts(structure.residues.size());
  for (const Atom& atom : structure.atoms) {
    charges[atom.residue] += atom.charge;
    if (atom.charge != 0) counts[atom.residue] = true;
  }
  Table table{{{"residue"},
               {"solvation", "kcal/mol"},
               {"deviation", "kcal/mol"},
               {"charge", "e"},
               {"name"},
               {"chain"},
               {"number"}}};
  for (std::size_t n = 0; n < shares.size(); ++n) {
    const Residue& residue = structure.residues[n];
    if (counts[n])
      table.rows.push_back({describe(residue), shares[n].mean, shares[n].deviation(), rounded_charge(charges[n]),
                            residue.name, residue.chain, residue.number});
  }
  return table;
}

}  // namespace

Request pb_defaults() { return {.settings = {.field = {.potential = {.model = Model::pb}}}}; }

SolvationResult Engine::solvation(const Arguments& arguments) {
  Job job(*state_, arguments, pb_defaults());
  const Settings& settings = job.settings;
  if (job.request.extrapolates && (settings.field.grid.shape || !settings.selections.boxed.empty()))
    throw UsageError("--extrapolate refines the whole molecule, so it takes no --shape or --grid-around");
  job.settle_energy();
  const std::vector<FieldTask> tasks = solvation_tasks(job);

  Structure structure = with_charges_of(job.structure(), job.selected.charged);
  const bool is_of_pose = job.request.frame || job.pose.atoms;
  if (is_of_pose) structure = as_shown(structure, settings, job.pose);
  const Index first_frame = job.request.input.only_frame.value_or(is_of_pose ? job.pose.frame : 0);
  WorkerGroup group = job.workers();
  job.note_unused({.computes_field = true, .lays_grid = true});

  SolvationResult result{.frame_count = structure.frame_count, .model = describe(tasks[0].potential)};
  result.frames = {{{"frame"}, {"solvation", "kcal/mol"}, {"coulomb", "kcal/mol"}}};
  RunningMean solvation, coulomb, of_salt;
  std::array<RunningMean, kSpacingCount> by_spacing;
  std::vector<RunningMean> of_residues(structure.residues.size());
  const auto collect = [&](const TaskOutput& output) {
    const auto energy = from_bytes<FrameEnergy>(output.body);
    result.frames.rows.push_back(
        {static_cast<double>(first_frame) + solvation.count + 1, energy.solvation, energy.coulomb});
    solvation.add(energy.solvation);
    coulomb.add(energy.coulomb);
    of_salt.add(energy.of_salt);
    for (std::size_t n = 0; n < kSpacingCount; ++n) by_spacing[n].add(energy.by_spacing[n]);
    for (Index n = 0; n < std::ssize(of_residues); ++n) of_residues[n].add(from_bytes<double>(output.note, n));
    result.report.add(energy.report);
  };
  const auto work = [&](const Worker& worker) {
    Field field(worker.devices.chosen(), structure, centred_charges(structure));
    while (const std::optional<Index> frame = worker.next_task())
      worker.deliver(*frame, solve_frame(field, structure, *frame, tasks));
    return std::string();
  };
  result.workers = group.carry_out({result.frame_count,
                                    job.request.compute.partition,
                                    work,
                                    collect,
                                    {},
                                    job.progress("solving"),
                                    std::filesystem::temp_directory_path()});
  if (!group.leads()) return job.finish(std::move(result));

  job.note_solve(result.report);
  job.note_workers(result.workers, "frame");
  result.solvation = solvation.mean;
  result.coulomb = coulomb.mean;
  result.of_salt = of_salt.mean;
  if (result.frame_count > 1) result.deviation = solvation.deviation();
  result.residues = residue_energies(structure, of_residues);
  if (!job.request.extrapolates) return job.finish(std::move(result));

  std::vector<double> means;
  result.spacings = {{{"spacing", "Å"}, {"solvation", "kcal/mol"}}};
  for (std::size_t n = 0; n < kSpacingCount; ++n)
    result.spacings.rows.push_back({tasks[n].grid.spacing.x, means.emplace_back(by_spacing[n].mean)});
  result.uncertainty = extrapolate(means).uncertainty + tasks[0].method.accuracy * std::abs(result.solvation);
  return job.finish(std::move(result));
}

}  // namespace molvolt
