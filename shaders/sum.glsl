// What the two shaders of the sum share. They fill `rows` rows along z, from row `first_row` of the plane at `origin`.
uniform samplerBuffer atoms;  // x, y, z, charge
uniform int atom_count, ny, nz, first_row, rows;
uniform vec3 origin, spacing;
uniform float kappa, prefactor;

vec3 grid_point(int row, int k) { return origin + vec3((first_row + row) / ny, (first_row + row) % ny, k) * spacing; }

// As compute/physics/pair_potential.inc.
float pair_potential(float charge, float r2) {
#if defined(MODEL_vacuum)
  return charge * inversesqrt(r2);
#elif defined(MODEL_distance)
  return charge / r2;
#else
  float inv_r = inversesqrt(r2);
  return charge * inv_r * exp(-kappa * (r2 * inv_r));
#endif
}
