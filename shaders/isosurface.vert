layout(location = 0) in vec3 position;
layout(location = 1) in vec3 gradient;

out vec3 place;
out vec3 normal;
invariant gl_Position;  // the depth pass and the colour pass must agree exactly

void main() {
  place = position;
  normal = mat3(view) * gradient;
  gl_ClipDistance[0] = kept(position);
  gl_Position = projection * (view * vec4(position, 1.0));
}
