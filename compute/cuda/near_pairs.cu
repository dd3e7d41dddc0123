// A warp keeps a block's atoms and their sums in registers, and each lane takes one of its neighbours at a time.
#include "compute/cuda/near_pairs.cuh"

namespace molvolt::cuda {
namespace {

constexpr int kMostThreads = 256;

template <int terms>
struct PairJob {
  ListView list;
  SmoothSeries<float, terms> series;
  const float2* lennard_jones;
  int type_count;
  int warps_for_block;
  ForceSums by_slot;
  Energy* energy;
};

// Adds up each of the block's sums over the warp, and leaves atom n's in lanes 4n to 4n + 3. At each exchange a lane
// gives away half of its sums.
__device__ __forceinline__ Vec3f reduce_block(float (&sums)[kBlockAtoms][3]) {
#pragma unroll
  for (int half = kBlockAtoms / 2, distance = kWarpSize / 2; distance > 0; half /= 2, distance /= 2) {
    const bool is_upper = (lane() & distance) != 0;
#pragma unroll
    for (int n = 0; n < kBlockAtoms / 2; ++n) {
      if (n >= max(half, 1)) continue;
#pragma unroll
      for (int axis = 0; axis < 3; ++axis) {
        const float lower = sums[n][axis], upper = sums[n + half][axis];
        sums[n][axis] = (is_upper ? upper : lower) + __shfl_xor_sync(kWholeWarp, is_upper ? lower : upper, distance);
      }
    }
  }
  return {sums[0][0], sums[0][1], sums[0][2]};
}

// Only the block's first `repelling` atoms may have a Lennard-Jones term. Two thirds of water's have none, which
// spares a fifth of the instructions. Returns the energy.
template <int repelling, bool with_energy, int terms>
__device__ __forceinline__ double add_neighbours(const PairJob<terms>& job, int block, int place,
                                                 float (&on_own)[kBlockAtoms][3]) {
  const ListView& list = job.list;
  const BlockSpan span = list.spans[block];
  float4 own[kBlockAtoms];
  int rows[kBlockAtoms];
#pragma unroll
  for (int n = 0; n < kBlockAtoms; ++n) {
    own[n] = list.sorted[block * kBlockAtoms + n];
    rows[n] = list.atoms_and_types[block * kBlockAtoms + n].y * job.type_count;
  }
  const auto neighbour_at = [&](int at) { return at < span.count ? list.neighbours[span.first + at] : Neighbour{}; };

  double energy = 0;
  for (Neighbour next = neighbour_at(place); place < span.count;) {
    const Neighbour neighbour = next;
    const float4 other = __ldg(list.sorted + neighbour.slot);
    const Vec3f at = xyz(other) + xyz(__ldg(list.shifts + neighbour.image));
    next = neighbour_at(place += job.warps_for_block * kWarpSize);
    const float2* column = job.lennard_jones + neighbour.type;
    float on_other[3]{};
#pragma unroll
    for (int n = 0; n < kBlockAtoms; ++n) {
      const Vec3f d = xyz(own[n]) - at;
      const float r2 = dot(d, d), coulomb = own[n].w * other.w;
      const float2 lj = n < repelling ? __ldg(column + rows[n]) : float2{};
      const PairEnergy<float> pair = ewald_pair(
          n < repelling ? nonbonded_pair(coulomb, lj.x, lj.y, inv_sqrt(r2)) : coulomb_pair(coulomb, inv_sqrt(r2)),
          coulomb, r2, job.series);
      const bool counts = (r2 < job.series.cutoff2) & ((neighbour.partners >> n & 1) != 0);
      if constexpr (with_energy) energy += counts ? pair.energy : 0;
      push_apart(d, counts ? pair.slope : 0, on_own[n], on_other);
    }
    if (on_other[0] != 0 || on_other[1] != 0 || on_other[2] != 0)
      job.by_slot.add_force(neighbour.slot, {on_other[0], on_other[1], on_other[2]});
  }
  return energy;
}

template <bool with_energy, int terms>
__global__ void __launch_bounds__(kMostThreads, 2) near_pairs(const __grid_constant__ PairJob<terms> job) {
  const ListView& list = job.list;
  if (thread_index() == 0) list.status->stale = 0;
  const auto warp = static_cast<int>(thread_index() / kWarpSize);
  const int block = warp / job.warps_for_block;
  if (block >= list.block_count() || list.status->overflowed != 0) return;
  const int place = warp % job.warps_for_block * kWarpSize + lane();
  const int repelling = with_energy ? kBlockAtoms : list.repelling[block];
  float on_own[kBlockAtoms][3]{};
  const double energy = repelling <= 2   ? add_neighbours<2, with_energy>(job, block, place, on_own)
                        : repelling <= 4 ? add_neighbours<4, with_energy>(job, block, place, on_own)
                                         : add_neighbours<kBlockAtoms, with_energy>(job, block, place, on_own);
  const Vec3f force = reduce_block(on_own);
  constexpr int kLanesEach = kWarpSize / kBlockAtoms;
  if (const int axis = lane() % kLanesEach; axis < 3)
    job.by_slot.at(axis, block * kBlockAtoms + lane() / kLanesEach)
        .add(axis == 0   ? force.x
             : axis == 1 ? force.y
                         : force.z);
  if constexpr (with_energy) add_energy(job.energy->nonbonded, energy);
}

}  // namespace

NearPairs::NearPairs(const System& system, const Ewald& ewald, const ListView& list, cudaStream_t stream)
    : list_(list),
      type_count_(system.topology.type_count),
      launch_(system.settings.launch),
      series_(ewald.series<float>()),
      lennard_jones_(upload_lennard_jones(system.topology, stream)),
      sums_(3 * Index{list.run_count()} * kWarpSize) {
  sums_.clear(stream);
  if (ewald.needs_few_terms()) short_series_ = ewald.series<float, Ewald::kFewTerms>();
  if (launch_.block_size == 0) launch_.block_size = 128;
  if (launch_.tile_atoms == 0) launch_.tile_atoms = list.atom_count < 40'000 ? 8 : kWarpSize;
}

// A tile of fewer atoms means that more warps share a block's neighbours.
template <int terms>
void NearPairs::queue_with(const SmoothSeries<float, terms>& series, Energy* energy, const Chain& chain) const {
  const int warps_for_block = kWarpSize / launch_.tile_atoms;
  chain.launch(energy != nullptr ? near_pairs<true, terms> : near_pairs<false, terms>,
               ceil_div(Index{list_.block_count()} * warps_for_block * kWarpSize, launch_.block_size),
               launch_.block_size,
               PairJob<terms>{list_, series, lennard_jones_.data(), type_count_, warps_for_block, by_slot(), energy});
}

void NearPairs::queue(Energy* energy, const Chain& chain) const {
  short_series_ ? queue_with(*short_series_, energy, chain) : queue_with(series_, energy, chain);
  chain.end("pairs within the cutoff");
}

}  // namespace molvolt::cuda
