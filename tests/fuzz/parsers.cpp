#include "tests/fuzz/parsers.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "compute/analysis/variants.hpp"
#include "compute/bench/results.hpp"
#include "compute/io/apbs_input.hpp"
#include "compute/io/file_set.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/line_reader.hpp"
#include "compute/io/points.hpp"
#include "compute/parallel/device_list.hpp"
#include "compute/platform/temporary_folder.hpp"
#include "compute/prepare/mutation.hpp"
#include "compute/prepare/states.hpp"
#include "compute/topology/selection.hpp"
#include "engine/input/batch_list.hpp"
#include "engine/settings/salt_list.hpp"
#include "engine/stored/checkpoint.hpp"
#include "engine/stored/scene_file.hpp"

namespace molvolt {
namespace {

using Path = std::filesystem::path;

std::string bytes_in(const Path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::function<std::string()> text(const char* words) {
  return [words] { return words; };
}

std::function<std::string()> data(const char* name) {
  return [name] { return bytes_in(Path("tests/data") / name); };
}

std::string first_lines(const char* name, Index count) {
  std::string lines;
  for (LineReader reader(Path("tests/data") / name); reader.next() && reader.number() <= count;)
    lines.append(reader.line()).push_back('\n');
  return lines;
}

Path own_file(const char* extension) {
  static const TemporaryFolder folder;
  return folder.path() / fmt::format("input.{}", extension);
}

const Structure& dipeptide() {
  static const Molecule molecule =
      open_document({.files = {"tests/data/cmap.prmtop.gz", "tests/data/cmap.rst7.gz"}}).molecule();
  return *molecule;
}

const Structure& rna_topology() {
  static const Structure topology = read_atoms({.atoms = "tests/data/rna.prmtop.gz"});
  return topology;
}

void read_some_frames(const Structure& structure) {
  for (Index frame = 1; frame < std::min<Index>(structure.frame_count, 4); ++frame) {
    positions_in(structure, frame);
    cell_in(structure, frame);
  }
}

void open_structure(const Path& path) { read_some_frames(*open_document({.files = {path}}).molecule()); }
void read_topology(const Path& path) { read_atoms({.atoms = path}); }

std::function<void(const Path&)> frames_of(const Structure& (*topology)()) {
  return [topology](const Path& path) { read_some_frames(format_of(path)->read_coordinates(path, topology())); };
}

void open_map(const Path& path) { open_document({.files = {path}}); }

std::function<std::string()> written(const char* extension) {
  return [extension] {
    const Format& format = *format_of(own_file(extension));
    std::ostringstream out;
    if (format.map_writer != nullptr) {
      write_map(out, *format.map_writer, {{{2, 3, 2}, {1, 2, 3}, {1, 1, 1}}, std::vector<float>(12, 1.5F), "vacuum"},
                {.atoms = {{.element = 6}}, .positions = {{}}}, [](double) { return true; });
    } else if (format.append_frame != nullptr) {
      for (Index n = 0; n < 2; ++n)
        format.append_frame(out, dipeptide().positions, {n, 10, 0.002, 0, Cell{{30, 0, 0}, {0, 30, 0}, {0, 0, 30}}});
    } else {
      format.write_structure(out, dipeptide());
    }
    return out.str();
  };
}

constexpr std::size_t kSealBytes = 10;

std::string unsealed_checkpoint() {
  Checkpoint checkpoint{Json{{"seed", 1}}, "CPU", {}, {}, 2, {{10, 20}}};
  checkpoint.run.state.positions = checkpoint.run.state.velocities = dipeptide().positions;
  save_checkpoint(own_file("checkpoint"), checkpoint);
  const std::string bytes = bytes_in(own_file("checkpoint"));
  return bytes.substr(0, bytes.size() - kSealBytes);
}

// Or hardly any input would get past the checksum.
void seal_and_load(const Path& path) {
  const std::string bytes = bytes_in(path);
  std::ofstream(path, std::ios::app) << fmt::format("{:010}", checksum_of(bytes));
  load_checkpoint(path, Json{{"seed", 1}}, {dipeptide().topology.value()});
}

std::string saved_scene() {
  const KernelVariant kernel{.name = "simd"};
  save_scene(own_file("molvolt"), Document{{{.molecule = std::make_shared<const Structure>(dipeptide())}}},
             {.settings = {.measure = {.probes = {{{0, 1}}}}}, .controls = {.kernel = {&kernel}}}, {});
  return bytes_in(own_file("molvolt"));
}

std::string saved_results() {
  const lab::Result result{.job = "a job",
                           .charts = {{"a chart", "x", "y", true, false, {"one"}, {{"bars", lab::Style::bars, {1}}}},
                                      {.series = {{"points", lab::Style::points, {1, 2}, {3, 4}, {"a", "b"}}}}},
                           .rungs = {{"simd", "cpu", "", 1}},
                           .trials = {{{1, 2, 4}, 1}}};
  lab::save_results(own_file("json"), {"a machine", "", {{"ladder", result}}});
  return bytes_in(own_file("json"));
}

// The first byte picks one of the little languages of the command line.
void parse_list(const Path& path) {
  const std::string bytes = bytes_in(path) + ' ';
  if (bytes[0] % 3 == 0) parse_mutations(dipeptide(), bytes.substr(1));
  if (bytes[0] % 3 == 1) parse_protonation(bytes.substr(1));
  if (bytes[0] % 3 == 2) parse_devices(bytes.substr(1));
}

}  // namespace

void Parser::parse_bytes(std::string_view bytes) const {
  std::ofstream(own_file(name), std::ios::binary) << bytes;
  parse(own_file(name));
}

std::span<const Parser> parsers() {
  static const std::vector<Parser> table{
      {"pqr", written("pqr"), open_structure},
      {"pdb", [] { return first_lines("peptides.pdb.gz", 40); }, open_structure},
      {"cif",
       text("data_a\nloop_\n_atom_site.group_PDB\n_atom_site.id\n_atom_site.type_symbol\n_atom_site.label_atom_id\n"
            "_atom_site.label_alt_id\n_atom_site.label_comp_id\n_atom_site.label_asym_id\n_atom_site.label_seq_id\n"
            "_atom_site.Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\n_atom_site.occupancy\n"
            "_atom_site.pdbx_PDB_model_num\nHETATM 1 NA NA . NA A 1 0 0 0 1 1\nHETATM 2 CL CL . CL B 2 4 0 0 1 1\n"
            "_struct_conn.conn_type_id metalc\n_struct_conn.ptnr1_label_asym_id A\n_struct_conn.ptnr1_label_seq_id 1\n"
            "_pdbx_struct_assembly_gen.assembly_id 1\n_pdbx_struct_assembly_gen.oper_expression (1-1)(1)\n"
            "_pdbx_struct_assembly_gen.asym_id_list A,B\n_cell.length_a 9\n_cell.length_b 9\n_cell.length_c 9\n"),
       open_structure},
      {"bcif", data("capped.bcif"), read_topology},
      {"pdbqt", data("capped.pdbqt"), open_structure},
      {"cor", data("capped.crd"), read_topology},
      {"sdf",
       text("\n\n\n  2  1  0  0  0  0  0  0  0  0999 V2000\n    0.0000    0.0000    0.1000 C   0  0\n"
            "    1.4000    0.0000    0.0000 O   0  0\n  1  2  1  0\nM  END\n$$$$\n"),
       open_structure},
      {"smi", text("C[C@H](N)C(=O)O alanine\n"), open_structure},
      {"mol2",
       text("@<TRIPOS>MOLECULE\nwater\n 2 1 1\nSMALL\nUSER_CHARGES\n\n@<TRIPOS>ATOM\n1 O1 0.0 0.0 0.0 O.3 1 HOH -0.8\n"
            "2 H1 0.9 0.0 0.0 H 1 HOH 0.4\n@<TRIPOS>BOND\n1 1 2 1\n"),
       open_structure},
      {"gro",
       text("ions\n    2\n    1NA      NA    1   0.100   0.200   0.300\n    2CL      CL    2   0.500   0.200   0.300\n"
            "   3.00000   3.00000   3.00000\n"),
       open_structure},
      {"psf",
       text("PSF\n\n       1 !NTITLE\n REMARKS\n\n       2 !NATOM\n       1 W    1    TIP3 OH2  OT    -0.834000 "
            "15.9994 0\n"
            "       2 W    1    TIP3 H1   HT     0.417000 1.0080 0\n\n       1 !NBOND: bonds\n       1       2\n"),
       read_topology},
      {"prmtop", [] { return first_lines("cmap.prmtop.gz", INT64_MAX); }, read_topology},
      {"rst7", written("rst7"), frames_of(dipeptide)},
      {"dcd", written("dcd"), frames_of(dipeptide)},
      {"xtc", written("xtc"), frames_of(dipeptide)},
      {"trr", data("rna.trr"), frames_of(rna_topology)},
      {"nc", data("rna.nc"), frames_of(rna_topology)},
      {"dx", written("dx"), open_map},
      {"cube", written("cube"), open_map},
      {"mrc", written("mrc"), open_map},
      {"points", text("# two\nname,z (nm),y,x\n\"a, b\",1,2,3\nb,4.5,5,6e0\n"),
       [](const Path& path) { read_points(path); }},
      {"selection", text("(chain A or resid 1-2 3) and not name C* H? or byres within 2.5 of element N"),
       [](const Path& path) { select_atoms(dipeptide(), bytes_in(path)); }},
      {"list", text("0A2G"), parse_list},
      {"salt", text("Mg2+:0.01, SO4^2-=1e-2"), [](const Path& path) { parse_salt(bytes_in(path)); }},
      {"in",
       text(
           "read mol pqr \"a b.pqr\" end\nelec name a mg-auto dime 33 33 33 fglen 9 9 9 fgcent mol 1 mol 1 npbe pdie "
           "2\n"
           "sdie 78 srad 1.4 temp 298 ion 1 0.1 2 ion charge -1 conc 0.1 radius 2 calcenergy total write pot dx p end\n"
           "print elecEnergy a - 1 end quit\n"),
       [](const Path& path) { read_apbs_input(path); }},
      {"variants", text("Title\nA2G # one\n2=LYS\n"),
       [](const Path& path) {
         std::vector<std::string> notes;
         read_variants(dipeptide(), path, notes);
       }},
      {"tsv", text("Title\nfile,variant,ph,name\na.pdb,\"A2G,3=LYS\",7.5,one\npdb:1aki\n"),
       [](const Path& path) {
         std::vector<std::string> notes;
         list_batch({&path, 1}, notes);
       }},
      {"molvolt", saved_scene, [](const Path& path) { load_scene({&path, 1}); }},
      {"checkpoint", unsealed_checkpoint, seal_and_load},
      {"json", saved_results, [](const Path& path) { lab::load_results(path); }},
  };
  return table;
}

}  // namespace molvolt
