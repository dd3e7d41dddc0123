// The operation that gives a binding energy in every frame.
#include "compute/analysis/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compute/core/text.hpp"
#include "compute/field/atom_errors.hpp"
#include "compute/topology/radii.hpp"
#include "engine/operations/ph_range.hpp"
#include "engine/output/energy_tables.hpp"
#include "engine/settings/energy_plans.hpp"

namespace molvolt {
namespace {

// A FrameBinding is what a worker delivers of one frame. The close pairs follow it, and the residues' shares travel
// beside it.
struct FrameBinding {
  BindingTerms terms;
  std::array<double, kMostSalts> at_salts;
  SolveReport report;
};

template <class T>
std::vector<T> all_from_bytes(std::string_view bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  for (Index n = 0; n < std::ssize(values); ++n) values[n] = from_bytes<T>(bytes, n);
  return values;
}

// A FrameSolver gives the binding energies of one complex's frames. The grid follows the partner, so a rigid receptor
// is solved only once for all poses.
class FrameSolver {
 public:
  FrameSolver(Device& device, const Structure& structure, const Job& job, const SharedGrid& grid)
      : structure_(structure),
        job_(job),
        grid_(grid),
        radii_(boundary_radii(structure, grid.task.potential.pb.radii)),
        first_centre_(centre_of_partner(job.structure().positions)),
        solver_(device) {}

  TaskOutput solve(Index frame) {
    const std::vector<Vec3d> positions = positions_in(structure_, frame);
    SharedGrid grid = grid_;
    grid.origin = grid.origin + (centre_of_partner(positions) - first_centre_);
    const std::vector<PointCharge> atoms = charges_from(grid.origin, structure_, positions);
    const Solute part(atoms, radii_, job_.selected.part), partner(atoms, radii_, job_.selected.partner);
    const auto solve_one = [&] {
      return naming_atoms(
          structure_, [&] { return binding_energy(solver_, part, partner, grid, std::ssize(atoms), ignore_progress); });
    };
    const BindingEnergy energy = solve_one();
    FrameBinding found{static_cast<const BindingTerms&>(energy), {}, energy.report};
    for (std::size_t n = 0; n < job_.request.salts.size(); ++n) {
      grid.task.potential.salt_molar = job_.request.salts[n];
      grid.task.potential.pb = job_.settings.field.potential.pb;
      grid.task.potential.pb.membrane = grid_.task.potential.pb.membrane;
      grid.task.potential.pb.ions.clear();
      const BindingEnergy other = solve_one();
      found.at_salts[n] = other.total();
      found.report.add(other.report);
    }
    return {to_bytes(found) +
                to_bytes<Interaction>(find_interactions(structure_, atoms, job_.selected.part, job_.selected.partner)),
            to_bytes<ResidueShare>(shares_by_residue(structure_, energy))};
  }

 private:
  Vec3d centre_of_partner(std::span<const Vec3d> positions) const {
    std::vector<Vec3d> own;
    for (Index i = 0; i < std::ssize(positions); ++i)
      if (holds(job_.selected.partner, i)) own.push_back(positions[i]);
    return centroid(own);
  }

  const Structure& structure_;
  const Job& job_;
  SharedGrid grid_;
  std::vector<float> radii_;
  Vec3d first_centre_;
  SoluteSolver solver_;
};

// A mean complementarity is of the frames that have one.
BindingTerms mean_terms(std::span<const FrameBinding> frames) {
  BindingTerms mean;
  for (double BindingTerms::* term :
       {&BindingTerms::part_desolvation, &BindingTerms::partner_desolvation, &BindingTerms::interaction,
        &BindingTerms::coulomb, &BindingTerms::of_salt, &BindingTerms::buried_area, &BindingTerms::complementarity}) {
    RunningMean values;
    for (const FrameBinding& frame : frames)
      if (!std::isnan(frame.terms.*term)) values.add(frame.terms.*term);
    mean.*term = values.count > 0 ? values.mean : NAN;
  }
  return mean;
}

void add_frames(BindingResult& result, std::span<const FrameBinding> frames, Index first_frame, double tension) {
  result.frames = {{{"frame"},
                    {"binding", "kcal/mol"},
                    {"part desolvation", "kcal/mol"},
                    {"partner desolvation", "kcal/mol"},
                    {"interaction", "kcal/mol"},
                    {"coulomb", "kcal/mol"},
                    {"buried area", "Å²"},
                    {"surface term", "kcal/mol"},
                    {"complementarity"}}};
  std::vector<double> totals;
  RunningMean total;
  for (const auto& [terms, at_salts, report] : frames) {
    total.add(totals.emplace_back(terms.total()));
    result.frames.rows.push_back({static_cast<double>(first_frame) + total.count, terms.total(), terms.part_desolvation,
                                  terms.partner_desolvation, terms.interaction, terms.coulomb, terms.buried_area,
                                  0 - tension * terms.buried_area, terms.complementarity});
    result.report.add(report);
  }
  result.terms = mean_terms(frames);
  result.surface_term = 0 - tension * result.terms.buried_area;
  if (frames.size() < 2) return;
  result.deviation = total.deviation();
  result.error = standard_error(totals);
}

// The slope is that of a straight line through the energies, against the logarithm of the concentration.
void add_salts(BindingResult& result, std::span<const FrameBinding> frames, std::span<const double> salts, double kt) {
  result.salts = {{{"salt", "mol/L"}, {"binding", "kcal/mol"}}};
  RunningMean logarithms, energies;
  double products = 0;
  for (std::size_t n = 0; n < salts.size(); ++n) {
    RunningMean energy;
    for (const FrameBinding& frame : frames) energy.add(frame.at_salts[n]);
    result.salts.rows.push_back({salts[n], energy.mean});
    if (salts[n] == 0) continue;
    logarithms.add(std::log(salts[n]));
    energies.add(energy.mean);
    products += std::log(salts[n]) * energy.mean;
  }
  if (logarithms.squares > 0)
    result.salt_slope = (products - logarithms.count * logarithms.mean * energies.mean) / logarithms.squares / kt;
}

}  // namespace

BindingResult Engine::binding(const Arguments& arguments) {
  Job job(*state_, arguments, pb_defaults());
  const Settings& settings = job.settings;
  if (settings.selections.part.empty()) throw UsageError("--part is required, as --part ligand or --part \"chain B\"");
  job.settle_energy();
  require_titratable(job);
  for (const std::string& words : remarks_on_sides(job.structure(), settings, job.selected)) job.note(words);
  SharedGrid grid = plan_energy_grid(settings, job.document, job.selected);
  grid.task = for_energies(grid.task);
  grid.task.pb_launch = job.request.compute.pb_launch;

  Structure structure = with_charges_of(job.structure(), job.selected.charged);
  const bool is_of_pose = job.request.frame || job.pose.atoms;
  if (is_of_pose) structure = as_shown(structure, settings, job.pose);
  WorkerGroup group = job.workers();
  job.note_unused({.computes_field = true, .lays_grid = true, .computes_binding = true});

  BindingResult result{.model = describe(grid.task.potential)};
  std::vector<FrameBinding> frames;
  MeanShares shares;
  MeanContacts contacts;
  Index clashes = 0;
  const auto collect = [&](const TaskOutput& output) {
    frames.push_back(from_bytes<FrameBinding>(output.body));
    const auto pairs = all_from_bytes<Interaction>(std::string_view(output.body).substr(sizeof(FrameBinding)));
    contacts.add(structure, pairs);
    clashes += std::ranges::any_of(pairs, &Interaction::is_clash) ? 1 : 0;
    shares.add(all_from_bytes<ResidueShare>(output.note));
  };
  const auto work = [&](const Worker& worker) {
    FrameSolver solver(worker.devices.chosen(), structure, job, grid);
    while (const std::optional<Index> frame = worker.next_task()) worker.deliver(*frame, solver.solve(*frame));
    return std::string();
  };
  result.workers = group.carry_out({structure.frame_count,
                                    job.request.compute.partition,
                                    work,
                                    collect,
                                    {},
                                    job.progress("solving"),
                                    std::filesystem::temp_directory_path()});
  if (!group.leads()) return job.finish(std::move(result));

  add_frames(result, frames, job.request.input.only_frame.value_or(is_of_pose ? job.pose.frame : 0),
             settings.measure.surface_tension);
  add_salts(result, frames, job.request.salts, kBoltzmann * settings.field.potential.temperature);
  result.phs = binding_by_ph(job, result.terms.total());
  result.residues = shares.table(structure, job.selected.part, job.selected.partner);
  result.contacts = contacts.table(structure);
  const auto note_frames = [&](Index count, const char* what) {
    if (count > 0) job.note(frames.size() == 1 ? what : fmt::format("{}, in {}", what, counted(count, "frame")));
  };
  note_frames(std::ranges::count(frames, 0.0, [](const FrameBinding& frame) { return frame.terms.buried_area; }),
              "the two sides do not touch");
  note_frames(clashes, "heavy atoms of the two sides overlap, which no term here counts against them");
  job.note_solve(result.report);
  job.note_workers(result.workers, "frame");
  return job.finish(std::move(result));
}

}  // namespace molvolt
