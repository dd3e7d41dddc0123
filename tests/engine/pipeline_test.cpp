#include <fstream>
#include <nlohmann/json.hpp>
#include <numbers>

#include "compute/analysis/counterparts.hpp"
#include "compute/analysis/secondary_structure.hpp"
#include "compute/analysis/superpose.hpp"
#include "compute/prepare/mutation.hpp"
#include "compute/topology/selection.hpp"
#include "engine/pipeline/analysis_pipeline.hpp"
#include "tests/compute/prepare_support.hpp"

namespace molvolt {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kCarbon = 1.7;  // Bondi's radius

Molecule carbons(const std::vector<std::pair<Vec3d, double>>& charges) {
  Structure structure{.frame_count = 1, .has_charges = true};
  for (const auto& [at, charge] : charges)
    add_residue(structure, "UNK", {{{.name = "C", .element = 6, .charge = charge}, at}});
  return std::make_shared<const Structure>(std::move(structure));
}

Grid cube(Index points, double spacing) {
  const double corner = -spacing * static_cast<double>(points - 1) / 2;
  return {{points, points, points}, {corner, corner, corner}, {spacing, spacing, spacing}};
}

// Coulomb's law, written out.
double coulomb(std::span<const PointCharge> atoms, const Vec3d& at) {
  double sum = 0;
  for (const PointCharge& atom : atoms) sum += kCoulomb * atom.charge / length(at - atom.position().as<double>());
  return sum;
}

class Pipeline : public OnEachDevice {
 protected:
  void TearDown() override {
    read_ = {};
    pipeline_.reset();
  }

  const Measures& analyse(const Molecule& molecule, const AnalysisRequest& wanted, const Grid& grid = cube(2, 1)) {
    pipeline_ = std::make_unique<AnalysisPipeline>(device(), molecule);
    frames_ = pipeline_->run({}, {grid, {.model = Model::vacuum}, with_defaults(device().fastest_kernel())}, wanted, {},
                             [](double) { return true; });
    read_ = pipeline_->maker(0, wanted).keep(frames_[0]);
    return *frames_[0].measures;
  }

  template <class Element>
  std::vector<Element> part(RenderPart which) const {
    return read_part<Element>(frames_[0], read_, which);
  }

  SurfaceTables surface_of(const Molecule& molecule, double spacing = SurfaceSettings{}.spacing, double level = 1) {
    return analyse(molecule, {.surface = SurfaceSettings{.spacing = spacing}, .patch_level = level})
        .tables.value_or(SurfaceTables{});
  }

 private:
  std::unique_ptr<AnalysisPipeline> pipeline_;
  std::vector<RenderData> frames_;
  PartReader read_;
};
ON_EACH_DEVICE(Pipeline);

TEST_P(Pipeline, ALargeSurfaceIsRoughOnlyWhileThatIsAllowed) {
  AnalysisPipeline pipeline(device(), villin());
  const FieldTask task{cube(2, 1), {.model = Model::vacuum}, with_defaults(device().fastest_kernel())};
  AnalysisRequest wanted{.surface = SurfaceSettings{}};
  wanted.rough_triangles = 10'000;
  const auto made = [&](bool allows_rough) {
    wanted.allows_rough_surface = allows_rough;
    const RenderData data = pipeline.run({}, task, wanted, {}, ignore_progress)[0];
    return std::pair(data.has_rough_surface, data.surface.triangles);
  };
  const auto full = made(false), rough = made(true);
  EXPECT_FALSE(full.first);
  EXPECT_TRUE(rough.first);
  EXPECT_LT(3 * rough.second, full.second);  // twice the spacing
  EXPECT_EQ(made(false), full);
  wanted.patch_level = 1;  // tables are of the full surface
  EXPECT_EQ(made(true), full);
}

// Flat triangles of side h fall short of a sphere by about (h/r)²/6.
TEST_P(Pipeline, ASphereHasItsAreaAndThePotentialOutsideIt) {
  const SurfaceTables tables = surface_of(carbons({{{}, 1}}), 0.2);
  EXPECT_NEAR(tables.area / (4 * kPi * kCarbon * kCarbon), 1, 0.005);
  ASSERT_EQ(tables.patches.size(), 1);
  EXPECT_NEAR(tables.patches[0].area / tables.area, 1, 1e-6);
  EXPECT_NEAR(tables.patches[0].mean / (kCoulomb / (kCarbon + 1.4)), 1, 0.002);
}

// Two caps, and the part of a torus that the probe sweeps between them.
TEST_P(Pipeline, TwoSpheresAreJoinedByTheProbesTorus) {
  constexpr double kProbe = 1.4, kGrown = kCarbon + kProbe;
  for (const double distance : {1.5, 3.0, 4.6}) {
    const double angle = std::asin(distance / 2 / kGrown);
    const double exact = 4 * kPi *
                         (kCarbon * kCarbon * (1 + std::sin(angle)) +
                          kProbe * (kGrown * std::cos(angle) * angle - kProbe * std::sin(angle)));
    const SurfaceTables tables = surface_of(carbons({{{}, 1}, {Vec3d{0.6, 0.48, 0.64} * distance, -1}}), 0.2);
    EXPECT_NEAR(tables.area / exact, 1, 0.005) << distance;
    ASSERT_EQ(tables.patches.size(), 2);
    EXPECT_NEAR(tables.patches[0].area / tables.patches[1].area, 1, 0.02);
    EXPECT_EQ(tables.patches[0].residues[0], 0);
    EXPECT_NEAR(tables.residues[0].mean / tables.residues[1].mean, -1, 0.02);
  }
}

TEST_P(Pipeline, AProteinsAreaIsWithinTwoPercentOfMolsurfs) {
  const auto areas = nlohmann::json::parse(std::ifstream("tests/data/molsurf_areas.json"));
  EXPECT_NEAR(surface_of(villin()).area / areas["villin"].get<double>(), 1, 0.02);
  const SurfaceTables dhfr = surface_of(open_document({.sample = &kSamples[1]}).molecule());
  EXPECT_NEAR(dhfr.area / areas["dhfr"].get<double>(), 1, 0.02);
  double of_residues = 0;
  for (const Region& region : dhfr.residues) of_residues += region.area;
  EXPECT_NEAR(of_residues / dhfr.area, 1, 1e-6);
}

TEST_P(Pipeline, TheSurfaceHasCoulombsPotentialAtItsOffset) {
  const Measures& measures = analyse(villin(), {.surface = SurfaceSettings{.offset = 2}});
  const std::vector<SurfaceVertex> vertices = part<SurfaceVertex>(kSurfaceVerticesPart);
  for (std::size_t n = 0; n < vertices.size(); n += 97) {
    const Vec3d at = vertices[n].outside(2).as<double>();
    const bool clear = std::ranges::all_of(
        *measures.atoms, [&](const PointCharge& atom) { return length(at - atom.position().as<double>()) > 1; });
    if (clear) ASSERT_NEAR(vertices[n].potential, coulomb(*measures.atoms, at), 0.01);  // of terms up to 300
  }
}

// For charges on an axis, Σ q cos θ is the flux through a cap, so it is the same all along a line.
TEST_P(Pipeline, ADipolesLinesKeepTheirFluxAndRunDownhill) {
  analyse(carbons({{{-4, 0, 0}, 1}, {{4, 0, 0}, -1}}), {.lines = 60}, cube(121, 0.25));
  const std::vector<LinePoint> points = part<LinePoint>(kLinesPart);
  ASSERT_EQ(std::ssize(points), 60 * kLinePoints);
  const auto flux = [](const Vec3f& at) {
    return (at.x + 4) / length(at - Vec3f{-4, 0, 0}) - (at.x - 4) / length(at - Vec3f{4, 0, 0});
  };
  int joining = 0;
  for (Index first = 0; first < std::ssize(points); first += kLinePoints) {
    const std::span line = std::span(points).subspan(first, kLinePoints);
    for (const LinePoint& point : line)
      ASSERT_NEAR(flux(point.position), flux(line[kLinePoints / 2].position), 0.02);  // of a range of 2
    EXPECT_TRUE(std::ranges::is_sorted(line, std::greater{}, &LinePoint::potential));
    joining += length(line.front().position - Vec3f{-4, 0, 0}) < kCarbon &&
                       length(line.back().position - Vec3f{4, 0, 0}) < kCarbon
                   ? 1
                   : 0;
  }
  EXPECT_GT(joining, 10);
}

TEST_P(Pipeline, ResiduesSharesSumToTheProbe) {
  const Vec3d point = centre_of(*villin()) + Vec3d{14, -9, 11};
  const Measures& measures = analyse(villin(), {.probes = {{.point = point}}});
  const ProbeResult& result = measures.probes[0];
  ASSERT_EQ(result.shares.size(), villin()->residues.size());
  Reading sum{};
  for (const Reading& share : result.shares) sum = {sum.potential + share.potential, sum.field + share.field};
  EXPECT_NEAR(sum.potential, result.reading.potential, 1e-9);
  EXPECT_NEAR(sum.potential, coulomb(*measures.atoms, result.position), 1e-3);
  const Vec3d step{0, 1e-3, 0};
  EXPECT_NEAR(
      sum.field.y,
      (coulomb(*measures.atoms, result.position - step) - coulomb(*measures.atoms, result.position + step)) / 2e-3,
      1e-3);
  const auto in_first = std::ranges::count(villin()->atoms, 0, &Atom::residue);
  EXPECT_NEAR(result.shares[0].potential, coulomb(std::span(*measures.atoms).first(in_first), result.position), 1e-3);
}

TEST_P(Pipeline, ABondsProbeFeelsOnlyOtherResiduesAndProjectsTheirField) {
  const Measures& measures =
      analyse(carbons({{{0, 0, 0}, 0.5}, {{1, 0, 0}, -0.5}, {{-2.5, 4, 0}, 1}}), {.probes = {{{0, 1}}}});
  const ProbeResult& result = measures.probes[0];
  EXPECT_NEAR(result.reading.potential, kCoulomb / 5, 1e-3);
  EXPECT_NEAR(result.along(result.reading.field), kCoulomb / 25 * 0.6, 1e-3);
  EXPECT_NEAR(kCoulomb * kMegavoltsPerCmPerKcal, 1439.96, 0.1);  // e/(4π ε0) is 14.3996 V Å
}

TEST_P(Pipeline, TheMeanMapIsTheMeanOfTheMaps) {
  const Molecule ensemble = open_document({.files = {"tests/data/rna.prmtop.gz", "tests/data/rna.dcd"}}).molecule();
  const Grid grid{{5, 4, 3}, {40, -30, 20}, {3, 3, 3}};
  analyse(ensemble, {.statistic = Statistic::mean}, grid);
  const std::vector<float> mean = part<float>(kValuesPart);
  analyse(ensemble, {.statistic = Statistic::deviation}, grid);
  const std::vector<float> deviation = part<float>(kValuesPart);
  for (Index at = 0; at < grid.points(); ++at) {
    std::array<double, 3> values{};
    for (int frame = 0; frame < 3; ++frame)
      values[frame] =
          coulomb(charges_from(centre_of(*ensemble), *ensemble, positions_in(*ensemble, frame)), grid.point(at));
    const double middle = (values[0] + values[1] + values[2]) / 3;
    EXPECT_NEAR(mean[at], middle, 1e-3);
    EXPECT_NEAR(deviation[at], std::hypot(values[0] - middle, values[1] - middle, values[2] - middle) / std::sqrt(3.0),
                1e-3);
  }
  // The frames differ only by a shift.
  analyse(ensemble, {.statistic = Statistic::deviation, .aligned = select_some(*ensemble, "name P")}, grid);
  EXPECT_LT(std::ranges::max(part<float>(kValuesPart)), 1e-3);
}

TEST_P(Pipeline, EachIonGoesToTheFloat64ExtremeOfWhatIsThereAlready) {
  const Grid grid = cube(24, 2);
  const auto ions = std::make_shared<const Counterpart>(with_ions(*villin(), prepared_ion("CL"), 3));
  const Measures& measures = analyse(villin(), {.other = ions}, grid);
  std::vector<PointCharge> atoms = *measures.atoms;
  ASSERT_EQ(measures.ions.size(), 3);
  for (int n = 0; n < 3; ++n) {
    std::pair<double, Index> best{INFINITY, 0};
    for (Index at = 0; at < grid.points(); ++at) {
      if (std::ranges::all_of(atoms, [&](const PointCharge& atom) {
            return length(grid.point(at) - atom.position().as<double>()) >= 5;
          }))
        best = std::min(best, {-coulomb(atoms, grid.point(at)), at});
    }
    EXPECT_EQ(measures.ions[n], grid.point(best.second));
    EXPECT_NEAR(measures.ion_energies[n], best.first, 1e-3);
    atoms.push_back(point_charge(grid.point(best.second), -1));
  }
}

TEST_P(Pipeline, TheDifferenceIsTheFieldOfTheChargesSwitchedOff) {
  Counterpart other = same_atoms(villin());
  other.charged = select_some(*villin(), "not resid 1");
  const Grid grid{{3, 3, 3}, {20, 20, 20}, {2, 2, 2}};
  const Measures& measures =
      analyse(villin(), {.other = std::make_shared<const Counterpart>(other), .view = View::difference}, grid);
  const std::span first = std::span(*measures.atoms).first(std::ranges::count(*other.charged, false));
  const std::vector<float> values = part<float>(kValuesPart);
  for (Index at = 0; at < grid.points(); ++at) EXPECT_NEAR(values[at], -coulomb(first, grid.point(at)), 1e-3);
}

TEST_P(Pipeline, AMapAtHalfStrengthHasAHodgkinIndexOfFourFifths) {
  Counterpart other = same_atoms(villin());
  other.potential = {.model = Model::vacuum, .dielectric = 2};
  const Similarity found = analyse(villin(), {.other = std::make_shared<const Counterpart>(other)}, cube(30, 1.5))
                               .similarity.value_or(Similarity{});
  EXPECT_NEAR(found.hodgkin, 0.8, 1e-5);
  EXPECT_NEAR(found.carbo, 1, 1e-5);
}

TEST_P(Pipeline, TheHistogramCountsTheMap) {
  const Histogram histogram =
      analyse(carbons({{{}, -1}}), {.histogram = true}, cube(60, 0.5)).histogram.value_or(Histogram{});
  double beyond = 0;  // 10^1.5 kcal/(mol e), which is a ball
  for (int bin = 36; bin < Histogram::kBins; ++bin) beyond += histogram.negative[bin];
  EXPECT_NEAR(beyond, 4 * kPi / 3 * std::pow(kCoulomb / std::pow(10, 1.5) / 30, 3), 0.01);
  EXPECT_EQ(std::ranges::max(histogram.positive), 0);
}

TEST(Counterparts, ATurnedCopyIsLaidBackOnTheMolecule) {
  Structure turned = *villin();
  for (Vec3d& at : turned.positions)
    at = Vec3d{0.6 * at.y + 0.8 * at.z, 0.6 * at.z - 0.8 * at.y, at.x} + Vec3d{30, -7, 2};
  const std::vector<bool> all = select_atoms(*villin(), "all");
  const std::vector<PointCharge> atoms = centred_charges(*villin());
  const std::vector<PointCharge> laid = follow(superposed(*villin(), &all, turned), atoms);
  for (std::size_t i = 0; i < atoms.size(); ++i) ASSERT_LT(length(laid[i].position() - atoms[i].position()), 1e-3);
}

TEST(Counterparts, AMutationChangesTheChargeAndMovesNothingElse) {
  const std::vector<int> lysines = atoms_in(select_atoms(*villin(), "resname LYS and name CA"));
  const int residue = villin()->atoms[lysines[0]].residue;
  const std::string number = villin()->residues[residue].number;
  const Mutant mutant = mutate(*villin(), parse_mutations(*villin(), "k" + number + "e"));
  const Counterpart other = grafted(*villin(), mutant.structure, std::array{Graft{residue, mutant.residues[0]}});
  EXPECT_NEAR(net_charge(*other.structure), net_charge(*villin()) - 2, 1e-4);
  EXPECT_NEAR(length(position(*other.structure, number, "OE1") - position(*other.structure, number, "CD")), 1.25, 0.05);
  for (std::size_t i = 0; i < other.sources.size(); ++i)
    if (other.structure->atoms[i].residue != residue)
      ASSERT_EQ(other.structure->positions[i], villin()->positions.at(other.sources[i]));
  EXPECT_REFUSAL(parse_mutations(*villin(), "W" + number + "E"), "LYS");
}

// McKnight, Matsudaira and Kim (1997) found three helices in it, and no strand.
TEST(Folds, VillinHasThreeHelices) {
  const std::vector<Fold> folds = secondary_structure(*villin());
  int helices = 0;
  for (std::size_t r = 1; r < folds.size(); ++r)
    helices += folds[r] == Fold::helix && folds[r - 1] != Fold::helix ? 1 : 0;
  EXPECT_EQ(helices, 3);
  EXPECT_EQ(std::ranges::count(folds, Fold::strand), 0);
}

}  // namespace
}  // namespace molvolt
