uniform float opacity;
uniform float occlusion;  // how much the vertices' own openness counts
uniform vec3 unknown_colour;
uniform bool has_atom_colours;
uniform bool has_marks;
uniform float mark_level;
uniform vec3 mark_colour;
uniform bool is_capped;
uniform float cap_z;
uniform vec3 cap_colour;

in vec3 place;
in vec3 normal;
in vec4 style;
in float potential;
in float unknown;
in float openness;

out vec4 pixel;

void main() {
  float marked = style.a - 0.5;
  if (mark_level != 0.0) marked = min(marked, potential / mark_level - 1.0);
  float pixels_inside = marked / max(fwidth(marked), 1e-9) / line_pixels;
  if (peeling && gl_FragCoord.z <= texelFetch(peeled, ivec2(gl_FragCoord.xy), 0).r) discard;

  // Where the inside shows, the cut is capped. The cap keeps the inside's depth, so that atoms in the body show on it.
  // Both share the lookups in the maps, since a software driver goes through every branch.
  bool is_cap = is_capped && !gl_FrontFacing;
  vec3 sight = sight_through(place);
  vec3 seen = is_cap ? place + sight * ((cap_z - place.z) / sight.z) : place;
  vec3 facing = is_cap ? vec3(0.0, 0.0, 1.0) : normalize(gl_FrontFacing ? normal : -normal);
  if (writes_depths) {
    pixel = vec4(facing.xy, seen.z, is_cap ? kCap : kMesh);
    return;
  }

  vec3 colour = has_atom_colours ? style.rgb : mix(potential_colour(potential), unknown_colour, unknown);
  vec2 light = light_at(seen);
  vec3 cap = lit(cap_colour, facing, 0.0, mix(light, vec2(1.0), 0.3));
  light.x = min(light.x, mix(1.0, 0.35 + 0.65 * smoothstep(0.05, 0.95, openness), gl_FrontFacing ? occlusion : 0.0));
  // Soft light, so that white stays white and the colours can be read against the bar.
  colour = mix(colour * light.x, lit(colour, facing, 0.2, light), 0.7) * 1.1;
  if (!gl_FrontFacing && opacity == 1.0) colour *= 0.45;  // the inside, where it is cut open
  if (has_marks) {
    colour *= pixels_inside > 0.0 ? 1.0 : 0.62;
    colour = mix(mark_colour, colour, smoothstep(1.0, 2.0, abs(pixels_inside)));
  }
  // A clear surface is denser where it turns away, and its far side is faint.
  float rim = 1.0 - abs(facing.z);
  float density = 1.0 - pow(1.0 - min(opacity, 0.9999), (1.0 + rim * rim) * (gl_FrontFacing ? 1.0 : 0.5));
  pixel = vec4(outlined_and_faded(is_cap ? cap : colour, seen), opacity == 1.0 ? 1.0 : density);
}
