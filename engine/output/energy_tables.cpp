#include "engine/output/energy_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/core/text.hpp"
#include "engine/output/captions.hpp"

namespace molvolt {
namespace {

std::span<const DescriptorColumn> columns_of(bool has_part) {
  return std::span(kDescriptorColumns).subspan(has_part ? 0 : 1);
}

Table heading_of(const ScanResult& scan, const PotentialSettings& units, const char* suffix) {
  Table table{{{"variant"}}};
  for (const Table::Column& column : descriptor_columns(scan.job->part != nullptr, units))
    table.columns.push_back({column.name + suffix, column.unit});
  return table;
}

}  // namespace

std::vector<Table::Column> descriptor_columns(bool has_part, const PotentialSettings& units) {
  std::vector<Table::Column> columns;
  for (const DescriptorColumn& column : columns_of(has_part))
    columns.push_back(
        {column.name, column.unit != nullptr ? column.unit : fmt::format("{} Å²", info(units.unit).name)});
  return columns;
}

std::vector<double> descriptor_figures(const Descriptors& found, bool has_part, const PotentialSettings& units) {
  std::vector<double> figures;
  for (const DescriptorColumn& column : columns_of(has_part))
    figures.push_back(column.of(found) * (column.unit == nullptr ? units.units_per_kcal() : 1));
  return figures;
}

std::vector<ResidueShare> shares_by_residue(const Structure& structure, const BindingEnergy& energy) {
  std::vector<ResidueShare> shares(structure.residues.size());
  for (std::size_t i = 0; i < structure.atoms.size(); ++i) {
    shares[structure.atoms[i].residue].desolvation += energy.desolvation_of_atoms[i];
    shares[structure.atoms[i].residue].interaction += energy.interaction_of_atoms[i];
  }
  return shares;
}

void MeanShares::add(std::span<const ResidueShare> shares) {
  means_.resize(shares.size());
  for (std::size_t r = 0; r < shares.size(); ++r) {
    means_[r].total.add(shares[r].desolvation + shares[r].interaction);
    means_[r].desolvation.add(shares[r].desolvation);
    means_[r].interaction.add(shares[r].interaction);
  }
}

Table MeanShares::table(const Structure& structure, const Mask& part, const Mask& partner,
                        std::vector<int>* residues) const {
  std::vector<int> sides(means_.size());
  for (Index i = 0; i < std::ssize(structure.atoms); ++i)
    sides[structure.atoms[i].residue] |= holds(part, i) ? 1 : holds(partner, i) ? 2 : 0;
  std::vector<int> order;
  for (int r = 0; r < std::ssize(sides); ++r)
    if (sides[r] != 0) order.push_back(r);
  std::ranges::stable_sort(order, std::greater{}, [&](int r) { return std::abs(means_[r].total.mean); });

  Table table{{{"residue"},
               {"binding", "kcal/mol"},
               {"desolvation", "kcal/mol"},
               {"interaction", "kcal/mol"},
               {"deviation", "kcal/mol"},
               {"side"},
               {"name"},
               {"chain"},
               {"number"}}};
  for (const int r : order) {
    const Residue& residue = structure.residues[r];
    table.rows.push_back({describe(residue), means_[r].total.mean, means_[r].desolvation.mean,
                          means_[r].interaction.mean, means_[r].total.deviation(),
                          std::array{"part", "partner", "both"}[sides[r] - 1], residue.name, residue.chain,
                          residue.number});
  }
  if (residues != nullptr) *residues = std::move(order);
  return table;
}

// A contact or a salt bridge is between residues, whichever of their atoms are nearest in a frame.
void MeanContacts::add(const Structure& structure, std::span<const Interaction> interactions) {
  ++frames_;
  for (const Interaction& pair : interactions) {
    const bool of_residues = pair.kind == Interaction::Kind::contact || pair.kind == Interaction::Kind::salt_bridge;
    const auto end = [&](int atom) { return of_residues ? structure.atoms[atom].residue : atom; };
    seen_.try_emplace({pair.kind, end(pair.first), end(pair.second)}, Seen{pair})
        .first->second.distance.add(pair.distance);
  }
}

Table MeanContacts::table(const Structure& structure, std::vector<Interaction>* pairs) const {
  std::vector<const Seen*> order;
  order.reserve(seen_.size());
  for (const auto& [key, seen] : seen_) order.push_back(&seen);
  std::ranges::stable_sort(order, {}, [](const Seen* seen) {
    return std::tuple(seen->first.kind, -seen->distance.count, seen->distance.mean);
  });
  Table table{{{"part"}, {"partner"}, {"kind"}, {"distance", "Å"}, {"frames", "%"}}};
  for (const Seen* seen : order) {
    table.rows.push_back({name_atom(structure, seen->first.first), name_atom(structure, seen->first.second),
                          seen->first.name(), seen->distance.mean, 100 * seen->distance.count / frames_});
    if (pairs != nullptr) pairs->push_back(seen->first);
  }
  return table;
}

Table variant_table(const ScanResult& scan, const PotentialSettings& units) {
  Table table = heading_of(scan, units, " change");
  const std::vector<double> original = descriptor_figures(scan.original, scan.job->part != nullptr, units);
  for (std::size_t n = 0; n < scan.variants.size(); ++n) {
    std::vector<Table::Cell>& row = table.rows.emplace_back(1, scan.job->variants[n].name);
    const std::vector<double> own = descriptor_figures(scan.variants[n], scan.job->part != nullptr, units);
    for (std::size_t column = 0; column < own.size(); ++column) row.emplace_back(own[column] - original[column]);
  }
  return table;
}

Table original_table(const ScanResult& scan, const PotentialSettings& units) {
  Table table = heading_of(scan, units, "");
  std::vector<Table::Cell>& row = table.rows.emplace_back(1, "original");
  for (const double figure : descriptor_figures(scan.original, scan.job->part != nullptr, units))
    row.emplace_back(figure);
  return table;
}

ResidueValues values_by_residue(const ScanResult& scan, const Table& variants, int column, const Mask& enclosed) {
  std::vector<float> values(scan.job->molecule->residues.size(), NAN);
  double largest = 0;
  for (std::size_t n = 0; n < variants.rows.size(); ++n) {
    const double change = std::get<double>(variants.rows[n][column]);
    largest = std::max(largest, std::abs(change));
    for (const Mutation& mutation : scan.job->variants[n].mutations)
      if (float& value = values[mutation.residue]; !(std::abs(value) > std::abs(change)))
        value = static_cast<float>(change);
  }
  std::string title = variants.columns[column].header();
  title.replace(0, 1, in_capitals(title.substr(0, 1)));
  constexpr double kShareForFullColour = 0.6, kLeastRange = 0.1;
  const auto range = static_cast<float>(next_round_number(std::max(kShareForFullColour * largest, kLeastRange)));
  return {{title, range, false}, std::move(values), enclosed};
}

}  // namespace molvolt
