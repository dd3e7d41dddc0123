#include "compute/cpu/pme.hpp"

#include <numeric>
#include <utility>

#include "compute/cpu/fft.hpp"
#include "compute/cpu/near_pairs.hpp"
#include "compute/physics/ewald.hpp"

namespace molvolt::cpu {
namespace {

// A Lattice computes the smooth part of the Coulomb sum. Each row along z runs on into a copy of its start, so that a
// stencil's points there lie side by side. Each share spreads to planes of its own.
template <class T>
class Lattice {
 public:
  Lattice(StaticPartition& partition, const Topology& topology, const Ewald& ewald)
      : partition_(partition),
        charges_(topology.charges),
        shape_(ewald.shape),
        alpha_(ewald.alpha),
        row_(shape_.z + kRun),
        moduli_(spline_moduli(shape_)),
        stencils_(charges_.size()),
        values_(Index{shape_.x} * shape_.y * row_),
        waves_(count_of(spectrum_of(shape_))),
        influence_(waves_.size()),
        energies_(partition.shares()) {}

  // Adds to the forces, and returns the energy.
  double add_forces(std::span<const Vec3d> positions, const Cell& cell, std::span<Vec3d> forces) {
    const Cell reciprocal = cell.reciprocal();
    const auto atoms = static_cast<int>(positions.size());
    if (std::exchange(cell_, cell) != cell) {
      const Influence<double> influence{reciprocal, shape_, moduli_.data(), alpha_, {}};
      partition_.each_item("Fourier transforms", static_cast<int>(waves_.size()),
                           [&](int n) { influence_[n] = static_cast<T>(influence(n)); });
    }
    partition_.each_item("spread charges", atoms, [&](int i) { stencils_[i] = {reciprocal, shape_, positions[i]}; });
    partition_.each_part("spread charges", shape_.x, [&](int /*share*/, int begin, int end) { spread(begin, end); });
    convolve();
    partition_.each_part("gather forces", atoms, [&](int share, int begin, int end) {
      double energy = 0;
      for (int i = begin; i < end; ++i) {
        const auto [potential, by_fractions] = gather(stencils_[i]);
        energy += charges_[i] * potential / 2;
        forces[i] -= reciprocal.at(by_fractions.template as<double>()) * charges_[i];
      }
      energies_[share] = energy;
    });
    return std::accumulate(energies_.begin(), energies_.end(), 0.0);
  }

 private:
  static constexpr int kRun = 8;  // the order, rounded up to whole SIMD registers
  using Run = std::array<T, kRun>;

  T* row(int x, int y) { return &values_[(Index{x} * shape_.y + y) * row_]; }

  void spread(int begin, int end) {
    std::fill_n(row(0, 0) + Index{begin} * shape_.y * row_, Index{end - begin} * shape_.y * row_, 0);
    for (std::size_t atom = 0; atom < stencils_.size(); ++atom) {
      const Stencil<T>& stencil = stencils_[atom];
      for (int i = 0; i < kSplineOrder; ++i) {
        const int x = stencil.x.point(i, shape_.x);
        if (x < begin || x >= end) continue;
        std::array<T, kSplineOrder> run;
        for (int k = 0; k < kSplineOrder; ++k)
          run[k] = static_cast<T>(charges_[atom]) * stencil.x.weight[i] * stencil.z.weight[k];
        for (int j = 0; j < kSplineOrder; ++j) {
          T* points = row(x, stencil.y.point(j, shape_.y)) + stencil.z.first;
          const T weight = stencil.y.weight[j];
          for (int k = 0; k < kSplineOrder; ++k) points[k] += weight * run[k];
        }
      }
    }
    for_rows(begin, end, [&](T* points) {
      for (int k = 0; k < kSplineOrder; ++k) points[k] += points[shape_.z + k];
    });
  }

  template <class Work>
  void for_rows(int begin, int end, Work work) {
    for (int x = begin; x < end; ++x)
      for (int y = 0; y < shape_.y; ++y) work(row(x, y));
  }

  void convolve() {
    constexpr const char* kStage = "Fourier transforms";
    const FftParts<T> fft{shape_, row_, values_.data(), waves_.data()};
    const Index half = spectrum_of(shape_).z;
    partition_.each_part(kStage, shape_.x, [&](int /*share*/, int begin, int end) { fft.planes(true, begin, end); });
    partition_.each_part(kStage, shape_.y, [&](int /*share*/, int begin, int end) {
      fft.across(true, begin, end);
      for (Index x = 0; x < shape_.x; ++x)
        for (Index n = (x * shape_.y + begin) * half; n < (x * shape_.y + end) * half; ++n)
          waves_[n] = {waves_[n].real * influence_[n], waves_[n].imaginary * influence_[n]};
      fft.across(false, begin, end);
    });
    partition_.each_part(kStage, shape_.x, [&](int /*share*/, int begin, int end) {
      fft.planes(false, begin, end);
      for_rows(begin, end, [&](T* points) { std::copy_n(points, kRun, points + shape_.z); });
    });
  }

  std::pair<T, Vec3<T>> gather(const Stencil<T>& stencil) {
    Run plain{};
    Run by_x{};
    Run by_y{};
    for (int i = 0; i < kSplineOrder; ++i) {
      for (int j = 0; j < kSplineOrder; ++j) {
        const T* points = row(stencil.x.point(i, shape_.x), stencil.y.point(j, shape_.y)) + stencil.z.first;
        const Vec3<T> weights{stencil.x.slope[i] * stencil.y.weight[j], stencil.x.weight[i] * stencil.y.slope[j],
                              stencil.x.weight[i] * stencil.y.weight[j]};
        for (int k = 0; k < kRun; ++k) {
          by_x[k] += weights.x * points[k];
          by_y[k] += weights.y * points[k];
          plain[k] += weights.z * points[k];
        }
      }
    }
    std::pair<T, Vec3<T>> sums{};
    for (int k = 0; k < kSplineOrder; ++k) {
      sums.first += plain[k] * stencil.z.weight[k];
      sums.second += {by_x[k] * stencil.z.weight[k], by_y[k] * stencil.z.weight[k], plain[k] * stencil.z.slope[k]};
    }
    return sums;
  }

  StaticPartition& partition_;
  const std::vector<double>& charges_;
  Vec3<int> shape_;
  double alpha_;
  int row_;
  std::vector<float> moduli_;
  std::vector<Stencil<T>> stencils_;
  std::vector<T> values_;
  std::vector<Wave<T>> waves_;
  std::vector<T> influence_;
  std::optional<Cell> cell_;  // the box that influence_ was computed for
  std::vector<double> energies_;
};

// Pme computes the nonbonded forces in a periodic box: the pairs within the cutoff from a neighbour list, and the rest
// on Ewald's lattice.
template <class T>
class Pme final : public Nonbonded {
 public:
  Pme(StaticPartition& partition, const System& system)
      : partition_(partition),
        topology_(system.topology),
        ewald_(system),
        list_(partition, system, near_block_atoms(sizeof(T))),
        inputs_{&topology_, ewald_.series<T>(),
                std::vector<NearAtom<T>>(list_.of_block.size() * near_block_atoms(sizeof(T))),
                std::vector<Vec3<T>>(1 << kImageBits)},
        shares_(partition.shares()),
        lattice_(partition, topology_, ewald_) {}

  void forget() override { is_listed_ = false; }

  void compute(DynamicsState& state, bool with_energy, Forces& forces) override {
    const Cell cell = state.cell.value_or(Cell{});
    keep_list(state, cell);
    partition_.each_item("pairs within the cutoff", topology_.atom_count(), [&](int slot) {
      const int atom = list_.atoms[slot];
      inputs_.atoms[slot] = {(state.positions[atom] - list_.homes[slot]).template as<T>(),
                             static_cast<T>(topology_.charges[atom] * std::sqrt(kCoulomb)), topology_.types[atom]};
    });
    partition_.each_share("pairs within the cutoff", [&](int number) {
      Share& share = shares_[number];
      share.forces.assign(inputs_.atoms.size(), {});
      share.energy = 0;
      for (int block = number; block < std::ssize(list_.of_block); block += partition_.shares())
        share.energy += add_near_pairs(inputs_, block, list_.of_block[block], with_energy, share.forces.data());
    });
    partition_.each_item("pairs within the cutoff", topology_.atom_count(), [&](int slot) {
      Vec3d sum;
      for (const Share& share : shares_) sum += share.forces[slot].template as<double>();
      forces.on_atoms[list_.atoms[slot]] = sum;
    });
    for (const Share& share : shares_) forces.energy.nonbonded += share.energy;
    forces.energy.nonbonded += lattice_.add_forces(state.positions, cell, forces.on_atoms) + ewald_.energy_of(cell);
  }

 private:
  struct alignas(64) Share {
    std::vector<Vec3<T>> forces;
    double energy;
  };

  void keep_list(DynamicsState& state, const Cell& cell) {
    if (!std::ranges::equal(state.positions, state.listed,
                            [](const Vec3d& now, const Vec3d& then) { return !has_strayed(now, then); })) {
      state.listed = state.positions;
      is_listed_ = false;
    }
    if (std::exchange(is_listed_, true)) return;
    list_.build(state.listed, cell);
    for (int image = 0; image < std::ssize(inputs_.shifts); ++image)
      inputs_.shifts[image] = shift_of(cell, image).template as<T>();
  }

  StaticPartition& partition_;
  const Topology& topology_;
  Ewald ewald_;
  NeighbourList list_;
  bool is_listed_ = false;
  NearInputs<T> inputs_;
  std::vector<Share> shares_;
  Lattice<T> lattice_;
};

}  // namespace

template <class T>
std::unique_ptr<Nonbonded> make_pme(StaticPartition& partition, const System& system) {
  return std::make_unique<Pme<T>>(partition, system);
}

template std::unique_ptr<Nonbonded> make_pme<float>(StaticPartition&, const System&);
template std::unique_ptr<Nonbonded> make_pme<double>(StaticPartition&, const System&);

}  // namespace molvolt::cpu
