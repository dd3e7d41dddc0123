// chemfiles decodes the frames. It maps a whole file into memory, so what it has touched stays resident, and a full
// disk ends a write with SIGBUS. So it gets GROMACS' self-contained frames one at a time, through a file in memory.
#include "compute/io/trajectory.hpp"

#include <fmt/format.h>

#include <chemfiles.hpp>
#include <fstream>

#include "compute/io/matching.hpp"
#include "compute/io/xdr_index.hpp"
#include "compute/platform/memory_file.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

chemfiles::Trajectory open_quietly(const std::string& path, char mode, const char* format) {
  chemfiles::set_warning_callback([](const std::string&) {});
  return chemfiles::Trajectory(path, mode, format);
}

// An XdrTrajectory reads a frame of an XTC or TRR file on demand, and has chemfiles decode it.
class XdrTrajectory final : public Trajectory {
 public:
  XdrTrajectory(const fs::path& path, const char* format, std::vector<Extent> extents)
      : file_(path.string()), format_(format), in_(path, std::ios::binary), extents_(std::move(extents)) {}

  std::vector<Vec3d> read(Index frame) override {
    const chemfiles::Frame decoded = decode(frame);
    std::vector<Vec3d> positions;
    positions.reserve(decoded.size());
    for (const chemfiles::Vector3D& at : decoded.positions()) positions.push_back({at[0], at[1], at[2]});
    require_usable(positions, file_, frame);
    return positions;
  }

  std::optional<Cell> cell(Index frame) override {
    const chemfiles::UnitCell box = decode(frame).cell();
    return cell_of({box.lengths()[0], box.lengths()[1], box.lengths()[2]},
                   {box.angles()[0], box.angles()[1], box.angles()[2]});
  }

 private:
  chemfiles::Frame decode(Index frame) {
    std::string bytes(extents_[frame].size, '\0');
    in_.clear();
    if (!in_.seekg(extents_[frame].offset).read(bytes.data(), std::ssize(bytes)))
      throw InputError(file_, fmt::format("frame {} can no longer be read", frame + 1));
    if (format_ == std::string_view("XTC") && !is_sound_xtc(bytes))
      throw InputError(file_, fmt::format("frame {} is damaged", frame + 1));
    if (!(std::ofstream(one_frame_.path(), std::ios::binary) << bytes << std::flush)) throw std::bad_alloc();
    try {
      return open_quietly(one_frame_.path(), 'r', format_).read();
    } catch (const chemfiles::Error& error) {
      throw InputError(file_, fmt::format("frame {} is damaged or cut off ({})", frame + 1, error.what()));
    }
  }

  std::string file_;
  const char* format_;
  std::ifstream in_;
  std::vector<Extent> extents_;
  MemoryFile one_frame_;
};

}  // namespace

Structure read_xtc(const fs::path& path, const Structure& topology) {
  const std::vector<Extent> extents = index_xtc(path, topology);
  return first_of(std::make_shared<XdrTrajectory>(path, "XTC", extents), std::ssize(extents), path.string(), topology);
}

Structure read_trr(const fs::path& path, const Structure& topology) {
  const std::vector<Extent> extents = index_trr(path, topology);
  return first_of(std::make_shared<XdrTrajectory>(path, "TRR", extents), std::ssize(extents), path.string(), topology);
}

void append_xtc(std::ostream& out, std::span<const Vec3d> positions, const FrameStamp& stamp) {
  chemfiles::Frame frame;
  frame.resize(positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i)
    frame.positions()[i] = {positions[i].x, positions[i].y, positions[i].z};
  const Index step = stamp.number * stamp.steps_between;
  frame.set_step(step);
  if (const std::optional<Cell>& cell = stamp.cell)
    frame.set_cell(chemfiles::UnitCell(
        chemfiles::Matrix3D(cell->a.x, cell->b.x, cell->c.x, 0, cell->b.y, cell->c.y, 0, 0, cell->c.z)));
  frame.set("time", stamp.first_time + static_cast<double>(step) * stamp.timestep);
  const MemoryFile one_frame;
  open_quietly(one_frame.path(), 'w', "XTC").write(frame);
  out << std::ifstream(one_frame.path(), std::ios::binary).rdbuf();
}

}  // namespace molvolt
