uniform bool smooth_rim;
uniform float opacity;

in vec3 offset;
flat in vec3 first_colour;
flat in vec3 second_colour;
flat in vec4 first_and_radius;
flat in vec3 axis;

out vec4 pixel;

// A stick is a sphere swept along its axis. This finds the place of that sphere which the line of sight meets first.
void main() {
  float radius = first_and_radius.w;
  vec3 sight = sight_through(first_and_radius.xyz + offset);
  vec3 aside = offset - sight * dot(offset, sight);
  vec3 flat_axis = axis - sight * dot(axis, sight);
  float flat_square = max(dot(flat_axis, flat_axis), 1e-8);
  float nearest = dot(aside, flat_axis) / flat_square;
  float rim = length(aside - flat_axis * clamp(nearest, 0.0, 1.0)) / radius;
  float coverage = 0.5 + (1.0 - rim) / max(fwidth(rim), 1e-6);
  if (coverage < (smooth_rim ? 0.25 : 0.5)) discard;

  vec3 miss = aside - flat_axis * nearest;
  float half_chord = sqrt(max(radius * radius - dot(miss, miss), 0.0));
  float along = clamp(nearest - dot(axis, sight) * half_chord * inversesqrt(flat_square * max(dot(axis, axis), 1e-8)), 0.0, 1.0);
  vec3 across = (aside - flat_axis * along) / radius;
  vec3 normal = across - sight * sqrt(max(1.0 - dot(across, across), 0.0));
  vec3 place = first_and_radius.xyz + axis * along + radius * normal;
  pixel = solid_pixel(along < 0.5 ? first_colour : second_colour, normal, place, 0.3,
                      smooth_rim ? min(coverage, 1.0) : opacity, kAtom);
  gl_FragDepth = depth_at(place.z);
}
