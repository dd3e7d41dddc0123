#pragma once

#include <array>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "compute/analysis/scanner.hpp"
#include "compute/analysis/series.hpp"
#include "compute/io/table.hpp"

// Binding energies and scans as tables.
namespace molvolt {

// A ResidueShare is one residue's part of a binding energy, in kcal/mol.
struct ResidueShare {
  double desolvation = 0, interaction = 0;
};
std::vector<ResidueShare> shares_by_residue(const Structure& structure, const BindingEnergy& energy);

// MeanShares gathers the residues' shares over frames.
class MeanShares {
 public:
  void add(std::span<const ResidueShare> shares);
  // `residues` gets the residue of each row.
  Table table(const Structure& structure, const Mask& part, const Mask& partner,
              std::vector<int>* residues = nullptr) const;

 private:
  struct Means {
    RunningMean total, desolvation, interaction;
  };
  std::vector<Means> means_;
};

// MeanContacts gathers the close pairs of two sides over frames.
class MeanContacts {
 public:
  void add(const Structure& structure, std::span<const Interaction> interactions);
  // `pairs` gets the interaction of each row.
  Table table(const Structure& structure, std::vector<Interaction>* pairs = nullptr) const;

 private:
  struct Seen {
    Interaction first;
    RunningMean distance;
  };
  std::map<std::tuple<Interaction::Kind, int, int>, Seen> seen_;
  double frames_ = 0;
};

// A DescriptorColumn says how one of a scan's figures is shown.
struct DescriptorColumn {
  const char* name;
  const char* unit;  // null for a potential times an area
  double (*of)(const Descriptors&);
};

inline constexpr std::array<DescriptorColumn, 8> kDescriptorColumns{{
    {"binding", "kcal/mol", [](const Descriptors& found) { return found.binding; }},
    {"solvation", "kcal/mol", [](const Descriptors& found) { return found.solvation; }},
    {"charge", "e", [](const Descriptors& found) { return std::round(found.net_charge * 1e3) / 1e3; }},
    {"dipole", "D", [](const Descriptors& found) { return found.dipole; }},
    {"positive integral", nullptr, [](const Descriptors& found) { return found.surface.positive_integral; }},
    {"negative integral", nullptr, [](const Descriptors& found) { return found.surface.negative_integral; }},
    {"positive area", "Å²", [](const Descriptors& found) { return found.surface.positive_area; }},
    {"negative area", "Å²", [](const Descriptors& found) { return found.surface.negative_area; }},
}};

// The first has a row of changes for each variant, and the second one row, of the figures that those are changes from.
// Neither has a binding energy unless the job has a part.
// The binding energy is there only if there is a part.
std::vector<Table::Column> descriptor_columns(bool has_part, const PotentialSettings& units);
std::vector<double> descriptor_figures(const Descriptors& found, bool has_part, const PotentialSettings& units);

Table variant_table(const ScanResult& scan, const PotentialSettings& units);
Table original_table(const ScanResult& scan, const PotentialSettings& units);

// Each residue's largest change in a column of variant_table, among the variants that mutate it.
ResidueValues values_by_residue(const ScanResult& scan, const Table& variants, int column, const Mask& enclosed);

}  // namespace molvolt
