// Binary PLY (Turk, 1994), and glTF 2.0 in its GLB container (Khronos). Both are little-endian, as x86 is.
#include "compute/io/mesh_files.hpp"

#include <fmt/ostream.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

namespace molvolt {
namespace {

using nlohmann::json;

template <class T>
void put(std::ostream& out, const T& value) {
  out.write(reinterpret_cast<const char*>(&value), sizeof value);
}

// glTF's vertex colours are linear.
float linear(std::uint8_t srgb) {
  const float value = static_cast<float>(srgb) / 255;
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

// A Gltf gathers meshes into glTF's JSON description and its one binary buffer, and writes the two as a GLB file.
class Gltf {
 public:
  void add(const PaintedMesh& mesh) {
    using Vertex = PaintedMesh::Vertex;
    json attributes{{"POSITION", accessor(mesh.vertices, "VEC3", &Vertex::position)}};
    for (int axis = 0; axis < 3; ++axis) {
      const auto [low, high] =
          std::ranges::minmax(mesh.vertices, {}, [&](const Vertex& v) { return v.position[axis]; });
      root_["accessors"].back()["min"].push_back(low.position[axis]);
      root_["accessors"].back()["max"].push_back(high.position[axis]);
    }
    attributes["NORMAL"] = accessor(mesh.vertices, "VEC3", &Vertex::normal);
    attributes["COLOR_0"] = accessor(mesh.vertices, "VEC3", [](const Vertex& v) {
      return Vec3f{linear(v.colour[0]), linear(v.colour[1]), linear(v.colour[2])};
    });
    attributes["_POTENTIAL"] = accessor(mesh.vertices, "SCALAR", &Vertex::potential);
    const std::size_t indices = accessor(mesh.triangles, "SCALAR", std::identity{});
    root_["accessors"].back().update({{"componentType", kUnsignedInt}, {"count", 3 * mesh.triangles.size()}});
    root_["bufferViews"].back()["target"] = kElementArrayBuffer;

    const std::size_t n = root_["meshes"].size();
    const double opacity = mesh.vertices[0].colour[3] / 255.0;
    root_["materials"].push_back(
        {{"pbrMetallicRoughness",
          {{"baseColorFactor", {1, 1, 1, opacity}}, {"metallicFactor", 0}, {"roughnessFactor", 0.6}}},
         {"alphaMode", opacity < 1 ? "BLEND" : "OPAQUE"},
         {"doubleSided", true}});
    root_["meshes"].push_back(
        {{"primitives", json::array({{{"attributes", attributes}, {"indices", indices}, {"material", n}}})}});
    root_["nodes"].push_back({{"name", mesh.name}, {"mesh", n}});
    root_["scenes"][0]["nodes"].push_back(n);
  }

  void write(std::ostream& out, const std::string& note) {
    const std::string_view data = data_.view();
    root_["asset"] = {{"version", "2.0"}, {"generator", "molvolt"}, {"extras", {{"note", note}}}};
    root_["scene"] = 0;
    root_["buffers"][0]["byteLength"] = data.size();
    std::string text = root_.dump(-1, ' ', false, json::error_handler_t::replace);
    text.append(-text.size() % 4, ' ');
    const std::size_t all = 28 + text.size() + data.size();
    if (all > UINT32_MAX) throw std::runtime_error("the meshes are over glTF's limit of 4 GiB");
    out << "glTF";
    for (const std::size_t word : {std::size_t{2}, all, text.size()}) put(out, static_cast<std::uint32_t>(word));
    out << "JSON" << text;
    put(out, static_cast<std::uint32_t>(data.size()));
    out << "BIN" << '\0' << data;
  }

 private:
  static constexpr int kFloat = 5126, kUnsignedInt = 5125, kArrayBuffer = 34962, kElementArrayBuffer = 34963;

  template <class Item, class Field>
  std::size_t accessor(const std::vector<Item>& items, const char* type, Field field) {
    const std::size_t first = data_.view().size();
    for (const Item& item : items) put(data_, std::invoke(field, item));
    const std::size_t n = root_["accessors"].size();
    root_["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", first}, {"byteLength", data_.view().size() - first}, {"target", kArrayBuffer}});
    root_["accessors"].push_back(
        {{"bufferView", n}, {"componentType", kFloat}, {"count", items.size()}, {"type", type}});
    return n;
  }

  json root_;
  std::ostringstream data_;
};

}  // namespace

void write_ply(std::ostream& out, std::span<const PaintedMesh> meshes, const std::string& note) {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  for (const PaintedMesh& mesh : meshes) {
    vertices += mesh.vertices.size();
    triangles += mesh.triangles.size();
  }
  std::string comment = note;
  std::ranges::replace_if(comment, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  fmt::print(out, "ply\nformat binary_little_endian 1.0\ncomment {}\nelement vertex {}\n", comment, vertices);
  for (const char* property : {"float x", "float y", "float z", "float nx", "float ny", "float nz", "uchar red",
                               "uchar green", "uchar blue", "uchar alpha", "float potential"})
    out << "property " << property << '\n';
  fmt::print(out, "element face {}\nproperty list uchar uint vertex_indices\nend_header\n", triangles);
  for (const PaintedMesh& mesh : meshes)
    for (const PaintedMesh::Vertex& vertex : mesh.vertices) put(out, vertex);
  std::uint32_t first = 0;
  for (const PaintedMesh& mesh : meshes) {
    for (const Triangle& triangle : mesh.triangles) {
      out.put(3);
      for (const std::uint32_t corner : triangle.vertex) put(out, first + corner);
    }
    first += static_cast<std::uint32_t>(mesh.vertices.size());
  }
}

void write_glb(std::ostream& out, std::span<const PaintedMesh> meshes, const std::string& note) {
  Gltf gltf;
  for (const PaintedMesh& mesh : meshes) gltf.add(mesh);
  gltf.write(out, note);
}

}  // namespace molvolt
