// Each kernel returns at once unless the list is stale. Where a block's neighbours lie depends on timing, but their
// order does not.
#include <cub/block/block_scan.cuh>
#include <numbers>

#include "compute/core/limits.hpp"
#include "compute/cuda/neighbour_list.cuh"

namespace molvolt::cuda {
namespace {

constexpr int kSortThreads = 256, kGroupAtoms = kWarpSize * kWarpSize;
constexpr int kBlocksInRun = kWarpSize / kBlockAtoms, kSearchThreads = kBlocksInRun * kWarpSize;
constexpr int kMostCandidates = 2048;  // images of runs, near one run
constexpr auto kMostGroups = static_cast<int>(ceil_div(kMaxDynamicsAtoms, kGroupAtoms));
constexpr double kAtomsPerVolume = 0.1;  // in water

__global__ void fill_columns(const __grid_constant__ ListView list, const Vec3d* positions) {
  const auto atom = static_cast<int>(thread_index());
  if (list.status->stale == 0 || atom >= list.atom_count) return;
  const unsigned long long key = list.columns.key(*list.cell, positions[atom]);
  const auto column = static_cast<int>(key >> Columns::kHeightBits);
  const int place = atomicAdd(list.column_counts + column, 1);
  if (place >= list.column_capacity) return void(list.status->overflowed = 1);
  list.unsorted[Index{column} * list.column_capacity + place] = key << 32 | static_cast<unsigned>(atom);
}

// A thread block for each column. An atom's rank is the number of smaller keys.
__global__ void __launch_bounds__(kSortThreads)
    sort_columns(const __grid_constant__ ListView list, const Vec3d* positions) {
  if (list.status->stale == 0 || list.status->overflowed != 0) return;
  __shared__ int first;
  if (threadIdx.x == 0) first = 0;
  __syncthreads();
  int earlier = 0;
  for (int column = threadIdx.x; column < blockIdx.x; column += kSortThreads) earlier += list.column_counts[column];
  atomicAdd(&first, earlier);
  __syncthreads();
  const int count = list.column_counts[blockIdx.x];
  const unsigned long long* column = list.unsorted + Index{blockIdx.x} * list.column_capacity;
  for (int n = threadIdx.x; n < count; n += kSortThreads) {
    const unsigned long long mine = column[n];
    int slot = first;
#pragma unroll 8
    for (int other = 0; other < count; ++other) slot += __ldg(column + other) < mine ? 1 : 0;
    const auto atom = static_cast<int>(mine);
    const Vec3d position = list.listed[atom] = positions[atom];
    const Vec3f at = (position - (list.homes[atom] = list.cell->home_of(position))).as<float>();
    list.slots[atom] = slot;
    list.atoms_and_types[slot] = {atom, list.types[atom]};
    list.sorted[slot] = {at.x, at.y, at.z, list.charges[atom]};
  }
}

// Widens each lane's corners to hold those of the whole warp.
__device__ BoundingBox bound_in_warp(Vec3f& low, Vec3f& high) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = fminf(low[axis], __shfl_xor_sync(kWholeWarp, low[axis], distance));
      high[axis] = fmaxf(high[axis], __shfl_xor_sync(kWholeWarp, high[axis], distance));
    }
  }
  return {(low + high) * 0.5F, (high - low) * 0.5F};
}

// Within each block of the warp's run, puts the atoms with a Lennard-Jones term first. Returns the position that was in
// this lane's slot.
__device__ Vec3f put_repelling_first(const ListView& list, int slot) {
  const bool is_there = slot < list.atom_count;
  const float4 own = is_there ? list.sorted[slot] : float4{};
  const int2 atom_and_type = is_there ? list.atoms_and_types[slot] : int2{};
  const bool repels = is_there && list.type_repels[atom_and_type.y] != 0;
  const int place = lane() % kBlockAtoms;
  const unsigned in_block = __ballot_sync(kWholeWarp, repels) >> (lane() - place) & ((1U << kBlockAtoms) - 1);
  const int before = __popc(in_block & ((1U << place) - 1));
  __syncwarp();
  if (is_there) {
    const int to = slot - place + (repels ? before : __popc(in_block) + place - before);
    list.sorted[to] = own;
    list.atoms_and_types[to] = atom_and_type;
    list.slots[atom_and_type.x] = to;
    if (place == 0) list.repelling[slot / kBlockAtoms] = __popc(in_block);
  }
  return xyz(own);
}

// A thread block for each group, and in it a warp for each run. The first also readies what the other kernels share.
__global__ void __launch_bounds__(kGroupAtoms) bound_runs(const __grid_constant__ ListView list) {
  if (list.status->stale == 0) return;
  if (blockIdx.x == 0) {
    for (int column = threadIdx.x; column < list.columns.count(); column += kGroupAtoms) list.column_counts[column] = 0;
    if (threadIdx.x == 0) list.status->used = 0;
    const Vec3f shift = shift_of(list.cell->as<float>(), static_cast<int>(threadIdx.x));
    if (threadIdx.x < 1 << kImageBits) list.shifts[threadIdx.x] = {shift.x, shift.y, shift.z, 0};
  }
  __shared__ float4 lows[kWarpSize], highs[kWarpSize];
  const auto slot = static_cast<int>(thread_index());
  Vec3f low = put_repelling_first(list, slot);
  Vec3f high = low;
  if (slot >= list.atom_count) high = -(low = {INFINITY, INFINITY, INFINITY});
  const BoundingBox run = bound_in_warp(low, high);
  if (lane() == 0) {
    if (slot < list.atom_count) list.runs[slot / kWarpSize] = run;
    lows[threadIdx.x / kWarpSize] = {low.x, low.y, low.z, 0};
    highs[threadIdx.x / kWarpSize] = {high.x, high.y, high.z, 0};
  }
  __syncthreads();
  if (threadIdx.x >= kWarpSize) return;
  low = xyz(lows[lane()]);
  high = xyz(highs[lane()]);
  const BoundingBox group = bound_in_warp(low, high);
  if (lane() == 0) list.groups[blockIdx.x] = group;
}

// Of each two runs one lists the other, in a way that gives all of them about as many.
__device__ bool lists(int run, int other) { return run == other || (run < other) == ((run + other) % 2 == 1); }

// A RunSearch is the shared memory and the stages of the thread block that finds the neighbours of one run's blocks.
struct RunSearch {
  static constexpr int kMasksKept = 256, kFilterWords = 256;
  using Scan = cub::BlockScan<int, kSearchThreads>;

  Scan::TempStorage scratch;
  float4 own[kWarpSize];
  short groups[kMostGroups];
  int candidates[kMostCandidates];           // a run, and then its image
  unsigned masks[kBlocksInRun][kMasksKept];  // of the first candidates' atoms that are near each block
  unsigned filter[kFilterWords];             // a bit for each slot, modulo their number, that an own atom excludes

  // Calls visit(image) for each image of a box that is near this run's.
  template <class Visit>
  __device__ static void for_near_images(const ListView& list, const BoundingBox& box, Visit visit) {
    const BoundingBox mine = list.runs[blockIdx.x];
    const Vec3f halves = mine.half + box.half;
    for_each_image(list.cell->as<float>(), box.centre - mine.centre, halves + Vec3f{list.reach, list.reach, list.reach},
                   [&](int image, const Vec3f& offset) {
                     if (gap2(offset, halves) < list.reach * list.reach) visit(image);
                   });
  }

  // Appends, in the order of the items, what for_each(item, visit) passes to `visit`. Returns the count, which may be
  // over the capacity.
  template <class Element, int capacity, class ForEach>
  __device__ int collect(Element (&into)[capacity], int items, ForEach for_each) {
    int count = 0;
    for (int base = 0; base < items; base += kSearchThreads) {
      const int item = base + threadIdx.x;
      int mine = 0, place = 0, found = 0;
      if (item < items) for_each(item, [&](int /*element*/) { ++mine; });
      Scan(scratch).ExclusiveSum(mine, place, found);
      if (mine > 0 && count + found <= capacity)
        for_each(item, [&](int element) { into[count + place++] = static_cast<Element>(element); });
      count += found;
      __syncthreads();
    }
    return count;
  }

  __device__ int find_candidates(const ListView& list) {
    const int run = blockIdx.x;
    const int near_groups = collect(groups, list.group_count(), [&](int group, auto visit) {
      bool is_near = false;
      for_near_images(list, list.groups[group], [&](int /*image*/) { is_near = true; });
      if (is_near) visit(group);
    });
    return collect(candidates, near_groups * kWarpSize, [&](int item, auto visit) {
      const int other = groups[item / kWarpSize] * kWarpSize + item % kWarpSize;
      if (other >= list.run_count() || !lists(run, other)) return;
      for_near_images(list, list.runs[other], [&](int image) {
        if (other != run || image >= kSameImage) visit(other << kImageBits | image);
      });
    });
  }

  __device__ void load_own_atoms(const ListView& list) {
    for (int word = threadIdx.x; word < kFilterWords; word += kSearchThreads) filter[word] = 0;
    const int slot = min(static_cast<int>(blockIdx.x) * kWarpSize + lane(), list.atom_count - 1);
    if (threadIdx.x < kWarpSize) own[lane()] = list.sorted[slot];
    __syncthreads();
    const int atom = list.atoms_and_types[slot].x;
    for (int n = list.first_excluded[atom] + threadIdx.x / kWarpSize; n < list.first_excluded[atom + 1];
         n += kBlocksInRun) {
      const int excluded = list.slots[list.excluded[n]];
      atomicOr(filter + excluded / kWarpSize % kFilterWords, 1U << excluded % kWarpSize);
    }
  }

  __device__ int slot_in(int candidate) const { return (candidates[candidate] >> kImageBits) * kWarpSize + lane(); }
  __device__ int image_in(int candidate) const { return candidates[candidate] % (1 << kImageBits); }

  // How many of a block's first atoms can pair with this lane's atom of the candidate. Within a run, those before it.
  __device__ int possible_partners(const ListView& list, int block, int candidate) const {
    const int slot = slot_in(candidate);
    if (slot >= list.atom_count) return 0;
    const int end = slot / kWarpSize == blockIdx.x && image_in(candidate) == kSameImage ? slot : list.atom_count;
    return min(max(end - block * kBlockAtoms, 0), kBlockAtoms);
  }

  // A BlockShape is a block's box, and its atoms as r² - 2 a·r + a² needs them: -2a and a², from the box's centre.
  struct BlockShape {
    BoundingBox box;
    float4 atoms[kBlockAtoms];
  };

  __device__ BlockShape shape_of(int block) const {
    const float4* atoms = own + block % kBlocksInRun * kBlockAtoms;
    Vec3f low = xyz(atoms[lane() % kBlockAtoms]), high = low;
    BlockShape shape{bound_in_warp(low, high)};
#pragma unroll
    for (int n = 0; n < kBlockAtoms; ++n) {
      const Vec3f a = xyz(atoms[n]) - shape.box.centre;
      shape.atoms[n] = {-2 * a.x, -2 * a.y, -2 * a.z, dot(a, a)};
    }
    return shape;
  }

  __device__ bool may_reach(const ListView& list, const BlockShape& shape, int candidate) const {
    const BoundingBox run = list.runs[candidates[candidate] >> kImageBits];
    return gap2(run.centre + xyz(list.shifts[image_in(candidate)]) - shape.box.centre, run.half + shape.box.half) <
           list.reach * list.reach;
  }

  __device__ unsigned near_lanes(const ListView& list, int block, const BlockShape& shape, int candidate) const {
    const Vec3f r = xyz(list.sorted[slot_in(candidate)]) + xyz(list.shifts[image_in(candidate)]) - shape.box.centre;
    float least = INFINITY;
#pragma unroll
    for (const float4& a : shape.atoms) least = fminf(least, fmaf(a.x, r.x, fmaf(a.y, r.y, fmaf(a.z, r.z, a.w))));
    return __ballot_sync(kWholeWarp,
                         least + dot(r, r) < list.reach * list.reach && possible_partners(list, block, candidate) > 0);
  }

  // Gives each lane the mask of the near atoms of one of 32 candidates.
  __device__ unsigned masks_from(const ListView& list, int block, const BlockShape& shape, int first, int count) const {
    unsigned mine = 0;
    for (unsigned left = __ballot_sync(kWholeWarp, first + lane() < count && may_reach(list, shape, first + lane()));
         left != 0;) {
      // Two at a time, so that their loads overlap.
      const int one = __ffs(left) - 1, other = 31 - __clz(left);
      left &= ~(1U << one | 1U << other);
      const unsigned of_one = near_lanes(list, block, shape, first + one);
      const unsigned of_other = near_lanes(list, block, shape, first + other);
      mine = lane() == one ? of_one : lane() == other ? of_other : mine;
    }
    return mine;
  }

  __device__ Neighbour neighbour_in(const ListView& list, int block, int candidate, int2 atom_and_type) const {
    const int slot = slot_in(candidate);
    const auto [atom, type] = atom_and_type;
    unsigned partners = (1U << possible_partners(list, block, candidate)) - 1;
    if ((filter[slot / kWarpSize % kFilterWords] >> lane() & 1) != 0) {
      for (int n = list.first_excluded[atom]; n < list.first_excluded[atom + 1]; ++n) {
        const int excluded = list.slots[list.excluded[n]];
        if (excluded / kBlockAtoms == block) partners &= ~(1U << excluded % kBlockAtoms);
      }
    }
    return {static_cast<unsigned>(slot), static_cast<unsigned>(image_in(candidate)), partners,
            static_cast<unsigned>(type)};
  }

  // A warp counts its block's neighbours, takes room for them, and writes them.
  __device__ void list_block(const ListView& list, int block, int count) {
    const BlockShape shape = shape_of(block);
    unsigned* kept = masks[block % kBlocksInRun] + lane();
    int total = 0;
    for (int base = 0; base < count; base += kWarpSize) {
      const unsigned mask = masks_from(list, block, shape, base, count);
      if (base < kMasksKept) kept[base] = mask;
      total += __popc(mask);
    }
    for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
      total += __shfl_xor_sync(kWholeWarp, total, distance);
    unsigned long long first = 0;
    if (lane() == 0) first = atomicAdd(&list.status->used, ceil_div(total, kWarpSize) * kWarpSize);
    first = __shfl_sync(kWholeWarp, first, 0);
    if (first + total > list.neighbour_capacity) return void(list.status->overflowed = 1);
    if (lane() == 0) list.spans[block] = {static_cast<int>(first), total};

    Neighbour* out = list.neighbours + first;
    for (int base = 0; base < count; base += kWarpSize) {
      const unsigned mask = base < kMasksKept ? kept[base] : masks_from(list, block, shape, base, count);
      unsigned left = __ballot_sync(kWholeWarp, mask != 0);
      const auto next_atom = [&] { return list.atoms_and_types[slot_in(base + max(__ffs(left) - 1, 0))]; };
      for (int2 next = next_atom(); left != 0;) {
        const int c = __ffs(left) - 1;
        const int2 atom = next;
        left &= left - 1;
        next = next_atom();
        const unsigned lanes = __shfl_sync(kWholeWarp, mask, c);
        if ((lanes >> lane() & 1) != 0)
          out[__popc(lanes & ((1U << lane()) - 1))] = neighbour_in(list, block, base + c, atom);
        out += __popc(lanes);
      }
    }
  }
};

__global__ void __launch_bounds__(kSearchThreads) find_neighbours(const __grid_constant__ ListView list) {
  if (list.status->stale == 0) return;
  __shared__ RunSearch search;
  search.load_own_atoms(list);
  const int count = search.find_candidates(list);
  if (count > kMostCandidates) return void(list.status->overflowed = 1);
  search.list_block(list, static_cast<int>(thread_index() / kWarpSize), count);
}

// Twice what water needs, and more in a small box, whose density varies more.
int neighbours_for(int atoms, double reach) {
  constexpr double kBlockRadius = 2.7;
  const double each = kAtomsPerVolume * 2 * std::numbers::pi / 3 * std::pow(reach + kBlockRadius, 3) + kWarpSize;
  return static_cast<int>(std::min(each * (2.0 * atoms + 20'000) / kBlockAtoms, 0x1p30));
}

int column_capacity(int atoms, const Cell& cell, const Columns& columns) {
  return static_cast<int>(std::min<double>(atoms, 4 * kAtomsPerVolume * cell.volume() / columns.count() + 256));
}

}  // namespace

template <class T>
T* NeighbourList::own(Index count, cudaStream_t stream, const T* contents) {
  const Index bytes = count * Index{sizeof(T)};
  void* memory = memory_.emplace_back(allocate(bytes)).get();
  contents == nullptr ? MOLVOLT_CUDA(cudaMemsetAsync(memory, 0, bytes, stream)) : copy(memory, contents, bytes, stream);
  return static_cast<T*>(memory);
}

NeighbourList::NeighbourList(const System& system, const Cell* cell, cudaStream_t stream) {
  const Topology& topology = system.topology;
  const int atoms = topology.atom_count();
  const Index runs = ceil_div(atoms, kWarpSize);
  const double reach = list_reach(system.settings.cutoff);
  const Columns columns = Columns::for_blocks(system.cell.value_or(Cell{}), kBlockAtoms);
  const int in_column = column_capacity(atoms, system.cell.value_or(Cell{}), columns);
  const int neighbours = neighbours_for(atoms, reach);
  const Exclusions exclusions(topology);
  std::vector<float> charges;
  for (const double charge : topology.charges) charges.push_back(static_cast<float>(charge * std::sqrt(kCoulomb)));
  std::vector<int> repels(topology.type_count);
  for (std::size_t n = 0; n < topology.lennard_jones.size(); ++n)
    if (topology.lennard_jones[n].a != 0 || topology.lennard_jones[n].b != 0) repels[n / topology.type_count] = 1;
  view_ = {.atom_count = atoms,
           .column_capacity = in_column,
           .neighbour_capacity = neighbours,
           .columns = columns,
           .reach = static_cast<float>(reach),
           .cell = cell,
           .status = own<ListStatus>(1, stream),
           .type_repels = own(topology.type_count, stream, repels.data()),
           .charges = own(atoms, stream, charges.data()),
           .types = own(atoms, stream, topology.types.data()),
           .first_excluded = own(atoms + 1, stream, exclusions.first.data()),
           .excluded = own(std::ssize(exclusions.atoms), stream, exclusions.atoms.data()),
           .slots = own<int>(atoms, stream),
           .listed = own<Vec3d>(atoms, stream),
           .homes = own<Vec3d>(atoms, stream),
           .column_counts = own<int>(columns.count(), stream),
           .unsorted = own<unsigned long long>(Index{columns.count()} * in_column, stream),
           .atoms_and_types = own<int2>(runs * kWarpSize, stream),
           .sorted = own<float4>(runs * kWarpSize, stream),
           .runs = own<BoundingBox>(runs, stream),
           .groups = own<BoundingBox>(ceil_div(runs, kWarpSize), stream),
           .shifts = own<float4>(1 << kImageBits, stream),
           .spans = own<BlockSpan>(runs * kBlocksInRun, stream),
           .repelling = own<int>(runs * kBlocksInRun, stream),
           .neighbours = own<Neighbour>(neighbours, stream)};
}

void NeighbourList::queue(const Vec3d* positions, const Chain& chain) const {
  chain.launch(fill_columns, ceil_div(view_.atom_count, kSortThreads), kSortThreads, view_, positions);
  chain.launch(sort_columns, view_.columns.count(), kSortThreads, view_, positions);
  chain.launch(bound_runs, view_.group_count(), kGroupAtoms, view_);
  chain.launch(find_neighbours, view_.run_count(), kSearchThreads, view_);
  chain.end("neighbour list");
}

}  // namespace molvolt::cuda
