// Where preparation puts the atoms that it adds.
#include <random>
#include <set>

#include "compute/dynamics/simulation.hpp"
#include "compute/topology/bonds.hpp"
#include "tests/compute/prepare_support.hpp"

namespace molvolt {
namespace {

// Between heavy atoms that are more than three bonds apart.
double closest_contact(const Structure& structure) {
  const Topology topology = structure.topology.value_or(Topology{});
  double closest = INFINITY;
  for (int i = 0; i < topology.atom_count(); ++i) {
    for (int j = i + 1; j < topology.atom_count(); ++j) {
      if (structure.atoms[i].element != 1 && structure.atoms[j].element != 1 &&
          !std::ranges::binary_search(topology.exclusions[i], j))
        closest = std::min(closest, length(structure.positions[i] - structure.positions[j]));
    }
  }
  return closest;
}

// The handedness of each atom with three heavy neighbours and a hydrogen, as a string of signs.
std::string handedness(const Structure& structure) {
  std::string signs;
  BondGraph graph = graph_of(find_bonds(structure), structure.atoms.size());
  for (std::size_t i = 0; i < graph.size(); ++i) {
    if (graph[i].size() != 4 ||
        std::erase_if(graph[i], [&](int other) { return structure.atoms[other].element == 1; }) != 1)
      continue;
    std::ranges::sort(graph[i]);
    const auto way = [&](int n) { return structure.positions[graph[i][n]] - structure.positions[i]; };
    signs += dot(cross(way(0), way(1)), way(2)) > 0 ? '+' : '-';
  }
  return signs;
}

TEST(Hydrogens, ThoseThatCannotTurnLieWhereAMinimisationPutsThem) {
  for (const char* name : {"peptides", "dna", "rna"}) {
    const Structure minimised = prepare(tleaps(name), {});
    const Structure rebuilt = prepare(bare(minimised, is_heavy), {});
    ASSERT_EQ(rebuilt.atoms.size(), minimised.atoms.size());
    const BondGraph graph = graph_of(rebuilt.bonds, rebuilt.atoms.size());
    for (int i = 0; i < std::ssize(graph); ++i) {
      if (rebuilt.atoms[i].element != 1) continue;
      const auto heavy =
          std::ranges::count_if(graph[graph[i][0]], [&](int other) { return rebuilt.atoms[other].element != 1; });
      double apart = INFINITY;  // tleap may swap the two of a CH2
      for (const int twin : graph[graph[i][0]])
        apart = std::min(apart, length(rebuilt.positions[i] - minimised.positions[twin]));
      if (heavy > 1) EXPECT_LT(apart, 0.35) << describe_atom(rebuilt, i);
    }
  }
}

TEST(Hydrogens, AHydroxylTurnsTowardsAnAcceptorAndAwayFromAMetal) {
  const Structure serine =
      bare(heavy_villin(), [](const Atom& atom, const Residue&) { return atom.residue == 13 || atom.residue == 14; });
  const Vec3d oxygen = position(serine, "15", "OG");
  const Vec3d axis = oxygen - position(serine, "15", "CB");
  const Vec3d aside = cross(axis, position(serine, "15", "CA") - oxygen);
  for (const double side : {-1.0, 1.0}) {
    const Vec3d way = axis * (0.4 / length(axis)) + aside * (side * 0.9 / length(aside));
    const auto distance_to = [&](const char* ion, std::uint8_t element, double apart) {
      Structure structure = serine;
      add_residue(structure, ion, {{{.name = ion, .element = element}, oxygen + way * apart}});
      return length(position(prepare(structure, {}), "15", "HG") - structure.positions.back());
    };
    EXPECT_LT(distance_to("CL", 17, 3.0), 2.25);
    EXPECT_GT(distance_to("MG", 12, 2.1), 2.6);
  }
}

TEST(Hydrogens, WaterHasTheShapeOfTip3pAndPointsAtAnAnion) {
  Structure structure{.source = "test"};
  add_residue(structure, "HOH", {{{.name = "O", .element = 8}, {0, 0, 0}}});
  add_residue(structure, "CL", {{{.name = "CL", .element = 17}, {1.8, -1.8, 1.8}}});
  const std::vector<Vec3d> at = prepare(structure, {.keep = Keep::all}).positions;
  EXPECT_NEAR(length(at[1]), 0.9572, 1e-6);
  EXPECT_NEAR(length(at[1] - at[2]), 1.5136, 1e-3);
  EXPECT_LT(std::min(length(at[1] - at[3]), length(at[2] - at[3])), 2.25);
}

TEST(HeavyAtoms, SideChainsGrowFromTheBackboneWithoutClashes) {
  const Structure dhfr = *open_document({.sample = &kSamples[1]}).molecule();
  const std::set<std::string> backbone{"N", "CA", "C", "O"};
  const Structure rebuilt =
      prepare(bare(dhfr, [&](const Atom& atom, const Residue&) { return backbone.contains(atom.name); }), {});
  ASSERT_EQ(rebuilt.atoms.size(), dhfr.atoms.size());
  EXPECT_GT(closest_contact(rebuilt), 2.0);
  EXPECT_EQ(handedness(rebuilt), handedness(dhfr));
}

TEST(HeavyAtoms, AnyAtomsMayBeMissingAndTheResultStillRuns) {
  CpuDevice cpu(2);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (const Structure& whole : {*villin(), prepare(tleaps("rna"), {})}) {
    const Structure rebuilt = prepare(
        bare(whole, [&](const Atom& atom,
                        const Residue&) { return atom.element != 1 && (random() % 8 != 0 || atom.name == "O2'"); }),
        {});
    ASSERT_EQ(rebuilt.atoms.size(), whole.atoms.size());
    EXPECT_EQ(rebuilt.bonds.size(), whole.bonds.size());
    EXPECT_EQ(handedness(rebuilt), handedness(whole));
    for (const auto& [i, j, order] : rebuilt.bonds)
      EXPECT_LT(length(rebuilt.positions[i] - rebuilt.positions[j]), 2.3) << describe_atom(rebuilt, i);
    Simulation simulation(cpu, rebuilt, {});
    simulation.minimise(300, [](double) { return true; });
    simulation.advance(100);
    EXPECT_LT(simulation.observe().observation.temperature, 400);
  }
}

TEST(Trajectory, AddedAtomsFollowThoseThatAreGiven) {
  struct Turned : Trajectory {
    static std::vector<Vec3d> turn(std::vector<Vec3d> positions) {
      for (Vec3d& at : positions) at = {at.y + 5, at.z, at.x};
      return positions;
    }
    std::vector<Vec3d> read(Index /*frame*/) override { return turn(heavy_villin().positions); }
  };
  Structure structure = heavy_villin();
  structure.frames = std::make_shared<Turned>();
  structure.frame_count = 2;
  const Structure prepared = prepare(structure, {});
  const std::vector<Vec3d> got = positions_in(prepared, 1);
  const std::vector<Vec3d> want = Turned::turn(prepared.positions);
  for (std::size_t i = 0; i < got.size(); ++i) ASSERT_LT(length(got[i] - want[i]), 1e-9);
}

}  // namespace
}  // namespace molvolt
