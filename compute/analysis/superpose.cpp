#include "compute/analysis/superpose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <gemmi/seqalign.hpp>
#include <map>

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

Sequence sequence_of(const Structure& structure, std::map<std::string, std::uint8_t>& alphabet) {
  constexpr std::size_t kMostLetters = 200;
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  const std::vector<Backbone> backbones = backbones_of(structure);
  Sequence sequence;
  for (std::size_t r = 0; r < kinds.size(); ++r) {
    const int guide = kinds[r] == ResidueKind::protein ? backbones[r].ca : backbones[r].c4;
    if (!is_polymer(kinds[r]) || guide < 0) continue;
    std::string name = structure.residues[r].name;
    if (const auto states = states_like(name); !states.empty()) name = states[0].value;
    sequence.letters.push_back(alphabet.emplace(name, std::min(alphabet.size(), kMostLetters)).first->second);
    sequence.atoms.push_back(guide);
  }
  return sequence;
}

std::vector<AtomPair> pairs_by_sequence(const Structure& fixed, const Structure& moving) {
  constexpr double kMostCells = 4e8;  // a byte each
  std::map<std::string, std::uint8_t> alphabet;
  const Sequence a = sequence_of(fixed, alphabet);
  const Sequence b = sequence_of(moving, alphabet);
  std::vector<AtomPair> pairs;
  if (a.letters.empty() || b.letters.empty()) return pairs;
  if (a.letters == b.letters) {
    for (std::size_t n = 0; n < a.atoms.size(); ++n) pairs.push_back({a.atoms[n], b.atoms[n]});
    return pairs;
  }
  if (static_cast<double>(a.letters.size()) * static_cast<double>(b.letters.size()) > kMostCells)
    throw InputError(moving.source,
                     "the two sequences differ, and are too long to align (the limit is 20,000 residues each)");
  gemmi::AlignmentScoring scoring;
  scoring.match = 4;
  scoring.mismatch = -1;
  scoring.gapo = scoring.good_gapo = scoring.bad_gapo = -8;
  scoring.gape = -1;
  const auto letters = static_cast<std::uint8_t>(std::min<std::size_t>(alphabet.size(), 255));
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
    std::vector<Vec3d> from;
    std::vector<Vec3d> to;
    for (const auto& [i, j] : result.pairs) {
      to.push_back(fixed.positions[i]);
      from.push_back(moving.positions[j]);
    }
    result.motion = fit(from, to);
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
