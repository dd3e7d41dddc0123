// The operation that gives pKa values, and what others need of them.
#include "engine/operations/ph_range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "engine/output/ph_text.hpp"
#include "engine/output/pka_tables.hpp"

namespace molvolt {

TitrationSettings titration_settings(const Job& job) {
  const PotentialSettings& potential = job.settings.field.potential;
  return {.salt_molar = potential.ionic_strength(),
          .membrane = potential.pb.membrane,
          .seed = job.request.ph.seed,
          .weights = job.request.ph.weights,
          .launch = job.request.compute.pb_launch};
}

void require_titratable(const Job& job) {
  if (job.request.ph.range && !job.structure().report)
    throw InputError(job.structure().source, "--ph-range replaces the file's own charges, so it needs --prepare");
  if (job.request.ph.range && job.pose.atoms)
    throw UsageError("--ph-range is for atoms where their file has them, and the scene's have moved");
}

std::vector<double> ph_values(const PhSettings& settings) {
  std::vector<double> values;
  if (!settings.range) return values;
  const auto [from, to] = std::minmax({settings.range->x, settings.range->y});
  for (int n = 0; from + n * settings.step < to - 1e-6; ++n)
    values.push_back(std::round((from + n * settings.step) * 1e6) / 1e6);
  values.push_back(to);
  return values;
}

Mask same_residues(const Mask& mask, const Structure& from, const Structure& to) {
  if (!mask) return nullptr;
  std::vector<bool> is_taken(from.residues.size()), flags(to.atoms.size());
  for (Index i = 0; i < from.charged(); ++i)
    if ((*mask)[i]) is_taken[from.atoms[i].residue] = true;
  for (Index i = 0; i < from.charged(); ++i)
    if (is_taken[from.atoms[i].residue] != (*mask)[i])
      throw UsageError("--ph-range needs selections of whole residues, and one splits " +
                       describe(from.residues[from.atoms[i].residue]));
  if (from.residues.size() != to.residues.size()) throw UsageError("--ph-range needs a molecule with no box of water");
  for (Index i = 0; i < to.charged(); ++i) flags[i] = is_taken[to.atoms[i].residue];
  return mask_of(std::move(flags));
}

// By Wyman's linkage, the energy rises with pH by kT ln 10 for each proton that binding takes up.
Table binding_by_ph(Job& job, double binding) {
  Table table{{{"ph"}, {"binding", "kcal/mol"}, {"protons taken up"}}};
  const std::vector<double> values = ph_values(job.request.ph);
  if (values.empty()) return table;
  const Molecule molecule = open_for_titration(job.document.input());
  const Mask part = same_residues(job.selected.part, job.structure(), *molecule);
  const Mask partner = same_residues(job.selected.partner, job.structure(), *molecule);
  for (const std::string& words : remarks_on_titration(*molecule, true)) job.note_once(words);
  if (molecule->frame_count > 1) job.note("the dependence on pH is that of one frame");
  const auto titrated = [&](const Mask& mask) {
    return titrate(job.context().chosen(), *molecule, job.pose.frame, mask, titration_settings(job),
                   job.progress("titrating"));
  };
  const Titration complex = titrated(either(part, partner)), of_part = titrated(part), of_partner = titrated(partner);
  const auto uptake = [&](double ph) {
    return complex.net_charge(ph) - of_part.net_charge(ph) - of_partner.net_charge(ph);
  };

  constexpr int kSteps = 500;
  const double start = job.document.input().preparation.ph.value_or(kNeutralPh);
  job.note(
      fmt::format("the energies by pH start from the one at pH {:g}; compare only their differences, since a rigid "
                  "energy that is computed at another pH is off by much more",
                  start));
  for (const double ph : values) {
    double sum = 0;
    for (int n = 0; n < kSteps; ++n) sum += uptake(std::lerp(start, ph, (n + 0.5) / kSteps)) * (ph - start) / kSteps;
    table.rows.push_back({ph, binding + std::numbers::ln10 * kBoltzmann * kRoomTemperature * sum, uptake(ph)});
  }
  return table;
}

PkaResult Engine::pka(const Arguments& arguments) {
  Job job(*state_, arguments, pb_defaults());
  job.settings.field.potential.model = Model::pb;
  job.settings.field.shows_file_map = false;
  require_atoms(job.document);
  require_frame(job.structure(), job.pose.frame);
  InputSpec input = job.document.input();
  input.preparation.replace_charges = input.preparation.replace_charges || !job.structure().report;
  input.preparation.mean_charges = false;
  const bool has_run_at_ph =
      input.preparation.ph && job.structure().is_trajectory;  // whose frames may have its hydrogens
  const Molecule molecule = has_run_at_ph ? open_entry(input).molecule : open_for_titration(input);
  if (!job.structure().report)
    job.note(job.structure().source + ": it is prepared anew, since the terms were fitted with ff14SB's charges");
  const std::vector<std::string> known = notes_on(job.structure());
  for (const std::string& words : notes_on(*molecule))
    if (std::ranges::count(known, words) == 0 &&
        (!job.structure().report || words.find(": prepared ") == std::string::npos))
      job.note(words);
  for (const std::string& words : remarks_on_titration(*molecule, false)) job.note(words);
  if (job.pose.atoms) job.note("the scene's moved atoms are not used: the file's are titrated");
  Device& device = job.context().chosen();
  job.note_unused({.computes_field = true});
  TitrationSettings settings = titration_settings(job);
  settings.holds_named_states = false;

  const Stopwatch watch;
  const Index first = job.request.frame ? job.pose.frame : 0, count = job.request.frame ? 1 : molecule->frame_count;
  const Progress progress = job.progress("titrating");
  MeanTitration frames;
  RunningMean pis;
  const auto pi_of = [](const Titration& titration) {
    return isoelectric_point([&](double ph) { return titration.net_charge(ph); });
  };
  for (Index n = 0; n < count; ++n) {
    const double share = 1 / static_cast<double>(count), from = share * static_cast<double>(n);
    const Titration titration =
        titrate(device, *molecule, first + n, nullptr, settings, part_of(progress, from, from + share));
    if (const std::optional<double> pi = pi_of(titration)) pis.add(*pi);
    frames.add(titration);
  }
  PkaResult result{.titration = frames.mean(),
                   .ph = input.preparation.ph.value_or(kNeutralPh),
                   .frame_count = count,
                   .seconds = watch.seconds()};
  if (result.titration.sites.empty()) job.note("no group titrates");
  result.sites = site_table(*molecule, result.titration, result.ph, frames.deviations());
  result.coupled = coupling_table(*molecule, result.titration);
  result.curves = curve_table(result.titration, molecule.get());
  result.pi = pi_of(result.titration);
  if (pis.count > 1) result.pi_deviation = pis.deviation();
  return job.finish(std::move(result));
}

}  // namespace molvolt
