// A square that faces the viewer, for each atom.
uniform samplerBuffer atoms;   // x, y, z, charge
uniform samplerBuffer styles;  // red, green, blue, radius

out vec2 offset;  // from the centre, in radii
flat out vec3 colour;
flat out vec2 depth_and_radius;

void main() {
  vec4 style = texelFetch(styles, gl_VertexID / 6);
  vec3 position = texelFetch(atoms, gl_VertexID / 6).xyz;
  vec4 centre = view * vec4(position, 1.0);
  float radius = style.w;
  offset = square_corner(gl_VertexID) * 1.1;  // room for the smoothed rim
  colour = style.rgb;
  depth_and_radius = vec2(centre.z, radius);
  gl_ClipDistance[0] = kept(position);
  gl_Position = projection * (centre + vec4(offset * radius, 0.0, 0.0));
}
