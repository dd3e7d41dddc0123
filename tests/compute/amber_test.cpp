#include <sstream>

#include "compute/dynamics/simulation.hpp"
#include "compute/io/file_set.hpp"
#include "compute/io/rst7.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

class Amber : public testing::Test {
 protected:
  static Structure read(const std::string& prmtop, const std::string& rst7) {
    return read_files(std::array{scratch_file("in.rst7", rst7), scratch_file("in.prmtop", prmtop)});
  }

  static double energy_of(const Structure& structure) {
    CpuDevice cpu(1);
    return evaluate_forces(cpu, structure, {}).energy.total();
  }

  // Sets value n of a section of eight-column integers.
  std::string with_integer(const std::string& flag, int n, int value) const {
    std::string text = prmtop_;
    const std::size_t first = text.find('\n', text.find("%FORMAT", text.find("%FLAG " + flag))) + 1;
    const std::string field = std::to_string(value);
    return text.replace(first + n / 10 + std::size_t{8} * n, 8, std::string(8 - field.size(), ' ') + field);
  }

  const std::string prmtop_ = unpacked_sample("villin.prmtop");
  const std::string rst7_ = unpacked_sample("villin.rst7");
};

TEST_F(Amber, VillinIsReadAsItsSequenceSays) {
  const Structure structure = read(prmtop_, rst7_);
  EXPECT_EQ(structure.residues.size(), 35);
  EXPECT_EQ(structure.residues.back().name, "PHE");
  EXPECT_NEAR(net_charge(structure), 2, 1e-5);  // five lysines and an arginine, two aspartates and two glutamates
  EXPECT_EQ(std::ranges::count(structure.atoms, 16, &Atom::element), 1);
}

TEST_F(Amber, EveryWayOfSavingGivesTheSameEnergy) {
  const double expected = energy_of(*villin());
  for (const auto& [from, to] : {std::pair("\n", "\r\n"), {"\n", "\n\n"}, {"\n", "   \n"}, {"  ", " "}, {"  ", "\t"}})
    EXPECT_EQ(energy_of(read(replaced(prmtop_, from, to), replaced(rst7_, from, to))), expected) << to;
  EXPECT_EQ(
      energy_of(read("my protein\n" + replaced(prmtop_, "%FORMAT", "%COMMENT 1 2\n%format"), "from May\n" + rst7_)),
      expected);
  EXPECT_EQ(energy_of(read(replaced(prmtop_, "E+0", "D+0"), replaced(rst7_, "villin\n", ""))), expected);
  EXPECT_EQ(energy_of(read(prmtop_, replaced(rst7_, "villin", "2024") +
                                        "  30.0000000  30.0000000  30.0000000  90.0000000  90.0000000  90.0000000\n")),
            expected);
}

TEST_F(Amber, ElementsSurviveAMissingSection) {
  const Structure structure = read(replaced(prmtop_, "ATOMIC_NUMBER", "SOMETHING_ELSE"), rst7_);
  EXPECT_TRUE(std::ranges::equal(structure.atoms, villin()->atoms, {}, &Atom::element, &Atom::element));
}

TEST_F(Amber, ARestartIsReadBackWithItsVelocities) {
  std::vector<Vec3d> positions = villin()->positions;
  positions[0] = {-123.4567891, -234.5, -20000.125};  // these fields touch
  const std::vector<Vec3d> velocities(positions.size(), {20.455, 0, -2});
  std::ostringstream text;
  write_rst7(text, {.atoms = villin()->atoms, .positions = positions, .velocities = velocities, .time = 1});
  EXPECT_THAT(text.str(), testing::HasSubstr("\n   1.0000000   0.0000000  -0.0977756"));  // Amber's unit of velocity
  const Structure structure = read(prmtop_, text.str());
  EXPECT_EQ(structure.positions, positions);
  EXPECT_EQ(structure.time, 1);
  EXPECT_LT(length(structure.velocities.at(5) - velocities[5]), 1e-5);
}

TEST_F(Amber, TermsThatAreNotComputedAreRefusedByName) {
  for (const auto& [prmtop, name] : std::vector<std::pair<std::string, std::string>>{
           {prmtop_ + "%FLAG CHARMM_CMAP_COUNT\n%FORMAT(2I8)\n       5       1\n", "CMAP"},
           {prmtop_ + "%FLAG LENNARD_JONES_CCOEF\n%FORMAT(5E16.8)\n  0.00000000E+00  1.20000000E+02\n", "12-6-4"},
           {prmtop_ + "%FLAG CHARMM_NUM_IMPROPERS\n%FORMAT(10I8)\n       1\n", "harmonic impropers"},
           {with_integer("POINTERS", 30, 1), "extra points"},
           {with_integer("IPOL", 0, 1), "polarisable"},
           {replaced(prmtop_, "%FLAG RADII", "%FLAG OTHER"), "RADII"},
       }) {
    const Structure structure = read(prmtop, rst7_);
    EXPECT_NEAR(net_charge(structure), 2, 1e-5);
    EXPECT_REFUSAL(energy_of(structure), name);
  }
}

TEST_F(Amber, ABadTopologyIsBlamedByLine) {
  const auto line_after = [&](const std::string& flag, int lines) {
    const std::string before = prmtop_.substr(0, prmtop_.find("%FLAG " + flag));
    return "in.prmtop:" + std::to_string(std::ranges::count(before, '\n') + 1 + lines) + ": ";
  };
  EXPECT_REFUSAL(read(with_integer("BONDS_INC_HYDROGEN", 12, 999999), rst7_),
                 line_after("BONDS_INC_HYDROGEN", 3) + "BONDS_INC_HYDROGEN has 999999");
  EXPECT_REFUSAL(read(with_integer("BONDS_INC_HYDROGEN", 2, 500), rst7_), line_after("BONDS_INC_HYDROGEN", 2));
  EXPECT_REFUSAL(read(with_integer("ATOM_TYPE_INDEX", 0, 0), rst7_), line_after("ATOM_TYPE_INDEX", 2));
  EXPECT_REFUSAL(read(with_integer("POINTERS", 0, 9999999), rst7_), line_after("ATOM_NAME", 0) + "ATOM_NAME has");
  EXPECT_REFUSAL(read(prmtop_.substr(0, prmtop_.find("%FLAG MASS")), rst7_), "there is no MASS section");
  EXPECT_REFUSAL(read(prmtop_.substr(0, prmtop_.rfind("E-01")), rst7_), "in the middle of a number");
  EXPECT_REFUSAL(read(replaced(prmtop_, "1.20100000E+01", "1.2O100000E+01"), rst7_), line_after("MASS", 2));
}

TEST_F(Amber, BadCoordinatesAreRefused) {
  EXPECT_REFUSAL(read(prmtop_, "CDF\x02 and so on"), "NetCDF");
  EXPECT_REFUSAL(read(prmtop_, unpacked_sample("dhfr.rst7")), "in.rst7:2: the file has 2489 atoms, but");
  EXPECT_REFUSAL(read(prmtop_, rst7_.substr(0, rst7_.find('\n', 5000))), "the file ends after");
  EXPECT_REFUSAL(read(prmtop_, rst7_.substr(0, rst7_.size() - 6)), "in the middle of a number");
  EXPECT_REFUSAL(read(prmtop_, std::string(rst7_).replace(14, 12, "************")),
                 "in.rst7:3: \"************\" is not a number");
  EXPECT_REFUSAL(open_document({.files = {scratch_file("in.prmtop", prmtop_)}}), "give its coordinates too");
}

TEST_F(Amber, OneHalfOfAPairFindsTheOther) {
  const auto topology = scratch_file("pair.parm7", prmtop_);
  const auto coordinates = scratch_file("pair.inpcrd", rst7_);
  EXPECT_THAT(with_companion({topology}), testing::ElementsAre(topology, coordinates));
  scratch_file("pair.rst7", rst7_);
  EXPECT_THAT(with_companion({topology}), testing::ElementsAre(topology));  // two would be a guess
}

}  // namespace
}  // namespace molvolt
