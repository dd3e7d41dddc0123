// All pairs of atoms, in tiles of 32 × 32. Each lane of a warp keeps one atom of the tile's first
// block and meets a different atom of the second at each step. The second block's sums travel round
// the warp with their atoms, so every pair is computed once and serves both.
#include <cmath>

#include "compute/cuda/pair_forces.cuh"

namespace molvolt::cuda {
namespace {

constexpr int kMostThreads = 256;
constexpr Index kMaxWarps = 1 << 15;  // beyond this, a warp takes several tiles

// Pairs is the argument of every pass over all pairs.
struct Pairs {
  const float4* positions;
  const PairAtom* atoms;
  const float2* lennard_jones;
  const int* first_mask;
  const ExclusionMask* masks;
  ForceSums sums;
  Energy* energy;
  BornMedium<float> medium;
  int type_count;
  int work_items, steps;  // a work item is `steps` of a tile's 32 steps

  __device__ Vec3f position(int i) const {
    const float4 at = positions[i];
    return {at.x, at.y, at.z};
  }

  __device__ BornRadius<float> born(int i, const PairAtom& atom) const {
    return born_radius(static_cast<float>(sums.integral(i).value()), atom.radius);
  }
  __device__ BornSelf<float> self(const PairAtom& atom, float born) const {
    return born_self(atom.charge * atom.charge, atom.radius, born, medium.kappa);
  }

  __device__ unsigned excluded(int i, int block) const {
    unsigned bits = 0;
    for (int m = first_mask[i]; m < first_mask[i + 1]; ++m)
      if (masks[m].block == block) bits = masks[m].bits;
    return bits;
  }
};

// A pass says what it loads for an atom, what a pair adds to the two atoms' sums, and where those go.

// BornIntegrals is the pass that sums how much each atom is shielded from the solvent.
struct BornIntegrals {
  static constexpr int kSums = 1;
  static constexpr bool kExcludes = false;
  struct Atom {
    Vec3f position;
    float offset, scaled;
  };

  __device__ static Atom load(const Pairs& pairs, int i, const PairAtom& atom) {
    return {pairs.position(i), offset_radius(atom.radius), atom.scaled_radius};
  }

  // Gives `use` how much each of the two is shielded by the other.
  template <class Use>
  __device__ __forceinline__ static void shield(const Pairs& pairs, const Atom& a, const Atom& b, float r2, Use use) {
    const float inv_r = inv_sqrt(r2);
    if (r2 > pairs.medium.far2) return use(far_born_integral(inv_r, b.scaled), far_born_integral(inv_r, a.scaled));
    use(born_integral(r2 * inv_r, inv_r, a.offset, b.scaled), born_integral(r2 * inv_r, inv_r, b.offset, a.scaled));
  }

  __device__ void pair(const Pairs& pairs, const Atom& a, const Atom& b, bool /*excluded*/, float* on_a, float* on_b) {
    const Vec3f d = a.position - b.position;
    shield(pairs, a, b, dot(d, d), [&](BornIntegral<float> of_a, BornIntegral<float> of_b) {
      on_a[0] += of_a.value;
      on_b[0] += of_b.value;
    });
  }

  __device__ static void store(const Pairs& pairs, int i, const float* sums) { pairs.sums.integral(i).add(sums[0]); }
};

// PlainForces is the pass for Lennard-Jones and Coulomb, and in water for generalised Born at fixed radii.
template <Solvent solvent, bool salted, bool with_energy>
struct PlainForces {
  static constexpr bool kInWater = solvent == Solvent::obc2;
  static constexpr int kSums = kInWater ? 4 : 3;
  static constexpr bool kExcludes = true;
  struct Atom {
    Vec3f position;
    float charge, born;
    int type;
    int padding;  // an odd number of words keeps the lanes in different banks
  };

  double nonbonded = 0, gb = 0;

  __device__ static Atom load(const Pairs& pairs, int i, const PairAtom& atom) {
    return {pairs.position(i), atom.charge, kInWater ? pairs.born(i, atom).value : 0, atom.type};
  }

  __device__ void pair(const Pairs& pairs, const Atom& a, const Atom& b, bool excluded, float* on_a, float* on_b) {
    const Vec3f d = a.position - b.position;
    const float r2 = dot(d, d);
    const float coulomb = a.charge * b.charge;
    const float2 lj = __ldg(pairs.lennard_jones + a.type * pairs.type_count + b.type);
    auto [energy, slope] = nonbonded_pair(coulomb, lj.x, lj.y, excluded ? 0 : inv_sqrt(r2));
    if constexpr (with_energy) nonbonded += energy;
    if constexpr (kInWater) {
      const BornPair<float> born = born_pair(coulomb, r2, a.born * b.born, salted ? pairs.medium.kappa : 0.0F);
      if constexpr (with_energy) gb += born.energy;
      slope += born.slope;
      on_a[3] += born.by_radii * b.born;
      on_b[3] += born.by_radii * a.born;
    }
    push_apart(d, slope, on_a, on_b);
  }

  __device__ static void store(const Pairs& pairs, int i, const float* sums) {
    pairs.sums.add_force(i, {sums[0], sums[1], sums[2]});
    if constexpr (kInWater) pairs.sums.by_radius(i).add(sums[3]);
  }

  __device__ void finish(const Pairs& pairs, int thread, int threads)
    requires with_energy
  {
    for (int i = thread; kInWater && i < pairs.sums.atoms; i += threads)
      gb += pairs.self(pairs.atoms[i], pairs.born(i, pairs.atoms[i]).value).energy;
    add_energy(pairs.energy->nonbonded, nonbonded);
    add_energy(pairs.energy->gb, gb);
  }
};

// BornForces is the pass for the force that comes from the Born radii changing as atoms move.
struct BornForces {
  static constexpr int kSums = 3;
  static constexpr bool kExcludes = false;
  struct Atom : BornIntegrals::Atom {
    float by_integral;  // dE/dI
    int padding;
  };

  __device__ static Atom load(const Pairs& pairs, int i, const PairAtom& atom) {
    const BornRadius<float> born = pairs.born(i, atom);
    const float by_radius =
        static_cast<float>(pairs.sums.by_radius(i).value()) + pairs.self(atom, born.value).by_radius;
    return {BornIntegrals::load(pairs, i, atom), by_radius * born.by_integral};
  }

  __device__ void pair(const Pairs& pairs, const Atom& a, const Atom& b, bool /*excluded*/, float* on_a, float* on_b) {
    const Vec3f d = a.position - b.position;
    float slope = 0;
    BornIntegrals::shield(pairs, a, b, dot(d, d), [&](BornIntegral<float> of_a, BornIntegral<float> of_b) {
      slope = a.by_integral * of_a.slope + b.by_integral * of_b.slope;
    });
    push_apart(d, slope, on_a, on_b);
  }

  __device__ static void store(const Pairs& pairs, int i, const float* sums) {
    pairs.sums.add_force(i, {sums[0], sums[1], sums[2]});
  }
};

// Tiles are numbered along the rows of a triangle: (0,0), (0,1), (1,1), (0,2), ...
__device__ int2 blocks_of_tile(int tile) {
  int second = static_cast<int>((sqrtf(8.0F * static_cast<float>(tile) + 1) - 1) / 2);
  if (second * (second + 1) / 2 > tile) --second;
  if ((second + 1) * (second + 2) / 2 <= tile) ++second;
  return {tile - second * (second + 1) / 2, second};
}

// Runs a pass on the thread blocks from `first_block` on.
template <class Pass>
__device__ __forceinline__ void sum_tiles(const Pairs& pairs, int first_block) {
  __shared__ typename Pass::Atom all_others[kMostThreads];
  typename Pass::Atom* others = all_others + threadIdx.x - lane();
  const int atoms = pairs.sums.atoms;
  const int items_per_tile = kWarpSize / pairs.steps;
  const int thread = (blockIdx.x - first_block) * blockDim.x + threadIdx.x;
  const int threads = (gridDim.x - first_block) * blockDim.x;
  Pass pass;

  for (int item = thread / kWarpSize; item < pairs.work_items; item += threads / kWarpSize) {
    const int2 blocks = blocks_of_tile(item / items_per_tile);
    const int i = blocks.x * kWarpSize + lane();
    const int first_j = blocks.y * kWarpSize;
    const int2 loaded{min(i, atoms - 1), min(first_j + lane(), atoms - 1)};
    const PairAtom constants[2]{pairs.atoms[loaded.x], pairs.atoms[loaded.y]};
    const unsigned excluded = Pass::kExcludes ? pairs.excluded(loaded.x, blocks.y) : 0;
    await_last_kernel();
    const typename Pass::Atom mine = Pass::load(pairs, loaded.x, constants[0]);
    const typename Pass::Atom other = Pass::load(pairs, loaded.y, constants[1]);
    __syncwarp();
    others[lane()] = other;
    __syncwarp();

    float on_mine[Pass::kSums]{};
    float on_other[Pass::kSums]{};
    int place = (lane() + item % items_per_tile * pairs.steps) % kWarpSize;
#pragma unroll 4
    for (int step = 0; step < pairs.steps; ++step) {
      if (i < first_j + place && first_j + place < atoms)
        pass.pair(pairs, mine, others[place], (excluded >> place & 1) != 0, on_mine, on_other);
#pragma unroll
      for (float& sum : on_other) sum = __shfl_sync(kWholeWarp, sum, lane() + 1);
      place = (place + 1) & (kWarpSize - 1);
    }
    if (i < atoms) Pass::store(pairs, i, on_mine);
    if (first_j + place < atoms) Pass::store(pairs, first_j + place, on_other);
  }
  if constexpr (requires { pass.finish(pairs, 0, 0); }) pass.finish(pairs, thread, threads);
}

template <class Pass>
__global__ void __launch_bounds__(kMostThreads) all_pairs(const __grid_constant__ Pairs pairs) {
  sum_tiles<Pass>(pairs, 0);
}

// In water the positions are two kernels old, so the bonded terms need not wait for the Born radii.
template <class Pass>
__global__ void __launch_bounds__(kMostThreads, 4)
    all_pairs_and_terms(const __grid_constant__ Pairs pairs, const __grid_constant__ BondedWork bonded,
                        int bonded_blocks) {
  if (blockIdx.x >= bonded_blocks) return sum_tiles<Pass>(pairs, bonded_blocks);
  if (!Pass::kInWater) await_last_kernel();
  bonded(thread_index());
}

template <Solvent solvent, bool salted>
auto forces_kernel(bool with_energy) {
  return with_energy ? all_pairs_and_terms<PlainForces<solvent, salted, true>>
                     : all_pairs_and_terms<PlainForces<solvent, salted, false>>;
}

Index tile_count(Index atoms) {
  const Index blocks = ceil_div(atoms, kWarpSize);
  return blocks * (blocks + 1) / 2;
}

// A small system has too few tiles to fill the card, so several warps share each.
LaunchSettings completed(LaunchSettings launch, int atoms) {
  if (launch.block_size == 0) launch.block_size = 128;
  if (launch.tile_atoms == 0) launch.tile_atoms = atoms < 900 ? 8 : atoms < 4000 ? 16 : kWarpSize;
  return launch;
}

}  // namespace

PairForces::PairForces(const System& system, cudaStream_t stream)
    : solvent_(system.settings.solvent),
      medium_(BornMedium<float>::of(system)),
      type_count_(system.topology.type_count),
      launch_(completed(system.settings.launch, system.topology.atom_count())),
      rounded_(system.topology.atom_count()),
      lennard_jones_(upload_lennard_jones(system.topology, stream)) {
  const Topology& topology = system.topology;
  std::vector<PairAtom> atoms;
  std::vector<int> first_mask{0};
  std::vector<ExclusionMask> masks;
  for (int i = 0; i < topology.atom_count(); ++i) {
    PairAtom& atom =
        atoms.emplace_back(static_cast<float>(topology.charges[i] * std::sqrt(kCoulomb)), topology.types[i]);
    if (solvent_ == Solvent::obc2) {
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
  atoms_ = {atoms, stream};
  first_mask_ = {first_mask, stream};
  masks_ = {masks, stream};
}

void PairForces::queue(const BondedWork& bonded, const Chain& chain) const {
  const auto items = static_cast<int>(tile_count(atoms_.size()) * (kWarpSize / launch_.tile_atoms));
  const Pairs pairs{rounded_.data(), atoms_.data(),   lennard_jones_.data(), first_mask_.data(),
                    masks_.data(),   bonded.job.sums, bonded.job.energy,     medium_,
                    type_count_,     items,           launch_.tile_atoms};
  const int threads = launch_.block_size;
  const Index blocks = ceil_div(std::min<Index>(items, kMaxWarps) * kWarpSize, threads);
  const auto bonded_blocks = static_cast<int>(ceil_div(bonded.slots(), threads));
  const bool with_energy = bonded.job.energy != nullptr;
  const bool in_water = solvent_ == Solvent::obc2;
  if (in_water) {
    chain.launch(all_pairs<BornIntegrals>, blocks, threads, pairs);
    chain.end("Born radii");
  }
  chain.launch(!in_water           ? forces_kernel<Solvent::vacuum, false>(with_energy)
               : medium_.kappa > 0 ? forces_kernel<Solvent::obc2, true>(with_energy)
                                   : forces_kernel<Solvent::obc2, false>(with_energy),
               bonded_blocks + blocks, threads, pairs, bonded, bonded_blocks);
  chain.end("pair forces and bonded terms");
  if (!in_water) return;
  chain.launch(all_pairs<BornForces>, blocks, threads, pairs);
  chain.end("forces through the radii");
}

}  // namespace molvolt::cuda
