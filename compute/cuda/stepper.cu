// Dynamics on the GPU. A step is a few short kernels, so launching them would cost as much as running them; steps are
// replayed from CUDA graphs instead.
#include "compute/core/limits.hpp"
#include "compute/cuda/pair_forces.cuh"
#include "compute/cuda/pme_forces.cuh"
#include "compute/cuda/stepper.hpp"
#include "compute/physics/extra_points.hpp"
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
constexpr int kAtomBits = 21;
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

template <class Outlet>
__global__ void place_extra_points(const ExtraPoint* points, int count, Vec3d* positions,
                                   const __grid_constant__ Outlet outlet) {
  if (thread_index() >= count) return;
  const ExtraPoint point = points[thread_index()];
  outlet.put(point.atom, positions[point.atom] = ExtraPointFrame(point, positions).position());
}

// With no control there is no field.
__global__ void pass_on_extra_forces(const ExtraPoint* points, int count, const Vec3d* positions, ForceSums sums,
                                     const Control* control) {
  if (thread_index() >= count) return;
  const ExtraPoint point = points[thread_index()];
  const Vec3d by_field = control != nullptr ? control->parameters.field * point.charge : Vec3d{};
  ExtraPointFrame(point, positions).pass_on(sums.force(point.atom) + by_field, [&](int atom, const Vec3d& force) {
    sums.add_force(atom, force.as<float>());
  });
  sums.clear(point.atom);
}

// A warp for each molecule.
__global__ void stretch_molecules(const int* atoms, const int* starts, int count, double factor, Vec3d* positions) {
  const Index molecule = thread_index() / kWarpSize;
  if (molecule >= count) return;
  const int begin = starts[molecule], end = starts[molecule + 1];
  Vec3d sum;
  for (int n = begin + lane(); n < end; n += kWarpSize) sum += positions[atoms[n]];
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
    sum += {__shfl_xor_sync(kWholeWarp, sum.x, distance), __shfl_xor_sync(kWholeWarp, sum.y, distance),
            __shfl_xor_sync(kWholeWarp, sum.z, distance)};
  for (int n = begin + lane(); n < end; n += kWarpSize) positions[atoms[n]] += sum * ((factor - 1) / (end - begin));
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
        extra_points_(system.topology.extra_points, stream),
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
    load(state.cell, state.positions.data(), state.listed.empty() ? nullptr : state.listed.data());
    if (!state.velocities.empty()) velocities_.upload(state.velocities, stream_);
    step_ = state.step;
  }

  DynamicsState state() override {
    DynamicsState state{positions(), velocities_.download(stream_), step_, cell_, {}};
    if constexpr (kPeriodic) {
      state.listed.resize(atoms_);
      copy(state.listed.data(), nonbonded_.outlet().listed, positions_.bytes(), stream_);
    }
    return state;
  }

  Forces forces() override {
    Forces forces{sum_forces(), std::vector<Vec3d>(atoms_)};
    pass_on_forces(nullptr, stream_);
    std::vector<FixedPoint> totals(3 * Index{atoms_});
    copy(totals.data(), sums_.data(), std::ssize(totals) * Index{sizeof(FixedPoint)}, stream_);
    for (int i = 0; i < atoms_; ++i) forces.on_atoms[i] = ForceSums{totals.data(), atoms_}.force(i);
    sums_.clear(stream_);
    return forces;
  }

  std::vector<Vec3d> positions() override { return positions_.download(stream_); }
  std::optional<Cell> cell() const override { return cell_; }

  double potential_energy() override {
    const double energy = sum_forces().total();
    sums_.clear(stream_);
    return energy;
  }

  void stretch(const MoleculeRuns& molecules, double factor) override {
    if constexpr (kPeriodic) {
      if (!stretching_)
        stretching_ = {
            {molecules.atoms, stream_}, {molecules.starts, stream_}, Array<Vec3d>(atoms_), Array<Vec3d>(atoms_), {}};
      copy(stretching_->positions.data(), positions_.data(), positions_.bytes(), stream_);
      copy(stretching_->listed.data(), nonbonded_.outlet().listed, positions_.bytes(), stream_);
      stretching_->cell = cell_.value();
      const auto count = static_cast<int>(molecules.starts.size()) - 1;
      launch(stretch_molecules, one_each(Index{count} * kWarpSize, stream_), stretching_->atoms.data(),
             stretching_->starts.data(), count, factor, positions_.data());
      load(cell_->scaled(factor), positions_.data(), nullptr);
    }
  }

  void undo_stretch() override {
    load(stretching_.value().cell, stretching_->positions.data(), stretching_->listed.data());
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

  // Stretching holds what a barostat's move needs: the molecules, and the state to go back to.
  struct Stretching {
    Array<int> atoms, starts;
    Array<Vec3d> positions, listed;
    Cell cell;
  };

  ForceSums sums() const { return {sums_.data(), atoms_}; }
  static LaunchShape one_each(Index items, cudaStream_t stream) { return one_thread_each(items, 128, stream); }

  // The pointers may be in either memory. With no `listed`, the neighbour list is made for the positions.
  void load(const std::optional<Cell>& cell, const Vec3d* positions, const Vec3d* listed) {
    if constexpr (kPeriodic) {
      cell_ = cell;
      nonbonded_.set_cell(cell.value_or(Cell{}), stream_);
      put(listed != nullptr ? listed : positions);
      nonbonded_.list_now(positions_.data(), stream_);
    }
    if (!kPeriodic || listed != nullptr) put(positions);
  }

  void put(const Vec3d* positions) {
    if (positions != positions_.data()) copy(positions_.data(), positions, positions_.bytes(), stream_);
    place_points(stream_);
    launch(put_all<Outlet>, one_each(atoms_, stream_), positions_.data(), atoms_, nonbonded_.outlet());
  }

  void place_points(cudaStream_t stream) {
    if (const auto count = static_cast<int>(extra_points_.size()); count > 0)
      launch(place_extra_points<Outlet>, one_each(count, stream), extra_points_.data(), count, positions_.data(),
             nonbonded_.outlet());
  }

  void pass_on_forces(const Control* control, cudaStream_t stream) {
    if (const auto count = static_cast<int>(extra_points_.size()); count > 0)
      launch(pass_on_extra_forces, one_each(count, stream), extra_points_.data(), count, positions_.data(), sums(),
             control);
  }

  // Leaves the forces in the sums, for the caller to clear.
  Energy sum_forces() {
    energy_.clear(stream_);
    nonbonded_.queue(bonded_.work({positions_.data(), sums(), energy_.data()}), {stream_});
    Energy energy = energy_.download(stream_).front();
    if constexpr (kPeriodic) {
      energy.nonbonded += nonbonded_.constant_energy(cell_.value_or(Cell{}));
      if (nonbonded_.has_overflowed(stream_)) {
        sums_.clear(stream_);
        throw std::runtime_error(kCrowded);
      }
    }
    return energy;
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
    Chain chain{recorder.get(), laps == nullptr && extra_points_.size() == 0 && can_overlap(count_steps), {}};
    if (laps != nullptr)
      chain.lap = [&](const char* stage) {
        MOLVOLT_CUDA(cudaEventRecordWithFlags(laps->emplace_back(stage, make_event()).second.get(), recorder.get(),
                                              cudaEventRecordExternal));
      };
    MOLVOLT_CUDA(cudaStreamBeginCapture(chain.stream, cudaStreamCaptureModeThreadLocal));
    chain.end("start");
    for (int step = 0; step < steps; ++step) {
      nonbonded_.queue(bonded_.work({positions_.data(), sums(), nullptr}), chain);
      pass_on_forces(control_.data(), chain.stream);
      chain.launch(move_clusters<Outlet>, clusters_.size() / kWarpSize, kWarpSize, clusters_.data(),
                   Moving<Outlet>{positions_.data(), velocities_.data(), sums(), nonbonded_.outlet()}, control_.data(),
                   step);
      place_points(chain.stream);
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
  std::optional<Cell> cell_;
  std::optional<Stretching> stretching_;
  Array<Cluster> clusters_;
  Array<ExtraPoint> extra_points_;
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
