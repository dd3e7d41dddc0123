// Two vertices for each point of a line. The middle point is taken twice, for the shoulders of the arrowhead.
uniform samplerBuffer points;  // x, y, z, potential
uniform int line_points;
uniform float radius;

out float across;
out vec3 colour;
out vec3 side;

vec4 point(int n) {
  return texelFetch(points, gl_InstanceID * line_points + clamp(n, 0, line_points - 1));
}

void main() {
  int middle = line_points / 2;
  int past_middle = gl_VertexID / 2 - middle;
  int n = gl_VertexID / 2 - (past_middle > 0 ? 1 : 0);
  vec4 here = point(n);
  vec3 place = (view * vec4(here.xyz, 1.0)).xyz;
  vec3 aside = cross(mat3(view) * (point(n + 1).xyz - point(n - 1).xyz), sight_through(place));
  side = aside * inversesqrt(dot(aside, aside) + 1e-20);  // 0 past the line's end
  across = gl_VertexID % 2 == 0 ? -1.0 : 1.0;
  colour = potential_colour(here.w);
  float width = past_middle == 1 ? 4.0 : past_middle == 2 ? 2.3 : 1.0;
  gl_ClipDistance[0] = kept(here.xyz);
  gl_Position = projection * vec4(place + side * (across * width * radius), 1.0);
}
