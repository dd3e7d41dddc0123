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
enum class Model : std::uint8_t { vacuum, distance, debye };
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

}  // namespace molvolt::api
#pragma GCC visibility pop
