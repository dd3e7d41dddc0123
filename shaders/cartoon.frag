uniform float opacity;
uniform bool is_flat;

in vec3 place;
in vec3 normal;
in vec4 style;

out vec4 pixel;

// The inside, where a cut opens it, is flat.
void main() {
  vec3 facing = gl_FrontFacing && !is_flat ? normalize(normal) : vec3(0.0, 0.0, 1.0);
  pixel = solid_pixel(gl_FrontFacing ? style.rgb : 0.7 * style.rgb, facing, place, 0.18, opacity, kMesh);
}
