// A square that faces the viewer, for each atom.
uniform samplerBuffer atoms;   // x, y, z, charge
uniform samplerBuffer styles;  // red, green, blue, radius; that is negative for an atom that no plane cuts
uniform isamplerBuffer drawn;  // the atoms' numbers
uniform int stride;            // only every stride-th is drawn, with the volume of that many

out vec3 offset;  // from the centre, in radii
flat out vec3 colour;
flat out vec4 centre_and_radius;

void main() {
  int atom = texelFetch(drawn, gl_VertexID / 6 * stride).x;
  vec4 style = texelFetch(styles, atom);
  vec3 position = texelFetch(atoms, atom).xyz;
  vec3 centre = (view * vec4(position, 1.0)).xyz;
  float radius = stride == 1 ? abs(style.w) : max(abs(style.w), 0.45) * pow(float(stride), 1.0 / 3.0);
  vec3 sight = sight_through(centre);
  vec3 right = normalize(cross(sight, vec3(0.0, 1.0, 0.0)));
  vec2 corner = square_corner(gl_VertexID) * 1.1;  // room for the smoothed rim
  offset = right * corner.x + cross(right, sight) * corner.y;
  colour = style.rgb;
  centre_and_radius = vec4(centre, radius);
  gl_ClipDistance[0] = style.w < 0.0 ? 1.0 : kept(position);
  gl_Position = projection * vec4(centre + offset * radius, 1.0);
}
