// tools/make_components.py describes the file.
#include "compute/chemistry/components.hpp"

#include <zlib-ng.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <sstream>

#include "compute/chemistry/rdkit.hpp"

namespace molvolt {
namespace {

enum ComponentColumn : std::uint8_t {
  kIds,
  kAtomNames,
  kElements,
  kHydrogenCounts,
  kCharges,
  kHandedness,
  kFirstSteps,
  kSecondSteps,
  kOrders,
  kSides
};

class Dictionary {
 public:
  Dictionary() : blocks_(patterns().table("components.bin")) {
    std::uint32_t size = 0;
    std::memcpy(&size, blocks_.data(), sizeof size);
    for (const nlohmann::json& row : nlohmann::json::from_msgpack(blocks_.substr(sizeof size, size)))
      index_.push_back({row[0], row[1], row[2]});
    blocks_.remove_prefix(sizeof size + size);
  }

  Index block_of(const std::string& name) const {
    return std::max<Index>(std::ranges::upper_bound(index_, name, {}, &Block::first_name) - index_.begin() - 1, 0);
  }

  nlohmann::json columns_of(Index block) const {
    const std::size_t start = block == 0 ? 0 : index_[block - 1].end;
    std::vector<std::uint8_t> bytes(index_[block].unpacked_size);
    std::size_t size = bytes.size();
    if (zng_uncompress(bytes.data(), &size, reinterpret_cast<const std::uint8_t*>(&blocks_[start]),
                       index_[block].end - start) != Z_OK)
      throw std::logic_error("the built-in dictionary of components is damaged");
    return nlohmann::json::from_msgpack(bytes);
  }

 private:
  struct Block {
    std::string first_name;
    std::size_t end, unpacked_size;
  };
  std::string_view blocks_;
  std::vector<Block> index_;
};

const Dictionary& dictionary() {
  static const Dictionary loaded;
  return loaded;
}

}  // namespace

std::optional<Compound> find_component(const std::string& name) {
  const nlohmann::json columns = dictionary().columns_of(dictionary().block_of(name));
  const auto row =
      static_cast<std::size_t>(std::ranges::find(columns[kIds], nlohmann::json(name)) - columns[kIds].begin());
  if (row == columns[kIds].size()) return std::nullopt;
  const auto at = [&](ComponentColumn column, std::size_t n) { return columns[column][row][n].get<int>(); };

  Compound compound{name};
  std::istringstream names(columns[kAtomNames][row].get<std::string>());
  for (std::size_t n = 0; n < columns[kElements][row].size(); ++n) {
    compound.atoms.push_back(
        {"", static_cast<std::uint8_t>(at(kElements, n)), at(kCharges, n), at(kHydrogenCounts, n), at(kHandedness, n)});
    names >> compound.atoms.back().name;
  }
  int first = 0;
  for (std::size_t n = 0; n < columns[kOrders][row].size(); ++n) {
    first += at(kFirstSteps, n);
    compound.bonds.push_back({first, first + at(kSecondSteps, n), at(kOrders, n), at(kSides, n)});
  }
  return compound;
}

}  // namespace molvolt
