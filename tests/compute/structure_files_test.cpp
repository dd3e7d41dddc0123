#include <fmt/format.h>

#include <sstream>

#include "compute/io/file_set.hpp"
#include "compute/io/pdb.hpp"
#include "compute/io/pqr.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

Structure read(const std::string& name, const std::string& text) {
  return read_files(std::array{scratch_file(name, text)});
}

template <class Item, class Field>
std::vector<Field> all(const std::vector<Item>& items, Field Item::* field) {
  std::vector<Field> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(item.*field);
  return values;
}

constexpr const char* kSerine =
    "ATOM      1  N   SER A   7       1.000   2.000   3.000  1.00 10.00           N  \n"
    "ATOM      2  CA  SER A   7       2.000-102.500-203.250  1.00 10.00           C  \n";

TEST(Pdb, SavedFormsGiveTheSameAtoms) {
  const std::string clean = kSerine;
  for (const std::string& text :
       {clean, replaced(clean, "\n", "\r\n"), "Atoms of a serine\n\n" + clean + "END", replaced(clean, "ATOM", "atom"),
        replaced(clean, ".", ","), replaced(clean, "  \n", "\n\n"), replaced(clean, "ATOM      2", "ATOM  *****")}) {
    const Structure structure = read("in.PDB", text);
    EXPECT_THAT(structure.positions, ElementsAre(Vec3d{1, 2, 3}, Vec3d{2, -102.5, -203.25})) << text;
    EXPECT_THAT(all(structure.atoms, &Atom::element), ElementsAre(7, 6));
    EXPECT_FALSE(structure.has_charges);
  }
}

TEST(Pdb, DamageIsNamedWithItsLine) {
  const std::string clean = kSerine;
  EXPECT_REFUSAL(read("in.pdb", replaced(clean, "   2.000-", "     nan-")), "in.pdb:2: columns 31 to 38 should hold x");
  EXPECT_REFUSAL(read("in.pdb", replaced(clean, "ATOM      2", " ATOM      2")), "in.pdb:2: columns");
  EXPECT_REFUSAL(read("in.pdb", replaced(clean, "ATOM      2", "AT0M      2")), "in.pdb:2: this looks like an atom");
  for (const int lost : {5, 30, 78})
    EXPECT_REFUSAL(read("in.pdb", clean.substr(0, clean.size() - lost)), "in.pdb:2: the file ends in the middle");
  EXPECT_REFUSAL(read("in.pdb", "REVDAT   1\n" + clean), "no END record, so it is cut off");
  EXPECT_REFUSAL(read("in.pdb", ""), "is empty");
  EXPECT_THAT(read("in.pdb", "HEADER    ENZYME\n" + clean).notes, Contains(HasSubstr("may be cut off")));
}

TEST(Pdb, TheHighestOccupancyWinsAndTheFirstOnATie) {
  const Structure structure = read("in.pdb",
                                   "ATOM      1  CB ASER A   1       1.000   0.000   0.000  0.40\n"
                                   "ATOM      2  OG ASER A   1       2.000   0.000   0.000  0.50\n"
                                   "ATOM      3  N  APRO A   2       3.000   0.000   0.000  0.30\n"
                                   "ATOM      4  CD APRO A   2       4.000   0.000   0.000  0.30\n"
                                   "ATOM      5  CB BSER A   1       5.000   0.000   0.000  0.60\n"
                                   "ATOM      6  OG BSER A   1       6.000   0.000   0.000  0.50\n"
                                   "ATOM      7  N  BGLY A   2       7.000   0.000   0.000  0.70\n");
  EXPECT_THAT(all(structure.positions, &Vec3d::x), ElementsAre(5, 2, 7));
  EXPECT_THAT(all(structure.residues, &Residue::name), ElementsAre("SER", "GLY"));
  EXPECT_THAT(structure.notes, Contains(HasSubstr("4 alternate locations")));
}

TEST(Pdb, AtomsWithNoLetterGoToTheWinnerOrCompete) {
  const Structure structure = read("in.pdb",
                                   "ATOM      1  N   PRO A  22       1.000   0.000   0.000  1.00\n"
                                   "ATOM      2  CA APRO A  22       2.000   0.000   0.000  0.40\n"
                                   "ATOM      3  CA BSER A  22       3.000   0.000   0.000  0.60\n"
                                   "ATOM      4  OG  SER A  23       4.000   0.000   0.000  0.30\n"
                                   "ATOM      5  OG BSER A  23       5.000   0.000   0.000  0.70\n"
                                   "HETATM    6 NA    NA A****       6.000   0.000   0.000\n"
                                   "HETATM    7 NA    NA A****      16.000   0.000   0.000\n");
  EXPECT_THAT(all(structure.positions, &Vec3d::x), ElementsAre(1, 3, 5, 6, 16));
  EXPECT_THAT(all(structure.residues, &Residue::name), ElementsAre("SER", "SER", "NA", "NA"));
}

TEST(Pdb, ResiduesAreToldApartAndGatheredUp) {
  const Structure structure = read("in.pdb",
                                   "ATOM      1  N   GLY A  52       0.000   0.000   0.000\n"
                                   "ATOM      2  N   GLY A  52A      3.000   0.000   0.000\n"
                                   "ATOM  A0000  OH2 TIP3WA001       6.000   0.000   0.000\n"
                                   "HETATM    4 CA    CA B   1       9.000   0.000   0.000                        2+\n"
                                   "ATOM      5  OH2 TIP3WA001      12.000   0.000   0.000\n"
                                   "ATOM      6  H   GLY A  52       1.000   0.000   0.000\n");
  EXPECT_THAT(all(structure.residues, &Residue::number), ElementsAre("52", "52A", "10001", "1", "10001"));
  EXPECT_THAT(all(structure.atoms, &Atom::residue), ElementsAre(0, 1, 2, 3, 4, 0));
  EXPECT_THAT(all(structure.atoms, &Atom::element), ElementsAre(7, 7, 8, 20, 8, 1));
  EXPECT_EQ(structure.residues[2].name, "TIP3");
  EXPECT_EQ(structure.atoms[3].formal_charge, 2);
}

TEST(Pdb, ModelsAndEndsSeparateFramesWhichAreReadInAnyOrder) {
  const auto frame = [](int n) {
    return replaced(kSerine, "   1.000   2.000", fmt::format("{:8.3f}   2.000", 1.0 * n));
  };
  for (const char* end : {"END\r\n", "TER\nENDMDL\nMODEL     9\n"}) {
    std::string text;
    for (int n = 0; n < 900; ++n) text += frame(n) + end;
    const Structure structure = read("in.pdb", text);
    ASSERT_EQ(structure.frame_count, 900);
    for (const int n : {899, 1, 2, 500, 0}) EXPECT_EQ(positions_in(structure, n)[0].x, n);
  }
  const std::string one_atom = frame(2).substr(0, 81);
  EXPECT_REFUSAL(read("in.pdb", frame(1) + "ENDMDL\n" + one_atom), "the file is cut off");
  const Structure uneven = read("in.pdb", frame(1) + "ENDMDL\n" + one_atom + "ENDMDL\n");
  EXPECT_THAT(uneven.notes, Contains(HasSubstr("1 of the models have other atoms")));
  EXPECT_REFUSAL(positions_in(uneven, 1), "frame 2 has other atoms");
}

TEST(Written, PdbAndPqrReadBackTheSame) {
  const Structure original{
      .atoms = {{.name = "HD21", .element = 1, .charge = 0.4196, .radius = 1.3},
                {.name = "CA", .residue = 1, .element = 20, .charge = 2, .radius = 1.5}},
      .residues = {{.name = "ASN", .chain = "B", .number = "-12A"}, {.name = "CA", .number = "123456", .hetero = true}},
      .positions = {{-100.125, -1234.5, 9999.875}, {1, 2, 3}}};
  for (const auto write : {write_pdb, write_pqr}) {
    std::ostringstream text;
    write(text, original);
    const Structure back = read(write == write_pdb ? "out.pdb" : "out.pqr", text.str());
    EXPECT_EQ(back.positions, original.positions);
    EXPECT_THAT(all(back.atoms, &Atom::name), ElementsAre("HD21", "CA"));
    EXPECT_THAT(all(back.atoms, &Atom::element), ElementsAre(1, 20));
    EXPECT_THAT(all(back.residues, &Residue::number), ElementsAre("-12A", "123456"));
    EXPECT_EQ(net_charge(back), write == write_pdb ? 0 : 2.4196);
  }
}

constexpr const char* kCif = R"(data_test
_struct.title
;ATOM in a text field
;
loop_
_atom_site.Cartn_z
_atom_site.label_atom_id
_atom_site.label_comp_id
_atom_site.label_asym_id
_atom_site.auth_asym_id
_atom_site.auth_seq_id
_atom_site.Cartn_x
_atom_site.Cartn_y
_atom_site.pdbx_PDB_model_num
3.0 "O5'" DA A AB 5 1.0 2.0 1
6.0 O HOH C AB 6 4.0 5.0 1
3.5 "O5'" DA A AB 5 1.0 2.0 2
6.5 O HOH C AB 6 4.0 5.0 2
)";

TEST(Mmcif, NeedsOnlyNamesAndCoordinates) {
  const Structure structure = read("in.cif", std::string("A title\n") + kCif);
  EXPECT_THAT(structure.positions, ElementsAre(Vec3d{1, 2, 3}, Vec3d{4, 5, 6}));
  EXPECT_EQ(describe_atom(structure, 0), "atom 1 (O5' of DA AB:5)");
  EXPECT_EQ(structure.frame_count, 2);
  EXPECT_EQ(positions_in(structure, 1)[1].z, 6.5);
}

TEST(Mmcif, DamageIsNamed) {
  const std::string clean = kCif;
  EXPECT_REFUSAL(read("in.cif", clean.substr(0, clean.size() - 9)), "damaged or cut off");
  EXPECT_REFUSAL(read("in.cif", replaced(clean, "6.0 O", "? O")), "z of atom 2 is not a number");
  EXPECT_REFUSAL(
      read("in.cif",
           "data_x\n#\nloop_\n_struct_asym.id A B\n#\nloop_ _atom_site.group_PDB _atom_site.label_atom_id "
           "_atom_site.label_asym_id _atom_site.Cartn_x _atom_site.Cartn_y _atom_site.Cartn_z\nATOM N A 1 2 3\n"),
      "cut off: its atoms end before");
  EXPECT_REFUSAL(read("in.cif", "data_x\n_cell.length_a 5\n"), "no _atom_site table");
}

constexpr const char* kMol2 = R"(# a comment
@<TRIPOS>MOLECULE

 3 2
SMALL
USER_CHARGES
@<TRIPOS>ATOM
 1 CA 0.0 0.0 0.0 ca 1 LIG 0.25 BACKBONE
 2 CL1 1.7 0.0 0.0 cl 1 LIG -0.5
 7 X 0.0 1.9 0.0 Br 1 LIG -0.75
@<TRIPOS>BOND
 1 1 2 1
 2 1 7 1
)";

TEST(Mol2, GivesTheFirstMoleculeWithItsChargesAndBonds) {
  const Structure structure = read("in.mol2", std::string(kMol2) + replaced(kMol2, "-0.5", "9.0"));
  EXPECT_THAT(all(structure.atoms, &Atom::charge), ElementsAre(0.25, -0.5, -0.75));
  EXPECT_THAT(all(structure.atoms, &Atom::element), ElementsAre(6, 17, 35));
  EXPECT_THAT(structure.bonds,
              ElementsAre(ChemicalBond{0, 1, BondOrder::single}, ChemicalBond{0, 2, BondOrder::single}));
  EXPECT_THAT(structure.notes, Contains(HasSubstr("first of 2 molecules")));
  EXPECT_FALSE(read("in.mol2", replaced(kMol2, "USER_CHARGES", "NO_CHARGES")).has_charges);
  EXPECT_REFUSAL(read("in.mol2", replaced(kMol2, " -0.5", "")), "in.mol2:9: this atom has no charge");
  EXPECT_REFUSAL(read("in.mol2", replaced(kMol2, " 3 2", " 4 2")), "announces 4 atoms");
}

TEST(Mol2, KeepsTheOrderOfEachBond) {
  using enum BondOrder;
  const std::vector<std::pair<std::string, BondOrder>> types{
      {"1", single},   {"2", double_},  {"3", triple},   {"ar", aromatic}, {"Ar", aromatic},       {"am", single},
      {"du", unknown}, {"un", unknown}, {"nc", unknown}, {"4", unknown},   {"2 BACKBONE", double_}};
  for (const auto& [type, order] : types)
    EXPECT_EQ(read("in.mol2", replaced(kMol2, " 2 1 7 1", " 2 1 7 " + type)).bonds.at(1).order, order) << type;
}

constexpr const char* kPsf = R"(PSF EXT
       1 !NTITLE
 REMARKS 5 !NATOM
       2 !NATOM
       1 W    1A   TIP3 OH2  OT    -0.834000       15.9994           0
       2      2    ION  SOD  81     0.100000E+01   22.9898           0

       1 !NBOND: bonds
       1       2
)";
constexpr const char* kGro = R"(7
    2
99999SOL     OW99999   1.00001   2.00002  -3.00003
    0NA      NA    0   1.10000   2.00000  -3.00000
   5.0 5.0 5.0
)";

TEST(Psf, TakesItsCoordinatesFromAGroFileOfAnyPrecision) {
  const Structure structure =
      read_files(std::array{scratch_file("in.gro", std::string(kGro) + kGro), scratch_file("in.psf", kPsf)});
  EXPECT_THAT(all(structure.atoms, &Atom::charge), ElementsAre(-0.834, 1));
  EXPECT_THAT(all(structure.atoms, &Atom::element), ElementsAre(8, 11));
  EXPECT_LT(length(structure.positions[0] - Vec3d{10.0001, 20.0002, -30.0003}), 1e-12);
  EXPECT_EQ(structure.frame_count, 2);
}

TEST(Psf, CoordinatesOfOtherAtomsAreRefused) {
  const auto with = [](const std::string& name, const std::string& text) {
    return read_files(std::array{scratch_file("in.psf", kPsf), scratch_file(name, text)});
  };
  EXPECT_REFUSAL(with("in.pdb", kSerine), "atom 1 (N of SER A:7) is \"OH2\" in");
  EXPECT_REFUSAL(with("in.pdb", std::string(kSerine, 81)), "the file has 1 atoms, but");
  EXPECT_REFUSAL(with("in.gro", replaced(kGro, "   5.0 5.0 5.0\n", "")), "the file ends after 2 of its 2 atoms");
  EXPECT_REFUSAL(with("in.gro", replaced(kGro, "    2\n", "    1\n")), "in.gro:4: the box should stand here");
  EXPECT_REFUSAL(read("in.psf", replaced(kPsf, "2 !NATOM", "3 !NATOM")), "the atoms end after 2 of 3");
  EXPECT_REFUSAL(read("in.psf", replaced(kPsf, "2 !NATOM", "1 !NATOM")), "more atoms than the 1");
}

}  // namespace
}  // namespace molvolt
