#pragma once

#include "compute/cuda/fma_root.cuh"
#include "compute/cuda/launch.cuh"
#include "compute/model/sum_job.hpp"
#include "compute/physics/formulas.hpp"

// The inner loops of the tuned kernel, one for each model. Each rearranges pair_potential to get
// past the special-function units, which take one root for every eight multiply-adds.
// On an H200 they reach 1.2, 1.6 and 0.56 times those units' rate; plain, the limits are 1, 1 and 0.5.
namespace molvolt::cuda {

// An atom as a block sees it. All the block's threads have the same z coordinates, so the squared
// distances along z are worked out once for the block.
template <int columns>
struct alignas(16) TileAtom {
  float x, y;
  float weight;
  unsigned tag;
  float along[columns];  // dz², softened
};

// A thread's points: `rows` neighbours in y by `columns` neighbours in z.
template <int columns, int rows>
struct Patch {
  static constexpr int kColumns = columns;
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

  // Spreads `share` of every 32 points evenly over the patch.
  __host__ __device__ static constexpr bool is_among(int share, int point) {
    const int count = kPoints * share / 32;
    return point * count % kPoints < count;
  }
};

template <int columns>
__device__ __forceinline__ void weigh(TileAtom<columns>& atom, float weight, float offset = 0) {
  atom.weight = weight;
#pragma unroll
  for (float& along : atom.along) along = fmaf(along, weight, offset);
}

template <Model model, class Patch>
struct Tuned;

// q/r = ±1/sqrt(r²/q²), and 11 roots in 32 go to the FMA pipe.
template <class Patch>
struct Tuned<Model::vacuum, Patch> {
  static constexpr int kFmaShare = 11;

  // The tag is the first guess's magic number, with the charge's sign. Its top two bits, read as a
  // float, are ±2.
  __device__ static void prepare(typename Patch::Atom& atom, const PointCharge& charge, const Grid& /*grid*/) {
    constexpr float kLeastCharge = 1e-12F;  // r²/q² could overflow below it
    if (fabsf(charge.charge) >= kLeastCharge) {
      weigh(atom, 1 / (charge.charge * charge.charge));
      atom.tag = fma_root::kMagic | (__float_as_uint(charge.charge) & 0x80000000);
    } else {  // every r² becomes 1, and both the guess and the top two bits become 0
      weigh(atom, 0, 1);
      atom.tag = __float_as_uint(1.0F) >> 1;
    }
  }

  __device__ __forceinline__ static void add(const typename Patch::Atom* tile, int count, float /*kappa*/,
                                             Patch& patch) {
#pragma unroll 2
    for (int a = 0; a < count; ++a) {
      const auto atom = tile[a];
      const float twice_sign = __uint_as_float(atom.tag & 0xc0000000);
#pragma unroll
      for (int p = 0; p < Patch::kPoints; ++p) {
        const float s = patch.weighted_r2(atom, p);
        if (Patch::is_among(kFmaShare, p)) {
          const float y = fma_root::guess(s, atom.tag);
          patch.sum[p] = fmaf(y, fma_root::correction(s, y), patch.sum[p]);
        } else {
          patch.sum[p] = fmaf(twice_sign, inv_sqrt(s), patch.sum[p]);
        }
      }
    }
  }

  __device__ static float scale(int point) { return Patch::is_among(kFmaShare, point) ? fma_root::kScale : 0.5F; }
};

// With a = r²/q, four atoms share one reciprocal:
// 1/a + 1/b + 1/c + 1/d = ((a + b) cd + (c + d) ab) / abcd.
template <class Patch>
struct Tuned<Model::distance, Patch> {
  // The tag says whether abcd stays within the range of a float for this atom's group of four.
  // Where it might not, as with a charge of zero, the group takes the plain formula.
  __device__ static void prepare(typename Patch::Atom& atom, const PointCharge& charge, const Grid& grid) {
    const Vec3f near = grid.origin.as<float>() - charge.position();
    const Vec3f far = grid.last_point().as<float>() - charge.position();
    const Vec3f reach{fmaxf(-near.x, far.x), fmaxf(-near.y, far.y), fmaxf(-near.z, far.z)};
    const float size = fabsf(charge.charge);
    const bool in_range = size <= 16 && dot(reach, reach) + 1 <= 2e9F * size;
    atom.tag = (__ballot_sync(kWholeWarp, in_range) >> (threadIdx.x % kWarpSize & ~3) & 15) == 15;
    if (atom.tag) {
      weigh(atom, 1 / charge.charge);
    } else {
      atom.weight = charge.charge;
    }
  }

  __device__ __forceinline__ static void add(const typename Patch::Atom* tile, int count, float /*kappa*/,
                                             Patch& patch) {
    for (int first = 0; first < count; first += 4) {
      if (tile[first].tag) {
        add_four(tile + first, patch);
        continue;
      }
#pragma unroll 1
      for (int a = first; a < first + 4; ++a) {
        const auto atom = tile[a];
        if (atom.weight == 0) continue;
#pragma unroll
        for (int p = 0; p < Patch::kPoints; ++p)
          patch.sum[p] += pair_potential<Model::distance>(atom.weight, patch.r2(atom, p), 0.0F);
      }
    }
  }

  __device__ __forceinline__ static void add_four(const typename Patch::Atom* atoms, Patch& patch) {
    constexpr int kRows = Patch::kPoints / Patch::kColumns;
#pragma unroll
    for (int n = 0; n < Patch::kPoints; ++n) {
      const int p = n % kRows * Patch::kColumns + n / kRows;  // column by column, to hold few loads at once
      const float a = patch.weighted_r2(atoms[0], p);
      const float b = patch.weighted_r2(atoms[1], p);
      const float c = patch.weighted_r2(atoms[2], p);
      const float d = patch.weighted_r2(atoms[3], p);
      const float ab = __fmul_rn(a, b);
      const float cd = __fmul_rn(c, d);
      patch.sum[p] = fmaf(fmaf(a + b, cd, (c + d) * ab), reciprocal(ab * cd), patch.sum[p]);
    }
  }

  __device__ static float scale(int /*point*/) { return 1; }
};

// The exponentials fill half of the special-function units' time, so half of the roots go to the
// FMA pipe.
template <class Patch>
struct Tuned<Model::debye, Patch> {
  static constexpr int kFmaShare = 16;

  __device__ static void prepare(typename Patch::Atom& atom, const PointCharge& charge, const Grid& /*grid*/) {
    atom.weight = charge.charge;
  }

  __device__ __forceinline__ static void add(const typename Patch::Atom* tile, int count, float kappa, Patch& patch) {
#pragma unroll 2
    for (int a = 0; a < count; ++a) {
      const auto atom = tile[a];
#pragma unroll
      for (int p = 0; p < Patch::kPoints; ++p) {
        const float r2 = patch.r2(atom, p);
        if (Patch::is_among(kFmaShare, p)) {
          const float y = fma_root::guess(r2, fma_root::kMagic);
          patch.sum[p] +=
              screened_potential(atom.weight, r2, y * fma_root::correction(r2, y), kappa * fma_root::kScale);
        } else {
          patch.sum[p] += pair_potential<Model::debye>(atom.weight, r2, kappa);
        }
      }
    }
  }

  __device__ static float scale(int point) { return Patch::is_among(kFmaShare, point) ? fma_root::kScale : 1; }
};

}  // namespace molvolt::cuda
