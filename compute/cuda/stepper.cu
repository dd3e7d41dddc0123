// Dynamics on the GPU. A step is three to five short kernels, so launching them would cost as much
// as running them; steps are replayed from CUDA graphs instead.
#include <cub/block/block_reduce.cuh>

#include "compute/cuda/bonded_forces.cuh"
#include "compute/cuda/launch.cuh"
#include "compute/cuda/pair_forces.cuh"
#include "compute/cuda/stepper.hpp"
#include "compute/model/limits.hpp"
#include "compute/model/structure.hpp"
#include "compute/physics/integrator.hpp"

namespace molvolt::cuda {
namespace {

using Graph = Owner<cudaGraph_t, cudaGraphDestroy>;
using RunnableGraph = Owner<cudaGraphExec_t, cudaGraphExecDestroy>;

constexpr int kStepsPerGraph = 16;

// What changes between replays of a graph.
struct Control {
  StepParameters parameters;
  Index step;
  unsigned long long failure;  // packed with the step on top, so that the least is the first
};

constexpr unsigned long long kNoFailure = ~0ULL;
constexpr int kAtomBits = 20;
constexpr int kFaultBits = 2;
static_assert(kMaxDynamicsAtoms < 1 << kAtomBits);

__device__ unsigned long long pack(const StepFailure& failure) {
  return (failure.step << kAtomBits | failure.atom) << kFaultBits | static_cast<int>(failure.fault);
}

StepFailure unpack(unsigned long long bits) {
  return {.fault = static_cast<StepFault>(bits % (1 << kFaultBits)),
          .step = static_cast<Index>(bits >> (kFaultBits + kAtomBits)),
          .atom = static_cast<int>((bits >> kFaultBits) % (1 << kAtomBits))};
}

struct Motion {
  Vec3d *positions, *velocities, *forces;
  float4* rounded;  // the positions, for the pair kernels
};

MOLVOLT_HOST_DEVICE float4 rounded(const Vec3d& position) {
  const Vec3f at = position.as<float>();
  return {at.x, at.y, at.z, 0};
}

// Also clears the sums for the next step: each atom is in just one cluster.
__global__ void move_clusters(const Cluster* clusters, Index count, Motion motion, ForceSums sums, Control* control,
                              int steps_into_graph) {
  if (thread_index() >= count) return;
  const Cluster& cluster = clusters[thread_index()];
  for (int a = 0; a < cluster.atom_count; ++a) {
    motion.forces[cluster.atom[a]] = sums.force(cluster.atom[a]);
    sums.clear(cluster.atom[a]);
  }
  const StepParameters parameters = control->parameters;
  const StepFailure failure =
      with_constraint_count(cluster, ClusterStep{cluster, parameters, control->step + steps_into_graph, motion.forces,
                                                 motion.positions, motion.velocities});
  if (failure.fault != StepFault::none) atomicMin(&control->failure, pack(failure));
  for (int a = 0; a < cluster.atom_count; ++a)
    motion.rounded[cluster.atom[a]] = rounded(motion.positions[cluster.atom[a]]);
}

__global__ void count_steps(Control* control, int steps) { control->step += steps; }

constexpr int kCentringThreads = 512;

__global__ void __launch_bounds__(kCentringThreads)
    write_centred(const Vec3d* positions, const double* charges, int atoms, PointCharge* out) {
  using Reduce = cub::BlockReduce<double3, kCentringThreads>;
  __shared__ Reduce::TempStorage scratch;
  __shared__ double3 total;
  Vec3d mine;
  for (int i = threadIdx.x; i < atoms; i += blockDim.x) mine += positions[i];
  const double3 sum = Reduce(scratch).Reduce(
      double3{mine.x, mine.y, mine.z}, [](double3 a, double3 b) { return double3{a.x + b.x, a.y + b.y, a.z + b.z}; });
  if (threadIdx.x == 0) total = sum;
  __syncthreads();
  const Vec3d centre = Vec3d{total.x, total.y, total.z} * (1.0 / atoms);
  for (int i = threadIdx.x; i < atoms; i += blockDim.x) out[i] = point_charge(positions[i] - centre, charges[i]);
}

class CudaStepper final : public Stepper {
 public:
  CudaStepper(const Topology& topology, std::span<const Cluster> clusters, Solvent solvent, cudaStream_t stream)
      : stream_(stream),
        atoms_(topology.atom_count()),
        bonded_(topology, stream),
        pairs_(topology, solvent, stream),
        clusters_(clusters, stream),
        charges_(topology.charges, stream),
        positions_(atoms_),
        velocities_(atoms_),
        forces_(atoms_),
        rounded_(atoms_),
        sums_(ForceSums::kArrays * atoms_),
        control_(1) {
    sums_.clear(stream);
    if (clusters.empty()) return;  // only forces are wanted
    many_steps_ = record(kStepsPerGraph);
    one_step_ = record(1);
  }

  void set_state(const DynamicsState& state) override {
    std::vector<float4> single;
    for (const Vec3d& position : state.positions) single.push_back(rounded(position));
    positions_.upload(state.positions, stream_);
    velocities_.upload(state.velocities, stream_);
    rounded_.upload(single, stream_);
    step_ = state.step;
  }

  DynamicsState state() override { return {positions_.download(stream_), velocities_.download(stream_), step_}; }

  Forces forces() override {
    queue_forces(true, stream_);
    Forces forces{.energy = bonded_.last_energy(stream_), .on_atoms = {}};
    pairs_.add_last_energy(forces.energy, stream_);
    std::vector<FixedPoint> totals = sums_.download(stream_);
    for (int i = 0; i < atoms_; ++i) forces.on_atoms.push_back(ForceSums{totals.data(), atoms_}.force(i));
    sums_.clear(stream_);
    return forces;
  }

  std::optional<StepFailure> advance(Index steps, const StepParameters& parameters) override {
    const Control start{parameters, step_, kNoFailure};
    control_.upload({&start, 1}, stream_);
    for (Index n = 0; n < steps / kStepsPerGraph; ++n) MOLVOLT_CUDA(cudaGraphLaunch(many_steps_.get(), stream_));
    for (Index n = 0; n < steps % kStepsPerGraph; ++n) MOLVOLT_CUDA(cudaGraphLaunch(one_step_.get(), stream_));
    const Control end = control_.download(stream_).front();
    step_ = end.step;
    if (end.failure == kNoFailure) return std::nullopt;
    return unpack(end.failure);
  }

  void write_charges(PointCharge* charges) override {
    launch(write_centred, {1, kCentringThreads, stream_}, positions_.data(), charges_.data(), atoms_, charges);
    MOLVOLT_CUDA(cudaStreamSynchronize(stream_));
  }

 private:
  ForceSums sums() const { return {sums_.data(), atoms_}; }

  void follow(cudaStream_t follower, cudaStream_t leader) {
    MOLVOLT_CUDA(cudaEventRecord(meeting_.get(), leader));
    MOLVOLT_CUDA(cudaStreamWaitEvent(follower, meeting_.get()));
  }

  // The bonded terms run beside the pairs.
  void queue_forces(bool with_energy, cudaStream_t stream) {
    follow(side_.get(), stream);
    bonded_.queue(positions_.data(), sums(), side_.get());
    pairs_.queue(rounded_.data(), sums(), with_energy, stream);
    follow(stream, side_.get());
  }

  RunnableGraph record(int steps) {
    const Motion motion{positions_.data(), velocities_.data(), forces_.data(), rounded_.data()};
    // On a stream of its own: any other use of a stream that is being recorded fails.
    const Stream recorder = make_stream();
    cudaStream_t stream = recorder.get();
    MOLVOLT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    for (int step = 0; step < steps; ++step) {
      queue_forces(false, stream);
      launch(move_clusters, one_thread_each(clusters_.size(), kWarpSize, stream), clusters_.data(), clusters_.size(),
             motion, sums(), control_.data(), step);
    }
    launch(count_steps, {1, 1, stream}, control_.data(), steps);
    cudaGraph_t recorded = nullptr;
    MOLVOLT_CUDA(cudaStreamEndCapture(stream, &recorded));
    const Graph graph(recorded);
    cudaGraphExec_t runnable = nullptr;
    MOLVOLT_CUDA(cudaGraphInstantiate(&runnable, graph.get()));
    RunnableGraph owner(runnable);
    MOLVOLT_CUDA(cudaGraphUpload(runnable, stream_));
    return owner;
  }

  cudaStream_t stream_;
  Stream side_ = make_stream();
  Event meeting_ = make_event(cudaEventDisableTiming);
  int atoms_;
  Index step_ = 0;
  BondedForces bonded_;
  PairForces pairs_;
  Array<Cluster> clusters_;
  Array<double> charges_;
  Array<Vec3d> positions_, velocities_, forces_;
  Array<float4> rounded_;
  Array<FixedPoint> sums_;
  Array<Control> control_;
  RunnableGraph one_step_, many_steps_;
};

}  // namespace

std::unique_ptr<Stepper> make_stepper(const Topology& topology, std::span<const Cluster> clusters, Solvent solvent,
                                      cudaStream_t stream) {
  return std::make_unique<CudaStepper>(topology, clusters, solvent, stream);
}

}  // namespace molvolt::cuda
