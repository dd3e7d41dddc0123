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
  int steps;  // how many of a tile's 32 steps a warp takes
  ForceJob job;
};

// A warp meets a tile's neighbours as in pair_forces.cu.
template <bool with_energy>
__global__ void __launch_bounds__(kMostThreads) near_pairs(const __grid_constant__ NearPairs pairs) {
  __shared__ float4 all_others[kMostThreads];
  __shared__ uint2 all_kinds[kMostThreads];  // type, and partners
  float4* others = all_others + threadIdx.x - lane();
  uint2* kinds = all_kinds + threadIdx.x - lane();
  const ListView& list = pairs.list;
  if (thread_index() == 0) list.status->stale = 0;
  const int items_per_tile = kWarpSize / pairs.steps;
  const int items = list.status->overflowed != 0 ? 0 : list.status->tiles * items_per_tile;
  const CellOf<float> cell = list.cell->as<float>();
  const unsigned my_bit = 1U << lane();
  double energy = 0;

  for (auto item = static_cast<int>(thread_index() / kWarpSize); item < items;
       item += gridDim.x * blockDim.x / kWarpSize) {
    const int tile = item / items_per_tile;
    const int slot = list.tile_blocks[tile] * kWarpSize + lane();
    const Neighbour neighbour = list.neighbours[Index{tile} * kWarpSize + lane()];
    const float4 mine = list.sorted[slot];
    const int2 me = list.atoms_and_types[slot];
    const float4 other = list.sorted[neighbour.slot];
    const int2 them = list.atoms_and_types[neighbour.slot];
    const Vec3f shift = shift_of(cell, neighbour.image);
    __syncwarp();
    others[lane()] = {other.x + shift.x, other.y + shift.y, other.z + shift.z, other.w};
    kinds[lane()] = {static_cast<unsigned>(them.y), neighbour.partners};
    __syncwarp();

    const float2* my_row = pairs.lennard_jones + me.y * pairs.type_count;
    float on_mine[3]{};
    float on_other[3]{};
    int place = (lane() + item % items_per_tile * pairs.steps) % kWarpSize;
#pragma unroll 4
    for (int step = 0; step < pairs.steps; ++step) {
      const float4 at = others[place];
      const uint2 kind = kinds[place];
      const Vec3f d{mine.x - at.x, mine.y - at.y, mine.z - at.z};
      const float r2 = dot(d, d);
      const float2 lj = __ldg(my_row + kind.x);
      const PairEnergy<float> pair = ewald_pair(mine.w * at.w, lj.x, lj.y, r2, pairs.series);
      const bool counts = r2 < pairs.series.cutoff2 && (kind.y & my_bit) != 0;
      if constexpr (with_energy) energy += counts ? pair.energy : 0;
      push_apart(d, counts ? pair.slope : 0, on_mine, on_other);
#pragma unroll
      for (float& sum : on_other) sum = __shfl_sync(kWholeWarp, sum, lane() + 1);
      place = (place + 1) & (kWarpSize - 1);
    }
    const auto store = [&](int atom, const float* sums) {
      if (sums[0] != 0 || sums[1] != 0 || sums[2] != 0) pairs.job.sums.add_force(atom, {sums[0], sums[1], sums[2]});
    };
    store(me.x, on_mine);
    store(__shfl_sync(kWholeWarp, them.x, place), on_other);
  }
  if constexpr (with_energy) add_energy(pairs.job.energy->nonbonded, energy);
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

  __device__ int atom() const { return static_cast<int>(thread_index() / kSplineOrder); }
  __device__ int layer() const { return static_cast<int>(thread_index() % kSplineOrder); }
  __device__ float charge() const { return charges[atom()] * static_cast<float>(1 / std::sqrt(kCoulomb)); }
  __device__ Stencil<float> stencil() const { return {*reciprocal, shape, job.positions[atom()]}; }
};

__global__ void spread_charges(const __grid_constant__ Layers layers, int* lattice) {
  if (layers.atom() < layers.job.sums.atoms)
    spread_layer(layers.stencil(), layers.shape, layers.layer(), layers.charge(), lattice);
}

__global__ void convolve(Convolve work, const Cell* reciprocal, Index count) {
  work.influence.reciprocal = reciprocal->as<float>();
  if (thread_index() < count) work(thread_index());
}

__global__ void gather_forces(const __grid_constant__ Layers layers, const float* lattice) {
  double energy = 0;
  if (layers.atom() < layers.job.sums.atoms) {
    const LayerSum sum = gather_layer(layers.stencil(), layers.shape, layers.layer(), lattice);
    layers.job.sums.add_force(layers.atom(), layers.reciprocal->as<float>().at(sum.by_fractions) * -layers.charge());
    energy = layers.charge() * sum.potential / 2;
  }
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
      lennard_jones_(upload_lennard_jones(system.topology, stream)),
      moduli_(spline_moduli(ewald_.shape), stream),
      spread_(count_of(ewald_.shape)),
      values_(spread_.size()),
      waves_(count_of(spectrum_of(ewald_.shape))),
      fft_(make_fft(ewald_.shape, stream)),
      sides_{make_urgent_stream(), make_stream()} {
  spread_.clear(stream);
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

void PmeForces::add_to(DynamicsState& state, cudaStream_t stream) const {
  state.cell = cell_;
  state.listed.resize(state.positions.size());
  copy(state.listed.data(), outlet().listed, std::ssize(state.listed) * Index{sizeof(Vec3d)}, stream);
}

bool PmeForces::has_overflowed(cudaStream_t stream) const {
  ListStatus status{};
  copy(&status, outlet().status, sizeof status, stream);
  return status.overflowed != 0;
}

void PmeForces::queue_lattice(const ForceJob& job, const Chain& chain) {
  const Layers layers{job, outlet().charges, cells_.data() + 1, ewald_.shape};
  const Index layer_blocks = ceil_div(Index{job.sums.atoms} * kSplineOrder, kThreads);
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
  const Index warps = Index{outlet().tile_capacity} / 3 * (kWarpSize / launch_.tile_atoms);
  chain.launch(
      bonded.job.energy != nullptr ? near_pairs<true> : near_pairs<false>,
      ceil_div(warps * kWarpSize, launch_.block_size), launch_.block_size,
      NearPairs{outlet(), ewald_.series<float>(), lennard_jones_.data(), type_count_, launch_.tile_atoms, bonded.job});
  chain.end("pairs within the cutoff");

  if (bonded.slots() > 0)
    (timed ? chain : Chain{sides_[1].get()})
        .launch(for_each<BondedWork>, ceil_div(bonded.slots(), 64), 64, bonded, Index{bonded.slots()});
  chain.end("bonded terms");
  for (const Stream& side : sides_)
    if (!timed) follow(chain.stream, side.get());
}

}  // namespace molvolt::cuda
