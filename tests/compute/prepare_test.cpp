// What preparation decides. prepare_geometry_test.cpp has where it puts atoms.
#include <map>

#include "compute/dynamics/simulation.hpp"
#include "compute/prepare/states.hpp"
#include "tests/compute/prepare_support.hpp"

namespace molvolt {
namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr double kVillinCharge = 2;

TEST(Prepare, ABarePdbHasTheEnergyOfTleapsTopology) {
  CpuDevice cpu(1);
  for (const std::string name : {"peptides", "dna", "rna"}) {
    const Structure ours = prepare(tleaps(name), {.keep = Keep::all});
    const Structure theirs = read_files(
        std::array<std::filesystem::path, 2>{"tests/data/" + name + ".prmtop.gz", "tests/data/" + name + ".pdb.gz"});
    ASSERT_EQ(ours.positions, theirs.positions);
    const Energy got = evaluate_forces(cpu, ours, {}).energy;
    const Energy want = evaluate_forces(cpu, theirs, {}).energy;
    for (const auto term : {&Energy::bond, &Energy::angle, &Energy::nonbonded, &Energy::gb})
      EXPECT_NEAR(got.*term, want.*term, 1e-5 * std::abs(want.*term)) << name;
    // tleap's order of an improper's atoms depends on what it has built before.
    EXPECT_NEAR(got.torsion, want.torsion, 1e-3 * want.torsion) << name;
  }
}

std::map<std::string, double> charges_of(const Structure& structure) {
  std::map<std::string, double> charges;
  for (const Atom& atom : structure.atoms) charges[std::to_string(atom.residue) + atom.name] = atom.charge;
  return charges;
}

TEST(Prepare, CharmmAndOldPdbNamesGiveTheSameCharges) {
  const std::map<std::string, std::string> names{
      {"HID", "HSD"}, {"HIE", "HSE"},  {"HIP", "HSP"}, {"ASH", "ASPP"}, {"GLH", "GLUP"}, {"LYN", "LSN"}, {"CYX", "CYS"},
      {"MET", "mse"}, {"DA", "ADE"},   {"DC5", "CYT"}, {"DG", "G"},     {"DT", "THY"},   {"U", "URA"},   {"G", "GUA"},
      {"C3", "RC3"},  {"WAT", "TIP3"}, {"H", "HN"},    {"H1", "HT1"},   {"HB3", "HB1"},  {"HG2", "1HG"}, {"OXT", "OT2"},
      {"OP1", "O1P"}, {"C7", "C5M"},   {"C1'", "C1*"}, {"SD", "SE"}};
  for (const char* name : {"peptides", "dna", "rna"}) {
    Structure renamed = tleaps(name);
    for (Residue& residue : renamed.residues)
      if (names.contains(residue.name)) residue.name = names.at(residue.name);
    for (Atom& atom : renamed.atoms)
      if (names.contains(atom.name)) atom.name = names.at(atom.name);
    const Structure prepared = prepare(renamed, {.keep = Keep::all});
    EXPECT_EQ(charges_of(prepared), charges_of(prepare(tleaps(name), {.keep = Keep::all}))) << name;
    EXPECT_THAT(summary_of(prepared, prepared.report.value_or(PreparationReport{})),
                HasSubstr("0 heavy atoms and 0 hydrogens"))
        << name;
  }
}

TEST(Prepare, TheEndsOfAGapAreNeutralAndThoseOfChainsAreCharged) {
  Structure holed = bare(*villin(), [](const Atom& atom, const Residue& residue) {
    return atom.element != 1 && residue.number != "17" && residue.number != "18";
  });
  const Structure gapped = prepare(holed, {});
  EXPECT_EQ(atom_index(gapped, "16", "OXT"), -1);
  EXPECT_EQ(atom_index(gapped, "19", "H3"), -1);
  EXPECT_THAT(findings(gapped, &PreparationReport::changed), HasSubstr("16: a gap follows"));
  EXPECT_FALSE(dynamics_obstacle(gapped, {}));

  for (std::size_t r = 18; r < holed.residues.size(); ++r) holed.residues[r].chain = "B";
  const Structure split = prepare(holed, {});
  EXPECT_GE(atom_index(split, "16", "OXT"), 0);
  EXPECT_GE(atom_index(split, "19", "H3"), 0);
  for (const Structure* structure : {&gapped, &split}) EXPECT_NEAR(net_charge(*structure), kVillinCharge, 1e-3);
}

TEST(Prepare, AFivePrimePhosphateIsLeftOutAndNamed) {
  const Structure strand = bare(tleaps("dna"), [](const Atom& atom, const Residue&) {
    return atom.element != 1 && atom.residue > 0 && atom.residue < 6;
  });
  const Structure prepared = prepare(strand, {});
  EXPECT_NEAR(net_charge(prepared), -4, 1e-3);
  EXPECT_EQ(prepared.uncharged, 3);
  EXPECT_THAT(findings(prepared, &PreparationReport::left_out), HasSubstr("DA 2: only its 5' phosphate"));
}

TEST(Prepare, AStrandMayStartWithABarePhosphateAndAChainEndInATrace) {
  const auto from_phosphate = [](const Atom& atom, const Residue&) {
    return atom.residue == 1 ? atom.name == "P" : atom.residue > 1 && atom.residue < 6;
  };
  EXPECT_NEAR(net_charge(prepare(bare(tleaps("dna"), from_phosphate), {})), -3, 1e-3);
  const Structure traced = prepare(
      bare(heavy_villin(), [](const Atom& atom, const Residue&) { return atom.residue < 31 || atom.name == "CA"; }),
      {});
  EXPECT_EQ(traced.atoms.size(), villin()->atoms.size());
}

TEST(Prepare, OfIonsThatAreEachOthersAlternatesTheMostOccupiedIsKept) {
  const auto file = scratch_file("site.pdb",
                                 "HETATM    1 NA  A NA A 201       0.000   0.000   0.000  0.30\n"
                                 "HETATM    2 ZN  B ZN A 202       1.000   0.000   0.000  0.70\n");
  EXPECT_EQ(net_charge(prepare(read_files({&file, 1}), {})), 2);
}

TEST(Prepare, AMoleculeThatABoxHasSplitGivesAWarning) {
  Structure split = heavy_villin();
  for (const char* name : {"CG", "CD", "CE", "NZ"}) split.positions[atom_index(split, "7", name)].x += 40;
  EXPECT_THAT(prepare(split, {}).notes, Contains(HasSubstr("7: has a bond that is torn apart")));
}

TEST(Prepare, TheUserSetsProtonationEvenAtAChainsEnd) {
  const auto charge_with = [](const Structure& structure, const char* wish) {
    return net_charge(prepare(structure, {.protonations = {parse_protonation(wish)}}));
  };
  const Structure whole = heavy_villin();
  EXPECT_NEAR(charge_with(whole, "27=hsp"), kVillinCharge + 1, 1e-3);
  EXPECT_NEAR(charge_with(whole, "LYS=LYN"), kVillinCharge - 5, 1e-3);
  const Structure from_aspartate = bare(whole, [](const Atom& atom, const Residue&) { return atom.residue >= 2; });
  EXPECT_NEAR(charge_with(from_aspartate, "3=ASH"), kVillinCharge + 1, 1e-3);
  EXPECT_FALSE(dynamics_obstacle(prepare(from_aspartate, {.protonations = {{"3", "ASH"}}}), {}));
  EXPECT_REFUSAL(charge_with(whole, "3=HIP"), "ASP 3 cannot be HIP; it can be ASP or ASH");
  EXPECT_REFUSAL(charge_with(whole, "B:27=HIP"), "there is no residue");
  EXPECT_REFUSAL(parse_protonation("27=ALA"), "The states are");
  EXPECT_THAT(findings(prepare(tleaps("peptides"), {.protonations = {{"29", "CYM"}}}), &PreparationReport::changed),
              testing::Not(HasSubstr("disulfide")));
}

TEST(Prepare, HistidineLeavesItsFreeNitrogenToAMetalAndItsHydrogenToAnAcceptor) {
  Structure ring =
      bare(heavy_villin(), [](const Atom& atom, const Residue&) { return atom.residue >= 25 && atom.residue <= 27; });
  ring.residues[26].name = "HIS";
  const auto state_with = [&](const char* name, std::uint8_t element, const char* nitrogen, const char* carbon,
                              double distance) {
    const Vec3d at = position(ring, "27", nitrogen);
    const Vec3d way = at * 2 - position(ring, "27", "CE1") - position(ring, "27", carbon);
    Structure structure = ring;
    add_residue(structure, name,
                {{{.name = element == 8 ? "O1" : name, .element = element}, at + way * (distance / length(way))}});
    return prepare(structure, {.keep = Keep::polymer}).residues[1].name;
  };
  EXPECT_EQ(state_with("ZN", 30, "NE2", "CD2", 2.1), "HID");
  EXPECT_EQ(state_with("ZN", 30, "ND1", "CG", 2.1), "HIE");
  EXPECT_EQ(state_with("SO4", 8, "ND1", "CG", 2.8), "HID");
  EXPECT_EQ(state_with("SO4", 8, "NE2", "CD2", 2.8), "HIE");
}

Structure villin_with_company() {
  Structure structure = heavy_villin();
  add_residue(structure, "HOH", {{{.name = "O", .element = 8}, {30, 0, 0}}});
  add_residue(structure, "FE2", {{{.name = "FE", .element = 26}, {0, 30, 0}}});
  add_residue(structure, "FE2", {{{.name = "FE", .element = 26}, {0, 30.1, 0}}});
  add_residue(structure, "CLA", {{{.name = "CLA", .element = 17}, {0, 0, 30}}});
  add_residue(structure, "MOH",
              {{{.name = "O", .element = 8}, {-30, 0, 0}}, {{.name = "C", .element = 6}, {-30, 0, 1.4}}});
  return structure;
}

TEST(Prepare, IonsAreKeptAndWhateverIsNotIsNamed) {
  const Structure usual = prepare(villin_with_company(), {.ligand_charges = LigandCharges::none});
  EXPECT_NEAR(net_charge(usual), kVillinCharge + 2 - 1, 1e-3);
  EXPECT_EQ(usual.uncharged, 2);
  EXPECT_EQ(findings(usual, &PreparationReport::left_out),
            "HOH 935: water\nFE2 937: it lies on top of another\nMOH 939: no charges are known\n");
  CpuDevice cpu(1);
  EXPECT_EQ(evaluate_forces(cpu, usual, {}).on_atoms.size(), villin()->atoms.size() + 2);
  EXPECT_EQ(prepare(villin_with_company(), {.keep = Keep::all, .ligand_charges = LigandCharges::none}).charged(),
            usual.charged() + 3);
  EXPECT_EQ(prepare(villin_with_company(), {.keep = Keep::polymer}).atoms.size(), villin()->atoms.size());
  EXPECT_REFUSAL(prepare(bare(*villin(), [](const Atom& atom, const Residue&) { return atom.name == "CA"; }), {}),
                 "only a trace");
}

TEST(Prepare, ALigandIsKnownByItsBondsAndBringsItsHydrogens) {
  Structure methanol{.source = "methanol.mol2", .has_charges = true};
  add_residue(methanol, "UNL",
              {{{.name = "C1", .element = 6, .charge = 0.25}, {0, 0, 0}},
               {{.name = "O2", .element = 8, .charge = -0.75}, {1.4, 0, 0}},
               {{.name = "H3", .element = 1, .charge = 0.375}, {1.7, 0.9, 0}}});
  const Structure prepared = prepare(villin_with_company(), {}, {&methanol, 1});
  EXPECT_EQ(prepared.uncharged, 0);
  EXPECT_NEAR(net_charge(prepared), kVillinCharge + 1 - 0.125, 1e-3);
  EXPECT_EQ(position(prepared, "939", "O2"), (Vec3d{-30, 0, 0}));
  EXPECT_NEAR(length(position(prepared, "939", "H3") - Vec3d{-30, 0, 0}), std::hypot(0.3, 0.9), 1e-9);
  EXPECT_NEAR(position(prepared, "939", "H3").z, -0.3, 1e-9);
  EXPECT_THAT(dynamics_obstacle(prepared, {}).value_or(""), HasSubstr("the ligand MOH 939 has charges but no bonds"));

  EXPECT_REFUSAL(prepare(heavy_villin(), {}, {&methanol, 1}), "it cannot be added where it is");
  for (Vec3d& at : methanol.positions)
    at += std::ranges::max(heavy_villin().positions, {}, &Vec3d::x) + Vec3d{3.5, 0, 0};
  EXPECT_THAT(prepare(heavy_villin(), {}, {&methanol, 1}).notes,
              Contains(HasSubstr("is added where methanol.mol2 has it")));
}

TEST(Prepare, AnAssemblyCopiesChainsAndKeepsAnIonOnItsAxisOnce) {
  const auto file = scratch_file("dimer.pdb",
                                 "REMARK 350 BIOMOLECULE: 1\n"
                                 "REMARK 350 APPLY THE FOLLOWING TO CHAINS: A\n"
                                 "REMARK 350   BIOMT1   1  1.000000  0.000000  0.000000        0.00000\n"
                                 "REMARK 350   BIOMT2   1  0.000000  1.000000  0.000000        0.00000\n"
                                 "REMARK 350   BIOMT3   1  0.000000  0.000000  1.000000        0.00000\n"
                                 "REMARK 350   BIOMT1   2  0.000000 -1.000000  0.000000       10.00000\n"
                                 "REMARK 350   BIOMT2   2  1.000000  0.000000  0.000000        0.00000\n"
                                 "REMARK 350   BIOMT3   2  0.000000  0.000000  1.000000        0.00000\n"
                                 "HETATM    1 NA    NA A   1       1.000   2.000   3.000\n"
                                 "HETATM    2 ZN    ZN A   2       5.000   5.000   9.000\n"
                                 "HETATM    3 CL    CL B   3      20.000   0.000   0.000\n");
  const Structure prepared = prepare(read_files({&file, 1}), {.assembly = ""});
  EXPECT_THAT(prepared.positions, testing::ElementsAre(Vec3d{1, 2, 3}, Vec3d{5, 5, 9}, Vec3d{8, 1, 3}));
  EXPECT_EQ(prepared.residues.back().chain, "A-2");
  EXPECT_REFUSAL(prepare(read_files({&file, 1}), {.assembly = "2"}), "the file has 1");
}

}  // namespace
}  // namespace molvolt
