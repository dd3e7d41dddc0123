in vec3 normal;
in vec3 style;

out vec4 pixel;

void main() {
  pixel = vec4(lit(style, normalize(normal), 0.22), 1.0);
}
