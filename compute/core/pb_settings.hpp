#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "compute/core/choice.hpp"
#include "compute/core/vec3.hpp"

// What the user chooses of the Poisson–Boltzmann model, and what its solver says of a solve.
namespace molvolt {

enum class RadiusSet : std::uint8_t { file, mbondi2, parse, bondi };

inline constexpr std::array<Choice<RadiusSet>, 4> kRadiusSets{{
    {RadiusSet::file, "file", "The file's own radii, or mbondi2 where molvolt has prepared the molecule."},
    {RadiusSet::mbondi2, "mbondi2",
     "Bondi's radii, with 1.3 Å for hydrogen on nitrogen. They go with Amber's charges."},
    {RadiusSet::parse, "parse", "Smaller radii, fitted to solvation energies together with PARSE's own charges."},
    {RadiusSet::bondi, "bondi", "The van der Waals radius of each element."},
}};

// A SaltIon is one kind of mobile ion in the solvent.
struct SaltIon {
  int charge;
  double molar;
  bool operator==(const SaltIon&) const = default;
};

constexpr int kMostSaltIons = 8;

// A Membrane is an endless slab across z, of low dielectric and with no salt.
struct Membrane {
  std::optional<double> thickness;  // nothing takes the file's, if it has one; 0 is no membrane
  double centre = 0;                // its z, in the file's coordinates
  double dielectric = 2;
  bool operator==(const Membrane&) const = default;
};

// PbSettings are what the Poisson–Boltzmann model has beside the solvent's dielectric, salt and temperature.
struct PbSettings {
  double inner_dielectric = 2;
  double ion_radius = 2;
  bool nonlinear = false;
  std::vector<SaltIon> ions;  // in place of a 1:1 salt, unless empty
  RadiusSet radii = RadiusSet::file;
  bool fills_cavities = false;
  Membrane membrane;
  bool operator==(const PbSettings&) const = default;
};

// PbLaunch holds the solver's launch settings. They change its speed, and its result only within its accuracy.
struct PbLaunch {
  int block_size = 256;  // threads, on a GPU
  int sweeps = 2;        // of red-black relaxation, before and after each coarser level
  bool operator==(const PbLaunch&) const = default;
};

inline constexpr std::array kPbBlockSizes{64, 128, 256, 512};
constexpr int kMostPbSweeps = 4;

// What a slice can show.
enum class Sliced : std::uint8_t { potential, dielectric, ions };

inline constexpr std::array<Choice<Sliced>, 3> kSliced{{
    {Sliced::potential, "potential", "The map."},
    {Sliced::dielectric, "dielectric", "The dielectric constant that the solver has at each point."},
    {Sliced::ions, "ions", "The net charge of the salt's ions, in moles of elementary charges to the litre."},
}};

// A PbReport describes a Poisson–Boltzmann solve. Of several blocks it has the largest figures.
struct PbReport {
  Index nodes = 0;            // of the solver's own grid
  Index bytes = 0;            // that the solver holds on the device, without the map
  double spacing = 0;         // of its finest part
  double coarse_spacing = 0;  // over the rest of the molecule; the same unless it focuses
  int blocks = 1;
  int newton_steps = 0;
  double strongest_in_salt = 0;  // the largest |potential| where ions can go, in kT/e
};

}  // namespace molvolt
