uniform float opacity;
uniform float occlusion;  // 0 or 1
uniform vec3 unknown_colour;
uniform bool styled;
uniform float mark_level;
uniform vec3 mark_colour;
uniform bool peeling;
uniform sampler2D peeled;  // the depth of the layer in front

in vec3 normal;
in vec3 style;
in float potential;
in float unknown;
in float openness;

out vec4 pixel;

void main() {
  float marked = style.r - 0.5;
  if (mark_level != 0.0) marked = min(marked, potential / mark_level - 1.0);
  float pixels_inside = marked / max(fwidth(marked), 1e-9) / line_pixels;
  if (peeling && gl_FragCoord.z <= texelFetch(peeled, ivec2(gl_FragCoord.xy), 0).r) discard;

  vec3 colour = mix(potential_colour(potential), unknown_colour, unknown);
  vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
  // Soft light, so that white stays white and the colours can be read against the bar.
  colour = mix(colour, lit(colour, facing, 0.2), 0.62) * 1.1;
  colour *= mix(1.0, 0.35 + 0.65 * smoothstep(0.05, 0.95, openness), gl_FrontFacing ? occlusion : 0.0);
  if (!gl_FrontFacing && opacity == 1.0) colour *= 0.45;  // the inside, where it is cut open
  if (styled) {
    colour *= pixels_inside > 0.0 ? 1.0 : 0.62;
    colour = mix(mark_colour, colour, smoothstep(1.0, 2.0, abs(pixels_inside)));
  }
  // A clear surface is denser where it turns away, and its far side is faint.
  float rim = 1.0 - abs(facing.z);
  float density = 1.0 - pow(1.0 - min(opacity, 0.9999), (1.0 + rim * rim) * (gl_FrontFacing ? 1.0 : 0.5));
  pixel = vec4(colour, opacity == 1.0 ? 1.0 : density);
}
