// Multilevel summation's sort, spreading and near pairs. The lattices' sweeps are in sweep.cu.
#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "compute/cuda/launch.cuh"
#include "compute/cuda/levels.hpp"
#include "compute/ops/level_ops.hpp"
#include "compute/physics/splitting.hpp"

namespace molvolt::cuda {
namespace {

constexpr int kThreads = 128;

__global__ void find_cells(const PointCharge* charges, Index count, ChargeCells cells, unsigned* keys, int* numbers) {
  const Index i = thread_index();
  if (i >= count) return;
  keys[i] = cells.cell_of(charges[i]);
  numbers[i] = static_cast<int>(i);
}

__global__ void reorder(const PointCharge* charges, Index count, const int* numbers, PointCharge* sorted) {
  if (thread_index() < count) sorted[thread_index()] = charges[numbers[thread_index()]];
}

__global__ void find_starts(const unsigned* sorted_keys, int count, int cells, int* starts) {
  const Index cell = thread_index();
  if (cell > cells) return;
  int low = 0;
  for (int high = count; low < high;) {
    const int middle = (low + high) / 2;
    sorted_keys[middle] < cell ? low = middle + 1 : high = middle;
  }
  starts[cell] = low;
}

// A thread for each atom and each of its layers across z, so that neighbours add to neighbouring words. Whole numbers
// make the sums independent of the order.
__global__ void spread_wholes(ChargeCells cells, LatticeBox box, double spacing, float scale,
                              unsigned long long* wholes) {
  const Index n = thread_index() / kLevelOrder;
  if (n >= cells.starts[cells.count()]) return;
  const PointCharge atom = cells.charges[n];
  const SplineWeights x(atom.x, spacing), y(atom.y, spacing), z(atom.z, spacing);
  const int k = threadIdx.x % kLevelOrder;
  const float share = atom.charge * scale * pick(z.weight, k);
#pragma unroll
  for (int i = 0; i < kLevelOrder; ++i) {
#pragma unroll
    for (int j = 0; j < kLevelOrder; ++j)
      atomicAdd(wholes + box.offset(x.first + i, y.first + j, z.first + k),
                static_cast<unsigned long long>(__float2ll_rn(share * x.weight[i] * y.weight[j])));
  }
}

__global__ void take_wholes(const unsigned long long* wholes, Index count, float unit, float* values) {
  const Index n = thread_index();
  if (n < count) values[n] = __ll2float_rn(static_cast<long long>(wholes[n])) * unit;
}

// A warp has a cube of 8³ points, 8 × 2 to a thread. Its lanes test 32 atoms at a time, and then all take those that
// reach the cube, one by one. Each is added only to the quarters of the cube that it reaches, which spares a third.
constexpr int kSide = 8, kHalf = kSide / 2;

// A bit for each quarter that an atom reaches: those of the first half along y, and then the others.
__device__ unsigned quarters_reached(const NearTile& tile, const PointCharge& atom) {
  const auto gap2 = [&](int axis, float at, int first, int count) {
    const float gap = fmaxf(fmaxf(tile.place(axis, first) - at, at - tile.place(axis, first + count - 1)), 0);
    return gap * gap;
  };
  unsigned bits = 0;
#pragma unroll
  for (int n = 0; n < 4; ++n)
    if (gap2(0, atom.x, n % 2 * kHalf, kHalf) + gap2(1, atom.y, n / 2 * kHalf, kHalf) + gap2(2, atom.z, 0, kSide) < 1)
      bits |= 1U << n;
  return bits;
}

template <PairLaw law, int terms>
__global__ void __launch_bounds__(kThreads) add_tiles(const __grid_constant__ NearJob job, Index count) {
  const Index number = thread_index() / kWarpSize;
  if (number >= count) return;
  const NearTile tile(job, {kSide, kSide, kSide}, number);
  const int j = lane() / kSide, k = lane() % kSide;
  const float y[2] = {tile.place(1, j), tile.place(1, j + kSide / 2)};
  const float z = tile.place(2, k);
  float x[kSide], sums[2][kSide] = {};
#pragma unroll
  for (int i = 0; i < kSide; ++i) x[i] = tile.place(0, i);

  tile.for_runs([&](int begin, int end) {
    for (; begin < end; begin += kWarpSize) {
      const PointCharge own = tile.seen(job.cells.charges[min(begin + lane(), end - 1)]);
      const unsigned own_quarters = begin + lane() < end ? quarters_reached(tile, own) : 0;
      for (unsigned near = __ballot_sync(kWholeWarp, own_quarters != 0); near != 0; near &= near - 1) {
        const auto of_atom = [&](auto value) { return __shfl_sync(kWholeWarp, value, __ffs(near) - 1); };
        const PointCharge atom{of_atom(own.x), of_atom(own.y), of_atom(own.z), of_atom(own.charge)};
        const float along = (z - atom.z) * (z - atom.z) + tile.softening();
        const unsigned quarters = of_atom(own_quarters);
#pragma unroll
        for (int quarter = 0; quarter < 4; ++quarter) {
          if ((quarters >> quarter & 1) == 0) continue;
          const int half = quarter / 2;
          const float across = (y[half] - atom.y) * (y[half] - atom.y) + along;
#pragma unroll
          for (int i = quarter % 2 * kHalf; i < (quarter % 2 + 1) * kHalf; ++i) {
            const float r2 = __saturatef((x[i] - atom.x) * (x[i] - atom.x) + across);
            sums[half][i] += atom.charge * near_potential<law, terms>(job.series.smooth, r2, job.series.kappa);
          }
        }
      }
    }
  });
#pragma unroll
  for (int n = 0; n < 2 * kSide; ++n) tile.add(n / 2, j + n % 2 * (kSide / 2), k, sums[n % 2][n / 2]);
}

// CudaLevelKernels sort the charges by radix, spread them as whole numbers, and sum the near pairs a tile to a warp.
class CudaLevelKernels final : public LevelKernels {
 public:
  explicit CudaLevelKernels(cudaStream_t stream) : stream_(stream) {}

  void sort(const PointCharge* charges, Index count, ChargeCells& cells) override {
    unsigned* keys = keys_.room_for(2 * count);
    int* numbers = numbers_.room_for(2 * count);
    launch(find_cells, one_each(count), charges, count, cells, keys, numbers);
    std::size_t bytes = 0;
    const auto radix_sort = [&](void* scratch) {
      MOLVOLT_CUDA(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, keys + count, numbers, numbers + count,
                                                   static_cast<int>(count), 0,
                                                   std::bit_width(static_cast<unsigned>(cells.count())), stream_));
    };
    radix_sort(nullptr);
    radix_sort(scratch_.room_for(static_cast<Index>(bytes)));
    launch(reorder, one_each(count), charges, count, numbers + count, sorted_.room_for(count));
    launch(find_starts, one_each(cells.count() + 1), keys + count, static_cast<int>(count), cells.count(),
           starts_.room_for(cells.count() + 1));
    cells.charges = sorted_.data();
    cells.starts = starts_.data();
    cells_ = cells;
    count_ = count;
  }

  void spread(const LatticeBox& box, double spacing, double total, float* values) override {
    const auto scale = static_cast<float>(0x1p61 / total);
    unsigned long long* wholes = wholes_.room_for(box.points());
    MOLVOLT_CUDA(cudaMemsetAsync(wholes, 0, box.points() * sizeof *wholes, stream_));
    launch(spread_wholes, one_each(count_ * kLevelOrder), cells_, box, spacing, scale, wholes);
    launch(take_wholes, one_each(box.points()), wholes, box.points(), 1 / scale, values);
  }

  void add_near(const NearJob& job) override {
    const Vec3<Index> tiles = job.tiles({kSide, kSide, kSide});
    const Index count = tiles.x * tiles.y * tiles.z;
    with_near_series(job.series, [&](auto law, auto terms) {
      launch(add_tiles<decltype(law)::value, decltype(terms)::value>, one_each(count * kWarpSize), job, count);
    });
  }

 private:
  LaunchShape one_each(Index items) const { return one_thread_each(items, kThreads, stream_); }

  cudaStream_t stream_;
  Array<unsigned> keys_;
  Array<int> numbers_, starts_;
  Array<char> scratch_;
  Array<PointCharge> sorted_;
  Array<unsigned long long> wholes_;
  ChargeCells cells_{};
  Index count_ = 0;
};

}  // namespace

std::unique_ptr<LevelKernels> make_level_kernels(cudaStream_t stream) {
  return std::make_unique<CudaLevelKernels>(stream);
}

}  // namespace molvolt::cuda
