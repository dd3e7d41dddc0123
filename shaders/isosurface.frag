uniform vec3 colour;
uniform float opacity;
uniform vec3 eye;
uniform vec4 slice_plane;  // with the eye on its positive side
uniform float slice_opacity;
uniform vec3 grid_low;
uniform vec3 grid_high;

in vec3 place;
in vec3 normal;

out vec4 pixel;

// The slice is drawn first, so a surface behind it fades by as much as the slice would have hidden.
float seen_through_slice() {
  float side = dot(slice_plane, vec4(place, 1.0));
  float behind = clamp(0.5 - side / max(fwidth(side), 1e-9), 0.0, 1.0);
  float eye_side = dot(slice_plane, vec4(eye, 1.0));
  vec3 crossing = mix(eye, place, eye_side / max(eye_side - side, 1e-9));
  bool on_slice = clamp(crossing, grid_low - 0.01, grid_high + 0.01) == crossing;
  return on_slice ? 1.0 - behind * slice_opacity : 1.0;
}

void main() {
  vec3 facing = (gl_FrontFacing ? normal : -normal) * inversesqrt(dot(normal, normal) + 1e-30);
  // Like a bubble, the surface is denser and brighter where it turns away.
  float rim = 1.0 - min(abs(facing.z), 1.0);
  rim *= rim;
  float density = mix(opacity, min(1.0, 2.0 * opacity), rim);
  pixel = vec4(lit(colour, facing, 0.35) + 0.35 * rim * colour, density * seen_through_slice());
}
