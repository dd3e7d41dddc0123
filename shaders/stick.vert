// A ribbon that faces the viewer, for each bond.
uniform samplerBuffer atoms;
uniform samplerBuffer styles;
uniform isamplerBuffer bonds;
uniform float radius;

out vec2 offset;  // along the bond and across it, each from -1 to 1
out float axis_depth;
flat out vec3 first_colour;
flat out vec3 second_colour;
flat out vec3 side;
flat out vec3 front;

void main() {
  ivec2 ends = texelFetch(bonds, gl_VertexID / 6).xy;
  vec3 first = (view * vec4(texelFetch(atoms, ends.x).xyz, 1.0)).xyz;
  vec3 second = (view * vec4(texelFetch(atoms, ends.y).xyz, 1.0)).xyz;
  first_colour = texelFetch(styles, ends.x).rgb;
  second_colour = texelFetch(styles, ends.y).rgb;
  side = normalize(cross(second - first, first) + vec3(1e-9, 0.0, 0.0));
  front = normalize(cross(second - first, side));
  offset = square_corner(gl_VertexID);
  vec3 on_axis = offset.x < 0.0 ? first : second;
  axis_depth = on_axis.z;
  gl_ClipDistance[0] = min(kept(texelFetch(atoms, ends.x).xyz), kept(texelFetch(atoms, ends.y).xyz));
  gl_Position = projection * vec4(on_axis + side * offset.y * radius, 1.0);
}
