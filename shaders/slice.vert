// A large square in the slice's plane, clipped to the grid.
uniform vec3 centre;
uniform vec3 right;
uniform vec3 up;
uniform vec3 grid_origin;
uniform vec3 grid_spacing;
uniform vec3 grid_shape;

out vec3 texel;
out vec2 corner;

void main() {
  corner = square_corner(gl_VertexID);
  vec3 position = centre + right * corner.x + up * corner.y;
  vec3 index = (position - grid_origin) / grid_spacing;
  const float slack = 0.01;  // keeps a slice that lies in a face of the grid
  vec3 above = index + slack;
  vec3 below = grid_shape - 1.0 - index + slack;
  gl_ClipDistance[0] = above.x;
  gl_ClipDistance[1] = above.y;
  gl_ClipDistance[2] = above.z;
  gl_ClipDistance[3] = below.x;
  gl_ClipDistance[4] = below.y;
  gl_ClipDistance[5] = below.z;
  texel = ((index + 0.5) / grid_shape).zyx;  // the map has z fastest
  gl_Position = projection * view * vec4(position, 1.0);
}
