// The grid is laid out as a picture 1,024 pixels wide, and the atoms as a texture. A pixel's "colour" is its potential.
out float potential;

void main() {
  int at = int(gl_FragCoord.y) * 1024 + int(gl_FragCoord.x);
  vec3 point = grid_point(at / nz, at % nz);
  float sum = 0.0;
  for (int a = 0; a < atom_count; ++a) {
    vec4 atom = texelFetch(atoms, a);
    vec3 d = point - atom.xyz;
    sum += pair_potential(atom.w, dot(d, d) + SOFTENING);
  }
  potential = prefactor * sum;
}
