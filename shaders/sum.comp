// A work group stages atoms in shared memory, and each invocation sums them on POINTS neighbours along z.
layout(local_size_x = BLOCK_SIZE) in;
layout(std430, binding = 0) writeonly buffer Values { float values[]; };
shared vec4 tile[BLOCK_SIZE];

void main() {
  int place = int(gl_GlobalInvocationID.y * gl_NumWorkGroups.x * BLOCK_SIZE + gl_GlobalInvocationID.x);
  int runs = (nz + POINTS - 1) / POINTS;
  int row = place / runs;
  int k = place % runs * POINTS;
  vec3 point = grid_point(row, k);
  float sum[POINTS];
  for (int p = 0; p < POINTS; ++p) sum[p] = 0.0;

  for (int first = 0; first < atom_count; first += BLOCK_SIZE) {
    int count = min(BLOCK_SIZE, atom_count - first);
    barrier();
    tile[gl_LocalInvocationIndex] = texelFetch(atoms, first + min(int(gl_LocalInvocationIndex), count - 1));
    barrier();
    for (int a = 0; a < count; ++a) {
      vec4 atom = tile[a];
      vec3 d = point - atom.xyz;
      float across = d.x * d.x + d.y * d.y + SOFTENING;
      for (int p = 0; p < POINTS; ++p) {
        float along = d.z + float(p) * spacing.z;
        sum[p] += pair_potential(atom.w, across + along * along);
      }
    }
  }
  for (int p = 0; p < POINTS; ++p)
    if (row < rows && k + p < nz) values[row * nz + k + p] = prefactor * sum[p];
}
