#include "compute/field/pb_solver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/core/errors.hpp"

namespace molvolt {
namespace {

constexpr Index kMostNodes = 2'000'000'000;  // they are numbered in 32 bits
constexpr double kShareOfAssembly = 0.5;     // in the time of a solve, roughly

// Whether the outer box holds the inner one, with at most `slack` to spare on any side.
bool holds_snugly(const Box& outer, const Box& inner, double slack) {
  for (int axis = 0; axis < 3; ++axis)
    for (const double spare : {inner.low[axis] - outer.low[axis], outer.high[axis] - inner.high[axis]})
      if (spare < 0 || spare > slack) return false;
  return true;
}

}  // namespace

PbSolver::PbSolver(Device& device)
    : FieldSolver(device),
      on_(device),
      molecule_(on_),
      coulomb_(device),
      system_(on_, molecule_, coulomb_),
      reader_(on_, molecule_, system_),
      sliced_(device) {}

// A solve can start from the last one only on the same grid. So where the atoms move, the grid leaves them some room.
void PbSolver::plan(const ChargeSet& charges, const FieldTask& task, bool follows_last, const PbQuery* query) {
  constexpr double kRoom = 1.5;  // Å
  on_.kernels->set_block_size(task.pb_launch.block_size);
  molecule_.build(charges, task.probe_radius);
  const PbProblem problem(task, charges.origin);
  Box box = query != nullptr && query->covers ? enclosing(*query->covers, molecule_.box()) : molecule_.box();
  if (problem.slab.exists()) {
    box.low.z = std::min<double>(box.low.z, problem.slab.low);
    box.high.z = std::max<double>(box.high.z, problem.slab.high);
  }
  if (!follows_last) {
    covered_ = box;
  } else if (!covered_ || !holds_snugly(*covered_, box, 3 * kRoom)) {
    covered_ = widened(box, kRoom);
  }

  // Asking for the free memory takes longer than a small solve, so it waits until more is needed.
  const PbDomain domain{*covered_, problem.kappa, problem.settings.ion_radius,
                        query != nullptr && !problem.slab.exists()};
  const bool had_one_block = plans_.size() == 1 && !system_.plan().nodes[0].empty();
  plans_ = plan_pb(task.grid, domain, kMostNodes);
  if (had_one_block && plans_.size() == 1 && plans_[0].layout().size() <= system_.plan().layout().size()) return;
  const Index room = (device_.free_bytes() + system_.bytes() + reader_.bytes()) / 10 * 9;
  plans_ = plan_pb(task.grid, domain, std::min(kMostNodes, room / PbSystem::bytes_per_node(problem)));
}

PbSystem& PbSolver::assemble(const ChargeSet& charges, const FieldTask& task) {
  plan(charges, task, false);
  system_.assemble(charges, {task, charges.origin}, plans_[0], false);
  return system_;
}

PbCharges PbSolver::upload(std::vector<PointCharge> atoms, std::span<const AtomCharge> set) {
  for (PointCharge& atom : atoms) atom.charge = 0;
  std::vector<PointCharge> charged;
  for (const auto& [atom, charge] : set) {
    atoms[atom].charge = charge;
    if (charge != 0) charged.push_back(atoms[atom]);
  }
  if (charged.empty()) charged.push_back(atoms[0]);
  const auto to_device = [&](std::optional<ChargeSet>& kept, std::span<const PointCharge> charges) -> ChargeSet& {
    if (!kept) return kept.emplace(device_, charges);
    kept->upload(charges);
    return *kept;
  };
  return {to_device(set_of_atoms_, atoms), to_device(set_without_zeros_, charged)};
}

std::optional<SolveReport> PbSolver::solve_blocks(const ChargeSet& charges, const FieldTask& task, const Pacing& pacing,
                                                  const Use& use, std::span<const std::vector<AtomCharge>> sets) {
  SolveReport report;
  PbReport& pb = report.pb.emplace(PbReport{.blocks = static_cast<int>(plans_.size())});
  const std::vector<PointCharge> atoms = sets.empty() ? std::vector<PointCharge>{} : charges.download();
  const std::size_t each = std::max<std::size_t>(sets.size(), 1), solves = plans_.size() * each;
  for (std::size_t solve = 0; solve < solves; ++solve) {
    const std::size_t block = solve / each, set = solve % each;
    const PbPlan& plan = plans_[block];
    const auto progress = [&](double done) {
      return pacing.progress((static_cast<double>(solve) + kShareOfAssembly + (1 - kShareOfAssembly) * done) /
                             static_cast<double>(solves));
    };
    const PbCharges sources = sets.empty() ? PbCharges(charges) : upload(atoms, sets[set]);
    set == 0 ? system_.assemble(sources, {task, charges.origin}, plan, pacing.follows_last)
             : system_.replace_charges(sources);
    const std::optional<PbSystem::Effort> effort = system_.solve(task.method.accuracy, task.pb_launch.sweeps, progress);
    if (!effort) return std::nullopt;
    use(block, set, sources.summed);
    const Vec3<Index> shape = plan.layout().shape.as<Index>();
    report.iterations += effort->iterations;
    pb.newton_steps = std::max(pb.newton_steps, effort->newton_steps);
    pb.nodes = std::max(pb.nodes, shape.x * shape.y * shape.z);
    pb.spacing = plan.spacing;
    pb.coarse_spacing = std::max(pb.coarse_spacing, plan.coarse_spacing);
    if (set < 2) pb.strongest_in_salt = std::max(pb.strongest_in_salt, reader_.strongest_in_salt());
  }
  pb.bytes = bytes();
  return report;
}

std::optional<SolveReport> PbSolver::solve(const ChargeSet& charges, const FieldTask& task, DeviceMap& map,
                                           const Pacing& pacing) {
  float* values = map.make_room(task.grid);
  has_sliced_ = task.sliced != Sliced::potential;
  float* sliced = has_sliced_ ? sliced_.make_room(task.grid) : nullptr;
  std::optional<SolveReport> report;
  const double seconds = device_.timed([&] {
    plan(charges, task, pacing.follows_last);
    report = solve_blocks(charges, task, pacing, [&](std::size_t, std::size_t, const ChargeSet&) {
      reader_.fill_map(charges, task.grid, values);
      if (has_sliced_) reader_.fill_medium(task.sliced, task.grid, sliced);
    });
  });
  if (report) report->seconds = seconds;
  return report;
}

FieldTask PbSolver::preview_of(FieldTask task, double factor) const {
  constexpr double kRoughAccuracy = 0.01;
  task.method.accuracy = std::max(task.method.accuracy, kRoughAccuracy);
  return FieldSolver::preview_of(std::move(task), factor);
}

// Each point goes to the block that has the nearest of the map's points.
std::vector<std::vector<Index>> PbSolver::by_block(const Grid& map, std::span<const Vec3d> points) const {
  std::vector<std::vector<Index>> groups(plans_.size());
  for (Index n = 0; n < std::ssize(points); ++n) {
    const auto holds = [&](const PbPlan& plan) {
      for (int axis = 0; axis < 3; ++axis) {
        const double place = std::clamp((points[n][axis] - map.origin[axis]) / map.spacing[axis], 0.0,
                                        static_cast<double>(map.shape[axis] - 1));
        const Index within = std::llround(place) - plan.first_point[axis];
        if (within < 0 || within >= plan.block.shape[axis]) return false;
      }
      return true;
    };
    groups[std::find_if(plans_.begin(), plans_.end() - 1, holds) - plans_.begin()].push_back(n);
  }
  return groups;
}

std::vector<Reading> PbSolver::read(const ChargeSet& charges, const FieldTask& task, const DeviceMap& /*map*/,
                                    std::span<const Vec3d> points) {
  std::vector<Reading> readings(points.size());
  const std::vector<std::vector<Index>> groups = by_block(task.grid, points);
  for (std::size_t block = 0; block < plans_.size(); ++block) {
    if (groups[block].empty()) continue;
    if (system_.plan() != plans_[block]) {
      system_.assemble(charges, {task, charges.origin}, plans_[block], false);
      system_.solve(task.method.accuracy, task.pb_launch.sweeps, ignore_progress);
    }
    std::vector<Vec3d> own;
    for (const Index n : groups[block]) own.push_back(points[n]);
    const std::vector<Reading> found = reader_.read(charges, own);
    for (std::size_t n = 0; n < found.size(); ++n) readings[groups[block][n]] = found[n];
  }
  return readings;
}

std::optional<PbResponses> PbSolver::respond(const ChargeSet& molecule, const FieldTask& task, const PbQuery& query,
                                             const Pacing& pacing) {
  const std::vector<PointCharge> atoms = molecule.download();
  std::vector<Vec3d> centres;
  centres.reserve(query.atoms.size());
  for (const int atom : query.atoms) centres.push_back(atoms[atom].position().as<double>());
  std::vector<PbResponse> responses(std::max<std::size_t>(query.charge_sets.size(), 1),
                                    {std::vector<double>(centres.size()), std::vector<double>(query.points.size())});

  std::vector<std::vector<Index>> atoms_of_blocks, points_of_blocks;
  const auto read = [&](std::size_t block, std::size_t set, const ChargeSet& charges) {
    PbResponse& response = responses[set];
    const std::vector<Index>&own_atoms = atoms_of_blocks[block], &own_points = points_of_blocks[block];
    std::vector<Vec3f> places(own_atoms.size());
    std::ranges::transform(own_atoms, places.begin(), [&](Index n) { return centres[n].as<float>(); });
    const std::vector<double> potentials = reader_.reaction_at(places);
    for (std::size_t n = 0; n < own_atoms.size(); ++n) {
      if (std::isnan(potentials[n]))
        throw AtomError(query.atoms[own_atoms[n]], "is too small for the grid; use a smaller --spacing");
      response.at_atoms[own_atoms[n]] = potentials[n];
    }
    std::vector<Vec3d> points(own_points.size());
    std::ranges::transform(own_points, points.begin(), [&](Index n) { return query.points[n]; });
    const std::vector<Reading> readings = reader_.read(charges, points);
    for (std::size_t n = 0; n < points.size(); ++n) response.at_points[own_points[n]] = readings[n].potential;
    response.of_salt += reader_.excess_energy() / static_cast<double>(plans_.size());  // each block has all the salt
  };
  std::optional<SolveReport> report;
  const double seconds = device_.timed([&] {
    plan(molecule, task, pacing.follows_last, &query);
    atoms_of_blocks = by_block(task.grid, centres);
    points_of_blocks = by_block(task.grid, query.points);
    report = solve_blocks(molecule, task, pacing, read, query.charge_sets);
  });
  if (!report) return std::nullopt;
  report->seconds = seconds;
  return PbResponses{std::move(responses), *report};
}

std::optional<SolvationEnergy> PbSolver::solvation(const ChargeSet& charges, const FieldTask& task,
                                                   const Pacing& pacing) {
  const std::vector<PointCharge> atoms = charges.download();
  PbQuery query;
  for (int atom = 0; atom < std::ssize(atoms); ++atom)
    if (atoms[atom].charge != 0) query.atoms.push_back(atom);
  const std::optional<PbResponses> responses = respond(charges, task, query, pacing);
  if (!responses) return std::nullopt;

  const PbResponse& response = responses->of_sets[0];
  const std::vector<double> coulomb = coulomb_.energies(charges, kCoulomb / task.potential.pb.inner_dielectric);
  SolvationEnergy result{std::vector<double>(atoms.size()), response.of_salt,
                         std::accumulate(coulomb.begin(), coulomb.end(), 0.0), responses->report};
  for (std::size_t n = 0; n < query.atoms.size(); ++n)
    result.of_atoms[query.atoms[n]] = atoms[query.atoms[n]].charge * response.at_atoms[n] / 2;
  return result;
}

}  // namespace molvolt
