const int kCount = 8;
uniform sampler2D colours[kCount];
uniform sampler2D depths[kCount];
uniform vec4 background;

out vec4 pixel;

// GLSL 3.30 takes only constants as indices of samplers.
#define EACH(from) texelFetch(from[0], at, 0), texelFetch(from[1], at, 0), texelFetch(from[2], at, 0), texelFetch(from[3], at, 0), texelFetch(from[4], at, 0), texelFetch(from[5], at, 0), texelFetch(from[6], at, 0), texelFetch(from[7], at, 0)

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  vec4 colour[kCount] = vec4[](EACH(colours));
  vec4 depth[kCount] = vec4[](EACH(depths));
  // A peel counts by as much light as those in front of it let through.
  pixel = vec4(0.0);
  float through_all = 1.0;
  for (int i = 0; i < kCount; ++i) {
    float through = 1.0;
    for (int j = 0; j < kCount; ++j)
      if (j < i ? depth[j].r <= depth[i].r : depth[j].r < depth[i].r) through *= 1.0 - colour[j].a;
    pixel += vec4(colour[i].rgb, 1.0) * (colour[i].a * through);
    through_all *= 1.0 - colour[i].a;
  }
  pixel += background * through_all;
}
