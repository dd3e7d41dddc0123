// The files in tests/data are cpptraj's: the RNA, moved by 1.5 Å along x from frame to frame.
#include <bit>
#include <sstream>

#include "compute/io/file_set.hpp"
#include "compute/io/formats.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

namespace fs = std::filesystem;
constexpr const char* kTopology = "tests/data/rna.prmtop.gz";

Structure read(const fs::path& coordinates) { return read_files(std::array{fs::path(kTopology), coordinates}); }

void expect_moved(const Structure& structure, Index frame, double shift) {
  const Structure first = read("tests/data/rna.pdb.gz");
  const std::vector<Vec3d> positions = positions_in(structure, frame);
  ASSERT_EQ(positions.size(), first.positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i)  // XTC keeps 0.01 Å
    ASSERT_LT(length(positions[i] - first.positions[i] - Vec3d{shift, 0, 0}), 0.009) << "atom " << i;
}

class Trajectories : public testing::TestWithParam<std::string> {
 protected:
  const fs::path path_ = "tests/data/rna." + GetParam();
};

INSTANTIATE_TEST_SUITE_P(Each, Trajectories, testing::Values("dcd", "xtc", "trr", "nc"),
                         [](const auto& test) { return test.param; });

TEST_P(Trajectories, FramesAreReadInAnyOrderAndAcrossFiles) {
  const Structure structure =
      read_files(std::array{fs::path(kTopology), path_, fs::path("tests/data/rna.ncrst"), path_});
  ASSERT_EQ(structure.frame_count, 7);
  for (const auto [frame, shift] : {std::pair(6, 3.0), {0, 0}, {2, 3}, {1, 1.5}, {3, 0}, {5, 1.5}})
    expect_moved(structure, frame, shift);
}

TEST_P(Trajectories, AnotherTopologyIsRefused) {
  EXPECT_REFUSAL(read_files(std::array{fs::path("tests/data/dna.prmtop.gz"), path_}), "the file has 254 atoms, but");
}

TEST_P(Trajectories, AFileThatIsCutOffSaysSo) {
  const std::string whole = contents_of(path_);
  const auto cut_to = [&](std::size_t size) { return read(scratch_file("cut." + GetParam(), whole.substr(0, size))); };
  EXPECT_REFUSAL(cut_to(600), "cut off");
  if (GetParam() != "dcd") {
    EXPECT_REFUSAL(cut_to(whole.size() - 100), "frame 3 is damaged or cut off");
    return;
  }
  const Structure shorter = cut_to(whole.size() - 100);
  EXPECT_EQ(shorter.frame_count, 2);
  EXPECT_THAT(shorter.notes,
              testing::Contains(testing::HasSubstr("announces 3 frames, and the file holds 2; it is cut off")));
}

TEST(Trajectory, WhatIsWrittenIsReadBack) {
  const Structure source = read("tests/data/rna.dcd");
  for (const char* name : {"out.dcd", "out.xtc"}) {
    std::stringstream bytes;
    for (Index n = 0; n < 3; ++n) format_of(name)->append_frame(bytes, positions_in(source, n), {n, 10, 0.002, 0});
    const Structure back = read(scratch_file(name, bytes.str()));
    ASSERT_EQ(back.frame_count, 3);
    EXPECT_THAT(back.notes, testing::IsEmpty());
    expect_moved(back, 2, 3);
  }
}

TEST(Trajectory, AtomsInAnotherOrderAreRefused) {
  std::vector<Vec3d> positions = read("tests/data/rna.dcd").positions;
  std::ranges::rotate(positions, positions.begin() + 3);
  std::stringstream bytes;
  format_of("x.dcd")->append_frame(bytes, positions, {0, 1, 1, 0});
  EXPECT_REFUSAL(read(scratch_file("shuffled.dcd", bytes.str())), "Are the atoms in another order?");
}

// A restart of one ion with 32-bit offsets, a box, and velocities in Amber's own unit.
std::string netcdf_restart(const std::string& length_unit) {
  const auto word = [](std::uint32_t value) {
    return std::string{char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
  };
  const auto text = [&](const std::string& s) { return word(s.size()) + s + std::string(-s.size() % 4, '\0'); };
  const auto real = [&](float value) { return word(std::bit_cast<std::uint32_t>(value)); };
  std::uint32_t offset = 500 - 12;
  const auto variable = [&](const char* name, bool of_atoms, const std::string& attribute) {
    return text(name) + (of_atoms ? word(2) + word(0) : word(1)) + word(1) + word(12) + word(1) + attribute + word(5) +
           word(12) + word(offset += 12);
  };
  const auto units = [&](const std::string& name) { return text("units") + word(2) + text(name); };
  std::string bytes = "CDF\x01" + word(0) + word(10) + word(2) + text("atom") + word(1) + text("spatial") + word(3);
  bytes += word(0) + word(0) + word(11) + word(4);
  bytes += variable("coordinates", true, units(length_unit));
  bytes += variable("velocities", true, text("scale_factor") + word(5) + word(1) + real(20.5));
  bytes += variable("cell_lengths", false, units("angstrom"));
  bytes += variable("cell_angles", false, units("degree"));
  bytes.resize(500);
  for (const float value : {1, 2, 3, 2, 0, -4, 30, 31, 32, 90, 90, 90}) bytes += real(value);
  return bytes;
}

TEST(Trajectory, ANetcdfRestartGivesItsBoxAndScaledVelocitiesOrNamesItsOddUnit) {
  const auto open = [](const char* unit) {
    return read_files(std::array{scratch_file("ion.pqr", "ATOM 1 NA NA 1 0 0 0.0 1 1\n"),
                                 scratch_file("ion.ncrst", netcdf_restart(unit))});
  };
  const Structure ion = open("Angstroms");
  EXPECT_THAT(ion.positions, testing::ElementsAre(Vec3d{1, 2, 3}));
  EXPECT_THAT(ion.velocities, testing::ElementsAre(Vec3d{41, 0, -82}));
  EXPECT_LT(length(lengths_of(ion.cell.value()) - Vec3d{30, 31, 32}), 1e-12);
  EXPECT_REFUSAL(open("furlong"), "the coordinates are in \"furlong\"");
}

TEST(Trajectory, ADcdMayBeBigEndianWithFixedAtomsAndACellOfZeros) {
  std::string bytes;
  const auto record = [&](std::vector<std::uint32_t> words) {
    words.insert(words.begin(), 4 * words.size());
    words.push_back(words.front());
    for (const std::uint32_t word : words)
      for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(word >> shift);
  };
  const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
  record({0x434F5244, 2, 0, 1, 0, 0, 0, 0, 0, /* fixed */ 1, 0, /* cell */ 1, 0, 0, 0, 0, 0, 0, 0, 0, 36});
  record({0});
  record({2});
  record({2});  // the atom that moves
  record(std::vector<std::uint32_t>(12));
  for (const float value : {1.0F, 2.0F, 3.0F}) record({bits(value), bits(-value)});
  record(std::vector<std::uint32_t>(12));
  for (const float value : {4.0F, 5.0F, 6.0F}) record({bits(value)});

  const Structure structure =
      read_files(std::array{scratch_file("pair.pqr", "ATOM 1 NA NA 1 0 0 0.0 1 1\nATOM 2 NA NA 2 9 0 0.0 1 1\n"),
                            scratch_file("in.dcd", bytes)});
  EXPECT_THAT(positions_in(structure, 1), testing::ElementsAre(Vec3d{1, 2, 3}, Vec3d{4, 5, 6}));
}

}  // namespace
}  // namespace molvolt
