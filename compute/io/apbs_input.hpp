#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/pb_settings.hpp"

namespace molvolt {

// An ApbsInput is an input file of APBS 3.4, as far as it asks for physics that molvolt has.
struct ApbsInput {
  enum class Energy : std::uint8_t { none, total, of_atoms };

  struct Write {
    std::string quantity;  // APBS's word for it, as "pot"
    std::filesystem::path path;
  };

  // A Calculation is one elec block. Molecules are numbered from 0.
  struct Calculation {
    std::string name;  // its number, if it has none
    Index line = 0;
    int molecule = -1;
    Vec3<Index> shape;
    Vec3d spacing;
    Vec3d centre;
    std::optional<int> centred_on;  // a molecule, in place of the centre
    bool only_writes = false;       // it is mg-dummy

    double inner_dielectric = 0, dielectric = 0, temperature = 0, probe_radius = 0, ion_radius = 0;
    std::vector<SaltIon> ions;
    bool is_nonlinear = false;

    Energy energy = Energy::none;
    std::vector<Write> writes;
  };

  // A Print asks for a sum of calculations' energies.
  struct Print {
    struct Term {
      int calculation;
      double sign;
    };
    std::vector<Term> terms;
  };

  std::string file;
  std::vector<std::filesystem::path> molecules;
  std::vector<Calculation> calculations;
  std::vector<Print> prints;
  std::vector<std::string> notes;  // on what is accepted and not followed
};

// Throws InputError, with the line, for a fault or for a keyword that asks for other physics.
ApbsInput read_apbs_input(const std::filesystem::path& path);

}  // namespace molvolt
