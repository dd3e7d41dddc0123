// The operation that gives each variant's changes.
#include <algorithm>

#include "engine/operations/ph_range.hpp"
#include "engine/output/energy_tables.hpp"
#include "engine/output/ph_text.hpp"
#include "engine/settings/energy_plans.hpp"

namespace molvolt {
namespace {

ScanJob for_molecule(ScanJob job, const Molecule& molecule, double ph) {
  for (Mask* mask : {&job.charged, &job.part, &job.partner, &job.over})
    *mask = same_residues(*mask, *job.molecule, *molecule);
  job.molecule = molecule;
  job.ph = ph;
  return job;
}

// With a pH, each row gets that as its second cell.
void append_rows(Table& table, Table more, std::optional<double> ph) {
  if (ph) more.columns.insert(more.columns.begin() + 1, {"ph"});
  table.columns = more.columns;
  for (std::vector<Table::Cell>& row : more.rows) {
    if (ph) row.insert(row.begin() + 1, *ph);
    table.rows.push_back(std::move(row));
  }
}

}  // namespace

VariantsResult Engine::scan(const Arguments& arguments) {
  Job job(*state_, arguments, pb_defaults());
  require_titratable(job);
  const Index frame = job.pose.frame;
  job.keep_only_pose();
  job.settle_energy();
  Device& device = job.context().chosen();
  std::vector<std::string> notes = remarks_on_sides(job.structure(), job.settings, job.selected);
  ScanJob wanted = *plan_scan(job.settings, job.document, job.selected, job.request.variants_file,
                              job.context().cpu().pool().threads(), notes);
  wanted.grid.task.pb_launch = job.request.compute.pb_launch;
  const std::vector<double> phs = ph_values(job.request.ph);
  if (!phs.empty() || job.document.input().preparation.ph)
    notes.emplace_back(
        "the original is titrated; in a variant the other residues keep its states, and new ones are as in water");
  for (const std::string& words : notes) job.note(words);
  job.note_unused({.computes_field = true,
                   .lays_grid = true,
                   .makes_surface = true,
                   .computes_binding = true,
                   .reports_potential = true,
                   .draws_atoms = true});

  const Stopwatch watch;
  const PotentialSettings& units = job.settings.field.potential;
  VariantsResult result{.patch_level = wanted.patch_level * units.units_per_kcal(),
                        .unit = units.unit,
                        .model = describe(wanted.grid.task.potential)};
  const auto run = [&](ScanJob one, std::optional<double> ph) {
    Scanner scanner(device, std::make_shared<const ScanJob>(std::move(one)));
    scanner.run(job.progress("scanning"));
    job.note_solve(scanner.result().report);
    append_rows(result.original, original_table(scanner.result(), units), ph);
    append_rows(result.variants, variant_table(scanner.result(), units), ph);
  };
  if (phs.empty()) run(wanted, std::nullopt);
  Entry entry = job.document.first();
  if (!phs.empty()) {
    entry.input.only_frame = entry.input.only_frame.value_or(frame);
    const Molecule molecule = open_for_titration(entry.input);
    for (const std::string& words : remarks_on_titration(*molecule, true)) job.note_once(words);
    entry.titration = std::make_shared<const Titration>(
        titrate(device, *molecule, 0, nullptr, titration_settings(job), job.progress("titrating")));
  }
  for (const double ph : phs)
    run(for_molecule(wanted, at_ph(entry, ph, entry.input.preparation.mean_charges, {}).molecule, ph), ph);
  result.seconds = watch.seconds();
  return job.finish(std::move(result));
}

}  // namespace molvolt
