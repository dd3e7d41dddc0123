#include "app/cli/md_output.hpp"

#include <fmt/format.h>
#include <fmt/ostream.h>

#include <algorithm>

#include "app/cli/common.hpp"
#include "compute/core/errors.hpp"

namespace molvolt::cli {
namespace fs = std::filesystem;
namespace {

const Format& format_for(const fs::path& path) {
  return output_format("-o", path, [](const Format& format) {
    return format.append_frame != nullptr || format.write_structure != nullptr;
  });
}

}  // namespace

void RunOutput::check(const Options& options) {
  for (const fs::path& path : options.run_outputs) {
    format_for(path);
    require_writable(path);
    for (const fs::path& earlier : std::span(options.run_outputs.data(), &path)) require_distinct(earlier, path);
    for (const fs::path& input : options.input.files)
      if (!options.checkpoint.empty() && is_same_file(input, path))
        throw UsageError(fmt::format("-o {}: a run with a checkpoint needs this input again to go on", path.string()));
  }
  std::vector<fs::path> others = options.input.files;
  others.insert(others.end(), options.run_outputs.begin(), options.run_outputs.end());
  for (const auto& [flag, path] : {std::pair("--log", options.log), {"--checkpoint", options.checkpoint}}) {
    if (path.empty()) continue;
    require_writable(path);
    for (const fs::path& other : others) {
      if (is_same_file(other, path))
        throw UsageError(fmt::format("{} {}: this would overwrite {}", flag, path.string(), other.string()));
    }
    others.push_back(path);
  }
  if (!options.resume && fs::exists(options.checkpoint))
    throw UsageError(fmt::format("--checkpoint {}: it exists; add --resume to go on from it, or remove it",
                                 options.checkpoint.string()));
}

RunOutput::RunOutput(const Options& options, const Structure& structure, const Simulation& simulation,
                     const Checkpoint& from)
    : structure_(structure),
      simulation_(simulation),
      centre_(centre_of(structure)),
      stamp_{from.frames, options.every, step_parameters(options.settings.dynamics).timestep, structure.time} {
  std::size_t growing = 0;
  const auto open = [&](const fs::path& path, const Format* format) -> Output& {
    if (options.checkpoint.empty() || (format != nullptr && format->append_frame == nullptr))
      return outputs_.emplace_back(path, format);
    return outputs_.emplace_back(path, format, options.resume ? from.marks.at(growing++) : OutputFile::Mark{});
  };
  for (const fs::path& path : options.run_outputs) open(path, &format_for(path));
  const auto is_dcd = [](const Output& output) { return output.format->extensions[0] == ".dcd"; };
  if (structure.cell && !structure.cell->is_rectangular() && std::ranges::any_of(outputs_, is_dcd))
    tell("the DCD file has its skewed box as NAMD writes one; in cpptraj, read it with \"trajin FILE ucell\"");
  if (options.log.empty()) return;
  open(options.log, nullptr).file.write([&](std::ostream& out) {
    if (!options.resume)
      out << "step,time_ps,potential,kinetic,total,temperature" << (structure.cell ? ",density\n" : "\n");
  });
}

bool RunOutput::wants_frames() const { return std::ranges::any_of(outputs_, &Output::grows); }

void RunOutput::mark(Checkpoint& checkpoint) {
  checkpoint.frames = stamp_.number;
  checkpoint.marks.clear();
  for (Output& output : outputs_)
    if (output.grows()) checkpoint.marks.push_back(output.file.mark());
}

std::vector<Vec3d> RunOutput::positions_of(const Snapshot& frame) const {
  std::vector<Vec3d> positions = simulation_.gathered(frame.state);
  for (Vec3d& position : positions) position += centre_;
  return positions;
}

void RunOutput::record(const Snapshot& frame) {
  const Observation& row = frame.observation;
  stamp_.cell = frame.state.cell;
  for (Output& output : outputs_) {
    output.file.write([&](std::ostream& out) {
      if (output.format == nullptr) {
        fmt::print(out, "{},{:.10g},{:.5f},{:.5f},{:.5f},{:.3f}{}\n", row.step, row.time, row.potential, row.kinetic,
                   row.total(), row.temperature, stamp_.cell ? fmt::format(",{:.5f}", row.density) : "");
      } else if (output.format->append_frame != nullptr) {
        output.format->append_frame(out, positions_of(frame), stamp_);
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

}  // namespace molvolt::cli
