#include "compute/titration/monte_carlo.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "compute/core/errors.hpp"
#include "compute/device/device_array.hpp"
#include "compute/ops/device_op.hpp"

namespace molvolt {
namespace {

constexpr int kChains = 16, kSettlingSweeps = 20;
constexpr double kLeastCoupling = 0.001;  // pH units; weaker ones are left out
constexpr int kPartitions = 3;            // of the sites into blocks, which the sweeps take in turn

struct SitePair {
  int first, second;
  double strength;
};

// The range of the coupling, over the two sites' states.
double strength_of(const StateEnergies& energies, int first, int second) {
  float least = INFINITY, most = -INFINITY;
  for (int s = energies.first_state[first]; s < energies.first_state[first + 1]; ++s) {
    for (int t = energies.first_state[second]; t < energies.first_state[second + 1]; ++t) {
      least = std::min(least, energies.coupling(s, t));
      most = std::max(most, energies.coupling(s, t));
    }
  }
  return most - least;
}

// Joins the most strongly coupled sites first. The pairs that it joins then count for less, so that the next partition
// joins others, and no strong coupling always lies between two blocks.
std::vector<std::vector<int>> partition_sites(const StateEnergies& energies, std::vector<SitePair>& pairs) {
  constexpr double kWorthJoining = 0.15, kOnceJoined = 0.4;
  std::vector<std::vector<int>> blocks(energies.sites());
  std::vector<int> block_of(energies.sites()), joint_states(energies.sites());
  for (int site = 0; site < energies.sites(); ++site) {
    blocks[block_of[site] = site] = {site};
    joint_states[site] = energies.states_of(site);
  }
  std::ranges::stable_sort(pairs, std::greater{}, &SitePair::strength);
  for (auto& [first, second, strength] : pairs) {
    if (strength < kWorthJoining) break;
    const int a = block_of[first], b = block_of[second];
    if (a != b && joint_states[a] * joint_states[b] <= SiteBlock::kMostJointStates) {
      joint_states[a] *= joint_states[b];
      for (const int site : std::exchange(blocks[b], {})) blocks[block_of[site] = a].push_back(site);
    }
    if (block_of[first] == block_of[second]) strength *= kOnceJoined;
  }
  std::erase(blocks, std::vector<int>{});
  return blocks;
}

// SamplerTables are the energies in the form that SampleStates reads, for several partitions.
struct SamplerTables {
  std::vector<SiteBlock> blocks;
  std::vector<BlockMember> members;
  std::vector<SiteCoupling> couplings;
  std::vector<JointState> joint_states;
  std::vector<int> first_block{0};  // of each partition, and then the number of blocks

  explicit SamplerTables(const StateEnergies& energies) {
    std::vector<SitePair> pairs;
    std::vector<std::vector<int>> neighbours(energies.sites());
    for (int first = 0; first < energies.sites(); ++first) {
      for (int second = 0; second < first; ++second) {
        const double strength = strength_of(energies, first, second);
        if (strength < kLeastCoupling) continue;
        pairs.push_back({first, second, strength});
        neighbours[first].push_back(second);
        neighbours[second].push_back(first);
      }
    }
    for (int partition = 0; partition < kPartitions; ++partition) {
      for (const std::vector<int>& sites : partition_sites(energies, pairs)) add_block(energies, sites, neighbours);
      first_block.push_back(static_cast<int>(blocks.size()));
    }
  }

 private:
  void add_block(const StateEnergies& energies, const std::vector<int>& sites,
                 const std::vector<std::vector<int>>& neighbours) {
    const auto size_of = [](const auto& list) { return static_cast<int>(list.size()); };
    SiteBlock block{size_of(members), size_of(sites), size_of(joint_states), 1};
    for (const int site : sites) {
      BlockMember member{site, energies.first_state[site], energies.states_of(site), size_of(couplings), 0};
      for (const int other : neighbours[site]) {
        if (std::ranges::count(sites, other) > 0) continue;
        SiteCoupling& added = couplings.emplace_back(SiteCoupling{other});
        for (int t = 0; t < energies.states_of(other); ++t)
          for (int s = 0; s < member.states; ++s)
            added.energy[t][s] = std::numbers::ln10_v<float> *
                                 energies.coupling(member.first_state + s, energies.first_state[other] + t);
        ++member.couplings;
      }
      members.push_back(member);
      block.joint_states *= member.states;
    }
    for (int number = 0; number < block.joint_states; ++number)
      joint_states.push_back(joint_state(energies, sites, number));
    blocks.push_back(block);
  }

  static JointState joint_state(const StateEnergies& energies, const std::vector<int>& sites, int number) {
    double energy = 0;
    int protons = 0, packed = 0;
    std::vector<int> states;
    for (const int site : sites) {
      const int own = number % energies.states_of(site), state = energies.first_state[site] + own;
      number /= energies.states_of(site);
      energy += energies.own[state];
      for (const int other : states) energy += energies.coupling(state, other);
      protons += energies.has_proton[state] ? 1 : 0;
      packed |= own << (2 * states.size());
      states.push_back(state);
    }
    return {static_cast<float>(std::numbers::ln10 * energy), static_cast<std::uint16_t>(protons),
            static_cast<std::uint16_t>(packed)};
  }
};

std::vector<TitrationCurve> curves_of(const StateEnergies& energies, const std::vector<float>& sums) {
  std::vector<TitrationCurve> curves(energies.sites());
  for (int site = 0; site < energies.sites(); ++site) {
    for (int point = 0; point < TitrationCurve::kPoints; ++point) {
      double with = 0, without = 0;
      for (Index item = Index{point} * kChains; item < Index{point + 1} * kChains; ++item)
        for (int state = energies.first_state[site]; state < energies.first_state[site + 1]; ++state)
          (energies.has_proton[state] ? with : without) += sums[item * energies.states() + state];
      curves[site].odds[point] = std::log10(with / without);
    }
  }
  return curves;
}

}  // namespace

double StateEnergies::between_protons(int first_site, int second_site) const {
  const auto share = [&](int site, int state) {
    const auto alike = std::count(has_proton.begin() + first_state[site], has_proton.begin() + first_state[site + 1],
                                  has_proton[state]);
    return (has_proton[state] ? 1.0 : -1.0) / static_cast<double>(alike);
  };
  double sum = 0;
  for (int s = first_state[first_site]; s < first_state[first_site + 1]; ++s)
    for (int t = first_state[second_site]; t < first_state[second_site + 1]; ++t)
      sum += share(first_site, s) * share(second_site, t) * coupling(s, t);
  return sum;
}

std::vector<TitrationCurve> sample_curves(Device& device, const StateEnergies& energies, std::uint64_t seed,
                                          const Progress& progress) {
  if (energies.sites() == 0) return {};
  constexpr Index kItems = Index{TitrationCurve::kPoints} * kChains;
  const SamplerTables tables(energies);
  DeviceArray<SiteBlock> blocks(device);
  DeviceArray<BlockMember> members(device);
  DeviceArray<SiteCoupling> couplings(device);
  DeviceArray<JointState> joint_states(device);
  DeviceArray<std::uint8_t> current(device);
  DeviceArray<float> sums(device);
  blocks.upload(tables.blocks);
  sums.upload(std::vector<float>(kItems * energies.states()));
  SampleStates op{.members = members.upload(tables.members),
                  .couplings = tables.couplings.empty() ? nullptr : couplings.upload(tables.couplings),
                  .joint_states = joint_states.upload(tables.joint_states),
                  .sites = energies.sites(),
                  .states = energies.states(),
                  .chains = kChains,
                  .first_ph = TitrationCurve::kFirstPh,
                  .ph_step = TitrationCurve::kStep,
                  .seed = seed,
                  .current = current.resize(kItems * energies.sites())};
  const int sweeps = kSettlingSweeps + std::clamp(12'000 / energies.sites(), 160, 1200);  // more where they cost little
  for (op.sweep = 0; op.sweep < sweeps; ++op.sweep) {
    if (!progress(static_cast<double>(op.sweep) / sweeps)) throw Cancelled();
    const int partition = op.sweep % kPartitions;
    op.blocks = blocks.data() + tables.first_block[partition];
    op.block_count = tables.first_block[partition + 1] - tables.first_block[partition];
    op.sums = op.sweep < kSettlingSweeps ? nullptr : sums.data();
    device.apply({op}, kItems);
  }
  return curves_of(energies, sums.download());
}

}  // namespace molvolt
