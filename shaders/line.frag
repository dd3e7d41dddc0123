in float across;
in vec3 colour;
in vec3 side;

out vec4 pixel;

void main() {
  float off_axis = clamp(across, -1.0, 1.0);
  pixel = vec4(lit(colour, side * off_axis + vec3(0.0, 0.0, sqrt(1.0 - off_axis * off_axis)), 0.1), 1.0);
}
