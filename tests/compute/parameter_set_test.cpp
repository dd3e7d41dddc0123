// A copy of Amber's parameters can be extended, and preparation then uses what was added.
#include <stdexcept>

#include "compute/dynamics/forces.hpp"
#include "compute/prepare/mutation.hpp"
#include "compute/prepare/solvate.hpp"
#include "tests/compute/prepare_support.hpp"

namespace molvolt {
namespace {

// The numbers in these templates are made up, and plausible.
constexpr double kHydroxylLength = 0.97, kPeroxideLength = 1.45, kPeroxideAngle = 1.75;

ParameterSet with_peroxide() {
  ParameterSet set = amber_parameters();
  const int o = set.add_type({.name = "op", .mass = 16, .radius = 1.7, .depth = 0.2});
  const int h = set.type_index("HO");
  set.add_bond({o, o}, 300, kPeroxideLength);
  set.add_bond({h, o}, 550, kHydroxylLength);
  set.add_angle({h, o, o}, 60, kPeroxideAngle);
  set.add_torsion({h, o, o, h}, std::array{TorsionTerm{1.5, 2, 0}});
  set.add_template({.name = "PEO",
                    .atoms = {{"O1", o, 8, -0.4, {0, 0, 0}},
                              {"O2", o, 8, -0.4, {1.45, 0, 0}},
                              {"HO1", h, 1, 0.4, {-0.17, 0.95, 0}},
                              {"HO2", h, 1, 0.4, {1.62, 0, 0.95}}},
                    .bonds = {{0, 1, BondOrder::single}, {0, 2}, {1, 3}}});
  return set;
}

Structure villin_with_peroxide() {
  Structure structure = heavy_villin();
  const Vec3d at = std::ranges::max(structure.positions, {}, &Vec3d::x) + Vec3d{5, 0, 0};
  add_residue(structure, "PEO",
              {{{.name = "O1", .element = 8}, at}, {{.name = "O2", .element = 8}, at + Vec3d{1.45, 0, 0}}});
  return structure;
}

TEST(ParameterSets, AnAddedTemplateBringsItsChargesAndBondedTerms) {
  const Structure input = villin_with_peroxide();
  const std::string number = input.residues.back().number;
  const Structure prepared = prepare(input, {}, {}, with_peroxide());
  const Structure plain = prepare(input, {.ligand_charges = LigandCharges::none});
  EXPECT_EQ(plain.uncharged, 2);
  EXPECT_THAT(findings(plain, &PreparationReport::left_out), testing::HasSubstr("PEO"));
  EXPECT_EQ(amber_parameters().find("PEO"), nullptr);

  ASSERT_EQ(prepared.uncharged, 0);
  EXPECT_EQ(prepared.charged(), plain.charged() + 4);
  const int o1 = atom_index(prepared, number, "O1");
  EXPECT_EQ(prepared.atoms[o1].charge, -0.4);
  EXPECT_EQ(prepared.atoms[atom_index(prepared, number, "HO2")].charge, 0.4);
  EXPECT_NEAR(length(position(prepared, number, "HO1") - prepared.positions[o1]), kHydroxylLength, 1e-9);
  EXPECT_THAT(prepared.bonds, testing::Contains(ChemicalBond{o1, o1 + 1, BondOrder::single}));

  const Topology& with = prepared.topology.value();
  const Topology& without = plain.topology.value();
  EXPECT_EQ(with.bonds.size(), without.bonds.size() + 3);
  EXPECT_EQ(with.angles.size(), without.angles.size() + 2);
  EXPECT_EQ(with.torsions.size(), without.torsions.size() + 1);
  EXPECT_EQ(with.pairs14.size(), without.pairs14.size() + 1);
  EXPECT_EQ(std::ranges::count(with.bonds, kPeroxideLength, &Bond::length),
            std::ranges::count(without.bonds, kPeroxideLength, &Bond::length) + 1);
  EXPECT_EQ(with.angles.back().radians, kPeroxideAngle);
  EXPECT_EQ(with.torsions.back().height, 1.5);
  EXPECT_EQ(with.masses[o1], 16);
  EXPECT_EQ(force_field_obstacle(prepared), std::nullopt);
}

TEST(ParameterSets, MutationAndSolvationUseTheSetThatTheyAreGiven) {
  ParameterSet set = with_peroxide();
  const Structure prepared = prepare(villin_with_peroxide(), {}, {}, set);
  const std::vector<Mutation> mutations = parse_mutations(prepared, "D3A", set);
  EXPECT_EQ(mutate(prepared, mutations, set).structure.uncharged, 0);
  EXPECT_EQ(mutate(prepared, mutations).structure.uncharged, 2);

  Template water = *set.find("TP3");
  water.atoms[1].charge = water.atoms[2].charge = 0.41;
  water.atoms[0].charge = -0.82;
  set.add_template(water);
  EXPECT_EQ(solvate(prepared, {.padding = 5}, set).atoms.back().charge, 0.41);
}

TEST(ParameterSets, AnAddedAminoAcidNeedsNoTerminalVariants) {
  ParameterSet set = amber_parameters();
  Structure input =
      bare(*villin(), [](const Atom& atom, const Residue&) { return atom.element != 1 && atom.name != "OXT"; });
  Template added = *set.find("PHE");
  added.name = input.residues.back().name = "XPH";
  set.add_template(added);
  const Structure prepared = prepare(input, {}, {}, set);
  EXPECT_EQ(prepared.uncharged, 0);
  EXPECT_THAT(prepared.notes, testing::Contains(testing::HasSubstr("is not made a charged end")));
  EXPECT_EQ(force_field_obstacle(prepared), std::nullopt);
}

TEST(ParameterSets, AnAddedMoleculeOfOneHeavyAtomGetsItsHydrogens) {
  ParameterSet set = amber_parameters();
  const int h = set.type_index("H");
  set.add_template({.name = "NH4",
                    .atoms = {{"N", set.type_index("N3"), 7, -0.4, {0, 0, 0}},
                              {"H1", h, 1, 0.35, {0.6, 0.6, 0.6}},
                              {"H2", h, 1, 0.35, {0.6, -0.6, -0.6}},
                              {"H3", h, 1, 0.35, {-0.6, 0.6, -0.6}},
                              {"H4", h, 1, 0.35, {-0.6, -0.6, 0.6}}},
                    .bonds = {{0, 1}, {0, 2}, {0, 3}, {0, 4}}});
  Structure input{.frame_count = 1};
  add_residue(input, "NH4", {{{.name = "N", .element = 7}, {}}});
  const Structure prepared = prepare(input, {}, {}, set);
  ASSERT_EQ(prepared.charged(), 5);
  EXPECT_NEAR(length(centroid(prepared.positions)), 0, 1e-9);  // a regular tetrahedron about the nitrogen
}

TEST(ParameterSets, RefuseWhatCouldNotBeUsed) {
  ParameterSet set = amber_parameters();
  const int added = set.add_type({.name = "xx"});
  EXPECT_THROW(set.add_type({.name = "xx"}), std::invalid_argument);
  EXPECT_THROW(set.type_index("yy"), std::invalid_argument);
  EXPECT_THROW(set.add_template({.name = "XX", .atoms = {{"A", added + 1, 6}}}), std::invalid_argument);
  EXPECT_THROW(set.add_template({.name = "XX", .atoms = {{"A", added, 6}, {"B", added, 6}}, .bonds = {{0, 1}}}),
               std::invalid_argument);
  EXPECT_EQ(set.find("XX"), nullptr);
}

}  // namespace
}  // namespace molvolt
