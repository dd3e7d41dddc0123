#include "compute/topology/selection.hpp"

#include "compute/io/file_set.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

using testing::ElementsAre;

// Along x, 4 Å apart.
const Structure& row() {
  static const Structure structure = read_files(std::array{scratch_file("row.pqr",
                                                                        "ATOM 1 N ALA A -1 0.0 0.0 0.0 0.1 1.5\n"
                                                                        "ATOM 2 CA ALA A -1 4.0 0.0 0.0 0.1 1.5\n"
                                                                        "ATOM 3 CB ALA A -1 8.0 0.0 0.0 0.1 1.5\n"
                                                                        "ATOM 4 CA HIE A 10 12.0 0.0 0.0 0.1 1.5\n"
                                                                        "ATOM 5 CA LYS B 10A 16.0 0.0 0.0 0.1 1.5\n"
                                                                        "ATOM 6 O HOH B 40 20.0 0.0 0.0 0.1 1.5\n")});
  return structure;
}

std::vector<int> chosen(const std::string& text) { return atoms_in(select_atoms(row(), text)); }

TEST(Selections, PropertiesTakeListsRangesAndPatterns) {
  EXPECT_THAT(chosen("chain A and resid 10-40"), ElementsAre(3));
  for (const char* text : {"resid 10-40", "RESID 10 to 40", "resi 10:40", "resid 10, 40", "\tresid 10 - 40 "})
    EXPECT_THAT(chosen(text), ElementsAre(3, 4, 5)) << text;
  EXPECT_THAT(chosen("resid -1"), ElementsAre(0, 1, 2));
  EXPECT_THAT(chosen("resid 10a"), ElementsAre(4));
  EXPECT_THAT(chosen("resname his lys"), ElementsAre(3, 4));
  EXPECT_THAT(chosen("name C*"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(chosen("water"), ElementsAre(5));
}

TEST(Selections, NotAndWithinBindTighterThanAndWhichBindsTighterThanOr) {
  EXPECT_THAT(chosen("name N or name CA and chain B"), ElementsAre(0, 4));
  EXPECT_THAT(chosen("(name N or name CA) and chain B"), ElementsAre(4));
  EXPECT_THAT(chosen("not chain A and name CA"), ElementsAre(4));
  EXPECT_THAT(chosen("within 5 of resname HIE and not resname HIE"), ElementsAre(2, 4));
  EXPECT_THAT(chosen("byres within 4 of atom 4"), ElementsAre(0, 1, 2, 3, 4));
}

TEST(Selections, AMistakeIsMarkedAtItsPlace) {
  const std::vector<std::pair<std::string, std::size_t>> mistakes{
      {"chain A and resnam LYS", 12}, {"resid 40-10", 6},      {"(chain A", 8},
      {"within five of all", 7},      {"chain A resid 10", 8}, {"name CA and", 11}};
  for (const auto& [text, place] : mistakes)
    EXPECT_THAT([&] { chosen(text); },
                testing::Throws<SelectionError>(testing::Property(&SelectionError::place, place)))
        << text;
  EXPECT_REFUSAL(chosen("resid x"), "\n  resid x\n        ^");
  EXPECT_REFUSAL(select_some(row(), "chain Z"), "no atom");
  EXPECT_REFUSAL(chosen(std::string(1000, '(')), "nested");
}

}  // namespace
}  // namespace molvolt
