#include <molvolt/engine.hpp>

#include "tests/support.hpp"

namespace molvolt {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

api::Atoms ion_of_two_angstroms() {
  const std::array position{1.0, 2.0, 3.0};
  const double charge = -2, radius = 2;
  api::Atoms atoms(api::Array::view(position.data(), {1, 3}));
  atoms.set_numbers("charge", api::Array::view(&charge, {1}));
  atoms.set_numbers("radius", api::Array::view(&radius, {1}));
  return atoms;
}

class PublicEngine : public OnEachDevice {
 protected:
  api::Entry ion() { return engine_.open_atoms(ion_of_two_angstroms(), {{"backend", name_of(GetParam())}}); }
  api::Engine engine_;
};
ON_EACH_DEVICE(PublicEngine);

TEST_P(PublicEngine, GivesBornsEnergyAndCoulombsLaw) {
  const api::Result solved = engine_.run("solvation", ion(), {{"salt", 0}, {"inner_dielectric", 1}});
  EXPECT_NEAR(solved["solvation"].number(), -332.0637 * (1 - 1 / 78.5), 0.3);
  EXPECT_EQ(solved.table("residues").at(0)["charge"].number(), -2);
  EXPECT_EQ(solved.units("residues")["solvation"].text(), "kcal/mol");

  const std::array point{1.0F, 2.0F, 13.0F};
  const api::Result read =
      engine_.probe(ion(), api::Array::view(point.data(), {1, 3}), {{"model", "vacuum"}, {"units", "kcal/mol/e"}});
  EXPECT_NEAR(read.array("potential").to_vector().at(0), -33.20637 * 2, 1e-2);
  EXPECT_NEAR(read["frames"].at(0)["field"].at(0).at(2).number(), -3.320637 * 2, 1e-3);
}

TEST_P(PublicEngine, LeavesAMapOnItsDeviceWhereItOutlivesTheEngine) {
  const api::Arguments grid{{"model", "vacuum"}, {"origin", {1, 2, 8}}, {"shape", {2, 3, 6}}, {"spacing", 1}};
  const api::GridMap map = engine_.run("map", ion(), grid).map();
  engine_.run("map", ion(), {{"model", "debye"}});
  engine_ = {};
  EXPECT_EQ(map.device_values().gpu, GetParam() == Backend::cuda ? 0 : -1);
  EXPECT_THAT(map.values().shape, testing::ElementsAre(2, 3, 6));
  EXPECT_NEAR(map.values().to_vector().at(5), -2 * 560.459 / 10, 1e-2);
  EXPECT_EQ(map.device_values().to_vector(), map.values().to_vector());
}

TEST_P(PublicEngine, WorksOnAfterItIsCancelled) {
  const api::Entry entry = ion();
  const double expected = engine_.run("solvation", entry)["solvation"].number();
  engine_.on_progress([](const std::string&, double) { return false; });
  EXPECT_THROW(engine_.run("map", entry, {{"model", "pb"}}), api::Cancelled);
  engine_.on_progress({});
  EXPECT_EQ(engine_.run("solvation", entry)["solvation"].number(), expected);
}

TEST(PublicEngineErrors, AreTypedAndNameTheirCause) {
  api::Engine engine;
  const api::Entry villin = engine.open({});
  EXPECT_THAT([&] { engine.open({"none.pdb"}); }, ThrowsMessage<api::InputError>(HasSubstr("none.pdb")));
  EXPECT_THAT([&] { engine.open_text("mine.pqr", "ATOM 1 C ALA 1 0.0 0.0\n"); },
              ThrowsMessage<api::InputError>(testing::StartsWith("mine.pqr:1:")));
  EXPECT_THAT([&] { engine.run("mapp", villin); }, ThrowsMessage<api::UsageError>(HasSubstr("no command")));
  EXPECT_THAT([&] { engine.run("map", villin, {{"steps", 1}}); }, ThrowsMessage<api::UsageError>(HasSubstr("steps")));
  EXPECT_THAT([&] { engine.run("select", villin)["energy"]; }, ThrowsMessage<api::UsageError>(HasSubstr("only atoms")));
}

TEST(PublicEntry, IsOpenedAgainForOneCallOrForGood) {
  api::Engine engine;
  const api::Entry villin = engine.open({});
  const auto lysines = [&](const api::Entry& entry, api::Arguments arguments) {
    arguments.emplace_back("selection", "resname LYS and name CA");
    return engine.run("select", entry, arguments)["atoms"].size();
  };
  const api::Entry mutant = engine.reopen(villin, {{"mutate", "K7E"}});
  EXPECT_EQ(lysines(mutant, {{"mutate", "K24A"}}), 3);
  EXPECT_EQ(lysines(mutant, {}), 4);
  EXPECT_EQ(lysines(villin, {}), 5);
}

}  // namespace
}  // namespace molvolt
