// A bond keeps its order for as long as it lasts, however the atoms are renumbered.
#include <map>

#include "compute/analysis/counterparts.hpp"
#include "compute/prepare/assembly.hpp"
#include "compute/prepare/mutation.hpp"
#include "compute/prepare/solvate.hpp"
#include "compute/topology/bonds.hpp"
#include "tests/compute/prepare_support.hpp"

namespace molvolt {
namespace {

using KnownOrders = std::map<std::string, BondOrder>;

// By names such as "12 C-O": the first atom's residue, and the two atoms in alphabetical order.
KnownOrders known_orders(const Structure& structure) {
  KnownOrders orders;
  for (const auto& [i, j, order] : structure.bonds) {
    const auto [a, b] = std::ranges::minmax(structure.atoms[i], structure.atoms[j], {}, &Atom::name);
    if (order != BondOrder::unknown)
      orders[place_of(structure.residues[a.residue]) + " " + a.name + "-" + b.name] = order;
  }
  return orders;
}

// Residue 3 is an aspartate.
Structure villin_with_orders() {
  Structure structure = heavy_villin();
  const auto bond = [&](const char* number, const char* a, const char* b, BondOrder order) {
    structure.bonds.push_back({atom_index(structure, number, a), atom_index(structure, number, b), order});
  };
  bond("3", "O", "C", BondOrder::double_);
  bond("3", "CB", "CG", BondOrder::single);
  bond("30", "C", "O", BondOrder::double_);
  return structure;
}

KnownOrders villin_orders() {
  return {{"3 C-O", BondOrder::double_}, {"3 CB-CG", BondOrder::single}, {"30 C-O", BondOrder::double_}};
}

// Its hydrogen comes first, and an ion before that, so that its atoms are numbered anew.
constexpr const char* kCyanide = R"(@<TRIPOS>MOLECULE
cyanide
 4 2
SMALL
USER_CHARGES
@<TRIPOS>ATOM
 1 NA 40.00 9.0 0.0 Na  1 NA   1.0
 2 H1 38.94 0.0 0.0 H   2 HCN  0.2
 3 N1 41.16 0.0 0.0 N.1 2 HCN  -0.3
 4 C1 40.00 0.0 0.0 C.1 2 HCN  0.1
@<TRIPOS>BOND
 1 4 3 3
 2 2 4 1
)";

TEST(BondOrders, AreUnknownFromDistancesTopologiesAndAmbersTemplates) {
  Structure by_distance = heavy_villin();
  by_distance.bonds = find_bonds(by_distance);
  for (const Structure& structure : {by_distance, *villin(), prepare(heavy_villin(), {})}) {
    EXPECT_FALSE(structure.bonds.empty());
    EXPECT_EQ(known_orders(structure), KnownOrders{});
  }
}

TEST(BondOrders, ComeWithALigandsFile) {
  const Structure file = read_files(std::array{scratch_file("cyanide.mol2", kCyanide)});
  Structure complex = heavy_villin();
  add_residue(complex, "NA", {{{.name = "NA", .element = 11}, {-40, 0, 0}}});
  add_residue(complex, "HCN",
              {{{.name = "C", .element = 6}, {-50, 0, 0}}, {{.name = "N", .element = 7}, {-50, 1.16, 0}}});
  const std::string place = complex.residues.back().number;
  const KnownOrders expected{{place + " C1-N1", BondOrder::triple}, {place + " C1-H1", BondOrder::single}};
  EXPECT_EQ(known_orders(prepare(complex, {}, {&file, 1})), expected);
}

TEST(BondOrders, AreInEachCopyOfAnAssembly) {
  Structure structure = villin_with_orders();
  for (Residue& residue : structure.residues) residue.chain = residue.number.size() == 1 ? "A" : "B";
  const std::array<Vec3d, 3> unturned{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  structure.assemblies = {
      {"1", {{{"B"}, {}, unturned, {}}, {{"B"}, {}, unturned, {60, 0, 0}}, {{"A"}, {}, unturned, {}}}}};
  const KnownOrders expected{{"A:3 C-O", BondOrder::double_},
                             {"A:3 CB-CG", BondOrder::single},
                             {"B:30 C-O", BondOrder::double_},
                             {"B-2:30 C-O", BondOrder::double_}};
  EXPECT_EQ(known_orders(build_assembly(structure, "1")), expected);
  EXPECT_EQ(known_orders(prepare(structure, {.assembly = "1"})), expected);
}

TEST(BondOrders, SurvivePreparationSolvationAndIons) {
  const Structure prepared = prepare(villin_with_orders(), {});
  EXPECT_EQ(known_orders(prepared), villin_orders());
  EXPECT_EQ(known_orders(solvate(prepared, {.padding = 5})), villin_orders());
  EXPECT_EQ(known_orders(*with_ions(prepared, prepared_ion("CL"), 2).structure), villin_orders());
}

TEST(BondOrders, SurviveAMutationOutsideTheSideChain) {
  const Structure prepared = prepare(villin_with_orders(), {});
  const std::vector<Mutation> mutations = parse_mutations(prepared, "D3L");
  const Mutant mutant = mutate(prepared, mutations);
  KnownOrders expected = villin_orders();
  expected.erase("3 CB-CG");  // leucine's is another bond of that name
  EXPECT_EQ(known_orders(mutant.structure), expected);
  const Graft graft{mutations[0].residue, mutant.residues[0]};
  EXPECT_EQ(known_orders(*grafted(prepared, mutant.structure, {&graft, 1}).structure), expected);
}

}  // namespace
}  // namespace molvolt
