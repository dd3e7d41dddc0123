#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "compute/core/method.hpp"
#include "compute/core/progress.hpp"
#include "compute/device/device.hpp"
#include "compute/titration/empirical_terms.hpp"
#include "compute/titration/titration_curve.hpp"

// docs/ph.md describes the method, and how far it can be trusted.
namespace molvolt {

struct TitrationSettings {
  double salt_molar = 0.15;
  Membrane membrane;
  std::uint64_t seed = 1;
  bool holds_named_states = true;  // else a state that the file gives titrates like any other
  std::filesystem::path weights;   // in place of the built-in ones
  PbLaunch launch;
};

// PkaCauses add up to a site's shift from its model compound's pKa.
struct PkaCauses {
  double desolvation = 0;
  double background = 0;      // the charges that do not titrate, and the other groups' neutral forms
  double hydrogen_bonds = 0;  // beyond their part in that
  double other_sites = 0;     // by their charges
};

struct SiteTitration {
  IonisableGroup group;
  TitrationCurve curve;
  double pka;
  PkaCauses causes;
  PkaTerms terms;  // before their weights
};

// Two sites are coupled if each one's proton lowers the other's pKa by so much that they titrate together.
struct CoupledSites {
  int first, second;
  double coupling;  // in pH units
};

// A Titration says how the groups of one pose of a molecule take and give protons.
struct Titration {
  std::vector<SiteTitration> sites;
  std::vector<CoupledSites> coupled;
  double bare_charge = 0;  // the net charge with no site protonated
  SolveReport report;

  double net_charge(double ph) const;
  std::vector<GroupAtPh> at(double ph) const;
};

// The structure must have been prepared with a pH. Water and monovalent ions are left out, since the solvent stands for
// them, and so are the residues outside the mask. Throws Cancelled if the progress says to stop.
Titration titrate(Device& device, const Structure& structure, Index frame, const Mask& present,
                  const TitrationSettings& settings, const Progress& progress);

// The pH at which a falling net charge is zero. Nothing if there is none from 0 to 14.
std::optional<double> isoelectric_point(const std::function<double(double)>& net_charge);

}  // namespace molvolt
