#include "compute/cuda/pme_forces.cuh"
#include "compute/ops/lattice_ops.hpp"

namespace molvolt::cuda {
namespace {

constexpr int kThreads = 128, kMostThreads = 256;

// NearPairs is the argument of the kernel for the pairs within the cutoff.
struct NearPairs {
  ListView list;
  SmoothSeries<float> series;
  const float2* lennard_jones;
  int type_count;
  int warps_for_block;
  ForceSums by_slot;  // neighbours come in runs of slots, so their additions fall side by side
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

// A warp keeps a block's atoms and their sums in registers, and each lane takes one of its neighbours at a time.
template <bool with_energy>
__global__ void __launch_bounds__(kMostThreads, 2) near_pairs(const __grid_constant__ NearPairs pairs) {
  const ListView& list = pairs.list;
  if (thread_index() == 0) list.status->stale = 0;
  const auto warp = static_cast<int>(thread_index() / kWarpSize);
  const int block = warp / pairs.warps_for_block;
  if (block >= list.block_count() || list.status->overflowed != 0) return;
  const auto [first, count] = list.spans[block];
  float4 own[kBlockAtoms];
  int rows[kBlockAtoms];
#pragma unroll
  for (int n = 0; n < kBlockAtoms; ++n) {
    own[n] = list.sorted[block * kBlockAtoms + n];
    rows[n] = list.atoms_and_types[block * kBlockAtoms + n].y * pairs.type_count;
  }
  const auto neighbour_at = [&](int place) { return place < count ? list.neighbours[first + place] : Neighbour{}; };

  float on_own[kBlockAtoms][3]{};
  double energy = 0;
  const int stride = pairs.warps_for_block * kWarpSize;
  int place = warp % pairs.warps_for_block * kWarpSize + lane();
  for (Neighbour next = neighbour_at(place); place < count;) {
    const Neighbour neighbour = next;
    const float4 other = __ldg(list.sorted + neighbour.slot);
    const Vec3f at = xyz(other) + xyz(__ldg(list.shifts + neighbour.image));
    next = neighbour_at(place += stride);
    const float2* column = pairs.lennard_jones + neighbour.type;
    float on_other[3]{};
#pragma unroll
    for (int n = 0; n < kBlockAtoms; ++n) {
      const Vec3f d = xyz(own[n]) - at;
      const float r2 = dot(d, d);
      const float2 lj = __ldg(column + rows[n]);
      const PairEnergy<float> pair = ewald_pair(own[n].w * other.w, lj.x, lj.y, r2, pairs.series);
      const bool counts = (r2 < pairs.series.cutoff2) & ((neighbour.partners >> n & 1) != 0);
      if constexpr (with_energy) energy += counts ? pair.energy : 0;
      push_apart(d, counts ? pair.slope : 0, on_own[n], on_other);
    }
    if (on_other[0] != 0 || on_other[1] != 0 || on_other[2] != 0)
      pairs.by_slot.add_force(neighbour.slot, {on_other[0], on_other[1], on_other[2]});
  }
  const Vec3f force = reduce_block(on_own);
  constexpr int kLanesEach = kWarpSize / kBlockAtoms;
  if (const int axis = lane() % kLanesEach; axis < 3)
    pairs.by_slot.at(axis, block * kBlockAtoms + lane() / kLanesEach)
        .add(axis == 0   ? force.x
             : axis == 1 ? force.y
                         : force.z);
  if constexpr (with_energy) add_energy(pairs.energy->nonbonded, energy);
}

// Moves each slot's sums to its atom's.
__global__ void unsort_forces(const __grid_constant__ ListView list, ForceSums by_slot, ForceSums by_atom) {
  const auto slot = static_cast<int>(thread_index());
  if (slot >= list.atom_count) return;
  const int atom = list.atoms_and_types[slot].x;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    atomicAdd(&by_atom.at(axis, atom).bits, by_slot.at(axis, slot).bits);
    by_slot.at(axis, slot).bits = 0;
  }
}

template <class Work>
__global__ void for_each(const __grid_constant__ Work work, Index count) {
  if (thread_index() < count) work(thread_index());
}

// Layers gives each thread one layer of one atom's stencil.
struct Layers {
  ForceJob job;
  const float* charges;  // times sqrt(k)
  const Cell* reciprocal;
  Vec3<int> shape;

  static constexpr int kAtomsInWarp = kWarpSize / kSplineOrder;

  __device__ int atom() const {
    return static_cast<int>(thread_index() / kWarpSize) * kAtomsInWarp + lane() / kSplineOrder;
  }
  __device__ int layer() const { return lane() % kSplineOrder; }
  __device__ bool has_atom() const { return lane() < kAtomsInWarp * kSplineOrder && atom() < job.sums.atoms; }
  __device__ float charge() const { return charges[atom()] * static_cast<float>(1 / std::sqrt(kCoulomb)); }
  __device__ Stencil<float> stencil() const { return {*reciprocal, shape, job.positions[atom()]}; }
};

__global__ void spread_charges(const __grid_constant__ Layers layers, int* lattice) {
  if (layers.has_atom() && layers.charge() != 0)
    spread_layer(layers.stencil(), layers.shape, layers.layer(), layers.charge(), lattice);
}

__global__ void convolve(Convolve work, const Cell* reciprocal, Index count) {
  work.influence.reciprocal = reciprocal->as<float>();
  if (thread_index() < count) work(thread_index());
}

__global__ void gather_forces(const __grid_constant__ Layers layers, const float* lattice) {
  const float charge = layers.has_atom() ? layers.charge() : 0;
  const LayerSum sum = charge != 0 ? gather_layer(layers.stencil(), layers.shape, layers.layer(), lattice) : LayerSum{};
  Vec3f by_fractions;
#pragma unroll
  for (int layer = 0; layer < kSplineOrder; ++layer) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis)
      by_fractions[axis] += __shfl_down_sync(kWholeWarp, sum.by_fractions[axis], layer);
  }
  if (charge != 0 && layers.layer() == 0)
    layers.job.sums.add_force(layers.atom(), layers.reciprocal->as<float>().at(by_fractions) * -charge);
  const double energy = charge * sum.potential / 2;
  if (layers.job.energy != nullptr) add_energy(layers.job.energy->nonbonded, energy);
}

// The lattice's kernels are short and many, so they go before the pairs' blocks that are still waiting.
Stream make_urgent_stream() {
  int least = 0;
  int most = 0;
  MOLVOLT_CUDA(cudaDeviceGetStreamPriorityRange(&least, &most));
  cudaStream_t stream = nullptr;
  MOLVOLT_CUDA(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, most));
  return Stream(stream);
}

}  // namespace

PmeForces::PmeForces(const System& system, cudaStream_t stream)
    : ewald_(system),
      type_count_(system.topology.type_count),
      launch_(system.settings.launch),
      cells_(2),
      list_(system, cells_.data(), stream),
      by_slot_(3 * Index{outlet().run_count()} * kWarpSize),
      lennard_jones_(upload_lennard_jones(system.topology, stream)),
      moduli_(spline_moduli(ewald_.shape), stream),
      spread_(count_of(ewald_.shape)),
      values_(spread_.size()),
      waves_(count_of(spectrum_of(ewald_.shape))),
      fft_(make_fft(ewald_.shape, stream)),
      sides_{make_urgent_stream(), make_stream()} {
  spread_.clear(stream);
  by_slot_.clear(stream);
  if (launch_.block_size == 0) launch_.block_size = 64;
  if (launch_.tile_atoms == 0) launch_.tile_atoms = kWarpSize;
}

void PmeForces::set_cell(const Cell& cell, cudaStream_t stream) {
  cell_ = cell;
  cells_.upload(std::array{cell, cell.reciprocal()}, stream);
  const ListStatus stale{1, 0, 0};
  copy(outlet().status, &stale, sizeof stale, stream);
}

void PmeForces::list_now(const Vec3d* positions, cudaStream_t stream) {
  list_.queue(positions, {stream});
  MOLVOLT_CUDA(cudaMemsetAsync(&outlet().status->stale, 0, sizeof(int), stream));
}

bool PmeForces::has_overflowed(cudaStream_t stream) const {
  ListStatus status{};
  copy(&status, outlet().status, sizeof status, stream);
  return status.overflowed != 0;
}

void PmeForces::queue_lattice(const ForceJob& job, const Chain& chain) {
  const Layers layers{job, outlet().charges, cells_.data() + 1, ewald_.shape};
  const Index layer_blocks = ceil_div(ceil_div(job.sums.atoms, Layers::kAtomsInWarp) * kWarpSize, kThreads);
  chain.launch(spread_charges, layer_blocks, kThreads, layers, spread_.data());
  chain.launch(for_each<TakeCharges>, ceil_div(spread_.size(), kMostThreads), kMostThreads,
               TakeCharges{spread_.data(), values_.data()}, spread_.size());
  chain.end("spread charges");
  fft_->stream = chain.stream;
  fft_->forward(values_.data(), waves_.data());
  const Convolve work{{{}, ewald_.shape, moduli_.data(), static_cast<float>(ewald_.alpha), {}}, waves_.data()};
  chain.launch(convolve, ceil_div(waves_.size(), kMostThreads), kMostThreads, work, layers.reciprocal, waves_.size());
  fft_->backward(waves_.data(), values_.data());
  chain.end("Fourier transforms");
  chain.launch(gather_forces, layer_blocks, kThreads, layers, values_.data());
  chain.end("gather forces");
}

void PmeForces::queue(const BondedWork& bonded, const Chain& chain) {
  const auto follow = [&](cudaStream_t follower, cudaStream_t leader) {
    MOLVOLT_CUDA(cudaEventRecord(meeting_.get(), leader));
    MOLVOLT_CUDA(cudaStreamWaitEvent(follower, meeting_.get()));
  };
  const bool timed = static_cast<bool>(chain.lap);
  for (const Stream& side : sides_)
    if (!timed) follow(side.get(), chain.stream);
  queue_lattice(bonded.job, timed ? chain : Chain{sides_[0].get()});

  list_.queue(bonded.job.positions, chain);
  const ForceSums by_slot{by_slot_.data(), outlet().run_count() * kWarpSize};
  const int warps_for_block = kWarpSize / launch_.tile_atoms;
  chain.launch(bonded.job.energy != nullptr ? near_pairs<true> : near_pairs<false>,
               ceil_div(Index{outlet().block_count()} * warps_for_block * kWarpSize, launch_.block_size),
               launch_.block_size,
               NearPairs{outlet(), ewald_.series<float>(), lennard_jones_.data(), type_count_, warps_for_block, by_slot,
                         bonded.job.energy});
  chain.launch(unsort_forces, ceil_div(outlet().atom_count, kMostThreads), kMostThreads, outlet(), by_slot,
               bonded.job.sums);
  chain.end("pairs within the cutoff");

  if (bonded.slots() > 0)
    (timed ? chain : Chain{sides_[1].get()})
        .launch(for_each<BondedWork>, ceil_div(bonded.slots(), 64), 64, bonded, Index{bonded.slots()});
  chain.end("bonded terms");
  for (const Stream& side : sides_)
    if (!timed) follow(chain.stream, side.get());
}

}  // namespace molvolt::cuda
