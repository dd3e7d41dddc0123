#include "engine/output/captions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compute/core/text.hpp"
#include "compute/io/fields.hpp"
#include "compute/prepare/water_models.hpp"
#include "compute/topology/selection.hpp"
#include "engine/output/pb_text.hpp"
#include "engine/settings/defaults.hpp"

namespace molvolt {
namespace {

std::string file_name(const std::string& source) { return std::filesystem::path(source).filename().string(); }

std::string describe_origin(const Map& map) {
  return map.model.empty() ? "Map: " + file_name(map.source)
                           : fmt::format("Map: {}, model {}", file_name(map.source), map.model);
}

std::string describe_summation(const FieldSettings& field, std::optional<Method> method) {
  if (field.potential.has_boundary())
    return fmt::format(" by solving the {}linear Poisson–Boltzmann equation",
                       field.potential.pb.nonlinear ? "non" : "");
  if (field.summed == Summed::box) return " by Ewald summation of Gaussian charges (σ = 1 Å) over the periodic box";
  if (method == Method::direct) return " by direct Coulomb summation";
  return method ? fmt::format(" by multilevel summation (relative error under {:g})", field.method.accuracy) : "";
}

std::string describe_charges(const Structure& structure, const InputSpec& input) {
  const PreparationSettings& preparation = input.preparation;
  const std::string net = fmt::format("net charge {} e", describe_charge(net_charge(structure)));
  const std::string mutated =
      preparation.mutations.empty()
          ? ""
          : fmt::format(" The mutations {} were built with ff14SB's charges, and no other heavy atom was moved.",
                        preparation.mutations);
  if (!structure.report)
    return fmt::format("Partial charges were taken from {} ({}).{}", title_of(structure), net, mutated);
  std::vector<std::string> states;
  states.reserve(preparation.protonations.size());
  for (const Protonation& wish : preparation.protonations) states.push_back(wish.residues + " as " + wish.state);
  std::string text = fmt::format(
      "Partial charges were those of Amber (ff14SB for protein, OL15 for DNA, OL3 for RNA, {} for water) in the "
      "{}{}{}, after {} and {} were added{} ({}).",
      title_of(input.solvation.value_or(Solvation{}).water),
      !preparation.ph
          ? "standard protonation states for pH 7"
          : fmt::format(
                "{} protonation states at pH {:g}, from Poisson–Boltzmann and Monte Carlo titration in 0.15 mol/L "
                "salt with optimised hydrogen bonds",
                preparation.mean_charges ? "mean over the" : "most likely", *preparation.ph),
      states.empty() ? "" : ", except for ", fmt::join(states, ", "),
      counted(structure.report->heavy_atoms_added, "heavy atom"),
      counted(structure.report->hydrogens_added, "hydrogen"), preparation.assembly ? " to the biological assembly" : "",
      net);
  text += mutated;
  std::vector<std::string> groups;
  for (const GroupReport& group : structure.report->groups)
    groups.push_back(
        fmt::format("{} ({} e, from {})", group.residue, describe_charge(group.charge), group.charges_from));
  if (!groups.empty())
    text += fmt::format(
        " These residues had charges of their own: {}. AshGC 1.0 is the Open Force Field Initiative's model of "
        "AM1-BCC, "
        "and bonded terms that Amber lacks were from its Sage 2.3.",
        fmt::join(groups, ", "));
  for (const std::filesystem::path& ligand : preparation.ligands)
    text += fmt::format(" A ligand was taken from {}.", ligand.filename().string());
  if (structure.report->thiolates > 0)
    text += fmt::format(" Cysteines that bind a metal were thiolates ({} of them).", structure.report->thiolates);
  std::vector<std::string> left_out;
  for (const Finding& finding : structure.report->left_out)
    left_out.push_back(fmt::format("{}{} × {}", finding.fate == Fate::partly_drawn ? "part of " : "",
                                   finding.places.size(), finding.residue));
  return text + (left_out.empty() ? " Nothing was left out."
                                  : fmt::format(" Left out of the field: {}.", fmt::join(left_out, ", ")));
}

std::string describe_positions(const Structure& structure, const InputSpec& input, const Settings& settings,
                               const Pose& pose) {
  std::string text;
  if (input.only_frame || (structure.frame_count > 1 && settings.field.statistic == Statistic::none))
    text = fmt::format(" Frame {} was used.", input.only_frame.value_or(pose.frame) + 1);
  if (input.solvation)
    text += fmt::format(" It was solvated in {} water and neutralised.", title_of(input.solvation->water));
  if (settings.field.summed == Summed::solute && settings.selections.charged.empty() && structure.solvent > 0)
    text += " Water and salt were left out of the sum.";
  if (pose.atoms)
    text += fmt::format(" The atoms were then moved by {}minimisation or dynamics (solvent {}, {:g} K).",
                        settings.selections.part.empty() ? "" : "hand, or by ",
                        kSolvents[static_cast<int>(settings.motion.dynamics.solvent)].name,
                        settings.motion.dynamics.temperature);
  return text;
}

std::string describe_warnings(const Structure& structure) {
  std::vector<std::string> texts;
  for (const Warning& warning : warnings_of(structure)) texts.push_back(warning.text);
  return texts.empty() ? "" : fmt::format(" molvolt warned: {}.", fmt::join(texts, ". "));
}

std::string describe_analysis(const Settings& settings, const Structure& structure, const Counterpart* other,
                              Index samples) {
  Selections selections = settings.selections;
  selections.aligned = alignment_text(settings, structure);
  std::string text;
  if (!selections.charged.empty() && !settings.field.shows_file_map)
    text += fmt::format(" Only the charges of \"{}\"{} were summed.", selections.charged,
                        looks_at_positions(selections.charged) ? ", as selected in the first frame," : "");
  if (settings.field.statistic != Statistic::none) {
    text += fmt::format(
        " The map is the {} over {}, {}.", settings.field.statistic == Statistic::mean ? "mean" : "standard deviation",
        counted(samples, "frame"),
        in_capitals(selections.aligned) == "NONE" || settings.field.summed == Summed::box ? "with no superposition"
        : selections.aligned.empty() ? "after superposition on the first frame's backbone"
                                     : fmt::format("after superposition on \"{}\"", selections.aligned));
  }
  if (other != nullptr && other->ions > 0) {
    text += fmt::format(
        " {} ions ({}) were placed one by one at the grid's lowest energy, at least {:g} Å from every atom and {:g} Å "
        "from each other.",
        other->ions, other->structure->residues.back().name, other->ion_spacing.from_atoms,
        other->ion_spacing.from_ions);
  } else if (other != nullptr) {
    text +=
        fmt::format(" It was compared with: {}{}.", other->title,
                    settings.comparison.with == Compared::mutation ? " (ff14SB charges; no other atom was moved)" : "");
  }
  if (other != nullptr && settings.comparison.with == Compared::structure)
    text += other->structure->report
                ? structure.report && !structure.report->ionisable.empty()
                      ? " That structure was prepared and titrated likewise."
                      : " That structure was prepared likewise, in the standard protonation states."
                : " That structure kept its file's charges.";
  const ColourMap map = settings.picture.look.colour_map;
  const std::vector<std::string_view> ends = split(kColourMaps[static_cast<int>(map)].name, "-");
  if (shows_complementarity(settings)) {
    text += fmt::format(
        " The surface of \"{}\" is {} where the potentials of its own charges and of its partner's, each solved in "
        "the complex, are opposite, and {} where they are alike (after McCoy, Epa and Colman, 1997).",
        selections.part, map == ColourMap::red_blue ? "green" : ends[1], ends[0]);
  } else if (settings.picture.look.has_surface_potential()) {
    text += fmt::format(
        " The solvent-excluded surface (probe radius {:g} Å) is coloured by the potential {:g} Å outside it, from "
        "−{:.3g} ({}) to +{:.3g} {} ({}).",
        settings.measure.surface.probe_radius, settings.measure.surface.offset,
        settings.picture.look.colour_range * settings.field.potential.units_per_kcal(), ends[0],
        settings.picture.look.colour_range * settings.field.potential.units_per_kcal(),
        info(settings.field.potential.unit).name, ends[1]);
    if (colours_without_water(settings, structure)) text += " Water has no part in that surface or its colours.";
  }
  return text + describe_warnings(structure);
}

std::string describe_uncharged(const Structure& structure) {
  constexpr std::size_t kMostNamed = 5;
  if (structure.uncharged == 0 || !structure.report) return "";
  std::vector<std::string> names;
  for (const Finding& finding : structure.report->left_out) {
    const std::string name = finding.fate == Fate::partly_drawn ? "part of " + finding.residue : finding.residue;
    if (finding.fate != Fate::removed && std::ranges::count(names, name) == 0) names.push_back(name);
    if (names.size() <= kMostNamed) continue;
    names.back() = "…";
    break;
  }
  return fmt::format("Green, with no charges: {}", fmt::join(names, ", "));
}

}  // namespace

Caption caption_of(const RenderData& data, const Document& document, const Settings& settings,
                   const Counterpart* other) {
  Caption caption{title_of(*data.structure),
                  settings.field.shows_file_map
                      ? describe_origin(*document.map())
                      : "Model: " + describe(with_files_membrane(settings.field.potential, *document.molecule())),
                  "Potential"};
  if (other != nullptr && data.of_other) {
    caption.title = other->ions > 0 ? caption.title + ' ' + other->title : other->title;
    if (other->potential) caption.model = "Model: " + describe(*other->potential);
    if (other->map) caption.model = describe_origin(*other->map);
  } else if (other != nullptr && settings.picture.view == View::difference) {
    caption.model += "\nThe change from this to: " + other->title;
    caption.quantity = "Change in potential";
  }
  if (const PreparationSettings& preparation = document.input().preparation;
      preparation.ph && !settings.field.shows_file_map)
    caption.model += fmt::format("\npH {:.3g}{}", data.ph.value_or(*preparation.ph),
                                 preparation.mean_charges ? ", mean charges" : "");
  if (const std::string& mutations = document.input().preparation.mutations; !mutations.empty())
    caption.model += "\nWith " + mutations;
  if (!settings.selections.charged.empty() && !settings.field.shows_file_map)
    caption.model += "\nCharges: " + settings.selections.charged;
  if (!data.absent.empty()) caption.model += "\nThe field is without " + data.absent;
  if (data.structure->cell && !settings.field.shows_file_map && settings.field.summed == Summed::box)
    caption.model += "\nThe whole periodic box, smoothed";
  if (!settings.field.shows_file_map && settings.field.summed == Summed::solute &&
      settings.selections.charged.empty() && document.molecule()->solvent > 0)
    caption.model += "\nCharges: the solute, without water and salt";
  if (data.surface_scale && data.measures && data.measures->binding && shows_complementarity(settings)) {
    const BindingEnergy& binding = *data.measures->binding;
    caption.model +=
        fmt::format("\nElectrostatic binding of {}: {:+.1f} kcal/mol", settings.selections.part, binding.total());
    if (!std::isnan(binding.complementarity))
      caption.model += fmt::format(", complementarity {:+.2f}", binding.complementarity);
  }
  if (data.samples > 0) {
    caption.model += "\nOver " + counted(data.samples, "frame");
    caption.quantity = settings.field.statistic == Statistic::deviation ? "Standard deviation" : "Mean potential";
  }
  return caption;
}

std::string describe_drawing(const RenderData& data, const Settings& settings) {
  const double scale = settings.field.potential.units_per_kcal();
  const IsoLevels& levels = settings.picture.levels;
  std::string uncharged = describe_uncharged(*data.structure);
  if (!settings.picture.look.isosurface) return uncharged;
  return fmt::format("Isosurfaces at {} and {} {}\n{}", signed_figure(levels.negative * scale),
                     signed_figure(levels.positive * scale), info(settings.field.potential.unit).name, uncharged);
}

std::string methods_of(const Document& document, const Settings& settings, const Pose& pose, const Grid& grid,
                       std::optional<Method> method, const Counterpart* other, Index samples,
                       const std::string& absent) {
  const std::string on_grid = fmt::format("on a grid of {} × {} × {} points, {:.3g} Å apart", grid.shape.x,
                                          grid.shape.y, grid.shape.z, grid.spacing.x);
  if (settings.field.shows_file_map)
    return fmt::format("The potential was read from {}, {}, and drawn with molvolt " MOLVOLT_VERSION ".{}",
                       file_name(document.map()->source), on_grid,
                       describe_analysis(settings, *document.molecule(), other, samples));
  return fmt::format(
      "The electrostatic potential of {} was computed with molvolt " MOLVOLT_VERSION
      "{} with {}, {} (T = {:g} K). {}{}",
      title_of(*document.molecule()), describe_summation(settings.field, method),
      info(settings.field.potential.model).describe_medium(settings.field.potential), on_grid,
      settings.field.potential.temperature,
      describe_boundary(settings, *document.molecule()) + describe_charges(*document.molecule(), document.input()) +
          describe_positions(*document.molecule(), document.input(), settings, pose) +
          (absent.empty() ? "" : fmt::format(" The field was computed without {}, as the surface was.", absent)),
      describe_analysis(settings, *document.molecule(), other, samples));
}

std::string describe_sum(const SolveReport& report) {
  const char* unchecked = report.method == Method::multilevel ? ", unchecked: no point is 1 Å from every atom" : "";
  return fmt::format(
      "the {} sum{}", name_of(report.method.value()),
      report.error ? fmt::format(", with an error of {:.1e} on sample points", *report.error) : unchecked);
}

std::string describe_surface_reading(const RenderData& data, const Settings& settings) {
  const double offset = settings.measure.surface.offset;
  return data.surface_scale || offset == 0 ? "On the surface of"
                                           : fmt::format("{:.2g} Å outside the surface of", offset);
}

std::string name_atom(const Structure& structure, int atom) {
  return fmt::format("{} of {}", structure.atoms[atom].name,
                     describe(structure.residues[structure.atoms[atom].residue]));
}

std::string name_probe(const Structure& structure, const Probe& probe) {
  if (probe.atoms.empty())
    return fmt::format("point {:.2f} {:.2f} {:.2f}", probe.point.x, probe.point.y, probe.point.z);
  const Atom& first = structure.atoms[probe.atoms[0]];
  if (probe.atoms.size() == 1) return name_atom(structure, probe.atoms[0]);
  return (first.residue == structure.atoms[probe.atoms[1]].residue ? first.name
                                                                   : name_atom(structure, probe.atoms[0])) +
         " to " + name_atom(structure, probe.atoms[1]);
}

std::string signed_figure(double value) {
  if (value == 0) return "0";
  return std::abs(value) >= 100 ? fmt::format("{:+.0f}", value) : fmt::format("{:+.3g}", value);
}

}  // namespace molvolt
