uniform bool smooth_rim;

in vec2 offset;
flat in vec3 colour;
flat in vec2 depth_and_radius;

out vec4 pixel;

void main() {
  float rim = length(offset);
  float coverage = 0.5 + (1.0 - rim) / max(fwidth(rim), 1e-6);
  if (coverage < 0.25) discard;
  vec3 normal = vec3(offset, sqrt(max(1.0 - rim * rim, 0.0)));
  pixel = vec4(lit(colour, normal, 0.3), smooth_rim ? min(coverage, 1.0) : 1.0);
  gl_FragDepth = depth_at(depth_and_radius.x + depth_and_radius.y * normal.z);
}
