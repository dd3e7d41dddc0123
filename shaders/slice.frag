uniform sampler3D map;
uniform sampler3D sliced;  // the dielectric or the ions, which colour the slice if their range is not 0
uniform float sliced_range;
uniform vec3 sliced_negative;
uniform vec3 sliced_zero;
uniform vec3 sliced_positive;
uniform float contours;  // lines from zero to the range; 0 for none
uniform float opacity;
uniform float arrow_cells;  // across half of the square; 0 for no arrows
uniform vec3 right;
uniform vec3 up;
uniform vec3 grid_spacing;
uniform vec3 grid_shape;

in vec3 texel;
in vec2 corner;

out vec4 pixel;

// The potential at an offset from this pixel, in halves of the square.
float potential_at(vec2 offset) {
  return textureLod(map, texel + ((right * offset.x + up * offset.y) / grid_spacing / grid_shape).zyx, 0.0).r;
}

// How much of this pixel the arrow of its cell covers. It shows the field's part in the plane, and is longer where
// that is stronger.
float arrow() {
  vec2 place = corner * arrow_cells;
  float per_pixel = length(fwidth(place)) / 1.5;
  vec2 local = fract(place) - 0.5;
  vec2 middle = -local / arrow_cells;
  vec2 apart = vec2(0.5 * grid_spacing.x / length(right), 0.0);
  vec2 fall = vec2(potential_at(middle - apart) - potential_at(middle + apart),
                   potential_at(middle - apart.yx) - potential_at(middle + apart.yx));
  float strength = length(fall) / grid_spacing.x / colour_range;  // in colour ranges per Å
  if (strength == 0.0) return 0.0;
  float half_length = 0.45 * clamp(1.0 + log2(strength) / 10.0, 0.0, 1.0);
  vec2 along = normalize(fall);
  vec2 p = vec2(dot(local, along), abs(local.x * along.y - local.y * along.x));
  float shaft = max(abs(p.x + 0.2 * half_length) - 0.8 * half_length, p.y - 0.1 * half_length);
  float head = max(0.2 * half_length - p.x, 0.89 * (p.y - 0.5 * (half_length - p.x)));
  return clamp(0.5 - min(shaft, head) / per_pixel, 0.0, 1.0);
}

void main() {
  float potential = potential_at(vec2(0.0));
  float steps = potential / colour_range * contours;
  float per_pixel = line_pixels * max(length(vec2(dFdx(steps), dFdy(steps))), 1e-9);
  float line = 1.0 - smoothstep(0.2, 1.2, abs(steps - round(steps)) / per_pixel);
  // Lines stop at the range, and fade where they would crowd.
  line *= step(abs(steps), contours + 0.5) * (1.0 - smoothstep(0.2, 0.5, per_pixel)) * sign(contours);
  float ink = arrow_cells > 0.0 ? max(0.55 * line, 0.85 * arrow()) : 0.55 * line;
  vec3 colour = potential_colour(potential);
  if (sliced_range > 0.0) {
    float share = textureLod(sliced, texel, 0.0).r / sliced_range;
    colour = mix(sliced_zero, share < 0.0 ? sliced_negative : sliced_positive, min(abs(share), 1.0));
  }
  pixel = vec4(colour * (1.0 - ink), opacity);
}
