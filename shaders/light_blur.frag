// The mean of a 4 × 4 block of light.frag's pixels, less those that lie at another depth.
uniform sampler2D noisy;
uniform float tolerance;  // Å

out vec4 pixel;

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  pixel = texelFetch(noisy, at, 0);
  if (pixel.z > 1e5) return;
  vec3 sum = vec3(0.0);
  for (int n = 0; n < 16; ++n) {
    vec4 texel = texelFetch(noisy, clamp(at + ivec2(n % 4, n / 4) - 2, ivec2(0), textureSize(noisy, 0) - 1), 0);
    sum += vec3(texel.xy, 1.0) * max(1.0 - abs(texel.z - pixel.z) / tolerance, 0.0);
  }
  pixel.xy = sum.xy / sum.z;
}
