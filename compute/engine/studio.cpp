#include "compute/engine/studio.hpp"

#include <utility>

#include "compute/analysis/counterparts.hpp"
#include "compute/analysis/patches.hpp"
#include "compute/analysis/superpose.hpp"
#include "compute/model/errors.hpp"
#include "compute/physics/steps.hpp"

namespace molvolt {
namespace {

constexpr double kSumPieceSeconds = 0.004;

Potential potential_of(const Counterpart& other, const SumTask& task) {
  return other.potential ? resolve(*other.potential) : task.potential;
}

}  // namespace

Studio::Studio(Device& device, std::shared_ptr<const Structure> structure)
    : device_(device),
      structure_(std::move(structure)),
      frame_centre_(centre_of(*structure_)),
      centre_(frame_centre_),
      cell_(structure_->cell),
      own_(device, structure_),
      box_(device),
      derived_(device),
      sampler_(device),
      shares_(device),
      averager_(device),
      ion_placer_(device) {}

void Studio::pose(std::vector<PointCharge>& atoms, const Study& study) const {
  for (Index i = 0; i < std::ssize(atoms); ++i)
    atoms[i].charge = holds(study.charged, i) ? static_cast<float>(structure_->atoms[i].charge) : 0;
  if (study.statistic == Statistic::none || !study.aligned) return;
  const Vec3d centre = centre_of(*structure_);
  std::vector<Vec3d> now;
  std::vector<Vec3d> first;
  for (Index i = 0; i < std::ssize(atoms); ++i) {
    if (!holds(study.aligned, i)) continue;
    now.push_back(atoms[i].position().as<double>());
    first.push_back(structure_->positions[i] - centre);
  }
  const Motion motion = fit(now, first);
  for (PointCharge& atom : atoms) atom = point_charge(motion(atom.position().as<double>()), atom.charge);
}

void Studio::sum_box(Summation& into, const std::optional<Cell>& cell, const SumTask& task) {
  if (!cell) throw InputError(structure_->source, "a frame has no periodic box, so the whole box cannot be summed");
  box_.sum(into, *cell, task);
}

void Studio::fill_map(const SumTask& task, const Study& study) {
  study.map ? sum().upload_values(task.grid, study.map->values) : sum_box(sum(), cell_, task);
}

void Studio::place(Index frame, const Atoms& moved, const std::optional<Cell>& moved_cell, const Study& study) {
  cell_ = moved_cell ? moved_cell : cell_in(*structure_, frame);
  std::vector<Vec3d> positions;
  if (!moved || frame != frame_) frame_centre_ = centre_of(*structure_, positions = positions_in(*structure_, frame));
  frame_ = frame;
  centre_ = study.anchored ? centre_of(*structure_) : frame_centre_;
  std::vector<PointCharge> atoms = moved ? *moved : charges_from(centre_, *structure_, positions);
  pose(atoms, study);
  own_.set_atoms(std::move(atoms));
}

bool Studio::derive(const SumTask& task, const Study& study, const Moment& moment, const Progress& progress) {
  own_.show(nullptr);
  if (study.statistic != Statistic::none) {
    if (!gather_statistic(task, study, moment, progress)) return false;
    averager_.write(study.statistic, derived_);
    own_.show(derived_.data());
    return true;
  }
  averaged_.reset();
  if (!study.other) return true;
  if (!compute_other(task, study, progress)) return false;
  if (study.view == View::difference) {
    device_.apply({Subtract{other_->sum().values(), sum().values(), derived_.resize(task.grid.points())}},
                  task.grid.points());
    own_.show(derived_.data());
  }
  return true;
}

Averager& Studio::averager_for(const SumTask& task, const Study& study, int run) {
  const std::tuple subject{task.grid,     task.potential, task.method, study.charged,
                           study.aligned, study.restarts, run,         study.whole_box};
  if (std::exchange(averaged_, subject) != subject) averager_.restart();
  return averager_;
}

std::vector<PointCharge> Studio::charges_in(Index frame, const Study& study) const {
  const std::vector<Vec3d> positions = positions_in(*structure_, frame);
  std::vector<PointCharge> atoms =
      charges_from(study.aligned ? centre_of(*structure_, positions) : centre_of(*structure_), *structure_, positions);
  pose(atoms, study);
  return atoms;
}

bool Studio::add_frame(Index frame, const SumTask& task, const Study& study, const Progress& progress) {
  const bool is_first = !of_frame_;
  if (is_first) {
    of_frame_.emplace(device_, charges_in(0, study));
    // So that every worker of a team sums alike, whichever frame it starts with.
    if (frame > 0 && !study.whole_box) of_frame_->settle(task);
  }
  Summation& sum = of_frame_.value();
  if (!is_first || frame > 0) sum.upload_charges(charges_in(frame, study));
  if (study.whole_box) sum_box(sum, cell_in(*structure_, frame), task);
  if (!progress(0) || (!study.whole_box && !sum.sum_in_pieces(task, kSumPieceSeconds, progress))) return false;
  averager_for(task, study).add({sum.values(), task.grid});
  return true;
}

bool Studio::gather_statistic(const SumTask& task, const Study& study, const Moment& moment, const Progress& progress) {
  averager_for(task, study, moment.run);
  if (moment.run != 0) {
    if (std::exchange(averaged_step_, moment.step) != moment.step || averager_.count() == 0)
      averager_.add({sum().values(), task.grid});
    return true;
  }
  const Index frames = structure_->frame_count;
  const auto tell = [&](double done) {
    return progress((static_cast<double>(averager_.count()) + done) / static_cast<double>(frames));
  };
  while (averager_.count() < frames)
    if (!add_frame(averager_.count(), task, study, tell)) return false;
  of_frame_.reset();
  return true;
}

bool Studio::compute_other(const SumTask& task, const Study& study, const Progress& progress) {
  const Counterpart& other = *study.other;
  const std::tuple subject{study.other, own_.atoms(), task.grid, task.potential, task.method};
  if (compared_ == subject) return true;
  compared_.reset();
  if (other_structure_ != other.structure) other_ = std::make_unique<FrameMaker>(device_, other.structure);
  other_structure_ = other.structure;

  of_other_ = {};
  std::vector<PointCharge> atoms = follow(other, *own_.atoms());
  if (other.ions > 0) {
    const Index first = other.structure->charged() - other.ions;
    const double charge = other.structure->atoms[first].charge;
    if (!ion_placer_.place({own_.map(), task.potential, other.ions, charge, other.ion_spacing}, *own_.atoms(),
                           of_other_, progress))
      return false;
    for (Index n = 0; n < other.ions; ++n) atoms[first + n] = point_charge(of_other_.ions[n], charge);
  }
  other_->set_atoms(std::move(atoms));
  if (other.map) {
    other_->sum().upload_values(task.grid, other.map->values);
  } else if (!other_->sum().sum_in_pieces({task.grid, potential_of(other, task), task.kernel, task.method},
                                          kSumPieceSeconds, progress)) {
    return false;
  }

  std::vector<AtomSphere> spheres = spheres_of(*structure_, *own_.atoms(), study.charged, kSkinTo);
  if (other.structure != structure_)
    std::ranges::copy(spheres_of(*other.structure, *other_->atoms(), other.charged, kSkinTo),
                      std::back_inserter(spheres));
  of_other_.similarity = sampler_.similarity(own_.map(), other_->sum().values(), spheres);
  of_other_.other = study.other;
  of_other_.other_atoms = other_->atoms();
  compared_ = subject;
  return true;
}

Frame Studio::plan(int side, const Study& study) {
  Frame frame = maker(side, study).plan(study.levels);
  frame.used = maker(side, study).sum().method_used();
  frame.number = frame_;
  frame.of_other = shows_other(side, study);
  frame.has_second = sides(study) == 2;
  frame.drawn = frame.of_other ? study.other->drawn : study.drawn;
  frame.samples = study.statistic == Statistic::none ? 0 : averager_.count();
  return frame;
}

void Studio::dress(Frame& frame, int side, const SumTask& task, const Study& study) {
  const bool is_sum = frame.of_other ? !study.other->map : study.is_direct() && own_.map().values == sum().values();
  const Potential potential = frame.of_other ? potential_of(*study.other, task) : task.potential;
  maker(side, study).dress(frame, study, is_sum ? std::optional(potential) : std::nullopt, task.method);
  if (side == 0) frame.measures = measure(frame, task, study);
}

std::shared_ptr<const Measures> Studio::measure(const Frame& frame, const SumTask& task, const Study& study) {
  Measures measures = study.other ? of_other_ : Measures{};
  measures.molecule = structure_;
  measures.centre = centre_;
  measures.cell = cell_;
  measures.atoms = own_.atoms();
  measures.potential = task.potential;
  measures.charged = study.charged;
  measures.feels_own_residue = study.probes_feel_own_residue;
  const FrameMaker& shown = maker(0, study);
  if (study.histogram) measures.histogram = sampler_.histogram(shown.map());
  if (study.patch_level && frame.surface.vertices > 0)
    measures.tables = tabulate(*frame.structure, shown.surface().vertices().download(),
                               shown.surface().triangles().download(), *study.patch_level);

  for (const Probe& probe : study.probes) {
    ProbeResult& result = measures.probes.emplace_back(locate(probe, *own_.atoms(), centre_));
    if (!study.is_direct()) {
      result.reading = shares_.read(own_.map(), result.position);
      continue;
    }
    const LeftOut left_out = left_out_by(probe, *structure_, study.probes_feel_own_residue);
    result.shares = shares_.read(*structure_, sum().charges(), task.potential, result.position, left_out);
    result.reading = total(result.shares);
    if (study.other && study.other->same_residues && !study.other->map)
      result.other =
          total(shares_.read(*study.other->structure, other_->sum().charges(), potential_of(*study.other, task),
                             result.position, left_out.for_counterpart(*study.other)));
  }
  return std::make_shared<const Measures>(std::move(measures));
}

std::vector<Frame> Studio::make_frames(Index frame, const Atoms& moved, const std::optional<Cell>& moved_cell,
                                       const SumTask& task, const Study& study, const Moment& moment,
                                       const Progress& progress) {
  place(frame, moved, moved_cell, study);
  if (!study.is_direct()) {
    fill_map(task, study);
  } else {
    sum().sum_in_pieces(task, kProgressSeconds, progress);
  }
  derive(task, study, moment, progress);
  std::vector<Frame> frames;
  for (int side = 0; side < sides(study); ++side) dress(frames.emplace_back(plan(side, study)), side, task, study);
  return frames;
}

}  // namespace molvolt
