#include "compute/analysis/skin_similarity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "compute/analysis/map_measures.hpp"
#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

constexpr double kSkinSpacing = 2;  // Å; the potential is smooth so far from the atoms

constexpr std::uint64_t key_of(Index x, Index y, Index z) {
  constexpr Index kHalf = 1 << 20;  // beyond the largest coordinates
  return static_cast<std::uint64_t>((x + kHalf) << 42 | (y + kHalf) << 21 | (z + kHalf));
}

// A Stretch is the part of the lattice's column at x and y that one atom's skin reaches, and the part that is too near
// to the atom.
struct Stretch {
  Index x, y;
  double z, outer, inner;  // its middle, and how far each part goes from there; `inner` is negative for none
};

std::vector<Stretch> stretches_of(const Structure& structure, const Mask& present, const Transform& motion) {
  std::vector<Stretch> stretches;
  for (Index i = 0; i < structure.charged(); ++i) {
    if (!holds(present, i) || structure.atoms[i].is_solvent) continue;
    const Vec3d at = motion(structure.positions[i]) * (1 / kSkinSpacing);
    const double radius = van_der_waals_radius(structure.atoms[i].element);
    const double outer = (radius + kSkinTo) / kSkinSpacing, inner = (radius + kSkinFrom) / kSkinSpacing;
    for (Index x = std::llround(std::ceil(at.x - outer)); x <= std::llround(std::floor(at.x + outer)); ++x) {
      for (Index y = std::llround(std::ceil(at.y - outer)); y <= std::llround(std::floor(at.y + outer)); ++y) {
        const double aside = std::pow(static_cast<double>(x) - at.x, 2) + std::pow(static_cast<double>(y) - at.y, 2);
        if (aside < outer * outer)
          stretches.push_back({x, y, at.z, std::sqrt(outer * outer - aside),
                               aside < inner * inner ? std::sqrt(inner * inner - aside) : -1});
      }
    }
  }
  return stretches;
}

std::string newick_name(const std::string& name) {
  std::string quoted = "'";
  for (const char letter : name) quoted.append(letter == '\'' ? 2 : 1, letter);
  return quoted + '\'';
}

// A Subtree is some molecules that have been joined.
struct Subtree {
  std::string text;
  double height = 0;
  int size = 1;  // 0 once it has joined another
};

}  // namespace

Skin skin_of(const Structure& structure, const Mask& present, const Transform& motion) {
  std::vector<Stretch> stretches = stretches_of(structure, present, motion);
  std::ranges::sort(stretches, {}, [](const Stretch& one) { return key_of(one.x, one.y, 0); });
  Skin skin;
  for (auto first = stretches.begin(); first != stretches.end();) {
    const auto end = std::find_if(first, stretches.end(),
                                  [&](const Stretch& one) { return one.x != first->x || one.y != first->y; });
    std::unordered_map<Index, bool> is_too_near;
    for (const Stretch& one : std::span(first, end))
      for (Index z = std::llround(std::ceil(one.z - one.outer)); z <= std::llround(std::floor(one.z + one.outer)); ++z)
        is_too_near[z] |= std::abs(static_cast<double>(z) - one.z) < one.inner;
    for (const auto& [z, is_near] : is_too_near) {
      if (is_near) continue;
      const Vec3d moved = Vec3<Index>{first->x, first->y, z}.as<double>() * kSkinSpacing - motion.shift;
      skin.keys.push_back(key_of(first->x, first->y, z));
      skin.places.push_back(motion.rotation[0] * moved.x + motion.rotation[1] * moved.y + motion.rotation[2] * moved.z);
    }
    first = end;
  }
  return skin;
}

SquareMatrix hodgkin_indices(std::span<const Skin> skins, cpu::ThreadPool& pool) {
  std::unordered_map<std::uint64_t, int> numbers;
  std::vector<std::vector<int>> points(skins.size());
  for (std::size_t n = 0; n < skins.size(); ++n)
    for (const std::uint64_t key : skins[n].keys)
      points[n].push_back(numbers.try_emplace(key, numbers.size()).first->second);

  SquareMatrix indices(skins.size(), std::vector<double>(skins.size()));
  pool.run(std::ssize(skins), [&](Index row) {
    std::vector<float> own(numbers.size(), NAN);
    for (std::size_t n = 0; n < points[row].size(); ++n) own[points[row][n]] = skins[row].potentials[n];
    for (Index column = 0; column <= row; ++column) {
      SimilaritySums sums;
      for (std::size_t n = 0; n < points[column].size(); ++n)
        if (const float a = own[points[column][n]]; !std::isnan(a)) sums.add(a, skins[column].potentials[n]);
      indices[row][column] = indices[column][row] = sums.hodgkin();
    }
  });
  return indices;
}

// It follows a chain of nearest neighbours until two are each other's, which takes a time of n² in all.
std::string newick_tree(SquareMatrix indices, std::span<const std::string> names) {
  SquareMatrix distances = std::move(indices);
  for (std::vector<double>& row : distances)
    for (double& value : row) value = std::sqrt(std::max(2 - 2 * (std::isnan(value) ? 0 : value), 0.0));
  std::vector<Subtree> clusters;
  for (const std::string& name : names) clusters.push_back({newick_name(name)});

  std::vector<std::size_t> chain;
  for (std::size_t left = names.size(); left > 1;) {
    if (chain.empty()) chain.push_back(0);  // which always takes in the cluster that it joins
    const std::size_t last = chain.back(), before = chain.size() > 1 ? chain[chain.size() - 2] : last;
    std::size_t nearest = before;
    for (std::size_t n = 0; n < clusters.size(); ++n)
      if (n != last && clusters[n].size > 0 && (nearest == last || distances[last][n] < distances[last][nearest]))
        nearest = n;
    if (nearest != before) {
      chain.push_back(nearest);
      continue;
    }
    chain.resize(chain.size() - 2);
    const auto [a, b] = std::minmax(last, before);
    Subtree &kept = clusters[a], &joined = clusters[b];
    const double height = distances[a][b] / 2;
    for (std::size_t n = 0; n < clusters.size(); ++n)
      distances[n][a] = distances[a][n] =
          (kept.size * distances[a][n] + joined.size * distances[b][n]) / (kept.size + joined.size);
    kept = {fmt::format("({}:{:.5f},{}:{:.5f})", kept.text, std::max(height - kept.height, 0.0), joined.text,
                        std::max(height - joined.height, 0.0)),
            height, kept.size + joined.size};
    joined = {.size = 0};
    --left;
  }
  return clusters.at(0).text + ";\n";
}

}  // namespace molvolt
