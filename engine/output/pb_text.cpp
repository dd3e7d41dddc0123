#include "engine/output/pb_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compute/core/text.hpp"
#include "engine/settings/defaults.hpp"

namespace molvolt {
namespace {

std::string describe_radii(RadiusSet set, const Structure& structure) {
  switch (set == RadiusSet::file && structure.report ? RadiusSet::mbondi2 : set) {
    case RadiusSet::mbondi2: return "mbondi2 radii (Onufriev, Bashford and Case, 2004)";
    case RadiusSet::parse: return "PARSE radii (Sitkoff, Sharp and Honig, 1994)";
    case RadiusSet::bondi: return "Bondi radii (Bondi, 1964)";
    case RadiusSet::file: break;
  }
  return "the radii of " + title_of(structure);
}

}  // namespace

std::string describe_boundary(const Settings& settings, const Structure& structure) {
  if (!settings.field.potential.has_boundary()) return "";
  const PbSettings pb = with_files_membrane(settings.field.potential, structure).pb;
  const double probe = settings.measure.surface.probe_radius;
  std::string text = fmt::format(
      "The dielectric boundary was the {}, with {}; closed cavities counted as {}. The medium was unbounded. ",
      probe == 0 ? "van der Waals surface" : fmt::format("solvent-excluded surface (probe radius {:g} Å)", probe),
      describe_radii(pb.radii, structure), pb.fills_cavities ? "solute" : "solvent without salt");
  if (const double thickness = pb.membrane.thickness.value_or(0); thickness > 0)
    text += fmt::format(
        "The membrane was a slab {:g} Å thick about z = {:g} Å, with a dielectric constant of {:g} and "
        "no salt; pores that the solute surrounds were left as solvent. ",
        thickness, pb.membrane.centre, pb.membrane.dielectric);
  return text;
}

bool wants_nonlinear(const PbReport& report, const PotentialSettings& potential) {
  constexpr double kMostLinear = 4;  // kT/e for each charge of an ion
  const auto valence = [](const SaltIon& ion) { return ion.molar > 0 ? std::abs(ion.charge) : 0; };
  const int highest = valence(std::ranges::max(potential.salt_ions(), {}, valence));
  return !potential.pb.nonlinear && report.strongest_in_salt * highest > kMostLinear;
}

std::vector<std::string> remarks_on(const SolveReport& report, const PotentialSettings& potential) {
  if (!report.pb) return {};
  const PbReport& pb = *report.pb;
  std::vector<std::string> remarks;
  if (pb.blocks > 1)
    remarks.push_back(
        fmt::format("the grid is too large for the free memory, so it was solved in {} blocks", pb.blocks));
  if (pb.coarse_spacing > 1.01 * pb.spacing)
    remarks.push_back(
        fmt::format("focusing: {:.3g} Å between nodes in {}, and up to {:.2g} Å in the rest of the molecule",
                    pb.spacing, pb.blocks > 1 ? "each block" : "the grid", pb.coarse_spacing));
  if (pb.spacing > 1.01)
    remarks.push_back(
        fmt::format("a spacing of {:.3g} Å is wider than an atom, so the result is rough; 0.5 Å is usual", pb.spacing));
  if (wants_nonlinear(pb, potential))
    remarks.push_back(
        fmt::format("the potential in the salt reaches {:.1f} kT/e, which the linear equation overstates; "
                    "consider --nonlinear",
                    pb.strongest_in_salt));
  return remarks;
}

std::string describe_effort(const SolveReport& report) {
  const PbReport& pb = report.pb.value();
  return fmt::format("{}{} on {:.3g} million nodes", counted(report.iterations, "iteration"),
                     pb.newton_steps > 0 ? " in " + counted(pb.newton_steps, "Newton step") : "",
                     1e-6 * static_cast<double>(pb.nodes));
}

}  // namespace molvolt
