#include "engine/stored/run_output.hpp"

#include <fmt/format.h>
#include <fmt/ostream.h>

#include <algorithm>

#include "compute/core/errors.hpp"
#include "engine/output/file_names.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

const Format& format_for(const fs::path& path) {
  return output_format("-o", path, [](const Format& format) {
    return format.append_frame != nullptr || format.write_structure != nullptr;
  });
}

}  // namespace

void RunOutput::check(const RunFiles& files, const RunSettings& run, const std::vector<std::filesystem::path>& inputs) {
  for (const fs::path& path : files.outputs) {
    format_for(path);
    require_writable(path);
    for (const fs::path& earlier : std::span(files.outputs.data(), &path)) require_distinct(earlier, path);
    require_no_input(path, inputs);
  }
  std::vector<fs::path> others = inputs;
  others.insert(others.end(), files.outputs.begin(), files.outputs.end());
  for (const auto& [flag, path] : {std::pair("--log", files.log), {"--checkpoint", files.checkpoint}}) {
    if (path.empty()) continue;
    require_writable(path);
    for (const fs::path& other : others) {
      if (is_same_file(other, path))
        throw UsageError(fmt::format("{} {}: this would overwrite {}", flag, path.string(), other.string()));
    }
    others.push_back(path);
  }
  if (!run.resume && fs::exists(files.checkpoint))
    throw UsageError(fmt::format("--checkpoint {}: it exists; add --resume to go on from it, or remove it",
                                 files.checkpoint.string()));
}

RunOutput::RunOutput(const RunFiles& files, const RunSettings& run, const Structure& structure,
                     const Simulation& simulation, const Checkpoint& from)
    : structure_(structure),
      simulation_(simulation),
      centre_(centre_of(structure)),
      stamp_{from.frames, run.every, step_parameters(simulation.system().settings).timestep, structure.time} {
  std::size_t growing = 0;
  const auto open = [&](const fs::path& path, const Format* format) -> Output& {
    if (files.checkpoint.empty() || (format != nullptr && format->append_frame == nullptr))
      return outputs_.emplace_back(path, format);
    return outputs_.emplace_back(path, format, run.resume ? from.marks.at(growing++) : OutputFile::Mark{});
  };
  for (const fs::path& path : files.outputs) open(path, &format_for(path));
  if (files.log.empty()) return;
  open(files.log, nullptr).file.write([&](std::ostream& out) {
    if (!run.resume)
      out << "step,time_ps,potential,kinetic,total,temperature" << (simulation.system().cell ? ",density\n" : "\n");
  });
}

bool RunOutput::records_frames(const RunFiles& files) {
  const auto is_trajectory = [](const fs::path& path) { return format_for(path).append_frame != nullptr; };
  return !files.log.empty() || std::ranges::any_of(files.outputs, is_trajectory);
}

bool RunOutput::has_dcd() const {
  return std::ranges::any_of(outputs_, [](const Output& output) {
    return output.format != nullptr && output.format->extensions[0] == ".dcd";
  });
}

void RunOutput::mark(Checkpoint& checkpoint) {
  checkpoint.frames = stamp_.number;
  checkpoint.marks.clear();
  for (Output& output : outputs_)
    if (output.grows()) checkpoint.marks.push_back(output.file.mark());
}

std::vector<Vec3d> RunOutput::positions_of(const Snapshot& snapshot) const {
  std::vector<Vec3d> positions = simulation_.gathered(snapshot.state);
  for (Vec3d& position : positions) position += centre_;
  return positions;
}

void RunOutput::record(const Snapshot& snapshot) {
  const Observation& row = snapshot.observation;
  stamp_.cell = snapshot.state.cell;
  for (Output& output : outputs_) {
    output.file.write([&](std::ostream& out) {
      if (output.format == nullptr) {
        fmt::print(out, "{},{:.10g},{:.5f},{:.5f},{:.5f},{:.3f}{}\n", row.step, row.time, row.potential, row.kinetic,
                   row.total(), row.temperature, stamp_.cell ? fmt::format(",{:.5f}", row.density) : "");
      } else if (output.format->append_frame != nullptr) {
        output.format->append_frame(out, positions_of(snapshot), stamp_);
      }
    });
  }
  ++stamp_.number;
}

void RunOutput::write_last(const Snapshot& last) {
  for (Output& output : outputs_) {
    if (output.format == nullptr || output.format->write_structure == nullptr) continue;
    const Structure moved{.atoms = structure_.atoms,
                          .residues = structure_.residues,
                          .positions = positions_of(last),
                          .velocities = last.velocities,
                          .time = structure_.time + last.observation.time,
                          .cell = last.state.cell,
                          .uncharged = structure_.uncharged};
    output.file.write([&](std::ostream& out) { output.format->write_structure(out, moved); });
  }
}

void RunOutput::finish(const Snapshot& last) {
  write_last(last);
  for (Output& output : outputs_) output.file.commit();
}

std::string RunOutput::finish_failed(const Snapshot& last) {
  write_last(last);
  std::string names;
  for (Output& output : outputs_) {
    fs::path path = output.file.path();
    if (fs::is_regular_file(path)) path.replace_extension(".failed" + path.extension().string());
    output.file.commit_as(path);
    names += (names.empty() ? "" : " and ") + path.string();
  }
  return names;
}

}  // namespace molvolt
