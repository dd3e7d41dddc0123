#include "compute/analysis/superpose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <gemmi/seqalign.hpp>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

struct Sequence {
  std::vector<std::uint8_t> letters;
  std::vector<int> atoms;
};

constexpr std::size_t kMostLetters = 200;

std::vector<Sequence> chains_of(const Structure& structure, std::map<std::string, std::uint8_t>& alphabet) {
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  const std::vector<Backbone> backbones = backbones_of(structure);
  std::vector<Sequence> chains;
  const Residue* last = nullptr;
  for (std::size_t r = 0; r < kinds.size(); ++r) {
    const int guide = kinds[r] == ResidueKind::protein ? backbones[r].ca : backbones[r].c4;
    if (!is_polymer(kinds[r]) || guide < 0) continue;
    const Residue& residue = structure.residues[r];
    // Where chains have no names, as in a topology, a jump in space ends one.
    constexpr double kFarthestNeighbour = 10;  // Å
    if (last == nullptr || residue.chain != last->chain ||
        (residue.chain.empty() &&
         length(structure.positions[guide] - structure.positions[chains.back().atoms.back()]) > kFarthestNeighbour))
      chains.emplace_back();
    last = &residue;
    std::string name = residue.name;
    if (const auto states = states_like(name); !states.empty()) name = states[0].value;
    chains.back().letters.push_back(alphabet.emplace(name, std::min(alphabet.size(), kMostLetters)).first->second);
    chains.back().atoms.push_back(guide);
  }
  return chains;
}

Sequence joined(std::span<const Sequence> chains) {
  Sequence whole;
  for (const Sequence& chain : chains) {
    std::ranges::copy(chain.letters, std::back_inserter(whole.letters));
    std::ranges::copy(chain.atoms, std::back_inserter(whole.atoms));
  }
  return whole;
}

std::vector<AtomPair> aligned_pairs(const Sequence& a, const Sequence& b, const std::string& source) {
  constexpr double kMostCells = 4e8;  // a byte each
  std::vector<AtomPair> pairs;
  if (a.letters.empty() || b.letters.empty()) return pairs;
  if (a.letters == b.letters) {
    for (std::size_t n = 0; n < a.atoms.size(); ++n) pairs.push_back({a.atoms[n], b.atoms[n]});
    return pairs;
  }
  if (static_cast<double>(a.letters.size()) * static_cast<double>(b.letters.size()) > kMostCells)
    throw InputError(source, "the two sequences differ, and are too long to align (the limit is 20,000 residues each)");
  gemmi::AlignmentScoring scoring;
  scoring.match = 4;
  scoring.mismatch = -1;
  scoring.gapo = scoring.good_gapo = scoring.bad_gapo = -8;
  scoring.gape = -1;
  const auto letters =
      static_cast<std::uint8_t>(std::max(std::ranges::max(a.letters), std::ranges::max(b.letters)) + 1);
  std::size_t i = 0;
  std::size_t j = 0;
  for (const auto& run : gemmi::align_sequences(a.letters, b.letters, {}, letters, scoring).cigar) {
    for (std::uint32_t n = 0; n < run.len(); ++n) {
      if (run.op() == 'M') pairs.push_back({a.atoms[i], b.atoms[j]});
      i += run.op() == 'D' ? 0 : 1;
      j += run.op() == 'I' ? 0 : 1;
    }
  }
  return pairs;
}

Transform fit_pairs(const Structure& fixed, const Structure& moving, std::span<const AtomPair> pairs) {
  std::vector<Vec3d> from, to;
  for (const auto& [i, j] : pairs) {
    to.push_back(fixed.positions[i]);
    from.push_back(moving.positions[j]);
  }
  return fit(from, to);
}

// A ChainMatcher finds the order in which the moving chains answer to the fixed ones. Sequences say which may, by the
// triples of residues that they share, and places decide between chains that are alike.
class ChainMatcher {
 public:
  ChainMatcher(const Structure& fixed, std::span<const Sequence> ours, const Structure& moving,
               std::span<const Sequence> theirs)
      : fixed_(fixed), moving_(moving), ours_(ours), theirs_(theirs), candidates_(ours.size()) {
    std::vector<std::set<int>> their_triples;
    for (const Sequence& chain : theirs) {
      their_triples.push_back(triples_of(chain));
      their_centres_.push_back(centre_of_chain(moving, chain));
    }
    for (std::size_t n = 0; n < ours.size(); ++n) {
      our_centres_.push_back(centre_of_chain(fixed, ours[n]));
      const std::set<int> triples = triples_of(ours[n]);
      std::vector<double> shares;
      for (const std::set<int>& other : their_triples) {
        const Index shared = std::ranges::count_if(triples, [&](int triple) { return other.contains(triple); });
        shares.push_back(static_cast<double>(shared) /
                         static_cast<double>(std::max({triples.size(), other.size(), std::size_t{1}})));
      }
      constexpr double kLeastShare = 0.15;
      const double needed = std::max(kLeastShare, 0.8 * std::ranges::max(shares));
      for (int m = 0; m < std::ssize(shares); ++m)
        if (shares[m] >= needed) candidates_[n].push_back(m);
    }
  }

  // Chains that answer to none keep their places.
  std::vector<int> order() const {
    constexpr std::size_t kMostTried = 12;
    const auto weight = [&](std::size_t n) { return candidates_[n].empty() ? 0 : ours_[n].atoms.size(); };
    const std::size_t anchor = std::ranges::max(std::views::iota(std::size_t{0}, ours_.size()), {}, weight);
    Match best{INFINITY};
    for (const int partner : candidates_[anchor] | std::views::take(kMostTried)) {
      const std::vector<AtomPair> pairs = aligned_pairs(ours_[anchor], theirs_[partner], moving_.source);
      if (pairs.size() < 3) continue;
      Match match = match_after(fit_pairs(fixed_, moving_, pairs));
      if (match.distance < 0.9 * best.distance - 0.5) best = std::move(match);
    }
    std::vector<int> all(theirs_.size()), places = best.partners;
    std::iota(all.begin(), all.end(), 0);
    std::ranges::sort(places);
    for (std::size_t n = 0; n < places.size(); ++n) all[places[n]] = best.partners[n];
    return all;
  }

 private:
  struct Match {
    double distance;            // between the partners' centres, summed
    std::vector<int> partners;  // in the order of the fixed chains
  };

  static std::set<int> triples_of(const Sequence& chain) {
    std::set<int> triples;
    for (std::size_t n = 2; n < chain.letters.size(); ++n)
      triples.insert(chain.letters[n - 2] << 16 | chain.letters[n - 1] << 8 | chain.letters[n]);
    return triples;
  }

  static Vec3d centre_of_chain(const Structure& structure, const Sequence& chain) {
    Vec3d sum;
    for (const int atom : chain.atoms) sum += structure.positions[atom];
    return sum * (1 / static_cast<double>(chain.atoms.size()));
  }

  Match match_after(const Transform& motion) const {
    Match match{0};
    for (std::size_t n = 0; n < ours_.size(); ++n) {
      std::pair nearest{double{INFINITY}, -1};
      for (const int m : candidates_[n])
        if (std::ranges::count(match.partners, m) == 0)
          nearest = std::min(nearest, {length(our_centres_[n] - motion(their_centres_[m])), m});
      if (nearest.second < 0) continue;
      match.distance += nearest.first;
      match.partners.push_back(nearest.second);
    }
    return match;
  }

  const Structure &fixed_, &moving_;
  std::span<const Sequence> ours_, theirs_;
  std::vector<std::vector<int>> candidates_;
  std::vector<Vec3d> our_centres_, their_centres_;
};

std::vector<AtomPair> pairs_by_sequence(const Structure& fixed, const Structure& moving) {
  constexpr std::size_t kMostMatched = 400;  // chains
  std::map<std::string, std::uint8_t> alphabet;
  const std::vector<Sequence> ours = chains_of(fixed, alphabet);
  std::vector<Sequence> theirs = chains_of(moving, alphabet);
  if (ours.size() > 1 && theirs.size() > 1 && std::max(ours.size(), theirs.size()) <= kMostMatched) {
    std::vector<Sequence> ordered;
    for (const int n : ChainMatcher(fixed, ours, moving, theirs).order()) ordered.push_back(theirs[n]);
    theirs = std::move(ordered);
  }
  return aligned_pairs(joined(ours), joined(theirs), moving.source);
}

std::vector<AtomPair> pairs_by_name(const Structure& fixed, const Structure& moving) {
  std::multimap<std::string, int> free;
  for (int j = 0; j < std::ssize(moving.atoms); ++j) free.emplace(moving.atoms[j].name, j);
  std::vector<AtomPair> pairs;
  for (int i = 0; i < std::ssize(fixed.atoms); ++i) {
    const auto first = free.lower_bound(fixed.atoms[i].name);
    if (fixed.atoms[i].element == kHydrogen || first == free.end() || first->first != fixed.atoms[i].name) continue;
    pairs.push_back({i, first->second});
    free.erase(first);
  }
  return pairs;
}

}  // namespace

Superposition superpose(const Structure& fixed, const std::vector<bool>& flags, const Structure& moving) {
  constexpr double kCloseEnough = 2;  // Å
  Superposition result{pairs_by_sequence(fixed, moving)};
  if (result.pairs.size() < 3) result.pairs = pairs_by_name(fixed, moving);
  std::erase_if(result.pairs, [&](const AtomPair& pair) { return !flags[pair[0]]; });
  result.aligned = std::ssize(result.pairs);
  if (result.aligned < 3)
    throw InputError(moving.source, fmt::format("it cannot be superposed: it has {} in common with {}, and three are "
                                                "needed; of a polymer, only CA and C4' count",
                                                counted(result.aligned, "atom"), fixed.source));

  // Loops that differ would pull the fit away from the core, so the worst tenth go until half are left or all are
  // close.
  const auto gap = [&](const AtomPair& pair) {
    return length(fixed.positions[pair[0]] - result.motion(moving.positions[pair[1]]));
  };
  for (;;) {
    result.motion = fit_pairs(fixed, moving, result.pairs);
    std::ranges::sort(result.pairs, {}, gap);
    const Index count = std::ssize(result.pairs);
    const Index close =
        std::ranges::count_if(result.pairs, [&](const AtomPair& pair) { return gap(pair) <= kCloseEnough; });
    const Index kept = std::max({close, count - ceil_div(count, 10), ceil_div(result.aligned, 2), Index{3}});
    if (kept == count) break;
    result.pairs.resize(kept);
  }
  for (const AtomPair& pair : result.pairs)
    result.rmsd += gap(pair) * gap(pair) / static_cast<double>(result.pairs.size());
  result.rmsd = std::sqrt(result.rmsd);
  return result;
}

}  // namespace molvolt
