// This is put in front of every shader that draws the picture.
#version 330 core

uniform mat4 view;
uniform mat4 projection;
uniform vec4 clip_plane;
uniform float line_pixels;
uniform float colour_range;  // the potential that gets the full colour
uniform vec3 negative_colour;
uniform vec3 zero_colour;
uniform vec3 positive_colour;

vec3 potential_colour(float potential) {
  return mix(zero_colour, potential < 0.0 ? negative_colour : positive_colour, min(abs(potential) / colour_range, 1.0));
}

// The value for gl_ClipDistance[0]: negative on the side that is cut away.
float kept(vec3 position) {
  return -dot(clip_plane, vec4(position, 1.0));
}

// Two triangles' worth of vertices give the corners of a square from -1 to 1.
vec2 square_corner(int vertex) {
  const vec2 corners[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
  return corners[vertex % 6];
}

// A key light over the viewer's left shoulder, and a soft one from the viewer. `normal` is in view space.
// `light` has the shares of the soft one and of the key light that arrive. render/light_maps.cpp has the same direction.
vec3 lit(vec3 colour, vec3 normal, float gloss, vec2 light) {
  const vec3 key = vec3(-0.38, 0.52, 0.765);
  const vec3 halfway = vec3(-0.202, 0.277, 0.939);
  float direct = light.y * (0.45 + 0.55 * light.x);
  float diffuse = (0.36 + 0.32 * max(normal.z, 0.0)) * light.x + 0.44 * max(dot(normal, key), 0.0) * direct;
  float highlight = max(dot(normal, halfway), 0.0);
  highlight *= highlight;
  highlight *= highlight;
  highlight *= highlight;
  highlight *= highlight;
  return colour * diffuse + gloss * highlight * highlight * direct;
}

vec3 lit(vec3 colour, vec3 normal, float gloss) {
  return lit(colour, normal, gloss, vec2(1.0));
}

// The line of sight through a place in view space.
vec3 sight_through(vec3 place) {
  return projection[3][3] == 1.0 ? vec3(0.0, 0.0, -1.0) : normalize(place);
}

float depth_at(float view_z) {
  return 0.5 + 0.5 * (projection[2][2] * view_z + projection[3][2]) / (projection[2][3] * view_z + projection[3][3]);
}

// What a map of depths says of each of its pixels, beside its z and its normal.
const float kNothing = 0.0, kMesh = 1.0, kAtom = 2.0, kCap = 3.0;
