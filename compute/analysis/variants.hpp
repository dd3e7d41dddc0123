#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compute/analysis/request.hpp"
#include "compute/prepare/mutation.hpp"

namespace molvolt {

// A Variant is a molecule with one or more mutations.
struct Variant {
  std::string name;  // in the form that parse_mutations reads
  std::vector<Mutation> mutations;
};

constexpr const char* kChargeReversal = "reverse";

Variant parse_variant(const Structure& molecule, std::string_view text);                // throws UsageError
std::vector<Variant> parse_variants(const Structure& molecule, std::string_view list);  // with semicolons between them

// A file has one variant a line. # starts a comment. A first line that names no residue is a title, and gets a note.
std::vector<Variant> read_variants(const Structure& molecule, const std::filesystem::path& path,
                                   std::vector<std::string>& notes);

// A variant for each amino acid that has an atom in the mask, and each target in a list such as "ALA" or "K,E". The
// target "reverse" makes acids lysine and bases glutamate. Glycine, proline and residues whose side chains are bonded
// to others do more than a rigid model can show, so they are passed over, and added to `skipped`.
std::vector<Variant> variants_at(const Structure& molecule, const Mask& sites, std::string_view targets,
                                 std::vector<int>& skipped);

// The residues of either side that have a heavy atom within 4.5 Å of the other.
Mask interface_between(const Structure& molecule, const Mask& part, const Mask& partner);

// The other half of a broken disulfide gets its hydrogen. Throws UsageError if a side chain has any other bond. With a
// pH, a new side chain has the state that it would have alone in water.
Counterpart mutant_of(const Structure& molecule, std::vector<Mutation> mutations,
                      std::optional<double> ph = std::nullopt);

}  // namespace molvolt
