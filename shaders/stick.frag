uniform float radius;

in vec2 offset;
in float axis_depth;
flat in vec3 first_colour;
flat in vec3 second_colour;
flat in vec3 side;
flat in vec3 front;

out vec4 pixel;

void main() {
  float across = clamp(offset.y, -1.0, 1.0);
  vec3 normal = side * across + front * sqrt(1.0 - across * across);
  pixel = vec4(lit(offset.x < 0.0 ? first_colour : second_colour, normal, 0.3), 1.0);
  gl_FragDepth = depth_at(axis_depth + radius * normal.z);
}
