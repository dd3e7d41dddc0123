#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace molvolt {

constexpr std::size_t kMostBatchRows = 200'000;

// A BatchItem is what one row of a batch's table is of.
struct BatchItem {
  std::filesystem::path file;  // or a code
  std::string mutations;
  std::optional<double> ph;
  std::string name;       // no two are the same
  std::string file_stem;  // for its map and its picture; nor are two of these, in any letter case
};

// A source is a structure, a folder of them, a pattern as "models/*.cif", or a list in a .csv, .tsv or .txt file.
// `notes` gets what is passed over. Whether a structure can be read is not looked at.
std::vector<BatchItem> list_batch(std::span<const std::filesystem::path> sources, std::vector<std::string>& notes);

}  // namespace molvolt
