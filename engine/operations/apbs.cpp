// The operation that runs one of APBS's input files. docs/apbs.md says how each keyword is taken.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compute/analysis/atom_maps.hpp"
#include "compute/field/atom_errors.hpp"
#include "compute/io/pqr.hpp"
#include "compute/topology/radii.hpp"
#include "engine/operations/analysis.hpp"
#include "engine/output/file_names.hpp"

namespace molvolt {
namespace {

using ElecBlock = ApbsInput::Calculation;

FieldTask task_of(const ElecBlock& block) {
  const bool has_salt = !block.ions.empty();
  return {.potential = {.model = Model::pb,
                        .dielectric = block.dielectric,
                        .salt_molar = 0,
                        .temperature = block.temperature,
                        .pb = {.inner_dielectric = block.inner_dielectric,
                               .ion_radius = has_salt ? block.ion_radius : PbSettings{}.ion_radius,
                               .nonlinear = block.is_nonlinear && has_salt,
                               .ions = block.ions}},
          .probe_radius = block.probe_radius};
}

Vec3d middle_of(const Grid& grid) { return (grid.origin + grid.last_point()) * 0.5; }

// An ApbsRun holds the molecules of an input file, and carries out its elec blocks.
class ApbsRun {
 public:
  ApbsRun(Job& job, const ApbsInput& input) : job_(job), input_(input), solver_(job.context().chosen()) {
    for (const std::filesystem::path& path : input.molecules) {
      const Structure& molecule = molecules_.emplace_back(read_pqr(path));
      if (molecule.frame_count > 1) throw InputError(molecule.source, "it has several models, and APBS takes one");
      for (const std::string& words : notes_on(molecule)) job.note_once(words);
    }
  }

  ApbsResult::Calculation carry_out(const ElecBlock& block) {
    ApbsResult::Calculation done{block, grid_of(block)};
    const Structure& molecule = molecules_[block.molecule];
    if (block.energy != ApbsInput::Energy::none && !block.only_writes)
      naming_atoms(molecule, [&] { add_energy(done); });
    for (const ApbsInput::Write& write : block.writes)
      export_map(write.path, {map_of(block, write.quantity), std::make_shared<const Structure>()});
    return done;
  }

 private:
  // APBS puts the middle of the atoms' extremes at the grid's centre.
  Grid grid_of(const ElecBlock& block) const {
    Grid grid{block.shape, {}, block.spacing};
    const Box box =
        block.centred_on ? bounding_box(molecules_[*block.centred_on].positions) : Box{block.centre, block.centre};
    grid.origin = (box.low + box.high) * 0.5 - middle_of(grid);
    return grid;
  }

  Solute solute_of(const ElecBlock& block, const Vec3d& origin) const {
    const Structure& molecule = molecules_[block.molecule];
    return {charges_from(origin, molecule, molecule.positions), boundary_radii(molecule, RadiusSet::file), nullptr};
  }

  // Blocks with one grid get one lattice, so that its error cancels in their difference. Every atom counts, even one
  // outside the block's box. So a block that focuses on a small part gets a wider spacing than it asks for.
  SharedGrid energy_grid_of(const ElecBlock& block) const {
    constexpr double kWidest = 0.6, kWidestInPlaceOfFocus = 0.5;  // Å
    constexpr double kPointsInPlaceOfFocus = 3e6;
    const Grid asked = grid_of(block);
    SharedGrid shared{for_energies(task_of(block)), middle_of(asked)};
    shared.covers = solute_of(block, shared.origin).box();
    for (const ElecBlock& other : input_.calculations)
      if (other.molecule != block.molecule && grid_of(other) == asked)
        shared.covers = enclosing(shared.covers, solute_of(other, shared.origin).box());

    shared.covers = with_room(shared.covers);

    const Vec3d size = shared.covers.high - shared.covers.low;
    const double mean = std::cbrt(asked.spacing.x * asked.spacing.y * asked.spacing.z);
    const double affordable =
        std::cbrt(size.x * size.y * size.z / std::max(kPointsInPlaceOfFocus, static_cast<double>(asked.points())));
    const double spacing = std::max(mean / std::ceil(mean / kWidest), std::min(affordable, kWidestInPlaceOfFocus));
    shared.task.grid = {{1, 1, 1}, {}, {spacing, spacing, spacing}};
    return shared;
  }

  void add_energy(ApbsResult::Calculation& done) {
    const ElecBlock& block = done.asked;
    const SharedGrid grid = energy_grid_of(block);
    const Solute solute = solute_of(block, grid.origin);
    if (solute.size() == 0) throw AtomError("it has no charges and no radii");
    const bool is_uniform = block.dielectric == block.inner_dielectric && block.ions.empty();
    solver_.report = {};
    const PbResponse response = is_uniform ? PbResponse{std::vector<double>(solute.size())}
                                           : solver_.alone(solute, grid, job_.progress("solving"));
    const std::vector<double> coulomb = solver_.coulomb_energies(solute, grid.task);
    double total = response.of_salt * kKilojoulesPerKcal;
    done.of_atoms.resize(molecules_[block.molecule].atoms.size());
    for (int i = 0; i < solute.size(); ++i)
      total += done.of_atoms[solute.sources[i]] =
          (solute.atoms[i].charge * response.at_atoms[i] / 2 + coulomb[i]) * kKilojoulesPerKcal;
    done.energy = total;
    if (block.energy != ApbsInput::Energy::of_atoms) done.of_atoms.clear();
  }

  std::vector<float> solved(const ElecBlock& block, FieldTask task, const Grid& grid, Sliced quantity) {
    const Structure& molecule = molecules_[block.molecule];
    const Vec3d origin = centre_of(molecule);
    task.grid = grid.seen_from(origin);
    task.sliced = quantity;
    Field field(job_.context().chosen(), molecule, charges_from(origin, molecule, molecule.positions));
    field.solve(task, {job_.progress("solving"), kProgressSeconds});
    return (quantity == Sliced::potential ? field.map() : *field.sliced()).download();
  }

  Map map_of(const ElecBlock& block, const std::string& quantity) {
    const Structure& molecule = molecules_[block.molecule];
    FieldTask task = task_of(block);
    Map map{.grid = grid_of(block),
            .model = describe(task.potential),
            .temperature = block.temperature,
            .source = molecule.source};
    if (const GridBudget budget = analysis_budget(job_.context()); !fits(map.grid.shape.as<double>(), budget))
      throw InputError(input_.file, block.line, "this block's grid is too large for " + budget.reason);
    if (quantity == "POT") {
      map.values = solved(block, task, map.grid, Sliced::potential);
    } else if (quantity == "QDENS") {
      map.quantity = "the ions' net charge (mol/L)";
      map.values = solved(block, task, map.grid, Sliced::ions);
    } else if (quantity == "CHARGE") {
      map.quantity = "charge density (e per cubic angstrom)";
      map.values = charge_density(molecule, map.grid);
    } else if (quantity == "VDW" || quantity == "IVDW" || quantity == "KAPPA") {
      map.quantity = quantity == "VDW" ? "1 outside the atoms" : "1 where ions can go";
      map.values = outside_spheres(molecule, map.grid, quantity == "VDW" ? 0 : block.ion_radius);
    } else {
      const bool is_shape = quantity == "SMOL";
      map.quantity = is_shape ? "1 in the solvent" : "dielectric constant";
      if (const int axis = quantity.back() - 'X'; !is_shape) map.grid.origin[axis] += map.grid.spacing[axis] / 2;
      task.potential = {.model = Model::pb, .salt_molar = 0};
      task.method.accuracy = kRoughestAccuracy;
      map.values = solved(block, task, map.grid, Sliced::dielectric);
      const auto inside = static_cast<float>(is_shape ? 0 : block.inner_dielectric);
      const auto outside = static_cast<float>(is_shape ? 1 : block.dielectric);
      for (float& value : map.values) value = value > task.potential.epsilon() / 2 ? outside : inside;
    }
    return map;
  }

  Job& job_;
  const ApbsInput& input_;
  std::vector<Structure> molecules_;
  SoluteSolver solver_;
};

}  // namespace

ApbsResult Engine::run_apbs(const std::filesystem::path& path, const Arguments& arguments,
                            const std::filesystem::path& kept) {
  Job job(*state_, arguments, pb_defaults(), false);
  const ApbsInput input = read_apbs_input(path);
  std::vector<std::filesystem::path> read = input.molecules;
  read.push_back(path);
  require_no_input(kept, read);
  for (const ElecBlock& block : input.calculations) {
    for (const ApbsInput::Write& write : block.writes) {
      require_no_input(write.path, read);
      require_map_name("write", write.path);
    }
  }
  for (const std::string& words : input.notes) job.note(input.file + ": " + words);

  ApbsRun run(job, input);
  ApbsResult result{.prints = input.prints};
  result.calculations.reserve(input.calculations.size());
  for (const ElecBlock& block : input.calculations) result.calculations.push_back(run.carry_out(block));
  return job.finish(std::move(result));
}

}  // namespace molvolt
