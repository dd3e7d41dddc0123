#include "compute/cuda/pme_forces.cuh"
#include "compute/ops/lattice_ops.hpp"

namespace molvolt::cuda {
namespace {

constexpr int kThreads = 128, kMostThreads = 256;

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

  Index blocks() const { return ceil_div(ceil_div(job.sums.atoms, kAtomsInWarp) * kWarpSize, kThreads); }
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

// Also moves the pairs' forces from the atoms' slots to the atoms. The integrator starts meanwhile.
__global__ void gather_forces(const __grid_constant__ Layers layers, const float* lattice, const int* slots,
                              ForceSums by_slot) {
  await_last_kernel();
  const bool has_axis = layers.has_atom() && layers.layer() < 3;
  FixedPoint* of_pairs = has_axis ? &by_slot.at(layers.layer(), slots[layers.atom()]) : nullptr;
  const FixedPoint from_pairs = has_axis ? *of_pairs : FixedPoint{};
  const float charge = layers.has_atom() ? layers.charge() : 0;
  const LayerSum sum = charge != 0 ? gather_layer(layers.stencil(), layers.shape, layers.layer(), lattice) : LayerSum{};
  Vec3f by_fractions;
#pragma unroll
  for (int layer = 0; layer < kSplineOrder; ++layer) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis)
      by_fractions[axis] += __shfl_sync(kWholeWarp, sum.by_fractions[axis], lane() - layers.layer() + layer);
  }
  if (has_axis) {
    const Vec3f force = layers.reciprocal->as<float>().at(by_fractions) * -charge;
    const float own = layers.layer() == 0 ? force.x : layers.layer() == 1 ? force.y : force.z;
    layers.job.sums.at(layers.layer(), layers.atom()).bits += from_pairs.bits + FixedPoint::of(own).bits;
    *of_pairs = {};
  }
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
      cells_(2),
      list_(system, cells_.data(), stream),
      pairs_(system, ewald_, list_.view(), stream),
      moduli_(spline_moduli(ewald_.shape), stream),
      spread_(count_of(ewald_.shape)),
      values_(spread_.size()),
      waves_(count_of(spectrum_of(ewald_.shape))),
      fft_(make_fft(ewald_.shape, stream)),
      sides_{make_urgent_stream(), make_stream()} {
  spread_.clear(stream);
}

void PmeForces::set_cell(const Cell& cell, cudaStream_t stream) {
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
  chain.launch(spread_charges, layers.blocks(), kThreads, layers, spread_.data());
  chain.launch(for_each<TakeCharges>, ceil_div(spread_.size(), kMostThreads), kMostThreads,
               TakeCharges{spread_.data(), values_.data()}, spread_.size());
  chain.end("spread charges");
  fft_->stream = chain.stream;
  fft_->forward(values_.data(), waves_.data());
  const Convolve work{{{}, ewald_.shape, moduli_.data(), static_cast<float>(ewald_.alpha), {}}, waves_.data()};
  chain.launch(convolve, ceil_div(waves_.size(), kMostThreads), kMostThreads, work, layers.reciprocal, waves_.size());
  fft_->backward(waves_.data(), values_.data());
  chain.end("Fourier transforms");
}

void PmeForces::queue(const BondedWork& bonded, const Chain& given) {
  const Chain chain{given.stream, false, given.lap};  // none of these kernels can start before the last has ended
  const auto follow = [&](cudaStream_t follower, cudaStream_t leader) {
    MOLVOLT_CUDA(cudaEventRecord(meeting_.get(), leader));
    MOLVOLT_CUDA(cudaStreamWaitEvent(follower, meeting_.get()));
  };
  const bool timed = static_cast<bool>(chain.lap);
  for (const Stream& side : sides_)
    if (!timed) follow(side.get(), chain.stream);
  queue_lattice(bonded.job, timed ? chain : Chain{sides_[0].get()});

  list_.queue(bonded.job.positions, chain);
  pairs_.queue(bonded.job.energy, chain);

  if (bonded.slots() > 0)
    (timed ? chain : Chain{sides_[1].get()})
        .launch(for_each<BondedWork>, ceil_div(bonded.slots(), 64), 64, bonded, Index{bonded.slots()});
  chain.end("bonded terms");
  for (const Stream& side : sides_)
    if (!timed) follow(chain.stream, side.get());

  const Layers layers{bonded.job, outlet().charges, cells_.data() + 1, ewald_.shape};
  chain.launch(gather_forces, layers.blocks(), kThreads, layers, values_.data(), outlet().slots, pairs_.by_slot());
  chain.end("gather forces");
}

}  // namespace molvolt::cuda
