// The operation that reads the potential and the field at points, atoms and bonds, in every frame.
#include <fmt/format.h>

#include <mutex>

#include "compute/analysis/probes.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/topology/selection.hpp"
#include "engine/operations/analysis.hpp"
#include "engine/output/captions.hpp"
#include "engine/output/tables.hpp"

namespace molvolt {
namespace {

// The points, and the probes that follow them.
struct Places {
  std::vector<Vec3d> points;
  std::vector<Probe> probes;
};

int only_atom(const Structure& structure, const std::string& text) {
  const std::vector<int> atoms = atoms_in(select_atoms(structure, text));
  if (atoms.size() != 1)
    throw SelectionError(text, 0, fmt::format("this selects {} atoms, and an end of a bond is one", atoms.size()));
  return atoms[0];
}

Places places_of(const ProbeSites& sites, const Job& job) {
  Places places{sites.points};
  std::vector<Probe>& probes = places.probes;
  if (sites.wants_shares)
    for (const Vec3d& point : std::exchange(places.points, {})) probes.push_back({.point = point});
  std::ranges::copy(job.settings.measure.probes, std::back_inserter(probes));
  const Structure& structure = job.structure();
  for (const std::string& text : sites.atoms)
    for (const int atom : atoms_in(*select_some(structure, text.empty() ? "all" : text))) probes.push_back({{atom}});
  for (const auto& [from, to] : sites.bonds) {
    const Probe& bond = probes.emplace_back(Probe{{only_atom(structure, from), only_atom(structure, to)}});
    if (bond.atoms[0] == bond.atoms[1]) throw SelectionError(to, 0, "this is the bond's other end too");
  }
  if (std::ssize(probes) > kMaxPinnedProbes)
    throw UsageError(
        fmt::format("there are {} probes; --at and --shares take {} at most", probes.size(), kMaxPinnedProbes));
  if (probes.empty() && places.points.empty()) throw UsageError("--points, --at or --bond is required");
  return places;
}

ProbeRow row_of(const ProbeResult& result, const Vec3d& centre) {
  return {centre + result.position, result.reading, result.axis ? result.along(result.reading.field) : NAN};
}

std::vector<ProbeRow> interpolate(const Map& map, const Structure& structure, const Places& places) {
  std::vector<ProbeRow> rows;
  const auto read = [&](const Vec3d& point) {
    const std::optional<Reading> reading = read_from(map, point);
    if (!reading)
      throw InputError(map.source, fmt::format("point {} ({:g} {:g} {:g}) lies outside the map", rows.size() + 1,
                                               point.x, point.y, point.z));
    return *reading;
  };
  for (const Vec3d& point : places.points) rows.push_back({point, read(point)});
  const std::vector<PointCharge> atoms = centred_charges(structure);
  for (const Probe& probe : places.probes) {
    ProbeResult result = locate(probe, atoms, centre_of(structure));
    result.reading = read(centre_of(structure) + result.position);
    rows.push_back(row_of(result, centre_of(structure)));
  }
  return rows;
}

// Of several frames' reports, the one with the strongest potential in the salt decides what is advised.
void keep_stronger(SolveReport& kept, const SolveReport& report) {
  if (report.pb && (!kept.pb || report.pb->strongest_in_salt > kept.pb->strongest_in_salt)) kept = report;
}

// A frame reader reads one frame after another, in the model's field, on one worker's device.
class FrameReader {
 public:
  FrameReader(Device& device, const Structure& structure, const Places& places, const ProbeLayout& layout,
              FieldTask task)
      : structure_(structure),
        places_(places),
        layout_(layout),
        task_(std::move(task)),
        field_(device, structure, centred_charges(structure)),
        probes_(device) {}

  ProbeFrame read(Index number, std::span<const LeftOut> left_out, bool wants_shares) {
    const std::vector<Vec3d> positions = positions_in(structure_, number);
    const Vec3d centre = centre_of(structure_, positions);
    const std::vector<PointCharge> atoms = charges_from(centre, structure_, positions);
    field_.charges().upload(atoms);
    field_.charges().origin = centre;
    if (!task_.pair_sum()) field_.solve(task_);
    keep_stronger(report_, field_.report());

    ProbeFrame frame{number};
    std::vector<Vec3d> points = places_.points;
    for (Vec3d& point : points) point -= centre;
    if (!points.empty())
      for (const Reading& reading : field_.read(task_, points))
        frame.rows.push_back({places_.points[frame.rows.size()], reading});
    for (const Probe& probe : places_.probes) {
      ProbeResult result = locate(probe, atoms, centre);
      probes_.read(result, field_, task_, structure_, left_out[&probe - places_.probes.data()]);
      frame.rows.push_back(row_of(result, centre));
      if (wants_shares) add_shares(frame, result);
    }
    for (const ProbeRow& row : frame.rows) {
      if (std::isnan(row.reading.potential))
        throw std::runtime_error(
            fmt::format("the point {:g} {:g} {:g} lies outside the grid that the {} model is solved on", row.at.x,
                        row.at.y, row.at.z, layout_.model));
    }
    return frame;
  }

  const SolveReport& report() const { return report_; }

 private:
  void add_shares(ProbeFrame& frame, const ProbeResult& result) const {
    Table table = share_table(structure_, {&result, 1}, layout_.units);
    frame.shares.columns = table.columns;
    frame.shares.columns.push_back({"frame"});
    for (std::vector<Table::Cell>& row : table.rows)
      frame.shares.rows.emplace_back(std::move(row))
          .emplace_back(static_cast<double>(layout_.first_frame + frame.number + 1));
  }

  const Structure& structure_;
  const Places& places_;
  const ProbeLayout& layout_;
  FieldTask task_;
  Field field_;
  ProbeReader probes_;
  SolveReport report_;
};

void probe_file_map(Job& job, const Places& places, ProbeLayout& layout, const ProbeSink& sink) {
  const Map& map = *job.document.map();
  job.note(map.source + ": interpolating in this map, so no charges, frames or model are used");
  job.note_unused({.picks_frame = job.request.frame == job.request.input.only_frame,
                   .computes_field = true,
                   .reports_potential = true});
  layout.model = map.model;
  if (job.leads()) sink.collect(sink.encode(layout, {0, interpolate(map, job.structure(), places)}));
}

std::vector<LeftOut> left_out_by_each(std::span<const Probe> probes, Job& job) {
  const MeasureSettings& measure = job.settings.measure;
  const Structure& structure = job.structure();
  std::vector<LeftOut> all;
  std::vector<bool> is_probed(structure.atoms.size());
  for (const Probe& probe : probes) {
    all.push_back(left_out_by(probe, structure, measure.probes_feel_own_residue, measure.probes_exclude_bonds));
    for (const int atom : probe.atoms) is_probed[atom] = true;
  }
  const auto leaves_residue = [&](const ChemicalBond& bond) {
    return (is_probed[bond.first] || is_probed[bond.second]) &&
           structure.atoms[bond.first].residue != structure.atoms[bond.second].residue;
  };
  if (!job.is_given("exclude-bonded") && measure.probes_exclude_bonds == 0 && !measure.probes_feel_own_residue &&
      std::ranges::any_of(structure.bonds, leaves_residue))
    job.note(
        "a probe is bonded to another residue, whose nearest atoms may make most of its field; --exclude-bonded 2 "
        "leaves them out");
  return all;
}

void probe_model(Job& job, const Places& places, bool wants_shares, ProbeLayout& layout, const ProbeSink& sink) {
  // Of a scene's field, only the model and the choice of charges count. Its grid does too, if the model needs one.
  const Settings& given = job.settings;
  const ModelInfo& model = info(given.field.potential.model);
  const Settings settings{
      .field = {given.field.potential, given.field.grid, given.field.method, given.field.summed},
      .selections = {.charged = given.selections.charged, .boxed = model.law ? "" : given.selections.boxed},
      .measure = given.measure,
      .picture = {.look = {.slice = false}}};
  if (settings.field.summed == Summed::box)
    throw UsageError("probe sums directly; write the box's map with \"map --sum box\", and probe that");
  if (wants_shares && !model.law)
    throw UsageError(fmt::format("the {} model is no sum over pairs, so it has no residues' shares", model.name));
  require_frame(job.structure(), job.pose.frame);
  const Selected selected = select_all(settings, job.document);
  require_field(job.document.first());
  FieldTask task = model.law ? FieldTask{.potential = settings.field.potential}
                             : plan_field(settings, job.document, selected, analysis_budget(job.context()));
  task.pb_launch = job.request.compute.pb_launch;
  Structure structure = with_charges_of(job.structure(), selected.charged);
  if (job.request.frame || job.pose.atoms) structure = as_shown(structure, given, job.pose);

  WorkerGroup group = job.workers();
  const auto is_on_atom = [](const Probe& probe) { return !probe.atoms.empty(); };
  const bool probes_atoms = std::ranges::any_of(places.probes, is_on_atom);
  if (probes_atoms && model.has_boundary)
    job.note(
        "a probe on an atom leaves out the Coulomb term of its own charges, but feels the solvent's answer to them");
  job.note_unused({.computes_field = true,
                   .lays_grid = !model.law,
                   .probes_atoms = (model.law || model.has_boundary) && probes_atoms,
                   .reports_potential = true});
  const std::vector<LeftOut> left_out = left_out_by_each(places.probes, job);
  layout.model = model.name;
  layout.frames = structure.frame_count;

  const auto work = [&](const Worker& worker) {
    FrameReader reader(worker.devices.chosen(), structure, places, layout, task);
    while (const std::optional<Index> frame = worker.next_task())
      worker.deliver(*frame, sink.encode(layout, reader.read(*frame, left_out, wants_shares)));
    return reader.report().pb ? to_bytes(reader.report()) : std::string();
  };
  SolveReport solved;
  const auto take_report = [&](const std::string& bytes) {
    if (!bytes.empty()) keep_stronger(solved, from_bytes<SolveReport>(bytes));
  };
  job.note_workers(group.carry_out({layout.frames, job.request.compute.partition, work, sink.collect, take_report,
                                    job.progress("probing"), std::filesystem::temp_directory_path()}),
                   "frame");
  job.note_solve(solved);
}

}  // namespace

ProbeReadings Engine::probe(const ProbeSites& sites, const Arguments& arguments, const ProbeSink& sink) {
  Job job(*state_, arguments);
  job.settle_source(false);
  const Places places = places_of(sites, job);
  ProbeReadings result;
  ProbeLayout& layout = result.layout = {.points = std::ssize(places.points), .units = job.settings.field.potential};
  layout.first_frame = job.request.input.only_frame.value_or(job.request.frame || job.pose.atoms ? job.pose.frame : 0);
  for (const Probe& probe : places.probes) layout.names.push_back(name_probe(job.structure(), probe));

  std::mutex keeping;
  const auto keep = [&](const ProbeLayout&, const ProbeFrame& frame) {
    const std::scoped_lock lock(keeping);
    result.frames.resize(layout.frames);
    result.frames[frame.number] = frame;
    return TaskOutput{};
  };
  if (!sink.encode && state_->host.ranks != nullptr) throw UsageError("under MPI, the readings must go to a sink");
  const ProbeSink chosen = sink.encode ? sink : ProbeSink{keep, [](const TaskOutput&) {}};

  if (!job.settings.field.shows_file_map) {
    probe_model(job, places, sites.wants_shares, layout, chosen);
  } else if (sites.wants_shares) {
    throw InputError(job.document.map()->source, "a map has no residues' shares; leave it out");
  } else {
    probe_file_map(job, places, layout, chosen);
  }
  return job.finish(std::move(result));
}

}  // namespace molvolt
