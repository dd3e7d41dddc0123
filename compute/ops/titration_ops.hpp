#pragma once

#include <cmath>
#include <cstdint>

#include "compute/physics/noise.hpp"

namespace molvolt {

// A SiteBlock is a few strongly coupled sites, whose joint states are all tried at once. The first member's state
// changes fastest as those are counted.
struct SiteBlock {
  static constexpr int kMostJointStates = 48, kMostMembers = 5, kMostSiteStates = 3;
  int first_member, members;
  int first_joint, joint_states;
};

struct BlockMember {
  int site, first_state, states;
  int first_coupling, couplings;  // with the sites outside its block
};

// Energies are in kT.
struct SiteCoupling {
  int site;
  float energy[SiteBlock::kMostSiteStates]
              [SiteBlock::kMostSiteStates];  // by that site's state, and then by the member's
};

struct JointState {
  float energy;  // at pH 0, with the couplings inside the block
  std::uint16_t protons;
  std::uint16_t states;  // two bits for each member
};

// Does one sweep of block Gibbs sampling. Each item is one Markov chain at one pH. A block's probabilities given all
// other sites are added to the sums, and not the state that is drawn, which leaves far less noise.
struct SampleStates {
  const SiteBlock* blocks;
  const BlockMember* members;
  const SiteCoupling* couplings;
  const JointState* joint_states;
  int block_count, sites, states;
  int chains;  // at each pH
  float first_ph, ph_step;
  std::uint64_t seed;
  int sweep;              // the first starts from states that are drawn with no couplings between blocks
  std::uint8_t* current;  // by item and site
  float* sums;            // by item and state; null while the chains settle

  MOLVOLT_HOST_DEVICE void operator()(Index item) const {
    constexpr float kLn10 = 2.302585093F;
    const Index ph_number = item / chains;
    const float per_proton = kLn10 * (first_ph + ph_step * static_cast<float>(ph_number));
    for (int block = 0; block < block_count; ++block) {
      const Bits128 bits = philox(
          {{static_cast<std::uint32_t>(item), static_cast<std::uint32_t>(sweep), static_cast<std::uint32_t>(block), 0}},
          seed);
      draw(blocks[block], per_proton, uniform_of(bits.word[0]), current + item * sites,
           sums == nullptr ? nullptr : sums + item * states);
    }
  }

  MOLVOLT_HOST_DEVICE void draw(const SiteBlock& block, float per_proton, float uniform, std::uint8_t* own_states,
                                float* own_sums) const {
    constexpr int kEach = SiteBlock::kMostSiteStates;
    const BlockMember* member = members + block.first_member;
    const JointState* joint = joint_states + block.first_joint;
    const auto state_of = [&](int n, int m) { return joint[n].states >> (2 * m) & 3; };

    float from_others[SiteBlock::kMostMembers][kEach];
    for (int m = 0; m < block.members; ++m) {
      float sum[kEach] = {};
      for (int n = 0; n < (sweep == 0 ? 0 : member[m].couplings); ++n) {
        const SiteCoupling& coupling = couplings[member[m].first_coupling + n];
        for (int s = 0; s < kEach; ++s) sum[s] += coupling.energy[own_states[coupling.site]][s];
      }
      for (int s = 0; s < kEach; ++s) from_others[m][s] = sum[s];
    }
    float weights[SiteBlock::kMostJointStates];
    float least = INFINITY, total = 0;
    for (int n = 0; n < block.joint_states; ++n) {
      float energy = joint[n].energy + per_proton * static_cast<float>(joint[n].protons);
      for (int m = 0; m < block.members; ++m) energy += from_others[m][state_of(n, m)];
      least = std::fmin(least, weights[n] = energy);
    }
    constexpr float kHighest = 70;  // above the least; a higher energy's weight would underflow
    for (int n = 0; n < block.joint_states; ++n)
      total += weights[n] = std::exp(std::fmax(least - weights[n], -kHighest));

    int drawn = 0;
    for (float left = uniform * total - weights[0]; left > 0 && drawn + 1 < block.joint_states;)
      left -= weights[++drawn];
    for (int m = 0; m < block.members; ++m) {
      own_states[member[m].site] = static_cast<std::uint8_t>(state_of(drawn, m));
      if (own_sums == nullptr) continue;
      float sum[kEach] = {};
      for (int n = 0; n < block.joint_states; ++n) sum[state_of(n, m)] += weights[n];
      for (int s = 0; s < member[m].states; ++s) own_sums[member[m].first_state + s] += sum[s] / total;
    }
  }
};

}  // namespace molvolt
