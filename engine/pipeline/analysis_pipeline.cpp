#include "engine/pipeline/analysis_pipeline.hpp"

#include <utility>

#include "compute/analysis/counterparts.hpp"
#include "compute/analysis/patches.hpp"
#include "compute/analysis/superpose.hpp"
#include "compute/core/errors.hpp"
#include "compute/ops/device_op.hpp"

namespace molvolt {
namespace {

constexpr double kSumPieceSeconds = 0.004;

PairPotential potential_of(const Counterpart& other, const SumTask& task) {
  return other.potential ? resolve(*other.potential) : task.potential;
}

}  // namespace

AnalysisPipeline::AnalysisPipeline(Device& device, std::shared_ptr<const Structure> structure)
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

void AnalysisPipeline::pose(std::vector<PointCharge>& atoms, const AnalysisRequest& analysis) const {
  for (Index i = 0; i < std::ssize(atoms); ++i)
    atoms[i].charge = holds(analysis.charged, i) ? static_cast<float>(structure_->atoms[i].charge) : 0;
  if (analysis.statistic == Statistic::none || !analysis.aligned) return;
  const Vec3d centre = centre_of(*structure_);
  std::vector<Vec3d> now;
  std::vector<Vec3d> first;
  for (Index i = 0; i < std::ssize(atoms); ++i) {
    if (!holds(analysis.aligned, i)) continue;
    now.push_back(atoms[i].position().as<double>());
    first.push_back(structure_->positions[i] - centre);
  }
  const Transform motion = fit(now, first);
  for (PointCharge& atom : atoms) atom = point_charge(motion(atom.position().as<double>()), atom.charge);
}

void AnalysisPipeline::sum_box(Summation& into, const std::optional<Cell>& cell, const SumTask& task) {
  if (!cell) throw InputError(structure_->source, "a frame has no periodic box, so the whole box cannot be summed");
  box_.sum(into, *cell, task);
}

void AnalysisPipeline::fill_map(const SumTask& task, const AnalysisRequest& analysis) {
  analysis.map ? sum().upload_values(task.grid, analysis.map->values) : sum_box(sum(), cell_, task);
}

void AnalysisPipeline::place(Index frame, const Atoms& moved, const std::optional<Cell>& moved_cell,
                             const AnalysisRequest& analysis) {
  cell_ = moved_cell ? moved_cell : cell_in(*structure_, frame);
  std::vector<Vec3d> positions;
  if (!moved || frame != frame_) frame_centre_ = centre_of(*structure_, positions = positions_in(*structure_, frame));
  frame_ = frame;
  centre_ = analysis.anchored ? centre_of(*structure_) : frame_centre_;
  std::vector<PointCharge> atoms = moved ? *moved : charges_from(centre_, *structure_, positions);
  pose(atoms, analysis);
  own_.set_atoms(std::move(atoms));
}

bool AnalysisPipeline::derive(const SumTask& task, const AnalysisRequest& analysis, const Moment& moment,
                              const Progress& progress) {
  own_.show(nullptr);
  if (analysis.statistic != Statistic::none) {
    if (!gather_statistic(task, analysis, moment, progress)) return false;
    averager_.write(analysis.statistic, derived_);
    own_.show(derived_.data());
    return true;
  }
  averaged_.reset();
  if (!analysis.other) return true;
  if (!compute_other(task, analysis, progress)) return false;
  if (analysis.view == View::difference) {
    device_.apply({Subtract{other_->sum().values(), sum().values(), derived_.resize(task.grid.points())}},
                  task.grid.points());
    own_.show(derived_.data());
  }
  return true;
}

Averager& AnalysisPipeline::averager_for(const SumTask& task, const AnalysisRequest& analysis, int run) {
  const std::tuple subject{task.grid,        task.potential,    task.method, analysis.charged,
                           analysis.aligned, analysis.restarts, run,         analysis.whole_box};
  if (std::exchange(averaged_, subject) != subject) averager_.restart();
  return averager_;
}

std::vector<PointCharge> AnalysisPipeline::charges_in(Index frame, const AnalysisRequest& analysis) const {
  const std::vector<Vec3d> positions = positions_in(*structure_, frame);
  std::vector<PointCharge> atoms = charges_from(
      analysis.aligned ? centre_of(*structure_, positions) : centre_of(*structure_), *structure_, positions);
  pose(atoms, analysis);
  return atoms;
}

bool AnalysisPipeline::add_frame(Index frame, const SumTask& task, const AnalysisRequest& analysis,
                                 const Progress& progress) {
  const bool is_first = !of_frame_;
  if (is_first) {
    of_frame_.emplace(device_, charges_in(0, analysis));
    // So that every worker of a team sums alike, whichever frame it starts with.
    if (frame > 0 && !analysis.whole_box) of_frame_->settle(task);
  }
  Summation& sum = of_frame_.value();
  if (!is_first || frame > 0) sum.upload_charges(charges_in(frame, analysis));
  if (analysis.whole_box) sum_box(sum, cell_in(*structure_, frame), task);
  if (!progress(0) || (!analysis.whole_box && !sum.sum_in_pieces(task, kSumPieceSeconds, progress))) return false;
  averager_for(task, analysis).add({sum.values(), task.grid});
  return true;
}

bool AnalysisPipeline::gather_statistic(const SumTask& task, const AnalysisRequest& analysis, const Moment& moment,
                                        const Progress& progress) {
  averager_for(task, analysis, moment.run);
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
    if (!add_frame(averager_.count(), task, analysis, tell)) return false;
  of_frame_.reset();
  return true;
}

bool AnalysisPipeline::compute_other(const SumTask& task, const AnalysisRequest& analysis, const Progress& progress) {
  const Counterpart& other = *analysis.other;
  const std::tuple subject{analysis.other, own_.atoms(), task.grid, task.potential, task.method};
  if (compared_ == subject) return true;
  compared_.reset();
  if (other_structure_ != other.structure) other_ = std::make_unique<RenderDataMaker>(device_, other.structure);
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

  std::vector<AtomSphere> spheres = spheres_of(*structure_, *own_.atoms(), analysis.charged, kSkinTo);
  if (other.structure != structure_)
    std::ranges::copy(spheres_of(*other.structure, *other_->atoms(), other.charged, kSkinTo),
                      std::back_inserter(spheres));
  of_other_.similarity = sampler_.similarity(own_.map(), other_->sum().values(), spheres);
  of_other_.other = analysis.other;
  of_other_.other_atoms = other_->atoms();
  compared_ = subject;
  return true;
}

RenderData AnalysisPipeline::plan(int side, const AnalysisRequest& analysis) {
  RenderData frame = maker(side, analysis).plan(analysis.levels);
  frame.used = maker(side, analysis).sum().method_used();
  frame.number = frame_;
  frame.of_other = shows_other(side, analysis);
  frame.has_second = sides(analysis) == 2;
  frame.drawn = frame.of_other ? analysis.other->drawn : analysis.drawn;
  frame.samples = analysis.statistic == Statistic::none ? 0 : averager_.count();
  return frame;
}

void AnalysisPipeline::add_details(RenderData& frame, int side, const SumTask& task, const AnalysisRequest& analysis) {
  const bool is_sum =
      frame.of_other ? !analysis.other->map : analysis.is_direct() && own_.map().values == sum().values();
  const PairPotential potential = frame.of_other ? potential_of(*analysis.other, task) : task.potential;
  maker(side, analysis).add_details(frame, analysis, is_sum ? std::optional(potential) : std::nullopt, task.method);
  if (side == 0) frame.measures = measure(frame, task, analysis);
}

std::shared_ptr<const Measures> AnalysisPipeline::measure(const RenderData& frame, const SumTask& task,
                                                          const AnalysisRequest& analysis) {
  Measures measures = analysis.other ? of_other_ : Measures{};
  measures.molecule = structure_;
  measures.centre = centre_;
  measures.cell = cell_;
  measures.atoms = own_.atoms();
  measures.potential = task.potential;
  measures.charged = analysis.charged;
  measures.feels_own_residue = analysis.probes_feel_own_residue;
  const RenderDataMaker& shown = maker(0, analysis);
  if (analysis.histogram) measures.histogram = sampler_.histogram(shown.map());
  if (analysis.patch_level && frame.surface.vertices > 0)
    measures.tables = tabulate(*frame.structure, shown.surface().vertices().download(),
                               shown.surface().triangles().download(), *analysis.patch_level);

  for (const Probe& probe : analysis.probes) {
    ProbeResult& result = measures.probes.emplace_back(locate(probe, *own_.atoms(), centre_));
    if (!analysis.is_direct()) {
      result.reading = shares_.read(own_.map(), result.position);
      continue;
    }
    const LeftOut left_out = left_out_by(probe, *structure_, analysis.probes_feel_own_residue);
    result.shares = shares_.read(*structure_, sum().charges(), task.potential, result.position, left_out);
    result.reading = total(result.shares);
    if (analysis.other && analysis.other->same_residues && !analysis.other->map)
      result.other =
          total(shares_.read(*analysis.other->structure, other_->sum().charges(), potential_of(*analysis.other, task),
                             result.position, left_out.for_counterpart(*analysis.other)));
  }
  return std::make_shared<const Measures>(std::move(measures));
}

std::vector<RenderData> AnalysisPipeline::make_render_data(Index frame, const Atoms& moved,
                                                           const std::optional<Cell>& moved_cell, const SumTask& task,
                                                           const AnalysisRequest& analysis, const Moment& moment,
                                                           const Progress& progress) {
  place(frame, moved, moved_cell, analysis);
  if (!analysis.is_direct()) {
    fill_map(task, analysis);
  } else {
    sum().sum_in_pieces(task, kProgressSeconds, progress);
  }
  derive(task, analysis, moment, progress);
  std::vector<RenderData> frames;
  for (int side = 0; side < sides(analysis); ++side)
    add_details(frames.emplace_back(plan(side, analysis)), side, task, analysis);
  return frames;
}

}  // namespace molvolt
