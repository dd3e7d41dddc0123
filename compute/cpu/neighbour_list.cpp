#include "compute/cpu/neighbour_list.hpp"

#include <numeric>

#include "compute/core/structure.hpp"

namespace molvolt::cpu {

NeighbourList::NeighbourList(StaticPartition& partition, const System& system, int block_atoms)
    : atoms(system.topology.atom_count()),
      homes(atoms.size()),
      of_block(ceil_div(std::ssize(atoms), block_atoms)),
      partition_(partition),
      block_atoms_(block_atoms),
      reach_(static_cast<float>(list_reach(system.settings.cutoff))),
      columns_(Columns::for_blocks(system.cell.value_or(Cell{}), block_atoms)),
      exclusions_(system.topology),
      slots_(atoms.size()),
      keys_(atoms.size()),
      wrapped_(atoms.size()) {}

void NeighbourList::build(std::span<const Vec3d> positions, const Cell& cell) {
  constexpr const char* kStage = "neighbour list";
  const auto count = static_cast<int>(atoms.size());
  partition_.each_item(kStage, count, [&](int atom) { keys_[atom] = columns_.key(cell, positions[atom]); });
  column_starts_.assign(columns_.count() + 1, 0);
  for (const std::uint32_t key : keys_) ++column_starts_[key >> Columns::kHeightBits];
  std::partial_sum(column_starts_.begin(), column_starts_.end(), column_starts_.begin());
  std::vector<std::pair<std::uint32_t, int>> sorted(count);
  for (int atom = 0; atom < count; ++atom)
    sorted[--column_starts_[keys_[atom] >> Columns::kHeightBits]] = {keys_[atom], atom};

  partition_.each_item(kStage, columns_.count(), [&](int column) {
    std::sort(sorted.begin() + column_starts_[column], sorted.begin() + column_starts_[column + 1]);
    for (int slot = column_starts_[column]; slot < column_starts_[column + 1]; ++slot) {
      const int atom = atoms[slot] = sorted[slot].second;
      keys_[slot] = sorted[slot].first;
      slots_[atom] = slot;
      homes[slot] = cell.home_of(positions[atom]);
      wrapped_[slot] = (positions[atom] - homes[slot]).as<float>();
    }
  });
  partition_.each_share(kStage, [&](int share) {
    std::vector<std::uint16_t> excluded(count);
    for (int block = share; block < std::ssize(of_block); block += partition_.shares())
      list_block(block, cell, excluded);
  });
}

// Lists a block's neighbours among the atoms in its own and later slots. `excluded` is all zeros, before and after.
void NeighbourList::list_block(int block, const Cell& cell, std::vector<std::uint16_t>& excluded) {
  const int first = block * block_atoms_;
  const int end = std::min(first + block_atoms_, static_cast<int>(atoms.size()));
  const auto for_each_excluded = [&](auto visit) {
    for (int slot = first; slot < end; ++slot)
      for (int n = exclusions_.first[atoms[slot]]; n < exclusions_.first[atoms[slot] + 1]; ++n)
        visit(excluded[slots_[exclusions_.atoms[n]]], slot - first);
  };
  for_each_excluded([](std::uint16_t& bits, int lane) { bits |= 1 << lane; });
  std::array<Vec3d, 16> own;
  for (int slot = first; slot < end; ++slot) own[slot - first] = wrapped_[slot].as<double>();
  const Box box = bounding_box(std::span(own).first(end - first));
  const Vec3d half = (box.high - box.low) * 0.5;
  const Vec3d reach = half + Vec3d{reach_, reach_, reach_};
  const Vec3d column_size{cell.a.x / columns_.across_x, cell.b.y / columns_.across_y, 0};

  std::vector<Neighbour>& list = of_block[block];
  list.clear();
  const auto add_column = [&](int image, const Vec3d& centre, int i, int j) {
    const int column = columns_.column(i, j);
    if (column_starts_[column + 1] <= first) return;
    const Vec3d axis{(i + 0.5) * column_size.x - cell.a.x / 2, (j + 0.5) * column_size.y - cell.b.y / 2, centre.z};
    const double left2 = reach_ * reach_ - gap2(axis - centre, half + column_size * 0.5);
    if (left2 < 0) return;
    const double height = half.z + std::sqrt(left2);
    const auto [low, high] = std::minmax(
        {Columns::key(column, centre.z - height, cell.c.z), Columns::key(column, centre.z + height, cell.c.z)});
    auto slot = static_cast<int>(std::lower_bound(keys_.begin() + std::max(column_starts_[column], first),
                                                  keys_.begin() + column_starts_[column + 1], low) -
                                 keys_.begin());
    for (; slot < column_starts_[column + 1] && keys_[slot] <= high; ++slot) {
      if (gap2(wrapped_[slot] - centre.as<float>(), half.as<float>()) > reach_ * reach_ ||
          (slot < end && image < kSameImage))
        continue;
      const int lanes = slot < end && image == kSameImage ? slot - first : end - first;
      list.push_back(
          {slot, static_cast<std::uint16_t>(image), static_cast<std::uint16_t>(((1 << lanes) - 1) & ~excluded[slot])});
    }
  };
  for_each_image(cell, -box.centre(), reach + cell.brick() * 0.5, [&](int image, const Vec3d& offset) {
    const Vec3d centre = -offset;  // of the block, as this image of the brick sees it
    for (int i = Columns::bin(centre.x - reach.x, cell.a.x, columns_.across_x);
         i <= Columns::bin(centre.x + reach.x, cell.a.x, columns_.across_x); ++i)
      for (int j = Columns::bin(centre.y - reach.y, cell.b.y, columns_.across_y);
           j <= Columns::bin(centre.y + reach.y, cell.b.y, columns_.across_y); ++j)
        add_column(image, centre, i, j);
  });
  for_each_excluded([](std::uint16_t& bits, int /*lane*/) { bits = 0; });
}

}  // namespace molvolt::cpu
