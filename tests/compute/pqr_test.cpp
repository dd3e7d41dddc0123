#include "compute/io/pqr.hpp"

#include <fmt/format.h>

#include "assets/embedded.hpp"
#include "compute/core/elements.hpp"
#include "compute/io/file_set.hpp"
#include "compute/topology/bonds.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

// NOLINTBEGIN(bugprone-throwing-static-initialization): a throw here would rightly fail the tests
const std::string kFirst = "ATOM      1  N   ALA A   1      -1.500   2.250   3.000 -0.3500 1.8200\n";
const std::string kSecond = "ATOM      2  CA  ALA A   1      -0.100   2.250   3.000  0.1000 1.9000\n";
// NOLINTEND(bugprone-throwing-static-initialization)

Structure read_as_pqr(const std::string& text, const std::string& name = "in.pqr") {
  return read_files(std::array{scratch_file(name, text)});
}

// Over 4 MiB, so that it is read in parts where there are two cores. Residues have seven atoms, and chains 21.
std::string large_pqr() {
  std::string text = "REMARK a title\n";
  for (int n = 0; n < 66'000; ++n)
    text += fmt::format("ATOM {:6} C{} ALA A {:5} {:20.3f} {:8.3f} 3.000 {:7.4f} 1.8200\n{}", n + 1, n % 7, n / 7,
                        2.0 * n, 0.1 * (n % 9), 0.01 * (n % 11), n % 21 == 20 ? "TER\n" : "");
  return text + "END\n";
}

TEST(Pqr, ALargeFileIsReadInPartsAsItIsWhole) {
  const std::string clean = large_pqr();
  const std::size_t last_line = clean.rfind("ATOM");
  for (const std::string& text : {clean, replaced(clean, "\n", "\r\n"), clean + clean}) {
    const std::filesystem::path path = scratch_file("large.pqr", text);
    const Structure whole = read_pqr(path), in_parts = read_pqr_in_parts(path, {}, 2);
    EXPECT_EQ(in_parts.positions, whole.positions);
    EXPECT_EQ(in_parts.residues, whole.residues);
    EXPECT_EQ(in_parts.frame_count, whole.frame_count);
    const auto key = [](const Atom& atom) { return std::tie(atom.name, atom.residue, atom.charge, atom.element); };
    EXPECT_TRUE(std::ranges::equal(in_parts.atoms, whole.atoms, {}, key, key));
  }
  const auto lines = std::count(clean.begin(), clean.begin() + static_cast<Index>(last_line), '\n');
  EXPECT_REFUSAL(read_as_pqr(clean.substr(0, last_line + 30)), fmt::format(":{}:", lines + 1));
}

TEST(Pqr, EveryWayOfSavingGivesTheSameAtoms) {
  const std::string clean = kFirst + kSecond;
  for (const std::string& text : {
           clean,
           replaced(clean, "\n", "\r\n"),
           replaced(clean, "\n", "\r"),
           replaced(clean, "\n", "  \n\n"),
           replaced(clean, " ", "\t"),
           replaced(clean, " ", ","),
           replaced(replaced(clean, " ", ";"), ".", ","),
           replaced(clean, ".", ","),
           replaced(clean, "ATOM", "  atom"),
           replaced(clean, "ATOM      ", "HETATM1000"),
           replaced(clean, " A ", "   "),
           replaced(clean, " A   1 ", " A1000B"),
           replaced(clean, " A   1 ", " 7 -12 "),
           replaced(clean, " 3.000", " +3e0"),
           replaced(clean, " N ", " \"N\" "),
           replaced(clean, "00\n", "00   C\n"),
           "\xEF\xBB\xBF" + clean,
           "Atom charges of alanine\nREMARK ATOM 1.0 2.0 3.0 4.0 5.0\n" + clean + "TER\nEND\n",
           clean.substr(0, clean.size() - 1),
       }) {
    SCOPED_TRACE(text);
    const Structure structure = read_as_pqr(text);
    ASSERT_EQ(structure.atoms.size(), 2);
    EXPECT_EQ(structure.residues.size(), 1);
    EXPECT_EQ(structure.atoms[0].name, "N");
    EXPECT_EQ(structure.positions[0], (Vec3d{-1.5, 2.25, 3}));
    EXPECT_EQ(structure.atoms[0].charge, -0.35);
    EXPECT_EQ(structure.atoms[1].radius, 1.9);
  }
}

TEST(Pqr, FieldsThatTouchAreParted) {
  const Structure structure = read_as_pqr(
      "ATOM      1 HD21AASN A   1    -101.500-202.2501003.000-10.3500 1.8200\n"
      "ATOM      2  OH2 TIP3 W9999   1101.5001202.250-303.000  0.500012.5000\n");
  EXPECT_EQ(structure.atoms[0].name, "HD21");
  EXPECT_EQ(structure.positions[0], (Vec3d{-101.5, -202.25, 1003}));
  EXPECT_EQ(structure.atoms[0].charge, -10.35);
  EXPECT_EQ(structure.positions[1], (Vec3d{1101.5, 1202.25, -303}));
  EXPECT_EQ(structure.atoms[1].charge, 0.5);
  EXPECT_EQ(structure.atoms[1].radius, 12.5);
  EXPECT_EQ(structure.residues[1], (Residue{"TIP3", "W", "9999"}));
}

TEST(Pqr, OfAlternateLocationsTheFirstIsKept) {
  const Structure structure = read_as_pqr(kFirst + replaced(kSecond, " ALA", "AALA") +
                                          replaced(replaced(kSecond, " ALA", "BALA"), "3.000", "3.500"));
  EXPECT_THAT(structure.positions, testing::ElementsAre(Vec3d{-1.5, 2.25, 3}, Vec3d{-0.1, 2.25, 3}));
  EXPECT_EQ(structure.residues.size(), 1);
  EXPECT_THAT(structure.notes, testing::ElementsAre(testing::HasSubstr("left out")));
}

TEST(Pqr, ASecondMoleculeWithTheSameNumbersHasItsOwnAlternateLocations) {
  const std::string one =
      replaced(kSecond, " ALA", "AALA") + replaced(replaced(kSecond, " ALA", "BALA"), "3.000", "3.500");
  EXPECT_THAT(read_as_pqr(one + "TER\n" + replaced(one, " 2.250", "52.250")).positions,
              testing::ElementsAre(Vec3d{-0.1, 2.25, 3}, Vec3d{-0.1, 52.25, 3}));
}

TEST(Pqr, ABadLineIsNamed) {
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {replaced(kSecond, "2.250", "nan"), "y is \"nan\""},
           {replaced(kSecond, "1.9000", "inf"), "radius is \"inf\""},
           {replaced(kSecond, "0.1000", "O.1000"), "charge is \"O.1000\""},
           {replaced(kSecond, "3.000", "3e9"), "z is 3e+09, past the limit"},
           {replaced(kSecond, "1.9000", "-1.9"), "the radius is -1.9"},
           {replaced(kSecond, " 1.9000", ""), "\"A\" stands where the residue number should"},
           {replaced(replaced(kSecond, " A ", "   "), " 1.9000", ""), "\"ALA\" stands where the residue number should"},
           {replaced(kSecond, " 1.9000", " 1.9 0.5"), "\"-0.100\" stands where the residue number should"},
           {kSecond.substr(0, 42), "the line has too few fields"},
           {"ATOM", "the line has too few fields"},
           {replaced(kSecond, "ATOM", "ATM "), "this looks like an atom"},
           {std::string(100'000, 'x'), "the line is over the limit"},
       })
    EXPECT_REFUSAL(read_as_pqr((kFirst + "\r\n").append(line)), "in.pqr:3: " + words);
  EXPECT_REFUSAL(read_as_pqr(replaced(kFirst + replaced(kSecond, " 1.9000", ""), " A ", " 2 ")),
                 "in.pqr:2: the line has too few fields");
}

TEST(Pqr, WhatIsNoStructureIsRefused) {
  EXPECT_REFUSAL(read_as_pqr(""), "no ATOM or HETATM line");
  EXPECT_REFUSAL(read_as_pqr(std::string("A\0T\0O\0M\0", 8)), "not plain text");
  EXPECT_REFUSAL(read_as_pqr(replaced(kFirst, " -0.35", "\u00A0-0.35")), "non-breaking spaces");
  EXPECT_REFUSAL(read_as_pqr(kFirst, "in.pdf"), "does not read this kind of file");
  EXPECT_REFUSAL(require_field(read_files(std::array{scratch_file("zero.pqr", replaced(kFirst, "-0.35", " 0.00"))})),
                 "every charge is zero");
}

TEST(Pqr, GzipIsReadUnlessItIsCutOff) {
  const std::string packed(embedded("peptide_rna.pqr.gz"));
  EXPECT_NEAR(net_charge(read_as_pqr(packed, "IN.PQR.GZ")), -14, 1e-3);  // as the file's own header says
  EXPECT_REFUSAL(read_as_pqr(packed.substr(0, packed.size() / 2), "in.pqr.gz"), "cut off");
}

TEST(Pqr, ModelsAreFramesAndNoAtomIsDroppedInSilence) {
  const Structure ensemble = read_as_pqr("MODEL 1\n" + kFirst + "ENDMDL\nMODEL 2\n" + kFirst + "ENDMDL\nEND\n");
  EXPECT_EQ(ensemble.atoms.size(), 1);
  EXPECT_EQ(positions_in(ensemble, 1).size(), ensemble.atoms.size());
  EXPECT_REFUSAL(read_as_pqr(kFirst + "END\n" + kSecond), "in.pqr:3: line 2 ends a frame");
}

TEST(Elements, AreGuessedFromNames) {
  for (const auto& [atom, residue, symbol] : {std::array{"CA", "ALA", "C"},
                                              {"CA", "CA", "Ca"},
                                              {"1HG2", "THR", "H"},
                                              {"HG", "SER", "H"},
                                              {"Na+", "Na+", "Na"},
                                              {"CLA", "CLA", "Cl"},
                                              {"CL1", "LIG", "Cl"},
                                              {"FE", "HEM", "Fe"},
                                              {"NA", "HEM", "N"},
                                              {"OP1", "DA", "O"}})
    EXPECT_STREQ(element_symbol(guess_element(atom, residue)), symbol) << atom << " in " << residue;
}

TEST(Bonds, FromDistancesAreThoseOfTheTopology) {
  Structure bare = *villin();
  bare.topology.reset();
  std::vector<ChemicalBond> expected = villin()->bonds;
  for (auto& [i, j, order] : expected)
    if (i > j) std::swap(i, j);
  std::vector<ChemicalBond> found = find_bonds(bare);
  std::ranges::sort(expected);
  std::ranges::sort(found);
  EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace molvolt
