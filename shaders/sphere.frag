uniform bool smooth_rim;
uniform float opacity;

in vec3 offset;
flat in vec3 colour;
flat in vec4 centre_and_radius;

out vec4 pixel;

void main() {
  float rim = length(offset);
  float coverage = 0.5 + (1.0 - rim) / max(fwidth(rim), 1e-6);
  if (coverage < (smooth_rim ? 0.25 : 0.5)) discard;
  vec3 normal = offset - sight_through(centre_and_radius.xyz) * sqrt(max(1.0 - rim * rim, 0.0));
  vec3 place = centre_and_radius.xyz + centre_and_radius.w * normal;
  pixel = solid_pixel(colour, normal, place, 0.3, smooth_rim ? min(coverage, 1.0) : opacity, kAtom);
  gl_FragDepth = depth_at(place.z);
}
