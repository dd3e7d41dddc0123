// Both formats are a run of frames, each with a header of big-endian 32-bit words that gives its size.
#include "compute/io/xdr_index.hpp"

#include <endian.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "compute/io/matching.hpp"

namespace molvolt {
namespace {

using Header = std::array<std::uint32_t, 23>;

struct Summary {
  Index atoms, size;
  bool has_positions;
};

Summary summarise_xtc(const Header& words) {
  constexpr Index kFewestCompressed = 10;
  const Index atoms = words[1];
  return {atoms, atoms < kFewestCompressed ? 56 + 12 * atoms : 92 + 4 * ceil_div(words[22], 4), true};
}

Summary summarise_trr(const Header& words) {
  enum Size : std::uint8_t {
    kBox = 8,
    kVirial = 9,
    kPressure = 10,
    kPositions = 13,
    kVelocities = 14,
    kForces = 15,
    kAtoms = 16
  };
  Index size = 0;
  for (const Size part : {kBox, kVirial, kPressure, kPositions, kVelocities, kForces}) size += words[part];
  const Index atoms = words[kAtoms];
  const Index vector_bytes = std::max({words[kPositions], words[kVelocities], words[kForces]});
  const Index real = words[kBox] > 0 ? words[kBox] / 9 : vector_bytes / std::max<Index>(3 * atoms, 1);
  return {atoms, 76 + 2 * real + size, words[kPositions] > 0};  // the header ends with the time and lambda
}

std::vector<Extent> index_frames(const std::filesystem::path& path, const Structure& topology, const char* format,
                                 std::uint32_t magic, Summary (*summarise)(const Header&)) {
  std::ifstream in;
  in.rdbuf()->pubsetbuf(nullptr, 0);  // only the headers are wanted
  in.open(path, std::ios::binary);
  const auto file_size = static_cast<Index>(std::filesystem::file_size(path));
  std::vector<Extent> extents;
  for (Index offset = 0, frame = 1; offset < file_size; ++frame) {
    Header words{};
    in.clear();
    in.seekg(offset).read(reinterpret_cast<char*>(words.data()), sizeof words);
    for (std::uint32_t& word : words) word = be32toh(word);
    const Summary summary = summarise(words);
    if (words[0] != magic && frame == 1) throw InputError(path.string(), fmt::format("this is no {} file", format));
    if (offset + summary.size > file_size || words[0] != magic) {
      throw InputError(path.string(),
                       fmt::format("frame {} is damaged or cut off; the {} whole frames before it end at byte {}",
                                   frame, frame - 1, offset));
    }
    require_atom_count(topology, path.string(), summary.atoms);
    if (summary.has_positions) extents.push_back({offset, summary.size});
    offset += summary.size;
  }
  return extents;
}

}  // namespace

std::vector<Extent> index_xtc(const std::filesystem::path& path, const Structure& topology) {
  return index_frames(path, topology, "XTC", 1995, summarise_xtc);
}

std::vector<Extent> index_trr(const std::filesystem::path& path, const Structure& topology) {
  return index_frames(path, topology, "TRR", 1993, summarise_trr);
}

}  // namespace molvolt
