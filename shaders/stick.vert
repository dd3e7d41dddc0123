// A rectangle that faces the viewer, for each bond.
uniform samplerBuffer atoms;
uniform samplerBuffer styles;
uniform isamplerBuffer bonds;
uniform float radius;  // if it is 0, each stick has its first atom's

out vec3 offset;  // from the first end
flat out vec3 first_colour;
flat out vec3 second_colour;
flat out vec4 first_and_radius;
flat out vec3 axis;

void main() {
  ivec2 ends = texelFetch(bonds, gl_VertexID / 6).xy;
  vec3 from = texelFetch(atoms, ends.x).xyz, to = texelFetch(atoms, ends.y).xyz;
  vec4 first_style = texelFetch(styles, ends.x), second_style = texelFetch(styles, ends.y);
  first_colour = first_style.rgb;
  second_colour = second_style.rgb;
  first_and_radius = vec4((view * vec4(from, 1.0)).xyz, radius > 0.0 ? radius : abs(first_style.w));
  axis = mat3(view) * (to - from);

  vec3 sight = sight_through(first_and_radius.xyz + 0.5 * axis);
  vec3 side = normalize(cross(axis, sight) + vec3(1e-7, 0.0, 0.0));
  vec2 corner = square_corner(gl_VertexID);
  offset = axis * step(0.0, corner.x) + (cross(sight, side) * corner.x + side * corner.y) * (1.25 * first_and_radius.w);
  gl_ClipDistance[0] = min(first_style.w < 0.0 ? 1.0 : kept(from), second_style.w < 0.0 ? 1.0 : kept(to)) < 0.0 ? -1.0 : 1.0;
  gl_Position = projection * vec4(first_and_radius.xyz + offset, 1.0);
}
