#include <fmt/format.h>
#include <fmt/ostream.h>

#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "app/cli/common.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/cli/workers.hpp"
#include "compute/analysis/probes.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/points.hpp"
#include "compute/io/temporary_folder.hpp"
#include "compute/topology/selection.hpp"
#include "engine/output/captions.hpp"
#include "engine/output/tables.hpp"

namespace molvolt::cli {
namespace {

struct Row {
  Vec3d at;
  Reading reading;
  double along_bond = NAN;  // of the field
};

struct Job {
  std::vector<Vec3d> points;
  std::vector<Probe> probes;  // that follow the points
  Index first_frame = 0, frames = 1;
  std::vector<std::string> names;  // of the probes
  std::string model;
  PotentialSettings settings;
};

int only_atom(const Structure& structure, const std::string& text) {
  const std::vector<int> atoms = atoms_in(select_atoms(structure, text));
  if (atoms.size() != 1)
    throw SelectionError(text, 0, fmt::format("this selects {} atoms, and an end of a bond is one", atoms.size()));
  return atoms[0];
}

std::vector<Probe> probes_of(const Options& options, const Structure& structure) {
  std::vector<Probe> probes = options.settings.probes;
  for (const std::string& text : options.probed_atoms)
    for (const int atom : atoms_in(*select_some(structure, text.empty() ? "all" : text))) probes.push_back({{atom}});
  for (const auto& [from, to] : options.probed_bonds) {
    const Probe& bond = probes.emplace_back(Probe{{only_atom(structure, from), only_atom(structure, to)}});
    if (bond.atoms[0] == bond.atoms[1]) throw SelectionError(to, 0, "this is the bond's other end too");
  }
  return probes;
}

Row row_of(const ProbeResult& result, const Vec3d& centre) {
  return {centre + result.position, result.reading, result.axis ? result.along(result.reading.field) : NAN};
}

std::vector<Row> interpolate(const Map& map, const Structure& structure, const Job& job) {
  std::vector<Row> rows;
  const auto read = [&](const Vec3d& point) {
    const std::optional<Reading> reading = read_from(map, point);
    if (!reading)
      throw InputError(map.source, fmt::format("point {} ({:g} {:g} {:g}) lies outside the map", rows.size() + 1,
                                               point.x, point.y, point.z));
    return *reading;
  };
  for (const Vec3d& point : job.points) rows.push_back({point, read(point)});
  const std::vector<PointCharge> atoms = centred_charges(structure);
  for (const Probe& probe : job.probes) {
    ProbeResult result = locate(probe, atoms, centre_of(structure));
    result.reading = read(centre_of(structure) + result.position);
    rows.push_back(row_of(result, centre_of(structure)));
  }
  return rows;
}

// Reads from the charges.
class Reader {
 public:
  Reader(Device& device, const Structure& structure, const Job& job, const Options& options)
      : structure_(structure),
        job_(job),
        feels_own_residue_(options.settings.probes_feel_own_residue),
        wants_shares_(!options.share_table.empty()),
        field_(device, structure, centred_charges(structure)),
        probes_(device) {}

  // `shares` gets the frame's part of the table of residues' shares, if that is wanted.
  std::vector<Row> read(Index frame, std::ostream& shares) {
    const std::vector<Vec3d> positions = positions_in(structure_, frame);
    const FieldTask task{.potential = job_.settings};
    const Vec3d centre = centre_of(structure_, positions);
    const std::vector<PointCharge> atoms = charges_from(centre, structure_, positions);
    field_.charges().upload(atoms);
    std::vector<Row> rows;
    std::vector<Vec3d> points = job_.points;
    for (Vec3d& point : points) point -= centre;
    if (!points.empty())
      for (const Reading& reading : field_.read(task, points)) rows.push_back({job_.points[rows.size()], reading});
    for (const Probe& probe : job_.probes) {
      ProbeResult result = locate(probe, atoms, centre);
      probes_.read(result, field_, task, structure_, left_out_by(probe, structure_, feels_own_residue_));
      rows.push_back(row_of(result, centre));
      if (wants_shares_) write_shares(shares, result, frame, frame == 0 && &probe == job_.probes.data());
    }
    return rows;
  }

 private:
  void write_shares(std::ostream& out, const ProbeResult& result, Index frame, bool with_header) const {
    Table table = share_table(structure_, {&result, 1}, job_.settings);
    table.columns.push_back({"frame"});
    for (std::vector<Table::Cell>& row : table.rows)
      row.emplace_back(static_cast<double>(job_.first_frame + frame + 1));
    (with_header ? write_csv : write_csv_rows)(out, table);
  }

  const Structure& structure_;
  const Job& job_;
  bool feels_own_residue_, wants_shares_;
  Field field_;
  ProbeReader probes_;
};

std::string rows_as_csv(const Job& job, Index frame, std::span<const Row> rows) {
  const double scale = job.settings.units_per_kcal();
  std::string text;
  if (frame == 0)
    text = fmt::format(
        "frame,point,x (Å),y (Å),z (Å),potential ({0}),field x ({0}/Å),field y ({0}/Å),field z ({0}/Å),field "
        "(MV/cm),along bond (MV/cm),probe\n",
        info(job.settings.unit).name);
  for (std::size_t n = 0; n < rows.size(); ++n) {
    const auto& [at, reading, along] = rows[n];
    const Vec3d field = reading.field * scale;
    text += fmt::format("{},{},{:.10g},{:.10g},{:.10g},{:.7g},{:.7g},{:.7g},{:.7g},{:.7g},{},{}\n",
                        job.first_frame + frame + 1, n + 1, at.x, at.y, at.z, reading.potential * scale, field.x,
                        field.y, field.z, length(reading.field) * kMegavoltsPerCmPerKcal,
                        std::isnan(along) ? "" : fmt::format("{:.7g}", along * kMegavoltsPerCmPerKcal),
                        n < job.points.size() ? "" : csv_text(job.names[n - job.points.size()]));
  }
  return text;
}

std::string rows_as_json(const Job& job, Index frame, std::span<const Row> rows) {
  const double scale = job.settings.units_per_kcal();
  Json lists{{"potential", Json::array()}, {"field", Json::array()}};
  for (const Row& row : rows) {
    lists["potential"].push_back(row.reading.potential * scale);
    lists["field"].push_back(to_json(row.reading.field * scale));
    lists["field_mv_per_cm"].push_back(length(row.reading.field) * kMegavoltsPerCmPerKcal);
    if (!job.probes.empty()) lists["along_bond_mv_per_cm"].push_back(row.along_bond * kMegavoltsPerCmPerKcal);
  }
  const std::string before = frame > 0
                                 ? ","
                                 : fmt::format(R"({{"model":{},"units":{},"probes":{},"frames":[)", to_text(job.model),
                                               to_text(info(job.settings.unit).name), to_text(job.names));
  return before + to_text(lists) + (frame + 1 == job.frames ? "]}\n" : "");
}

// Through a file, so that memory does not grow with the frames, and a bad frame leaves no half of a result. A frame's
// parcel has its readings, and as its note the residues' shares.
void deliver(const Options& options,
             const std::function<void(const std::function<void(const TaskOutput&)>&)>& produce) {
  const TemporaryFolder folder;
  const std::filesystem::path path = options.output.empty() ? folder.path() / "readings" : options.output;
  OutputFile readings(path);
  std::optional<OutputFile> shares;
  if (!options.share_table.empty()) shares.emplace(options.share_table);
  produce([&](const TaskOutput& frame) {
    readings.write([&](std::ostream& out) { out << frame.body; });
    if (shares) shares->write([&](std::ostream& out) { out << frame.note; });
  });
  readings.commit();
  if (shares) shares->commit();
  if (options.output.empty() || options.json) std::cout << std::ifstream(path).rdbuf();
}

void add_probes(Job& job, const Options& options, const Structure& structure) {
  if (!options.share_table.empty())
    for (const Vec3d& point : std::exchange(job.points, {})) job.probes.push_back({.point = point});
  std::ranges::move(probes_of(options, structure), std::back_inserter(job.probes));
  if (std::ssize(job.probes) > kMaxPinnedProbes)
    throw UsageError(
        fmt::format("there are {} probes; --at and --shares take {} at most", job.probes.size(), kMaxPinnedProbes));
  for (const Probe& probe : job.probes) job.names.push_back(name_probe(structure, probe));
}

}  // namespace

void run_probe(const Options& options) {
  if (options.points.empty() && options.probed_atoms.empty() && options.probed_bonds.empty() &&
      options.settings.probes.empty())
    throw UsageError("--points, --at or --bond is required");
  if (!options.output.empty() && leads(options))
    require_extension("-o", options.output, options.json ? ".json" : ".csv");
  if (!options.share_table.empty() && leads(options)) require_extension("--shares", options.share_table, ".csv");
  require_distinct(options.output, options.share_table);
  const bool one_frame = options.scene && (options.names_frame || options.settings.pose);
  Job job{.first_frame = options.input.only_frame.value_or(one_frame ? options.settings.playback.frame : 0),
          .settings = options.settings.potential};
  if (!options.points.empty()) job.points = read_points(options.points);
  const Document document = open_all_frames(options);
  add_probes(job, options, *document.molecule);
  const auto as_text = options.json ? rows_as_json : rows_as_csv;
  if (shows_file_map(options, document)) {
    if (!options.share_table.empty())
      throw InputError(document.map->source, "a map has no residues' shares; leave it out");
    tell(document.map->source + ": interpolating in this map, so no charges, frames or model are used");
    job.model = document.map->model;
    if (leads(options))
      deliver(options,
              [&](const auto& add) { add({as_text(job, 0, interpolate(*document.map, *document.molecule, job))}); });
    return;
  }

  const Settings settings{.summed = summed_of(options, *document.molecule),
                          .selections = {.charged = options.settings.selections.charged}};
  if (settings.summed == Summed::box)
    throw UsageError("probe sums directly; write the box's map with \"map --sum box\", and probe that");
  Structure structure = with_charges_of(*document.molecule, select_all(settings, document).charged);
  if (one_frame) structure = as_shown(structure, options.settings);
  require_field(structure);
  ComputeContext context = open_context(options);
  tell_device(context, options);
  WorkerGroup group = make_group(options, context);
  job.model = info(job.settings.model).name;
  job.frames = structure.frame_count;
  const auto work = [&](const Worker& place) {
    Reader reader(place.devices.chosen(), structure, job, options);
    while (const std::optional<Index> frame = place.next_task()) {
      std::ostringstream shares;
      std::string readings = as_text(job, *frame, reader.read(*frame, shares));
      place.deliver(*frame, {std::move(readings), shares.str()});
    }
    return std::string();
  };
  const auto produce = [&](const std::function<void(const TaskOutput&)>& add) {
    const std::vector<WorkerTiming> timings = group.carry_out({job.frames,
                                                               options.partition,
                                                               work,
                                                               add,
                                                               {},
                                                               ProgressBar("probing").callback(),
                                                               std::filesystem::temp_directory_path()});
    report_timings(options, timings, "frame");
  };
  group.leads() ? deliver(options, produce) : produce({});
}

}  // namespace molvolt::cli
