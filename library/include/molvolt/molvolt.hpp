// molvolt's library: from structure files, or charges of your own, to the potential on a grid or at points.
// Lengths are in Å, charges in e, and potentials in kT/e. A failure throws a std::exception that names its cause.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace molvolt::api {

using Point = std::array<double, 3>;

struct Atom {
  Point position{};
  double charge = 0;
  int element = 0;  // the atomic number, or 0
};

struct Molecule {
  std::vector<Atom> atoms;
  std::string source;              // for messages and files' headers
  std::vector<std::string> notes;  // what was changed or left out; show these to your user
};

// A structure, or a topology with coordinates. One that has no charges is prepared. The first frame is taken.
Molecule read_molecule(const std::vector<std::filesystem::path>& files);

// These mean what the flags of the same names do.
enum class Model : std::uint8_t { vacuum, distance, debye, pb };
enum class Method : std::uint8_t { automatic, direct, multilevel };
enum class Backend : std::uint8_t { automatic, cpu, cuda };

struct Options {
  Model model = Model::distance;
  std::optional<double> dielectric;
  double salt_molar = 0.15;
  double temperature = 298.15;  // K
  double spacing = 0.5, padding = 10;
  Method method = Method::automatic;
  double accuracy = 2e-4;
  Backend backend = Backend::automatic;
  int threads = 0;  // 0 for one on each core
};

struct Map {
  std::array<std::int64_t, 3> shape{};
  Point origin{}, spacing{};
  std::vector<float> values;    // with z fastest, then y
  Options options;              // with the method and the back end that were used
  std::optional<double> error;  // of a multilevel sum, on sample points
};

Map compute_map(const Molecule& molecule, const Options& options = {});

// As .dx, .cube or .mrc. A failure leaves any older file whole.
void write_map(const std::filesystem::path& path, const Map& map, const Molecule& molecule);

struct Reading {
  double potential = 0;
  Point field{};  // kT/(e Å)
};

std::vector<Reading> probe(const Molecule& molecule, const std::vector<Point>& points, const Options& options = {});

// The Poisson–Boltzmann model. With Model::pb the functions above use a default Boundary. Those below take one, and
// solve that model whatever the options' is.
struct Boundary {
  std::vector<double> radii;  // of each atom; if empty, mbondi2's by their elements
  double inner_dielectric = 2;
  double probe_radius = 1.4, ion_radius = 2;
  bool nonlinear = false, fill_cavities = false;
  std::string ions;  // a mixed salt in place of salt_molar, as "Mg2+:0.01,Cl-:0.02"
  double membrane = 0, membrane_centre = 0, membrane_dielectric = 2;  // the first is its thickness
};

// The radii that go with read_molecule's atoms, and an OPM file's membrane. A box's water and salt have radius 0, and
// must be given no charge.
Boundary read_boundary(const std::vector<std::filesystem::path>& files);

Map compute_pb_map(const Molecule& molecule, const Boundary& boundary, const Options& options = {});
std::vector<Reading> probe_pb(const Molecule& molecule, const Boundary& boundary, const std::vector<Point>& points,
                              const Options& options = {});

struct Energies {
  double solvation = 0, coulomb = 0;  // kcal/mol
  std::vector<std::string> notes;     // show these to your user
};

Energies solvation(const Molecule& molecule, const Boundary& boundary = {}, const Options& options = {});

}  // namespace molvolt::api
#pragma GCC visibility pop
