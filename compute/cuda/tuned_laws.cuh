#pragma once

#include <numbers>

#include "compute/core/sum_job.hpp"
#include "compute/cuda/fma_root.cuh"
#include "compute/cuda/launch.cuh"
#include "compute/physics/formulas.hpp"

// The inner loops of the tuned kernel, one for each pair law. Each rearranges pair_potential to get past the
// special-function units, which take one root for every eight multiply-adds. As plainly written, vacuum, distance and
// debye could not pass 1, 1 and 0.5 times those units' rate.
namespace molvolt::cuda {

// A TileAtom is an atom as a block sees it. All the block's threads have the same z coordinates, so the squared
// distances along z are worked out once for the block.
template <int columns>
struct alignas(16) TileAtom {
  float x, y;
  float weight;
  unsigned short first_end, second_end;  // see sort_in_warp
  float along[columns];                  // dz², softened
};

// A Patch is a thread's points: `rows` neighbours in y by `columns` neighbours in z.
template <int columns, int rows>
struct Patch {
  static constexpr int kColumns = columns, kRows = rows;
  static constexpr int kPoints = columns * rows;
  using Atom = TileAtom<columns>;

  float x, y[rows];
  float sum[kPoints];

  // dx² + dy². The compiler shares it between the points of a row.
  __device__ __forceinline__ float across(const Atom& atom, int point) const {
    const float dx = x - atom.x;
    const float dy = y[point / columns] - atom.y;
    return fmaf(dy, dy, dx * dx);
  }

  __device__ __forceinline__ float r2(const Atom& atom, int point) const {
    return across(atom, point) + atom.along[point % columns];
  }

  // r² × weight, for an atom whose `along` has been through weigh().
  __device__ __forceinline__ float weighted_r2(const Atom& atom, int point) const {
    // Kept apart: an addition reads one register fewer than a multiply-add, which is worth 5 % in `distance`.
    return __fmul_rn(across(atom, point), atom.weight) + atom.along[point % columns];
  }
};

template <int columns>
__device__ __forceinline__ void weigh(TileAtom<columns>& atom, float weight) {
  atom.weight = weight;
#pragma unroll
  for (float& along : atom.along) along *= weight;
}

// Sorts a warp's 32 atoms into a first kind, a second kind and the rest, which the loops skip. Returns this atom's
// place.
template <int columns>
__device__ __forceinline__ int sort_in_warp(TileAtom<columns>& atom, bool is_first, bool is_second) {
  const unsigned first = __ballot_sync(kWholeWarp, is_first);
  const unsigned second = __ballot_sync(kWholeWarp, is_second);
  const unsigned before = (1U << lane()) - 1;
  atom.first_end = __popc(first);
  atom.second_end = __popc(first | second);
  return __popc(is_first ? first & before : is_second ? first | (second & before) : first | second | before);
}

// Tuned is the inner loop for one pair law. It prepares each atom as the tile is filled, adds a tile to a patch, and
// gives the factor that it has left out of each point's sum.
template <PairLaw law, class Patch>
struct Tuned;

// In vacuum, q/r = ±1/sqrt(r²/q²), and 11 roots in 32 go to the FMA pipe.
template <class Patch>
struct Tuned<PairLaw::vacuum, Patch> {
  // Which 11, and the order of the points, decide how the compiler's registers fall into their two banks: up to 4 %
  // either way. These were the best of a hundred that were tried on an H100.
  __device__ static constexpr bool is_on_fma(int point) { return (0x53043249 >> point & 1) != 0 && Patch::kPoints > 2; }

  // Positive and negative atoms have a loop each, so that neither carries a sign. Runs of one sign longer than a warp's
  // would cost accuracy. Lengths are divided by |q|.
  __device__ static int prepare(typename Patch::Atom& atom, const PointCharge& charge, const SumJob& /*job*/) {
    const float scale = 1 / fabsf(charge.charge);
    weigh(atom, scale * scale);
    atom.x *= -scale;
    atom.y *= -scale;
    atom.weight = scale;
    return sort_in_warp(atom, charge.charge >= kLeastCharge, charge.charge <= -kLeastCharge);
  }

  __device__ __forceinline__ static void add(const typename Patch::Atom* tile, int count, float /*kappa*/,
                                             Patch& patch) {
    for (const auto* run = tile; run < tile + count; run += kWarpSize) {
      add_run<1>(run, run + run->first_end, patch);
      add_run<-1>(run + run->first_end, run + run->second_end, patch);
    }
  }

  template <int sign>
  __device__ __forceinline__ static void add_run(const typename Patch::Atom* next, const typename Patch::Atom* end,
                                                 Patch& patch) {
#pragma unroll 1
    for (; next != end; ++next) {
      const auto atom = *next;
      const float dx = fmaf(patch.x, atom.weight, atom.x);
#pragma unroll
      for (int p = Patch::kPoints - 1; p >= 0; --p) {
        const float dy = fmaf(patch.y[p / Patch::kColumns], atom.weight, atom.y);
        const float s = fmaf(dy, dy, dx * dx) + atom.along[p % Patch::kColumns];
        if (is_on_fma(p)) {
          const float y = fma_root::guess(s);
          patch.sum[p] = fmaf(sign > 0 ? y : -y, fma_root::correction(s, y), patch.sum[p]);
        } else {
          patch.sum[p] += sign > 0 ? inv_sqrt(s) : -inv_sqrt(s);
        }
      }
    }
  }

  __device__ static float scale(int point, float /*kappa*/) { return is_on_fma(point) ? fma_root::kScale : 1; }
};

// With a = r²/q, four atoms share one reciprocal:
// n/d + 1/a = (n a + d) / (d a).
template <class Patch>
struct Tuned<PairLaw::distance, Patch> {
  // An atom joins a group only if the product of four like it stays within the range of a float.
  __device__ static int prepare(typename Patch::Atom& atom, const PointCharge& charge, const SumJob& job) {
    const Grid& grid = job.grid;
    const Vec3f near = grid.origin.as<float>() - charge.position();
    const Vec3f far = grid.last_point().as<float>() - charge.position();
    const Vec3f reach{fmaxf(-near.x, far.x), fmaxf(-near.y, far.y), fmaxf(-near.z, far.z)};
    const float size = fabsf(charge.charge);
    const bool in_range = size <= 16 && dot(reach, reach) + 1 <= 2e9F * size;
    weigh(atom, 1 / charge.charge);
    return sort_in_warp(atom, in_range, !in_range && size >= kLeastCharge);
  }

  __device__ __forceinline__ static void add(const typename Patch::Atom* tile, int count, float /*kappa*/,
                                             Patch& patch) {
    for (const auto* run = tile; run < tile + count; run += kWarpSize) {
      const auto* alone = run + run->first_end / 4 * 4;
      add_groups<4>(run, alone, patch);
      add_groups<1>(alone, run + run->second_end, patch);
    }
  }

  template <int size>
  __device__ __forceinline__ static void add_groups(const typename Patch::Atom* next, const typename Patch::Atom* end,
                                                    Patch& patch) {
#pragma unroll 1
    for (; next != end; next += size) {
      typename Patch::Atom atoms[size];
      for (int n = 0; n < size; ++n) atoms[n] = next[n];
#pragma unroll
      for (int m = 0; m < Patch::kPoints; ++m) {
        const int p = m % Patch::kRows * Patch::kColumns + m / Patch::kRows;  // column by column
        float numerator = 1;
        float denominator = patch.weighted_r2(atoms[0], p);
#pragma unroll
        for (int n = 1; n < size; ++n) {
          const float a = patch.weighted_r2(atoms[n], p);
          numerator = n == 1 ? a + denominator : fmaf(a, numerator, denominator);
          denominator = __fmul_rn(denominator, a);
        }
        patch.sum[p] = fmaf(numerator, reciprocal(denominator), patch.sum[p]);
      }
    }
  }

  __device__ static float scale(int /*point*/, float /*kappa*/) { return 1; }
};

// With screening, lengths are measured in the distance over which it halves the potential, and the charge goes into the
// exponent: q exp(-κr) / r = ±2^(log₂|q| - r) / r. The powers fill half of the special-function units' time, so most of
// the roots go to the FMA pipe.
template <class Patch>
struct Tuned<PairLaw::debye, Patch> {
  // Three columns in four. As in vacuum, which three is worth up to 5 %; these were the best of a hundred on an H200.
  __device__ static constexpr bool is_on_fma(int point) {
    return point % Patch::kColumns % 4 != 2 && Patch::kPoints > 1;
  }

  // With no salt, any unit of length will do that leaves the squares within the range of a float.
  __device__ static float per_length(float kappa) { return fmaxf(kappa * std::numbers::log2e_v<float>, 0x1p-46F); }

  // The FMA pipe's root lacks a factor, which its points' lengths make up for.
  __device__ static float per_area(float kappa, int point) {
    const float unit = per_length(kappa) * (is_on_fma(point) ? fma_root::kScale : 1);
    return unit * unit;
  }

  __device__ static int prepare(typename Patch::Atom& atom, const PointCharge& charge, const SumJob& job) {
    atom.weight = log2f(fabsf(charge.charge));
#pragma unroll
    for (int c = 0; c < Patch::kColumns; ++c) atom.along[c] *= per_area(static_cast<float>(job.potential.kappa), c);
    return sort_in_warp(atom, charge.charge >= kLeastCharge, charge.charge <= -kLeastCharge);
  }

  __device__ __forceinline__ static void add(const typename Patch::Atom* tile, int count, float kappa, Patch& patch) {
    for (const auto* run = tile; run < tile + count; run += kWarpSize) {
      add_run<1>(run, run + run->first_end, kappa, patch);
      add_run<-1>(run + run->first_end, run + run->second_end, kappa, patch);
    }
  }

  template <int sign>
  __device__ __forceinline__ static void add_run(const typename Patch::Atom* next, const typename Patch::Atom* end,
                                                 float kappa, Patch& patch) {
#pragma unroll 1
    for (; next != end; ++next) {
      const auto atom = *next;
#pragma unroll
      for (int p = 0; p < Patch::kPoints; ++p) {
        const float s = __fmul_rn(patch.across(atom, p), per_area(kappa, p)) + atom.along[p % Patch::kColumns];
        const float y = fma_root::guess(s);
        const float minus_inv_r = is_on_fma(p) ? y * fma_root::correction(s, y) : -inv_sqrt(s);
        const float screened = exp2f(fmaf(s, minus_inv_r, atom.weight));
        patch.sum[p] = fmaf(sign > 0 ? -screened : screened, minus_inv_r, patch.sum[p]);
      }
    }
  }

  __device__ static float scale(int point, float kappa) { return per_area(kappa, point) / per_length(kappa); }
};

}  // namespace molvolt::cuda
