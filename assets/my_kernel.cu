// Your own kernel. molvolt compiles it each time it is saved, checks it against float64, times it and draws its map.
//
// These are defined for you:
//   BLOCK_SIZE, TILE_ATOMS, POINTS_PER_THREAD   the launch settings; there are enough blocks for each thread to take
//                                               POINTS_PER_THREAD points
//   job.atoms, job.atom_count                   a float4 for each atom: x, y, z, and the charge in w
//   job.nx, job.ny, job.nz, job.points()        the grid; z is fastest
//   job.origin, job.spacing, job.point(at)      as float3
//   job.values                                  where each point's sum goes
//   job.potential(charge, r2)                   one term of that sum, in the chosen model
extern "C" __global__ void sum(Job job) {
  for (int p = 0; p < POINTS_PER_THREAD; ++p) {
    const long long at = (1LL * blockIdx.x * POINTS_PER_THREAD + p) * BLOCK_SIZE + threadIdx.x;
    if (at >= job.points()) return;
    const float3 point = job.point(at);
    float total = 0;
    for (int a = 0; a < job.atom_count; ++a) {
      const float4 atom = job.atoms[a];
      const float dx = point.x - atom.x;
      const float dy = point.y - atom.y;
      const float dz = point.z - atom.z;
      total += job.potential(atom.w, dx * dx + dy * dy + dz * dz);
    }
    job.values[at] = total;
  }
}
