// Dynamics on the GPU. A step is a few short kernels, so launching them would cost as much as running them; steps are
// replayed from CUDA graphs instead.
#include "compute/core/limits.hpp"
#include "compute/cuda/pair_forces.cuh"
#include "compute/cuda/pme_forces.cuh"
#include "compute/cuda/stepper.hpp"
#include "compute/physics/integrator.hpp"

namespace molvolt::cuda {
namespace {

using Graph = Owner<cudaGraph_t, cudaGraphDestroy>;
using RunnableGraph = Owner<cudaGraphExec_t, cudaGraphExecDestroy>;

constexpr std::array kStepsPerGraph{50, 10, 1};

// A Control holds what changes between replays of a graph.
struct Control {
  StepParameters parameters;
  Index step;
  unsigned long long failure;  // packed with the step in the top bits, so that the least is the earliest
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

// Moving gives a ClusterStep access to the atoms, and passes each new position on to the pair kernels' outlet.
template <class Outlet>
struct Moving {
  Vec3d *positions, *velocities;
  ForceSums sums;
  Outlet outlet;

  __device__ Vec3d position(int atom) const { return load_fresh(positions[atom]); }
  __device__ Vec3d velocity(int atom) const { return load_fresh(velocities[atom]); }
  __device__ static void await_forces() { await_last_kernel(); }
  __device__ Vec3d force(int atom) const { return sums.force(atom); }

  __device__ void store(int atom, const Vec3d& position, const Vec3d& velocity) const {
    positions[atom] = position;
    velocities[atom] = velocity;
    outlet.put(atom, position);
  }
};

// Also clears the sums for the next step: each atom is in just one cluster.
template <class Outlet>
__global__ void __launch_bounds__(kWarpSize)
    move_clusters(const Cluster* __restrict__ clusters, const __grid_constant__ Moving<Outlet> atoms, Control* control,
                  int steps_into_graph) {
  const Cluster cluster = clusters[thread_index()];
  if (cluster.atom_count == 0) return;
  const StepFailure failure = with_constraint_count(
      cluster, ClusterStep<Moving<Outlet>>{cluster, control->parameters, control->step + steps_into_graph, atoms});
  if (failure.fault != StepFault::none) atomicMin(&control->failure, pack(failure));
#pragma unroll
  for (int a = 0; a <= Cluster::kMaxConstraints; ++a)
    if (a < cluster.atom_count) atoms.sums.clear(cluster.atom[a]);
}

template <class Outlet>
__global__ void put_all(const Vec3d* positions, int atoms, const __grid_constant__ Outlet outlet) {
  if (thread_index() < atoms) outlet.put(static_cast<int>(thread_index()), positions[thread_index()]);
}

__global__ void count_steps(Control* control, int steps) { control->step += steps; }

// A CudaStepper runs dynamics on the GPU by replaying CUDA graphs. `Nonbonded` is PairForces or PmeForces.
template <class Nonbonded>
class CudaStepper final : public Stepper {
 public:
  CudaStepper(const System& system, cudaStream_t stream)
      : stream_(stream),
        atoms_(system.topology.atom_count()),
        bonded_(system, stream),
        nonbonded_(system, stream),
        positions_(atoms_),
        velocities_(atoms_),
        sums_(ForceSums::kArrays * atoms_),
        energy_(1),
        control_(1) {
    sums_.clear(stream);
  }

  // Each kind of cluster is padded with empty ones, to fill whole warps.
  void set_clusters(std::span<const Cluster> clusters) override {
    std::vector<Cluster> padded;
    for (std::size_t n = 0; n < clusters.size(); ++n) {
      padded.push_back(clusters[n]);
      if (n + 1 == clusters.size() || clusters[n + 1].kind() != clusters[n].kind())
        padded.resize(ceil_div(std::ssize(padded), kWarpSize) * kWarpSize);
    }
    if (clusters_.size() > 0) return clusters_.upload(padded, stream_);
    clusters_ = {padded, stream_};
    for (std::size_t n = 0; n < graphs_.size(); ++n) graphs_[n] = record(kStepsPerGraph[n], nullptr);
  }

  void set_state(const DynamicsState& state) override {
    if constexpr (kPeriodic) {
      nonbonded_.set_cell(state.cell.value_or(Cell{}), stream_);
      put(state.listed.empty() ? state.positions : state.listed);
      nonbonded_.list_now(positions_.data(), stream_);
    }
    if (!kPeriodic || !state.listed.empty()) put(state.positions);
    if (!state.velocities.empty()) velocities_.upload(state.velocities, stream_);
    step_ = state.step;
  }

  DynamicsState state() override {
    DynamicsState state{positions_.download(stream_), velocities_.download(stream_), step_, {}, {}};
    if constexpr (kPeriodic) nonbonded_.add_to(state, stream_);
    return state;
  }

  Forces forces() override {
    energy_.clear(stream_);
    nonbonded_.queue(bonded_.work({positions_.data(), sums(), energy_.data()}), {stream_});
    Forces forces{energy_.download(stream_).front(), std::vector<Vec3d>(atoms_)};
    std::vector<FixedPoint> totals(3 * Index{atoms_});
    copy(totals.data(), sums_.data(), std::ssize(totals) * Index{sizeof(FixedPoint)}, stream_);
    for (int i = 0; i < atoms_; ++i) forces.on_atoms[i] = ForceSums{totals.data(), atoms_}.force(i);
    sums_.clear(stream_);
    if constexpr (kPeriodic) {
      forces.energy.nonbonded += nonbonded_.constant_energy();
      if (nonbonded_.has_overflowed(stream_)) throw std::runtime_error(kCrowded);
    }
    return forces;
  }

  std::optional<StepFailure> advance(Index steps, const StepParameters& parameters) override {
    begin(parameters);
    for (std::size_t n = 0; n < graphs_.size(); ++n)
      for (; steps >= kStepsPerGraph[n]; steps -= kStepsPerGraph[n])
        MOLVOLT_CUDA(cudaGraphLaunch(graphs_[n].get(), stream_));
    return end();
  }

  std::vector<StageTime> time_stages(Index steps, const StepParameters& parameters) override {
    Laps laps;
    const RunnableGraph graph = record(1, &laps);
    std::vector<StageTime> stages;
    begin(parameters);
    for (Index step = 0; step < steps; ++step) {
      MOLVOLT_CUDA(cudaGraphLaunch(graph.get(), stream_));
      MOLVOLT_CUDA(cudaStreamSynchronize(stream_));
      for (std::size_t n = 1; n < laps.size(); ++n) {
        float milliseconds = 0;
        MOLVOLT_CUDA(cudaEventElapsedTime(&milliseconds, laps[n - 1].second.get(), laps[n].second.get()));
        add_time(stages, laps[n].first, 1e-3 * milliseconds / static_cast<double>(steps));
      }
    }
    end();
    return stages;
  }

 private:
  static constexpr bool kPeriodic = std::is_same_v<Nonbonded, PmeForces>;
  using Outlet = typename Nonbonded::Outlet;
  using Laps = std::vector<std::pair<const char*, Event>>;

  ForceSums sums() const { return {sums_.data(), atoms_}; }

  void put(std::span<const Vec3d> positions) {
    positions_.upload(positions, stream_);
    launch(put_all<Outlet>, one_thread_each(atoms_, 128, stream_), positions_.data(), atoms_, nonbonded_.outlet());
  }

  void begin(const StepParameters& parameters) {
    const Control start{parameters, step_, kNoFailure};
    control_.upload({&start, 1}, stream_);
  }

  std::optional<StepFailure> end() {
    const Control last = control_.download(stream_).front();
    step_ = last.step;
    if (last.failure != kNoFailure) return unpack(last.failure);
    if constexpr (kPeriodic) {
      if (nonbonded_.has_overflowed(stream_)) return StepFailure{StepFault::crowded, step_ - 1, 0};
    }
    return std::nullopt;
  }

  RunnableGraph record(int steps, Laps* laps) {
    // On a stream of its own: any other use of a stream that is being recorded fails.
    const Stream recorder = make_stream();
    Chain chain{recorder.get(), !kPeriodic && laps == nullptr && can_overlap(count_steps), {}};
    if (laps != nullptr)
      chain.lap = [&](const char* stage) {
        MOLVOLT_CUDA(cudaEventRecordWithFlags(laps->emplace_back(stage, make_event()).second.get(), recorder.get(),
                                              cudaEventRecordExternal));
      };
    MOLVOLT_CUDA(cudaStreamBeginCapture(chain.stream, cudaStreamCaptureModeThreadLocal));
    chain.end("start");
    for (int step = 0; step < steps; ++step) {
      nonbonded_.queue(bonded_.work({positions_.data(), sums(), nullptr}), chain);
      chain.launch(move_clusters<Outlet>, clusters_.size() / kWarpSize, kWarpSize, clusters_.data(),
                   Moving<Outlet>{positions_.data(), velocities_.data(), sums(), nonbonded_.outlet()}, control_.data(),
                   step);
      chain.end("move and constrain");
    }
    launch(count_steps, {1, 1, chain.stream}, control_.data(), steps);
    cudaGraph_t recorded = nullptr;
    MOLVOLT_CUDA(cudaStreamEndCapture(chain.stream, &recorded));
    const Graph graph(recorded);
    cudaGraphExec_t runnable = nullptr;
    MOLVOLT_CUDA(cudaGraphInstantiate(&runnable, graph.get(), cudaGraphInstantiateFlagUseNodePriority));
    RunnableGraph owner(runnable);
    MOLVOLT_CUDA(cudaGraphUpload(runnable, stream_));
    return owner;
  }

  cudaStream_t stream_;
  int atoms_;
  Index step_ = 0;
  BondedForces bonded_;
  Nonbonded nonbonded_;
  Array<Cluster> clusters_;
  Array<Vec3d> positions_, velocities_;
  Array<FixedPoint> sums_;
  Array<Energy> energy_;
  Array<Control> control_;
  std::array<RunnableGraph, kStepsPerGraph.size()> graphs_;
};

}  // namespace

std::unique_ptr<Stepper> make_stepper(const System& system, cudaStream_t stream) {
  if (system.settings.solvent == Solvent::pme) return std::make_unique<CudaStepper<PmeForces>>(system, stream);
  return std::make_unique<CudaStepper<PairForces>>(system, stream);
}

}  // namespace molvolt::cuda
