// All pairs of atoms, in tiles of 32 × 32. Each lane of a warp keeps one atom of the tile's first
// block and meets a different atom of the second at each step. The second block's sums travel round
// the warp with their atoms, so every pair is computed once and serves both.
#include <cmath>

#include "compute/cuda/launch.cuh"
#include "compute/cuda/pair_forces.cuh"
#include "compute/physics/obc2.hpp"

namespace molvolt::cuda {
namespace {

constexpr int kWarpsPerBlock = 4;
constexpr Index kMaxWarps = 1 << 15;  // beyond this, a warp takes several tiles

struct System {
  const float4* positions;
  const PairAtom* atoms;
  const float2* lennard_jones;
  const int* first_mask;
  const ExclusionMask* masks;
  ForceSums sums;
  int type_count;

  __device__ Vec3f position(int i) const {
    const float4 at = positions[i];
    return {at.x, at.y, at.z};
  }

  __device__ BornRadius<float> born(int i) const {
    return born_radius(static_cast<float>(sums.integral(i).value()), atoms[i].radius);
  }

  __device__ BornSelf<float> self(int i, float born) const {
    return born_self(atoms[i].charge * atoms[i].charge, atoms[i].radius, born);
  }

  __device__ unsigned excluded(int i, int block) const {
    unsigned bits = 0;
    for (int m = first_mask[i]; m < first_mask[i + 1]; ++m)
      if (masks[m].block == block) bits = masks[m].bits;
    return bits;
  }
};

// A pass says what it loads for an atom, what a pair adds to the two atoms' sums, and where those go.
struct BornIntegrals {
  static constexpr int kSums = 1;
  static constexpr bool kExcludes = false;
  struct Atom {
    Vec3f position;
    float offset, scaled;
  };

  __device__ static Atom load(const System& system, int i) {
    return {system.position(i), offset_radius(system.atoms[i].radius), system.atoms[i].scaled_radius};
  }

  __device__ void pair(const System& /*system*/, const Atom& a, const Atom& b, bool /*excluded*/, float* on_a,
                       float* on_b) {
    const Vec3f d = a.position - b.position;
    const float inv_r = inv_sqrt(dot(d, d));
    const float r = dot(d, d) * inv_r;
    on_a[0] += born_integral(r, inv_r, a.offset, b.scaled).value;
    on_b[0] += born_integral(r, inv_r, b.offset, a.scaled).value;
  }

  __device__ static void store(const System& system, int i, const float* sums) { system.sums.integral(i).add(sums[0]); }
};

__device__ __forceinline__ void push_apart(const Vec3f& d, float slope, float* on_a, float* on_b) {
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    on_a[axis] -= slope * d[axis];
    on_b[axis] += slope * d[axis];
  }
}

template <bool in_water, bool with_energy>
struct PlainForces {
  static constexpr int kSums = in_water ? 4 : 3;
  static constexpr bool kExcludes = true;
  struct Atom {
    Vec3f position;
    float charge, born;
    int type;
    int padding;  // an odd number of words keeps the lanes in different banks
  };

  double2* warp_energies;
  double nonbonded = 0, gb = 0;

  __device__ static Atom load(const System& system, int i) {
    return {system.position(i), system.atoms[i].charge, in_water ? system.born(i).value : 0, system.atoms[i].type};
  }

  __device__ void pair(const System& system, const Atom& a, const Atom& b, bool excluded, float* on_a, float* on_b) {
    const Vec3f d = a.position - b.position;
    const float r2 = dot(d, d);
    const float coulomb = a.charge * b.charge;
    const float2 lj = __ldg(system.lennard_jones + a.type * system.type_count + b.type);
    auto [energy, slope] = nonbonded_pair(coulomb, lj.x, lj.y, excluded ? 0 : inv_sqrt(r2));
    if constexpr (with_energy) nonbonded += energy;
    if constexpr (in_water) {
      const BornPair<float> born = born_pair(coulomb, r2, a.born * b.born);
      if constexpr (with_energy) gb += born.energy;
      slope += born.slope;
      on_a[3] += born.by_radii * b.born;
      on_b[3] += born.by_radii * a.born;
    }
    push_apart(d, slope, on_a, on_b);
  }

  __device__ static void store(const System& system, int i, const float* sums) {
    system.sums.add_force(i, {sums[0], sums[1], sums[2]});
    if constexpr (in_water) system.sums.by_radius(i).add(sums[3]);
  }

  __device__ void finish(const System& system)
    requires with_energy
  {
    for (Index i = thread_index(); in_water && i < system.sums.atoms; i += Index{gridDim.x} * blockDim.x)
      gb += system.self(i, system.born(i).value).energy;
    for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
      nonbonded += __shfl_down_sync(kWholeWarp, nonbonded, distance);
      gb += __shfl_down_sync(kWholeWarp, gb, distance);
    }
    if (threadIdx.x % kWarpSize == 0) warp_energies[thread_index() / kWarpSize] = {nonbonded, gb};
  }
};

// The force that comes from the Born radii changing as atoms move.
struct BornForces {
  static constexpr int kSums = 3;
  static constexpr bool kExcludes = false;
  struct Atom : BornIntegrals::Atom {
    float by_integral;  // dE/dI
    int padding;
  };

  __device__ static Atom load(const System& system, int i) {
    const BornRadius<float> born = system.born(i);
    const float by_radius = static_cast<float>(system.sums.by_radius(i).value()) + system.self(i, born.value).by_radius;
    return {BornIntegrals::load(system, i), by_radius * born.by_integral};
  }

  __device__ void pair(const System& /*system*/, const Atom& a, const Atom& b, bool /*excluded*/, float* on_a,
                       float* on_b) {
    const Vec3f d = a.position - b.position;
    const float inv_r = inv_sqrt(dot(d, d));
    const float r = dot(d, d) * inv_r;
    push_apart(d,
               a.by_integral * born_integral(r, inv_r, a.offset, b.scaled).slope +
                   b.by_integral * born_integral(r, inv_r, b.offset, a.scaled).slope,
               on_a, on_b);
  }

  __device__ static void store(const System& system, int i, const float* sums) {
    system.sums.add_force(i, {sums[0], sums[1], sums[2]});
  }
};

// Tiles are numbered along the rows of a triangle: (0,0), (0,1), (1,1), (0,2), ...
__device__ int2 blocks_of_tile(int tile) {
  int second = static_cast<int>((sqrtf(8.0F * static_cast<float>(tile) + 1) - 1) / 2);
  if (second * (second + 1) / 2 > tile) --second;
  if ((second + 1) * (second + 2) / 2 <= tile) ++second;
  return {tile - second * (second + 1) / 2, second};
}

// A work item is `steps` of a tile's 32 steps.
template <class Pass>
__global__ void __launch_bounds__(kWarpsPerBlock* kWarpSize)
    all_pairs(const __grid_constant__ System system, Pass pass, Index work_items, int steps) {
  __shared__ typename Pass::Atom all_others[kWarpsPerBlock][kWarpSize];
  typename Pass::Atom* others = all_others[threadIdx.x / kWarpSize];
  const int atoms = system.sums.atoms;
  const int items_per_tile = kWarpSize / steps;

  for (auto item = static_cast<int>(thread_index() / kWarpSize); item < work_items;
       item += gridDim.x * kWarpsPerBlock) {
    const int2 blocks = blocks_of_tile(item / items_per_tile);
    const int i = blocks.x * kWarpSize + lane();
    const int first_j = blocks.y * kWarpSize;
    const typename Pass::Atom mine = Pass::load(system, min(i, atoms - 1));
    const unsigned excluded = Pass::kExcludes ? system.excluded(min(i, atoms - 1), blocks.y) : 0;
    __syncwarp();
    others[lane()] = Pass::load(system, min(first_j + lane(), atoms - 1));
    __syncwarp();

    float on_mine[Pass::kSums]{};
    float on_other[Pass::kSums]{};
    int place = (lane() + item % items_per_tile * steps) % kWarpSize;
#pragma unroll 4
    for (int step = 0; step < steps; ++step) {
      if (i < first_j + place && first_j + place < atoms)
        pass.pair(system, mine, others[place], (excluded >> place & 1) != 0, on_mine, on_other);
#pragma unroll
      for (float& sum : on_other) sum = __shfl_sync(kWholeWarp, sum, lane() + 1);
      place = (place + 1) & (kWarpSize - 1);
    }
    if (i < atoms) Pass::store(system, i, on_mine);
    if (first_j + place < atoms) Pass::store(system, first_j + place, on_other);
  }
  if constexpr (requires { pass.finish(system); }) pass.finish(system);
}

Index tile_count(int atoms) {
  const Index blocks = ceil_div(atoms, kWarpSize);
  return blocks * (blocks + 1) / 2;
}

// A small system has too few tiles to fill the card, so several warps share each.
int steps_per_warp(int atoms) {
  constexpr Index kEnoughWarps = 2048;
  int steps = kWarpSize;
  while (steps > 4 && tile_count(atoms) * (kWarpSize / steps) < kEnoughWarps) steps /= 2;
  return steps;
}

}  // namespace

PairForces::PairForces(const Topology& topology, Solvent solvent, cudaStream_t stream)
    : solvent_(solvent),
      type_count_(topology.type_count),
      steps_per_warp_(steps_per_warp(topology.atom_count())),
      work_items_(tile_count(topology.atom_count()) * (kWarpSize / steps_per_warp_)),
      warp_energies_(ceil_div(std::min(work_items_, kMaxWarps), kWarpsPerBlock) * kWarpsPerBlock) {
  std::vector<PairAtom> atoms;
  std::vector<int> first_mask{0};
  std::vector<ExclusionMask> masks;
  for (int i = 0; i < topology.atom_count(); ++i) {
    PairAtom& atom =
        atoms.emplace_back(static_cast<float>(topology.charges[i] * std::sqrt(kCoulomb)), topology.types[i]);
    if (solvent == Solvent::obc2) {
      atom.radius = static_cast<float>(topology.born_radii[i]);
      atom.scaled_radius = static_cast<float>(scaled_radius(topology.born_radii[i], topology.born_screens[i]));
    }
    for (const int j : topology.exclusions[i]) {  // they are sorted
      if (std::ssize(masks) == first_mask.back() || masks.back().block != j / kWarpSize)
        masks.push_back({j / kWarpSize, 0});
      masks.back().bits |= 1U << j % kWarpSize;
    }
    first_mask.push_back(static_cast<int>(masks.size()));
  }
  std::vector<float2> lennard_jones;
  for (const LennardJones& pair : topology.lennard_jones)
    lennard_jones.push_back({static_cast<float>(pair.a), static_cast<float>(pair.b)});

  atoms_ = {atoms, stream};
  lennard_jones_ = {lennard_jones, stream};
  first_mask_ = {first_mask, stream};
  masks_ = {masks, stream};
}

void PairForces::queue(const float4* positions, const ForceSums& sums, bool with_energy, cudaStream_t stream) const {
  const System system{positions, atoms_.data(), lennard_jones_.data(), first_mask_.data(), masks_.data(),
                      sums,      type_count_};
  const auto run = [&]<class Pass>(Pass pass) {
    launch(all_pairs<Pass>, {warp_energies_.size() / kWarpsPerBlock, kWarpsPerBlock * kWarpSize, stream}, system, pass,
           work_items_, steps_per_warp_);
  };
  if (solvent_ == Solvent::vacuum) {
    with_energy ? run(PlainForces<false, true>{warp_energies_.data()}) : run(PlainForces<false, false>{});
    return;
  }
  run(BornIntegrals{});
  with_energy ? run(PlainForces<true, true>{warp_energies_.data()}) : run(PlainForces<true, false>{});
  run(BornForces{});
}

void PairForces::add_last_energy(Energy& energy, cudaStream_t stream) const {
  for (const double2& share : warp_energies_.download(stream)) {
    energy.nonbonded += share.x;
    energy.gb += share.y;
  }
}

}  // namespace molvolt::cuda
