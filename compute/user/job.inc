// A Job is what a user's kernel is given. It is compiled into molvolt, and again in front of that kernel.
struct Job {
  const float4* atoms;
  float* values;
  int atom_count, nx, ny, nz;
  float3 origin, spacing;
  float kappa;

#ifdef __CUDACC_RTC__
  __device__ long long points() const { return 1LL * nx * ny * nz; }
  __device__ float3 point(long long at) const {
    return {origin.x + at / nz / ny * spacing.x, origin.y + at / nz % ny * spacing.y, origin.z + at % nz * spacing.z};
  }
  __device__ float potential(float charge, float r2) const {
    return pair_potential<MODEL>(charge, r2 + SOFTENING, kappa);
  }
#endif
};
