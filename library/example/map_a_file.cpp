#include <iostream>
#include <molvolt/molvolt.hpp>

int main(int argc, char** argv) try {
  namespace mv = molvolt::api;
  if (argc != 3) throw std::runtime_error("usage: map_a_file STRUCTURE MAP.dx");
  const mv::Molecule molecule = mv::read_molecule({argv[1]});
  for (const std::string& note : molecule.notes) std::cerr << note << '\n';

  mv::Options options;
  options.model = mv::Model::debye;
  const mv::Map map = mv::compute_map(molecule, options);
  mv::write_map(argv[2], map, molecule);
  std::cout << molecule.atoms.size() << " atoms, " << map.values.size() << " points\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
