#include "engine/pipeline/analysis_pipeline.hpp"

#include <fmt/format.h>

#include <utility>

#include "compute/analysis/cavities.hpp"
#include "compute/analysis/counterparts.hpp"
#include "compute/analysis/interface.hpp"
#include "compute/analysis/patches.hpp"
#include "compute/analysis/superpose.hpp"
#include "compute/core/errors.hpp"
#include "compute/ops/device_op.hpp"

namespace molvolt {
namespace {

constexpr double kSumPieceSeconds = 0.004;

FieldTask task_of(const Counterpart& other, FieldTask task) {
  task.potential = other.potential.value_or(task.potential);
  task.file_map = other.map;
  return task;
}

// Placed ions lie in the solvent, so in a model with a boundary they screen each other as Debye and Hückel say.
PairPotential law_between_ions(const FieldTask& task) {
  if (const std::optional<SumTask> sum = task.pair_sum()) return sum->potential;
  const PotentialSettings& potential = task.potential;
  if (!potential.has_boundary())
    throw UsageError(
        fmt::format("ions cannot be placed in the {} model, which is no sum over pairs", info(potential.model).name));
  return {PairLaw::debye, kCoulomb / potential.epsilon(),
          inverse_debye_length(potential.epsilon(), potential.ionic_strength(), potential.temperature)};
}

}  // namespace

AnalysisPipeline::AnalysisPipeline(Device& device, std::shared_ptr<const Structure> structure)
    : device_(device),
      structure_(std::move(structure)),
      frame_centre_(centre_of(*structure_)),
      centre_(frame_centre_),
      own_(device, structure_),
      derived_(device),
      sampler_(device),
      probes_(device),
      map_reader_(device),
      averager_(device),
      ion_placer_(device) {}

void AnalysisPipeline::charge_and_align(std::vector<PointCharge>& atoms, const AnalysisRequest& analysis) const {
  for (Index i = 0; i < std::ssize(atoms); ++i) {
    atoms[i].charge = 0;
    if (holds(analysis.charged, i))
      atoms[i].charge = static_cast<float>(analysis.at_ph ? analysis.at_ph->charges[i] : structure_->atoms[i].charge);
  }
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

void AnalysisPipeline::place(const Pose& pose, const AnalysisRequest& analysis) {
  field().charges().cell = pose.cell ? pose.cell : cell_in(*structure_, pose.frame);
  std::vector<Vec3d> positions;
  if (!pose.atoms || pose.frame != frame_)
    frame_centre_ = centre_of(*structure_, positions = positions_in(*structure_, pose.frame));
  frame_ = pose.frame;
  centre_ = analysis.anchored ? centre_of(*structure_) : frame_centre_;
  std::vector<PointCharge> atoms = pose.atoms ? *pose.atoms : charges_from(centre_, *structure_, positions);
  charge_and_align(atoms, analysis);
  field().charges().origin =
      analysis.statistic != Statistic::none && analysis.aligned ? centre_of(*structure_) : centre_;
  own_.set_atoms(std::move(atoms), analysis.enclosure.present);
}

bool AnalysisPipeline::derive(const FieldTask& task, const AnalysisRequest& analysis, const RunStep& now,
                              const Progress& progress) {
  own_.show(nullptr);
  if (!energies_.update(field(), own_.atoms(), task, analysis, progress)) return false;
  if (analysis.statistic != Statistic::none) {
    if (!gather_statistic(task, analysis, now, progress)) return false;
    averager_.write(analysis.statistic, derived_);
    own_.show(derived_.data());
    return true;
  }
  averaged_.reset();
  if (!analysis.other) return true;
  if (!compute_other(task, analysis, progress)) return false;
  if (analysis.view == View::difference) {
    device_.apply({Subtract{other_->map().values, own_.map().values, derived_.resize(task.grid.points())}},
                  task.grid.points());
    own_.show(derived_.data());
  }
  return true;
}

const char* AnalysisPipeline::deriving(const AnalysisRequest& analysis) const {
  if (energies_.is_scanning()) return "Scanning";
  return analysis.other ? "Comparing" : analysis.part ? "Computing the binding energy" : "Averaging";
}

Averager& AnalysisPipeline::averager_for(const FieldTask& task, const AnalysisRequest& analysis, int run) {
  const std::tuple subject{task.without_kernel(), analysis.charged, analysis.aligned, analysis.restarts, run};
  if (std::exchange(averaged_, subject) != subject) averager_.restart();
  return averager_;
}

std::vector<PointCharge> AnalysisPipeline::charges_in(Index frame, const AnalysisRequest& analysis) const {
  const std::vector<Vec3d> positions = positions_in(*structure_, frame);
  std::vector<PointCharge> atoms = charges_from(
      analysis.aligned ? centre_of(*structure_, positions) : centre_of(*structure_), *structure_, positions);
  charge_and_align(atoms, analysis);
  return atoms;
}

bool AnalysisPipeline::add_frame(Index frame, const FieldTask& task, const AnalysisRequest& analysis,
                                 const Progress& progress) {
  const bool is_first = !of_frame_;
  if (is_first) {
    of_frame_.emplace(device_, *structure_, charges_in(0, analysis));
    // So that every worker of a group sums alike, whichever frame it starts with.
    if (frame > 0) of_frame_->settle_method(task);
  }
  Field& field = of_frame_.value();
  if (!is_first || frame > 0) field.charges().upload(charges_in(frame, analysis));
  field.charges().cell = cell_in(*structure_, frame);
  if (!progress(0) || !field.solve(task, {progress, kSumPieceSeconds})) return false;
  averager_for(task, analysis).add(field.map().view());
  return true;
}

bool AnalysisPipeline::gather_statistic(const FieldTask& task, const AnalysisRequest& analysis, const RunStep& now,
                                        const Progress& progress) {
  averager_for(task, analysis, now.run);
  if (now.run != 0) {
    if (std::exchange(averaged_step_, now.step) != now.step || averager_.count() == 0)
      averager_.add(field().map().view());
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

bool AnalysisPipeline::compute_other(const FieldTask& task, const AnalysisRequest& analysis, const Progress& progress) {
  const Counterpart& other = *analysis.other;
  const std::tuple subject{analysis.other, own_.atoms(), task.without_kernel(), analysis.other_enclosure.present};
  if (compared_ == subject) return true;
  compared_.reset();
  if (other_structure_ != other.structure) other_ = std::make_unique<RenderDataMaker>(device_, other.structure);
  other_structure_ = other.structure;

  of_other_ = {};
  std::vector<PointCharge> atoms = follow(other, *own_.atoms());
  if (other.ions > 0) {
    const Index first = other.structure->charged() - other.ions;
    const double charge = other.structure->atoms[first].charge;
    IonPlacer::Job job{own_.map(), law_between_ions(task), other.ions,
                       charge,     other.ion_spacing,      task.pair_sum().has_value()};
    if (const PbSettings& pb = task.potential.pb; task.potential.has_boundary()) {
      job.implicit = structure_.get();
      if (const double half = pb.membrane.thickness.value_or(0) / 2; half > 0) {
        job.barred_from = pb.membrane.centre - field().charges().origin.z - half - pb.ion_radius;
        job.barred_to = job.barred_from + 2 * (half + pb.ion_radius);
      }
    }
    if (!ion_placer_.place(job, *own_.atoms(), of_other_, progress)) return false;
    for (Index n = 0; n < other.ions; ++n) atoms[first + n] = point_charge(of_other_.ions[n], charge);
  }
  other_->set_atoms(std::move(atoms), analysis.other_enclosure.present);
  other_->field().charges().origin = field().charges().origin;
  if (!other_->field().solve(task_of(other, task), {progress, kSumPieceSeconds})) return false;

  std::vector<AtomSphere> spheres = spheres_of(*structure_, *own_.atoms(), analysis.charged, kSkinTo);
  if (other.structure != structure_)
    std::ranges::copy(spheres_of(*other.structure, *other_->atoms(), other.charged, kSkinTo),
                      std::back_inserter(spheres));
  of_other_.similarity = sampler_.similarity(own_.map(), other_->map().values, spheres);
  of_other_.other = analysis.other;
  of_other_.other_atoms = other_->atoms();
  compared_ = subject;
  return true;
}

RenderData AnalysisPipeline::plan(int side, const AnalysisRequest& analysis) {
  RenderData data = maker(side, analysis).plan(analysis.levels);
  data.number = frame_;
  if (analysis.at_ph) data.ph = analysis.at_ph->ph;
  data.of_other = shows_other(side, analysis);
  data.has_second = sides(analysis) == 2;
  data.drawn = data.of_other ? analysis.other->drawn : analysis.drawn;
  data.absent = (data.of_other ? analysis.other_enclosure : analysis.enclosure).absent;
  data.samples = analysis.statistic == Statistic::none ? 0 : averager_.count();
  return data;
}

std::optional<Painting> AnalysisPipeline::painting_for(const AnalysisRequest& analysis) const {
  if (const std::shared_ptr<const ResidueValues>& given = analysis.residue_values) {
    return Painting{given->scale, given->enclosed, [&](std::span<SurfaceVertex> vertices) {
                      for (SurfaceVertex& vertex : vertices)
                        vertex.potential = given->values[structure_->atoms[vertex.atom].residue];
                    }};
  }
  if (!analysis.complementarity) return std::nullopt;
  constexpr float kFullColour = 0.6F;
  Measures found;
  energies_.add_to(found);
  return Painting{
      {"Complementarity", kFullColour, true},
      analysis.part,
      [binding = found.binding](std::span<SurfaceVertex> vertices) { paint_complementarity(binding->dots, vertices); }};
}

void AnalysisPipeline::add_details(RenderData& data, int side, const FieldTask& task, const AnalysisRequest& analysis) {
  maker(side, analysis)
      .add_details(data, analysis, data.of_other ? task_of(*analysis.other, task) : task,
                   data.of_other ? std::nullopt : painting_for(analysis));
  if (side == 0) data.measures = measure(data, task, analysis);
}

std::shared_ptr<const Measures> AnalysisPipeline::measure(const RenderData& data, const FieldTask& task,
                                                          const AnalysisRequest& analysis) {
  Measures measures = analysis.other ? of_other_ : Measures{};
  measures.molecule = structure_;
  measures.centre = centre_;
  measures.cell = field().charges().cell;
  measures.atoms = own_.atoms();
  measures.potential = task.potential;
  measures.charged = analysis.charged;
  measures.feels_own_residue = analysis.probes_feel_own_residue;
  measures.excluded_bonds = analysis.probes_exclude_bonds;

  energies_.add_to(measures);

  RenderDataMaker& shown = maker(0, analysis);
  if (analysis.histogram) measures.histogram = sampler_.histogram(shown.map());
  if (analysis.patch_level && data.surface.vertices > 0 && !data.surface_scale) {
    SurfaceMesh mesh = shown.download_surface(data);
    if (task.potential.has_boundary() && !task.file_map && task.potential.pb.fills_cavities)
      mesh.triangles = without_cavities(mesh.vertices, mesh.triangles);
    measures.tables = tabulate(*data.structure, mesh.vertices, mesh.triangles, *analysis.patch_level,
                               data.of_other ? nullptr : analysis.over);
  }

  for (const Probe& probe : analysis.probes) {
    ProbeResult& result = measures.probes.emplace_back(locate(probe, *own_.atoms(), centre_));
    if (analysis.statistic != Statistic::none && !task.pair_sum()) {
      result.reading = map_reader_.read(own_.map(), {&result.position, 1})[0];
      continue;
    }
    const LeftOut left_out =
        left_out_by(probe, *structure_, analysis.probes_feel_own_residue, analysis.probes_exclude_bonds);
    probes_.read(result, field(), task, *structure_, left_out);
    if (!analysis.other || !analysis.other->same_residues || analysis.other->map) continue;
    ProbeResult theirs{probe, result.position};
    probes_.read(theirs, other_->field(), task_of(*analysis.other, task), *analysis.other->structure,
                 left_out.for_counterpart(*analysis.other));
    result.other = theirs.reading;
  }
  return std::make_shared<const Measures>(std::move(measures));
}

std::vector<RenderData> AnalysisPipeline::run(const Pose& pose, const FieldTask& task, const AnalysisRequest& analysis,
                                              const RunStep& now, const Progress& progress) {
  place(pose, analysis);
  if (!field().solve(task, {progress, kProgressSeconds}) || !derive(task, analysis, now, progress)) throw Cancelled();
  std::vector<RenderData> all;
  for (int side = 0; side < sides(analysis); ++side)
    add_details(all.emplace_back(plan(side, analysis)), side, task, analysis);
  return all;
}

}  // namespace molvolt
