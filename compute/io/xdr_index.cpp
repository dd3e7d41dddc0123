// Both formats are a run of frames, each with a header of big-endian 32-bit words that gives its size.
#include "compute/io/xdr_index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <fstream>

#include "compute/io/matching.hpp"
#include "compute/platform/byte_order.hpp"

namespace molvolt {
namespace {

using Header = std::array<std::uint32_t, 23>;

constexpr Index kFewestCompressed = 10;  // atoms, in XTC

// A FrameSummary is what a frame's header says of it. `adds_up` is whether the sizes of its parts agree.
struct FrameSummary {
  Index atoms, size;
  bool has_positions, adds_up = true;
};

FrameSummary summarise_xtc(const Header& words) {
  const Index atoms = words[1];
  return {atoms, atoms < kFewestCompressed ? 56 + 12 * atoms : 92 + 4 * ceil_div(words[22], 4), true};
}

FrameSummary summarise_trr(const Header& words) {
  constexpr std::uint32_t kTitleBytes = 12;  // of "GMX_trn_file"
  enum Size : std::uint8_t {
    kTitle = 2,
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
  const auto holds = [&](Index reals) {
    return [&, reals](Size part) { return words[part] == 0 || words[part] == reals * real; };
  };
  return {atoms, 76 + 2 * real + size, words[kPositions] > 0,  // the header ends with the time and lambda
          words[kTitle] == kTitleBytes && std::ranges::all_of(std::array{kBox, kVirial, kPressure}, holds(9)) &&
              std::ranges::all_of(std::array{kPositions, kVelocities, kForces}, holds(3 * atoms))};
}

std::vector<Extent> index_frames(const std::filesystem::path& path, const Structure& topology, const char* format,
                                 std::uint32_t magic, FrameSummary (*summarise)(const Header&)) {
  std::ifstream in;
  in.rdbuf()->pubsetbuf(nullptr, 0);  // only the headers are wanted
  in.open(path, std::ios::binary);
  const auto file_size = static_cast<Index>(std::filesystem::file_size(path));
  std::vector<Extent> extents;
  for (Index offset = 0, frame = 1; offset < file_size; ++frame) {
    Header words{};
    in.clear();
    in.seekg(offset).read(reinterpret_cast<char*>(words.data()), sizeof words);
    for (std::uint32_t& word : words) word = from_big_endian(word);
    const FrameSummary summary = summarise(words);
    if (words[0] != magic && frame == 1) throw InputError(path.string(), fmt::format("this is no {} file", format));
    if (offset + summary.size > file_size || words[0] != magic || !summary.adds_up) {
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

// This walks the compressed bits without decoding them. An atom takes as many bits as the frame's ranges need. Then
// comes a flag. If that is set, five bits give the length of the run of near atoms that follows, and a change to the
// number of bits that each of those takes.
bool is_sound_xtc(std::string_view frame) {
  enum Word : std::uint8_t { kAtoms = 1, kAtomsAgain = 13, kLeast = 15, kMost = 18, kNearBits = 21, kBytes = 22 };
  constexpr Index kFewestNearBits = 9, kMostNearBits = 72;
  Header words{};
  std::memcpy(words.data(), frame.data(), std::min(frame.size(), sizeof words));
  const auto word = [&](int n) { return Index{static_cast<std::int32_t>(from_big_endian(words[n]))}; };
  if (word(kAtoms) != word(kAtomsAgain)) return false;
  if (word(kAtoms) < kFewestCompressed) return true;

  __uint128_t product = 1;
  Index separate_bits = 0;
  bool is_wide = false;
  for (int axis = 0; axis < 3; ++axis) {
    const Index range = word(kMost + axis) - word(kLeast + axis) + 1;
    if (range < 1 || range > INT32_MAX) return false;
    product *= range;
    separate_bits += static_cast<Index>(std::bit_width(static_cast<std::uint64_t>(range)));
    is_wide = is_wide || range > 0xffffff;
  }
  Index packed_bits = 0;
  for (; product > 0; product >>= 1) ++packed_bits;

  const std::string_view bytes = frame.substr(sizeof words, word(kBytes));
  Index at = 0;
  const auto take = [&](int count) {
    Index bits = 0;
    for (; count > 0; --count, ++at)
      bits = 2 * bits + (at / 8 < std::ssize(bytes) ? bytes[at / 8] >> (7 - at % 8) & 1 : 0);
    return bits;
  };
  Index atoms = 0;
  for (Index run = 0, near_bits = word(kNearBits); atoms < word(kAtoms); atoms += 1 + run) {
    at += is_wide ? separate_bits : packed_bits;
    const Index code = take(1) == 1 ? take(5) : 3 * run + 1;
    run = code / 3;
    at += run * near_bits;
    for (const Index bits : {near_bits, near_bits += code % 3 - 1})
      if (bits < kFewestNearBits || bits > kMostNearBits) return false;
  }
  return atoms == word(kAtoms) && at <= 8 * std::ssize(bytes);
}

std::vector<Extent> index_xtc(const std::filesystem::path& path, const Structure& topology) {
  return index_frames(path, topology, "XTC", 1995, summarise_xtc);
}

std::vector<Extent> index_trr(const std::filesystem::path& path, const Structure& topology) {
  return index_frames(path, topology, "TRR", 1993, summarise_trr);
}

}  // namespace molvolt
