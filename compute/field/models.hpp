#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/core/pair_potential.hpp"
#include "compute/core/pb_settings.hpp"

namespace molvolt {

class Device;
class FieldSolver;
struct PotentialSettings;

// A model is a place in the table of models. Those that add_model adds follow the ones that are named here.
enum class Model : std::uint8_t { vacuum, distance, debye, pb };

using SolverFactory = std::unique_ptr<FieldSolver> (*)(Device&);

// A ModelInfo is a row of the table of models. It is all that the flags, the scenes, the panels and the engine know of
// a model.
struct ModelInfo {
  Model value{};
  const char* name;
  const char* explanation;  // for its tooltip
  double dielectric;        // unless the user gives another
  bool has_salt = false;
  bool has_boundary = false;  // between the molecule and an implicit solvent; PbSettings then apply

  // One of these is set. A pair law is summed directly, by multilevel summation or over a periodic box.
  std::optional<PairLaw> law;
  SolverFactory make_solver = nullptr;

  // The usual isosurfaces, in kT/e. Nothing if the field is so unscreened that they must follow the net charge.
  std::optional<double> usual_level_kt;
  // Its part of a methods text, as "a uniform dielectric constant of 1 and no dielectric boundary".
  std::string (*describe_medium)(const PotentialSettings&);
};

const std::deque<ModelInfo>& models();
inline const ModelInfo& info(Model model) { return models().at(static_cast<int>(model)); }

// Adds a model, for a program with a solver of its own. Call it before any thread starts. Returns the new row's value.
Model add_model(ModelInfo row);

// PotentialSettings are the user's choice of a model, and of the unit that its potential is given in.
struct PotentialSettings {
  Model model = Model::distance;
  std::optional<double> dielectric;  // in place of the model's own
  double salt_molar = 0.15;
  double temperature = kRoomTemperature;  // K; for κ and for kT/e
  Unit unit = Unit::kt_per_e;
  PbSettings pb;

  double epsilon() const { return dielectric.value_or(info(model).dielectric); }
  double units_per_kcal() const { return info(unit).per_kcal(temperature); }
  bool has_boundary() const { return info(model).has_boundary; }
  std::vector<SaltIon> salt_ions() const;
  double ionic_strength() const;  // mol/L
  bool operator==(const PotentialSettings&) const = default;
};

// Nothing if the model is no sum over pairs.
std::optional<PairPotential> pair_potential_for(const PotentialSettings& settings);

// As "debye (dielectric 78.5, salt 0.15 mol/L)". It is plain ASCII, so that it suits a file's header.
std::string describe(const PotentialSettings& settings);

// As "+1:0.15,+2:0.01,-1:0.17": each kind's charge and mol/L, in the form that --ions takes.
std::string describe(std::span<const SaltIon> ions);

}  // namespace molvolt
