#include <molvolt/molvolt.hpp>

#include "compute/io/file_set.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

constexpr double kBjerrumInVacuum = 560.459;  // k / (k_B × 298.15 K), in Å

TEST(Library, GivesCoulombsLawOnAGridAtPointsAndInAFile) {
  const api::Molecule ion{{{{1, 2, 3}, -2, 8}}};
  const api::Options options{.model = api::Model::vacuum, .spacing = 2, .padding = 4};
  const api::Map map = api::compute_map(ion, options);
  const double corner = std::hypot(map.origin[0] - 1, map.origin[1] - 2, map.origin[2] - 3);
  EXPECT_NEAR(map.values.at(0), -2 * kBjerrumInVacuum / corner, 1e-2);
  EXPECT_EQ(map.options.method, api::Method::direct);

  const api::Reading reading = api::probe(ion, {{1, 2, 13}}, options).at(0);
  EXPECT_NEAR(reading.potential, -2 * kBjerrumInVacuum / 10, 1e-2);
  EXPECT_NEAR(reading.field[2], -2 * kBjerrumInVacuum / 100, 1e-3);

  const auto path = scratch_file("ion.cube", "");
  api::write_map(path, map, ion);
  Structure atoms;
  EXPECT_NEAR(read_map(path, std::nullopt, atoms).values.at(0), -2 * 332.0637 / corner, 1e-2);
}

TEST(Library, GivesBornsIonAndTheDebyeHuckelPotential) {
  const api::Molecule ion{{{{1, 2, 3}, -2, 8}}};
  const api::Boundary boundary{.radii = {3}, .inner_dielectric = 1};
  EXPECT_NEAR(api::solvation(ion, boundary, {.salt_molar = 0}).solvation, 332.0637 * 4 / 6 * (1 / 78.5 - 1), 0.5);

  const auto exact = [](double r) {  // the Debye length is 7.855 Å, and the salt begins at 5 Å
    return -2 * kBjerrumInVacuum / 78.5 * std::exp((5 - r) / 7.855) / (1 + 5 / 7.855) / r;
  };
  EXPECT_NEAR(api::probe_pb(ion, boundary, {{1, 2, 13}}).at(0).potential / exact(10), 1, 0.01);
  const api::Map map = api::compute_pb_map(ion, boundary, {.padding = 6});
  EXPECT_NEAR(map.values.at(0) / exact(std::hypot(map.origin[0] - 1, map.origin[1] - 2, map.origin[2] - 3)), 1, 0.01);
  EXPECT_EQ(map.options.model, api::Model::pb);

  // With no boundary, oxygen has mbondi2's radius.
  EXPECT_EQ(api::probe(ion, {{1, 2, 13}}, {.model = api::Model::pb}).at(0).potential,
            api::probe_pb(ion, {.radii = {1.5}}, {{1, 2, 13}}).at(0).potential);
  EXPECT_REFUSAL(api::solvation(ion, {.radii = {1, 2}}), "2 radii for 1 atoms");
}

TEST(Library, PreparesABareFileAndSaysSo) {
  const api::Molecule dna = api::read_molecule({"tests/data/dna.pdb.gz"});
  double charge = 0;
  for (const api::Atom& atom : dna.atoms) charge += atom.charge;
  EXPECT_NEAR(charge, -6, 1e-3);  // a charge on each phosphate
  EXPECT_THAT(dna.notes, testing::Contains(testing::HasSubstr("prepared")));
}

TEST(Library, RefusesWhatMakesNoSense) {
  const api::Molecule ion{{{{0, 0, 0}, 1}}};
  EXPECT_REFUSAL(api::read_molecule({"absent.pqr"}), "cannot be opened");
  EXPECT_REFUSAL(api::compute_map({}), "number of atoms");
  EXPECT_REFUSAL(api::compute_map(ion, {.spacing = -1}), "spacing");
  EXPECT_REFUSAL(api::compute_map({{{{0, 0, 0}, NAN}}}), "a charge");
  EXPECT_REFUSAL(api::write_map(scratch_file("a.dx", ""), {{2, 2, 2}}, ion), "do not fill");
}

}  // namespace
}  // namespace molvolt
