// For each pixel of a map of depths, the shares of the ambient and of the key light that reach it. Each pixel of a
// 4 × 4 block turns its samples differently, and light_blur.frag takes the block's mean.
uniform sampler2D depths;
uniform sampler2D shadows;  // the depths as the key light sees them
uniform mat4 to_light;      // from view space: x and y across that map from -1 to 1, and z in Å
uniform float occlusion_reach;  // Å; 0 for no ambient occlusion
uniform float shadow_softness;  // Å; 0 for no shadows

out vec4 pixel;

const float kGoldenAngle = 2.399963;

vec3 place_of(ivec2 at, float z) {
  vec2 across = (2.0 * (vec2(at) + 0.5) / vec2(textureSize(depths, 0)) - 1.0) * (projection[2][3] * z + projection[3][3]);
  return vec3(across / vec2(projection[0][0], projection[1][1]), z);
}

// After McGuire and others, "The Alchemy screen-space ambient obscurance algorithm" (2011).
float openness(ivec2 at, vec3 place, vec3 normal, float kind, float turn) {
  const int kSamples = 20;
  ivec2 size = textureSize(depths, 0);
  float reach_pixels = occlusion_reach * projection[1][1] * 0.5 * float(size.y) / (projection[2][3] * place.z + projection[3][3]);
  float hidden = 0.0;
  for (int n = 0; n < kSamples; ++n) {
    float share = (float(n) + fract(7.0 * turn + 0.5)) / float(kSamples);
    float angle = kGoldenAngle * float(n) + 6.283185 * turn;
    vec2 offset = (1.0 + reach_pixels * share * sqrt(share)) * vec2(cos(angle), sin(angle));
    ivec2 other = clamp(at + ivec2(round(offset)), ivec2(0), size - 1);
    vec4 texel = texelFetch(depths, other, 0);
    vec3 way = place_of(other, texel.z) - place;
    float apart = length(way) + 0.05;
    // Atoms show through a cap, and are not in a hole in it.
    bool counts = texel.w != kNothing && !(texel.w == kCap && kind == kAtom);
    if (counts) hidden += max(dot(way, normal) / apart - 0.08, 0.0) * (1.0 - smoothstep(1.2, 3.0, apart / occlusion_reach));
  }
  return max(1.0 - 1.55 * hidden / float(kSamples), 0.22);
}

float unshadowed(vec3 place, vec3 normal, float turn) {
  const int kSamples = 8;
  vec3 seen = (to_light * vec4(place + normal * (0.25 * shadow_softness), 1.0)).xyz;
  vec2 size = vec2(textureSize(shadows, 0));
  float per_angstrom = length(vec3(to_light[0].x, to_light[1].x, to_light[2].x));
  float lighted = 0.0;
  for (int n = 0; n < kSamples; ++n) {
    float apart = shadow_softness * sqrt((float(n) + 0.5) / float(kSamples));
    float angle = kGoldenAngle * float(n) + 6.283185 * turn;
    vec2 at = (0.5 + 0.5 * (seen.xy + apart * per_angstrom * vec2(cos(angle), sin(angle)))) * size;
    vec4 texel = texelFetch(shadows, ivec2(clamp(at, vec2(0.0), size - 1.0)), 0);
    float above = texel.z - seen.z - 1.2 * apart - 4.0 / (per_angstrom * size.x);
    lighted += texel.w == kNothing || at != clamp(at, vec2(0.0), size) ? 1.0 : 1.0 - smoothstep(0.0, 0.5, above);
  }
  return lighted / float(kSamples);
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  vec4 texel = texelFetch(depths, at, 0);
  pixel = vec4(1.0, 1.0, 1e6, 0.0);
  if (texel.w == kNothing) return;
  vec3 place = place_of(at, texel.z);
  vec3 normal = vec3(texel.xy, sqrt(max(1.0 - dot(texel.xy, texel.xy), 0.0)));
  float turn = float(at.x % 4 * 4 + at.y % 4) / 16.0;
  pixel = vec4(occlusion_reach > 0.0 ? openness(at, place, normal, texel.w, turn) : 1.0,
               shadow_softness > 0.0 ? unshadowed(place, normal, turn) : 1.0, texel.z, 0.0);
}
