// This follows common.glsl in every fragment shader. Solid things get their light, outline and fading from it.
uniform bool writes_depths;  // for a map of depths, in place of the picture
uniform bool has_light_map;
uniform sampler2D light_map;  // of the whole picture: the two shares of light, and z
uniform mat4 whole_projection;
uniform int outline_pixels;   // 0 for no silhouettes
uniform sampler2D depth_map;  // of this tile, with a margin of so many pixels
uniform vec3 depth_cue;       // the z at which fading starts, the z at which it ends, and its strength
uniform vec3 depth_cue_colour;
uniform bool peeling;
uniform sampler2D peeled;  // the depth of the layer in front

// The light map may be coarser than the picture, so of its four nearest pixels, those at this depth count most.
vec2 light_at(vec3 place) {
  if (!has_light_map) return vec2(1.0);
  vec4 clip = whole_projection * vec4(place, 1.0);
  ivec2 size = textureSize(light_map, 0);
  vec2 at = (0.5 + 0.5 * clip.xy / clip.w) * vec2(size) - 0.5;
  vec3 sum = vec3(1e-9);
  for (int n = 0; n < 4; ++n) {
    vec2 corner = floor(at) + vec2(n % 2, n / 2);
    vec4 texel = texelFetch(light_map, clamp(ivec2(corner), ivec2(0), size - 1), 0);
    vec2 nearness = 1.001 - abs(at - corner);
    float gap = texel.z - place.z;
    sum += vec3(texel.xy, 1.0) * (nearness.x * nearness.y / (0.05 + gap * gap));
  }
  return sum.xy / sum.z;
}

// How much of a silhouette lies here. It is drawn on the inside of an edge that has something far behind it.
float outline_at(vec3 place) {
  if (outline_pixels == 0) return 0.0;
  float reach = float(outline_pixels);
  float per_pixel = 2.0 * (projection[3][3] - projection[2][3] * -place.z) /
                    (projection[1][1] * (float(textureSize(depth_map, 0).y) - 2.0 * reach));
  float least_gap = 1.0 + 5.0 * reach * per_pixel;
  float count = 0.0;
  for (int n = 0; n < 8; ++n) {
    float angle = 0.785398 * float(n);
    vec4 texel = texelFetch(depth_map, ivec2(gl_FragCoord.xy + reach + reach * vec2(cos(angle), sin(angle))), 0);
    count += texel.w == kNothing ? 1.0 : smoothstep(least_gap, 2.0 * least_gap, place.z - texel.z);
  }
  return min(count / 2.5, 1.0);
}

vec3 outlined_and_faded(vec3 colour, vec3 place) {
  colour *= 1.0 - 0.72 * outline_at(place);
  return mix(colour, depth_cue_colour, depth_cue.z * clamp((place.z - depth_cue.x) / (depth_cue.y - depth_cue.x), 0.0, 1.0));
}

// The pixel of an atom or a cartoon. Light gets between such things from behind too, which no map shows.
vec4 solid_pixel(vec3 colour, vec3 normal, vec3 place, float gloss, float opacity, float kind) {
  if (writes_depths) return vec4(normal.xy, place.z, kind);
  return vec4(outlined_and_faded(lit(colour, normal, gloss, mix(light_at(place), vec2(1.0), 0.3)), place), opacity);
}
