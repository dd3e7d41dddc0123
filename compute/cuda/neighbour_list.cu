// Each kernel returns at once unless the list is stale. The tiles' order depends on timing, but what is in each does
// not.
#include <cub/block/block_scan.cuh>
#include <numbers>

#include "compute/cuda/neighbour_list.cuh"

namespace molvolt::cuda {
namespace {

constexpr int kSortThreads = 1024, kListThreads = 256;
constexpr int kMostCandidates = 2048;  // images of blocks, near one block

__device__ Vec3f xyz(const float4& v) { return {v.x, v.y, v.z}; }

// Sorts the atoms, with a thread block for each column. An atom's rank is the number of smaller keys.
__global__ void __launch_bounds__(kSortThreads)
    sort_columns(const __grid_constant__ ListView list, const Vec3d* positions) {
  if (list.status->stale == 0) return;
  __shared__ int first, count;
  if (threadIdx.x == 0) first = count = list.status->tiles = 0;
  __syncthreads();
  int earlier = 0;
#pragma unroll 8
  for (int atom = threadIdx.x; atom < list.atom_count; atom += kSortThreads)
    earlier += list.keys[atom] >> Columns::kHeightBits < blockIdx.x ? 1 : 0;
  atomicAdd(&first, earlier);
  __syncthreads();
  unsigned long long* column = list.unsorted + first;
#pragma unroll 8
  for (int atom = threadIdx.x; atom < list.atom_count; atom += kSortThreads) {
    const unsigned long long key = __ldg(list.keys + atom);
    if (key >> Columns::kHeightBits == blockIdx.x)
      column[atomicAdd(&count, 1)] = key << 32 | static_cast<unsigned>(atom);
  }
  __syncthreads();
  for (int n = threadIdx.x; n < count; n += kSortThreads) {
    const unsigned long long mine = column[n];
    int slot = first;
#pragma unroll 8
    for (int other = 0; other < count; ++other) slot += column[other] < mine ? 1 : 0;
    const auto atom = static_cast<int>(mine);
    const Vec3d position = list.listed[atom] = positions[atom];
    const Vec3f at = (position - (list.homes[atom] = list.cell->home_of(position))).as<float>();
    list.slots[atom] = slot;
    list.atoms_and_types[slot] = {atom, list.types[atom]};
    list.sorted[slot] = {at.x, at.y, at.z, list.charges[atom]};
  }
}

// Finds each block's bounding box, with a warp for each.
__global__ void bound_blocks(const __grid_constant__ ListView list) {
  const auto slot = static_cast<int>(thread_index());
  if (list.status->stale == 0 || slot - lane() >= list.atom_count) return;
  Vec3f low = xyz(list.sorted[min(slot, list.atom_count - 1)]);
  Vec3f high = low;
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = fminf(low[axis], __shfl_xor_sync(kWholeWarp, low[axis], distance));
      high[axis] = fmaxf(high[axis], __shfl_xor_sync(kWholeWarp, high[axis], distance));
    }
  }
  if (lane() > 0) return;
  list.centres[slot / kWarpSize] = {(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2, 0};
  list.halves[slot / kWarpSize] = {(high.x - low.x) / 2, (high.y - low.y) / 2, (high.z - low.z) / 2, 0};
}

// Of each two blocks one lists the other, in a way that gives all of them about as many.
__device__ bool lists(int block, int other) { return block == other || (block < other) == ((block + other) % 2 == 1); }

__device__ unsigned partners_of(const ListView& list, int block, int slot, int image) {
  const int lanes = slot / kWarpSize == block && image == kSameImage
                        ? slot % kWarpSize
                        : min(list.atom_count - block * kWarpSize, kWarpSize);
  auto partners = static_cast<unsigned>((1ULL << lanes) - 1);
  const int atom = list.atoms_and_types[slot].x;
  for (int n = list.first_excluded[atom]; n < list.first_excluded[atom + 1]; ++n) {
    const int excluded = list.slots[list.excluded[n]];
    if (excluded / kWarpSize == block) partners &= ~(1U << excluded % kWarpSize);
  }
  return partners;
}

// A thread block for each block of atoms. It finds the blocks near it, then their atoms near its own, then writes
// those.
__global__ void __launch_bounds__(kListThreads) find_neighbours(const __grid_constant__ ListView list) {
  if (list.status->stale == 0) return;
  using Scan = cub::BlockScan<int, kListThreads>;
  __shared__ Scan::TempStorage scratch;
  __shared__ float4 own[kWarpSize];
  __shared__ int candidates[kMostCandidates], starts[kMostCandidates];
  __shared__ unsigned near[kMostCandidates];
  __shared__ int first_tile;
  const int block = blockIdx.x;
  const CellOf<float> cell = list.cell->as<float>();
  const float reach2 = list.reach * list.reach;
  if (threadIdx.x < kWarpSize) own[lane()] = list.sorted[min(block * kWarpSize + lane(), list.atom_count - 1)];

  int count = 0;
  for (int base = 0; base < gridDim.x; base += kListThreads) {
    const int other = base + threadIdx.x;
    const auto for_each_near = [&](auto visit) {
      if (other >= gridDim.x || !lists(block, other)) return;
      const Vec3f halves = xyz(list.halves[block]) + xyz(list.halves[other]);
      for_each_image(cell, xyz(list.centres[other]) - xyz(list.centres[block]),
                     halves + Vec3f{list.reach, list.reach, list.reach}, [&](int image, const Vec3f& offset) {
                       if (gap2(offset, halves) < reach2 && (other != block || image >= kSameImage)) visit(image);
                     });
    };
    int mine = 0;
    for_each_near([&](int /*image*/) { ++mine; });
    int place = 0;
    int found = 0;
    Scan(scratch).ExclusiveSum(mine, place, found);
    if (mine > 0 && count + found <= kMostCandidates)
      for_each_near([&](int image) { candidates[count + place++] = other << kImageBits | image; });
    count += found;
    __syncthreads();
  }
  if (count > kMostCandidates) return void(list.status->overflowed = 1);

  constexpr int kWarps = kListThreads / kWarpSize;
  const auto slot_in = [&](int c) { return (candidates[c] >> kImageBits) * kWarpSize + lane(); };
  const auto image_in = [&](int c) { return candidates[c] % (1 << kImageBits); };
  for (int c = threadIdx.x / kWarpSize; c < count; c += kWarps) {
    const Vec3f at = xyz(list.sorted[slot_in(c)]) + shift_of(cell, image_in(c));
    float least = reach2;
#pragma unroll 8
    for (const float4& atom : own) least = fminf(least, dot(xyz(atom) - at, xyz(atom) - at));
    const unsigned lanes = __ballot_sync(kWholeWarp, least < reach2 && slot_in(c) < list.atom_count);
    if (lane() == 0) near[c] = lanes;
  }
  __syncthreads();

  int total = 0;
  for (int base = 0; base < count; base += kListThreads) {
    const int c = base + threadIdx.x;
    int place = 0;
    int found = 0;
    Scan(scratch).ExclusiveSum(c < count ? __popc(near[c]) : 0, place, found);
    if (c < count) starts[c] = total + place;
    total += found;
    __syncthreads();
  }
  const auto tiles = static_cast<int>(ceil_div(total, kWarpSize));
  if (threadIdx.x == 0) first_tile = atomicAdd(&list.status->tiles, tiles);
  __syncthreads();
  if (first_tile + tiles > list.tile_capacity) return void(list.status->overflowed = 1);

  Neighbour* out = list.neighbours + Index{first_tile} * kWarpSize;
  for (int c = threadIdx.x / kWarpSize; c < count; c += kWarps) {
    if ((near[c] >> lane() & 1) != 0)
      out[starts[c] + __popc(near[c] & ((1U << lane()) - 1))] = {static_cast<unsigned>(slot_in(c)),
                                                                 static_cast<unsigned>(image_in(c)),
                                                                 partners_of(list, block, slot_in(c), image_in(c))};
  }
  if (total + threadIdx.x < tiles * kWarpSize)
    out[total + threadIdx.x] = {static_cast<unsigned>(block * kWarpSize), kSameImage, 0};
  for (int tile = threadIdx.x; tile < tiles; tile += kListThreads) list.tile_blocks[first_tile + tile] = block;
}

// The tiles to allocate: three times what water needs.
int tiles_for(int atoms, double reach) {
  constexpr double kAtomsPerVolume = 0.1, kBlockRadius = 4.5;
  const double each = kAtomsPerVolume * 2 * std::numbers::pi / 3 * std::pow(reach + kBlockRadius, 3) / kWarpSize + 1;
  return static_cast<int>(3 * each * atoms / kWarpSize) + 4096;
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
  const Index blocks = ceil_div(atoms, kWarpSize);
  const double reach = list_reach(system.settings.cutoff);
  const int tiles = tiles_for(atoms, reach);
  const Exclusions exclusions(topology);
  std::vector<float> charges;
  for (const double charge : topology.charges) charges.push_back(static_cast<float>(charge * std::sqrt(kCoulomb)));
  view_ = {.atom_count = atoms,
           .tile_capacity = tiles,
           .columns = Columns::for_blocks(system.cell.value_or(Cell{}), kWarpSize),
           .reach = static_cast<float>(reach),
           .cell = cell,
           .status = own<ListStatus>(1, stream),
           .charges = own(atoms, stream, charges.data()),
           .types = own(atoms, stream, topology.types.data()),
           .first_excluded = own(atoms + 1, stream, exclusions.first.data()),
           .excluded = own(std::ssize(exclusions.atoms), stream, exclusions.atoms.data()),
           .keys = own<std::uint32_t>(atoms, stream),
           .slots = own<int>(atoms, stream),
           .listed = own<Vec3d>(atoms, stream),
           .homes = own<Vec3d>(atoms, stream),
           .unsorted = own<unsigned long long>(atoms, stream),
           .atoms_and_types = own<int2>(blocks * kWarpSize, stream),
           .sorted = own<float4>(blocks * kWarpSize, stream),
           .centres = own<float4>(blocks, stream),
           .halves = own<float4>(blocks, stream),
           .tile_blocks = own<int>(tiles, stream),
           .neighbours = own<Neighbour>(Index{tiles} * kWarpSize, stream)};
}

void NeighbourList::queue(const Vec3d* positions, const Chain& chain) const {
  chain.launch(sort_columns, view_.columns.count(), kSortThreads, view_, positions);
  chain.launch(bound_blocks, ceil_div(view_.atom_count, kListThreads), kListThreads, view_);
  chain.launch(find_neighbours, ceil_div(view_.atom_count, kWarpSize), kListThreads, view_);
  chain.end("neighbour list");
}

}  // namespace molvolt::cuda
