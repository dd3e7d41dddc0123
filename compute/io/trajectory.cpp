// chemfiles decodes the frames. It maps a whole file into memory, so what it has touched stays resident, and a full
// disk ends a write with SIGBUS. So it gets GROMACS' self-contained frames one at a time, through a file in memory,
// and it opens a NetCDF file anew every few megabytes.
#include "compute/io/trajectory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <chemfiles.hpp>
#include <fstream>
#include <system_error>

#include "compute/io/matching.hpp"
#include "compute/io/netcdf_header.hpp"
#include "compute/io/xdr_index.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

class MemoryFile {
 public:
  MemoryFile() : descriptor_(memfd_create("frame", MFD_CLOEXEC)) {
    if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "memfd_create");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  std::string path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

 private:
  int descriptor_;
};

chemfiles::Trajectory open_quietly(const std::string& path, char mode, const char* format) {
  chemfiles::set_warning_callback([](const std::string&) {});
  return chemfiles::Trajectory(path, mode, format);
}

class BinaryFrames : public Frames {
 public:
  explicit BinaryFrames(std::string file) : file_(std::move(file)) {}

  std::vector<Vec3d> read(Index frame) final {
    const chemfiles::Frame decoded = decode_or_refuse(frame);
    std::vector<Vec3d> positions;
    positions.reserve(decoded.size());
    for (const chemfiles::Vector3D& at : decoded.positions()) positions.push_back({at[0], at[1], at[2]});
    require_usable(positions, file_, frame);
    return positions;
  }

  std::optional<Cell> cell(Index frame) final {
    const chemfiles::UnitCell box = decode_or_refuse(frame).cell();
    return cell_of({box.lengths()[0], box.lengths()[1], box.lengths()[2]},
                   {box.angles()[0], box.angles()[1], box.angles()[2]});
  }

  chemfiles::Frame decode_or_refuse(Index frame) {
    try {
      return decode(frame);
    } catch (const chemfiles::Error& error) {
      throw InputError(file_, fmt::format("frame {} is damaged or cut off ({})", frame + 1, error.what()));
    }
  }

 protected:
  virtual chemfiles::Frame decode(Index frame) = 0;
  const std::string& file() const { return file_; }

 private:
  std::string file_;
};

class NetcdfFrames final : public BinaryFrames {
 public:
  NetcdfFrames(const fs::path& path, const char* format)
      : BinaryFrames(path.string()), format_(format), trajectory_(open_quietly(file(), 'r', format)) {}

  Index count() const { return static_cast<Index>(trajectory_.nsteps()); }

 private:
  chemfiles::Frame decode(Index frame) override {
    constexpr Index kAtomsPerOpening = 300'000;
    constexpr Index kLeastCharge = 1000;  // a small frame still takes a page
    if (atoms_read_ > kAtomsPerOpening) {
      trajectory_ = open_quietly(file(), 'r', format_);
      atoms_read_ = 0;
    }
    chemfiles::Frame decoded = trajectory_.read_step(frame);
    atoms_read_ += std::max(kLeastCharge, static_cast<Index>(decoded.size()));
    return decoded;
  }

  const char* format_;
  chemfiles::Trajectory trajectory_;
  Index atoms_read_ = 0;
};

class XdrFrames final : public BinaryFrames {
 public:
  XdrFrames(const fs::path& path, const char* format, std::vector<Extent> extents)
      : BinaryFrames(path.string()), format_(format), in_(path, std::ios::binary), extents_(std::move(extents)) {}

 private:
  chemfiles::Frame decode(Index frame) override {
    std::string bytes(extents_[frame].size, '\0');
    in_.clear();
    if (!in_.seekg(extents_[frame].offset).read(bytes.data(), std::ssize(bytes)))
      throw InputError(file(), fmt::format("frame {} can no longer be read", frame + 1));
    if (format_ == std::string_view("XTC") && !is_sound_xtc(bytes))
      throw InputError(file(), fmt::format("frame {} is damaged", frame + 1));
    if (!(std::ofstream(one_frame_.path(), std::ios::binary) << bytes << std::flush)) throw std::bad_alloc();
    return open_quietly(one_frame_.path(), 'r', format_).read();
  }

  const char* format_;
  std::ifstream in_;
  std::vector<Extent> extents_;
  MemoryFile one_frame_;
};

// Reads the last frame too, so that a file that is cut off is refused now.
Structure coordinates_of(const std::shared_ptr<BinaryFrames>& frames, Index count, const fs::path& path,
                         const Structure& topology) {
  if (count == 0) throw InputError(path.string(), "the file has no frames");
  Structure coordinates{.source = path.string(),
                        .positions = frames->read(0),
                        .cell = frames->cell(0),
                        .frame_count = count,
                        .frames = frames};
  require_atom_count(topology, coordinates.source, std::ssize(coordinates.positions));
  frames->read(count - 1);
  return coordinates;
}

std::shared_ptr<NetcdfFrames> open_netcdf(const fs::path& path, const char* format) {
  try {
    if (!is_sound_netcdf(path)) throw std::runtime_error("it announces more than the file holds");
    return std::make_shared<NetcdfFrames>(path, format);
  } catch (const std::exception& error) {
    throw InputError(path.string(), fmt::format("the {} header is damaged or cut off ({})", format, error.what()));
  }
}

std::string head_of(const fs::path& path, std::size_t size) {
  std::string bytes(size, '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

}  // namespace

bool is_netcdf(const fs::path& path) {
  const std::string magic = head_of(path, 4);
  return magic == "CDF\x01" || magic == "CDF\x02" || magic == "\x89HDF";
}

Structure read_netcdf(const fs::path& path, const Structure& topology) {
  const std::string head = head_of(path, 2048);
  if (head.starts_with("\x89HDF"))
    throw InputError(path.string(), "this is NetCDF-4; convert it with \"nccopy -k 64-bit-offset\", or with cpptraj");
  const bool is_restart = head.find("AMBERRESTART") != std::string::npos;
  const auto frames = open_netcdf(path, is_restart ? "Amber Restart" : "Amber NetCDF");
  Structure coordinates = coordinates_of(frames, frames->count(), path, topology);
  if (!is_restart) return coordinates;
  const chemfiles::Frame frame = frames->decode_or_refuse(0);
  if (const auto velocities = frame.velocities()) {
    for (const chemfiles::Vector3D& v : *velocities) coordinates.velocities.push_back({v[0], v[1], v[2]});
  }
  return coordinates;
}

Structure read_xtc(const fs::path& path, const Structure& topology) {
  const std::vector<Extent> extents = index_xtc(path, topology);
  return coordinates_of(std::make_shared<XdrFrames>(path, "XTC", extents), std::ssize(extents), path, topology);
}

Structure read_trr(const fs::path& path, const Structure& topology) {
  const std::vector<Extent> extents = index_trr(path, topology);
  return coordinates_of(std::make_shared<XdrFrames>(path, "TRR", extents), std::ssize(extents), path, topology);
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
