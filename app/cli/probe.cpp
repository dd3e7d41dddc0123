#include <fmt/format.h>
#include <fmt/ostream.h>

#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "app/cli/common.hpp"
#include "app/cli/progress_bar.hpp"
#include "compute/engine/probes.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/points.hpp"
#include "compute/io/temporary_folder.hpp"
#include "compute/model/errors.hpp"

namespace molvolt::cli {
namespace {

struct Job {
  std::vector<Vec3d> points;
  Index first_frame, frames;
  std::function<std::vector<Reading>(Index frame)> read;
  std::string model;
  PotentialSettings settings;
};

std::vector<Reading> interpolate(const Map& map, const std::vector<Vec3d>& points) {
  std::vector<Reading> readings;
  for (const Vec3d& point : points) {
    const std::optional<Reading> reading = read_from(map, point);
    if (!reading)
      throw InputError(map.source, fmt::format("point {} ({:g} {:g} {:g}) lies outside the map", readings.size() + 1,
                                               point.x, point.y, point.z));
    readings.push_back(*reading);
  }
  return readings;
}

void write_csv(std::ostream& out, const Job& job) {
  const double scale = job.settings.units_per_kcal();
  fmt::print(out, "frame,point,x (Å),y (Å),z (Å),potential ({0}),field x ({0}/Å),field y ({0}/Å),field z ({0}/Å)\n",
             info(job.settings.unit).name);
  for (Index frame = 0; frame < job.frames; ++frame) {
    const std::vector<Reading> readings = job.read(frame);
    for (std::size_t n = 0; n < readings.size(); ++n) {
      const Vec3d& at = job.points[n];
      const Vec3d field = readings[n].field * scale;
      fmt::print(out, "{},{},{},{},{},{:.7g},{:.7g},{:.7g},{:.7g}\n", job.first_frame + frame + 1, n + 1, at.x, at.y,
                 at.z, readings[n].potential * scale, field.x, field.y, field.z);
    }
  }
}

void write_json(std::ostream& out, const Job& job) {
  const double scale = job.settings.units_per_kcal();
  fmt::print(out, R"({{"model":{},"units":{},"frames":[)", to_text(job.model), to_text(info(job.settings.unit).name));
  for (Index frame = 0; frame < job.frames; ++frame) {
    Json potentials = Json::array();
    Json fields = Json::array();
    for (const Reading& reading : job.read(frame)) {
      potentials.push_back(reading.potential * scale);
      fields.push_back(to_json(reading.field * scale));
    }
    out << (frame > 0 ? "," : "") << to_text({{"potential", potentials}, {"field", fields}});
  }
  out << "]}\n";
}

// Through a file, so that memory does not grow with the frames, and a bad frame leaves no half of a result.
void deliver(const Options& options, const Job& job) {
  const TemporaryFolder folder;
  const std::filesystem::path path = options.output.empty() ? folder.path() / "readings" : options.output;
  write_file(path, [&](std::ostream& out) { (options.json ? write_json : write_csv)(out, job); });
  if (options.output.empty() || options.json) std::cout << std::ifstream(path).rdbuf();
}

}  // namespace

void run_probe(const Options& options) {
  if (!options.output.empty()) check_output("-o", options.output, options.json ? ".json" : ".csv");
  Job job{.points = read_points(options.points),
          .first_frame = options.origin.only_frame.value_or(0),
          .frames = 1,
          .settings = options.settings.potential};
  const Document document = open_all_frames(options);
  if (document.map) {
    tell(document.map->source + ": interpolating in this map, so no charges, frames or model are used");
    job.model = document.map->model;
    job.read = [&](Index) { return interpolate(*document.map, job.points); };
    deliver(options, job);
    return;
  }

  const Structure& structure = *document.molecule;
  require_field(structure);
  Devices devices(options.backend, options.threads);
  tell_device(devices, options);
  Prober prober(devices.chosen(), structure, job.points);
  std::optional<ProgressBar> bar(std::in_place, "probing");
  job.model = info(job.settings.model).name;
  job.frames = structure.frame_count;
  job.read = [&](Index frame) {
    bar->show(static_cast<double>(frame) / static_cast<double>(job.frames));
    if (frame + 1 == job.frames) bar.reset();
    return prober.read(positions_in(structure, frame), resolve(job.settings));
  };
  deliver(options, job);
}

}  // namespace molvolt::cli
