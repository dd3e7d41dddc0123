uniform sampler3D map;
uniform float range;     // the potential that gets the full colour
uniform float contours;  // lines from zero to the range; 0 for none
uniform float opacity;
uniform vec3 negative_colour;
uniform vec3 zero_colour;
uniform vec3 positive_colour;

in vec3 texel;

out vec4 pixel;

void main() {
  float value = texture(map, texel).r / range;
  vec3 colour = mix(zero_colour, value < 0.0 ? negative_colour : positive_colour, min(abs(value), 1.0));

  float steps = value * contours;
  float per_pixel = max(length(vec2(dFdx(steps), dFdy(steps))), 1e-9);
  float line = 1.0 - smoothstep(0.2, 1.2, abs(steps - round(steps)) / per_pixel);
  // Lines stop at the range, and fade where they would crowd.
  line *= step(abs(steps), contours + 0.5) * (1.0 - smoothstep(0.2, 0.5, per_pixel)) * sign(contours);
  pixel = vec4(colour * (1.0 - 0.55 * line), opacity);
}
