// A program written against release 32fc73e. It is compiled with that release's header, so its calls and the layout of
// its types are those of a binary built then, and it runs with today's library.
#include <cmath>
#include <cstdio>
#include <molvolt/molvolt.hpp>
#include <stdexcept>

namespace {

namespace api = molvolt::api;

constexpr double kThermalLength = 332.0637133 / (0.0019872043 * 298.15);  // a unit charge gives 1 kT/e here, in vacuum

void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

bool is_near(double value, double exact) { return std::abs(value - exact) <= 1e-4 * std::abs(exact); }

void map_an_ion(const std::filesystem::path& output) {
  const api::Molecule ion{{{{1, 2, 3}, -2, 8}}, "an ion", {}};
  api::Options options;
  options.model = api::Model::vacuum;
  options.dielectric = 2;
  options.spacing = 2;
  options.padding = 3;
  options.backend = api::Backend::cpu;
  options.threads = 1;
  const api::Map map = api::compute_map(ion, options);
  require(map.shape == std::array<std::int64_t, 3>{4, 4, 4} && map.origin == api::Point{-2, -1, 0}, "the grid");
  require(is_near(map.values.front(), -kThermalLength / std::sqrt(27)), "Coulomb's law on the grid");
  require(map.options.method == api::Method::direct && map.options.backend == api::Backend::cpu && !map.error,
          "how the map was made");
  api::write_map(output, map, ion);
  require(std::filesystem::file_size(output) > 8 * map.values.size(), "the map's file");

  const api::Reading reading = api::probe(ion, {{1, 2, 13}}, options).at(0);
  require(is_near(reading.potential, -kThermalLength / 10) && is_near(reading.field[2], -kThermalLength / 100),
          "Coulomb's law at a point");

  const api::Molecule neutral{{{{0, 0, 0}, 0, 0}}, "", {}};
  require(api::compute_map(neutral, options).values.front() == 0, "the map of no charge");
  require(api::probe(neutral, {{1, 0, 0}}, options).at(0).potential == 0, "the reading of no charge");
}

void map_a_protein() {
  const api::Molecule barnase = api::read_molecule({"assets/samples/barnase.pqr.gz"});
  double charge = 0;
  for (const api::Atom& atom : barnase.atoms) charge += atom.charge;
  require(is_near(charge, 2), "barnase's net charge");

  api::Options options;
  options.model = api::Model::debye;
  options.salt_molar = 0.05;
  options.temperature = 310;
  options.spacing = 2;
  options.method = api::Method::multilevel;
  options.accuracy = 1e-5;
  const api::Map map = api::compute_map(barnase, options);
  require(map.error.value_or(1) < options.accuracy, "the multilevel sum's error");
  require(std::abs(map.values.front() - api::probe(barnase, {map.origin}, options).at(0).potential) < 1e-4,
          "the map at its first point");
}

void refuse_bad_options() {
  api::Options options;
  options.spacing = -1;
  try {
    api::compute_map({{{{0, 0, 0}, 1, 0}}, "", {}}, options);
  } catch (const std::exception& error) {
    return require(std::string(error.what()).find("spacing") != std::string::npos, "the cause of a refusal");
  }
  require(false, "a refusal");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    require(argc == 2, "the name of a map to write");
    map_an_ion(argv[1]);
    map_a_protein();
    refuse_bad_options();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "not as released: %s\n", error.what());
    return 1;
  }
}
