// A square that faces the viewer, for each atom.
uniform samplerBuffer atoms;   // x, y, z, charge
uniform samplerBuffer styles;  // red, green, blue, radius
uniform isamplerBuffer drawn;  // the atoms' numbers
uniform int stride;            // only every stride-th is drawn, with the volume of that many

out vec2 offset;  // from the centre, in radii
flat out vec3 colour;
flat out vec2 depth_and_radius;

void main() {
  int atom = texelFetch(drawn, gl_VertexID / 6 * stride).x;
  vec4 style = texelFetch(styles, atom);
  vec3 position = texelFetch(atoms, atom).xyz;
  vec4 centre = view * vec4(position, 1.0);
  float radius = stride == 1 ? style.w : max(style.w, 0.45) * pow(float(stride), 1.0 / 3.0);
  offset = square_corner(gl_VertexID) * 1.1;  // room for the smoothed rim
  colour = style.rgb;
  depth_and_radius = vec2(centre.z, radius);
  gl_ClipDistance[0] = kept(position);
  gl_Position = projection * (centre + vec4(offset * radius, 0.0, 0.0));
}
