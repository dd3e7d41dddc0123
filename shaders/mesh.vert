layout(location = 0) in vec4 position_and_potential;
layout(location = 1) in vec4 normal_and_openness;
layout(location = 2) in int atom;

uniform samplerBuffer styles;  // of each atom: a colour, and whether it is marked
uniform bool styled;

out vec3 place;
out vec3 normal;
out vec4 style;
out float potential;
out float unknown;
out float openness;
invariant gl_Position;  // each peel must meet the depths of the last

void main() {
  vec3 position = position_and_potential.xyz;
  normal = mat3(view) * normal_and_openness.xyz;
  style = styled ? texelFetch(styles, atom) : vec4(0.0);
  place = (view * vec4(position, 1.0)).xyz;
  unknown = float(isnan(position_and_potential.w));
  potential = isnan(position_and_potential.w) ? 0.0 : position_and_potential.w;
  openness = normal_and_openness.w;
  gl_ClipDistance[0] = kept(position);
  gl_Position = projection * (view * vec4(position, 1.0));
}
