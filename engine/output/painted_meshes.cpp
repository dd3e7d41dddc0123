#include "engine/output/painted_meshes.hpp"

#include "engine/output/depiction.hpp"

namespace molvolt {
namespace {

// A Painter collects coloured meshes for export, in the file's coordinates and the user's unit.
class Painter {
 public:
  Painter(const ExportSource& source, const Transform& placement)
      : placement_(placement), scale_(static_cast<float>(source.settings.field.potential.units_per_kcal())) {}

  // Adds a mesh, with only the vertices that the triangles use. `paint` gives a vertex's colour, opacity and potential.
  template <class Vertex, class Paint>
  void add(const char* name, const std::vector<Vertex>& vertices, std::span<const Triangle> triangles, Paint paint) {
    if (triangles.empty()) return;
    PaintedMesh& mesh =
        meshes.emplace_back(PaintedMesh{.name = name, .triangles = {triangles.begin(), triangles.end()}});
    std::vector<std::uint32_t> numbers(vertices.size(), UINT32_MAX);
    for (Triangle& triangle : mesh.triangles) {
      for (std::uint32_t& corner : triangle.vertex) {
        if (numbers[corner] == UINT32_MAX) {
          numbers[corner] = static_cast<std::uint32_t>(mesh.vertices.size());
          const Vertex& vertex = vertices[corner];
          const auto [colour, potential] = paint(vertex);
          const glm::u8vec4 bytes(colour * 255.0F + 0.5F);
          const Vec3f normal = Transform{placement_.rotation}(vertex.normal.template as<double>()).template as<float>();
          if constexpr (std::is_same_v<Vertex, SurfaceVertex>) mesh.atoms.push_back(vertex.atom);
          mesh.is_known.push_back(!std::isnan(potential));
          mesh.vertices.push_back({placement_(vertex.position.template as<double>()).template as<float>(),
                                   length(normal) > 0 ? normal * (1 / length(normal)) : Vec3f{0, 0, 1},
                                   {bytes.r, bytes.g, bytes.b, bytes.a},
                                   std::isnan(potential) ? 0 : potential * scale_});
        }
        corner = numbers[corner];
      }
    }
  }

  std::vector<PaintedMesh> meshes;

 private:
  Transform placement_;
  float scale_;
};

}  // namespace

std::vector<PaintedMesh> painted_meshes(const ExportSource& source, const Transform& placement) {
  const RenderData& data = source.data;
  const Look& look = source.settings.picture.look;
  const Depiction depiction = depict(data, look);
  Painter painter(source, placement);
  const ColourScale scale = colour_scale(data.surface_scale, look);
  // The painter takes every value for a potential, and converts its unit.
  const auto unit = static_cast<float>(data.surface_scale ? source.settings.field.potential.units_per_kcal() : 1);
  const SurfaceMesh surface = read_surface(data, source.read);
  std::span<const Triangle> rest = surface.triangles;
  for (std::size_t n = 0; n < data.surfaces.size(); ++n) {
    const Depiction::Surface paint =
        n < depiction.surfaces.size() ? depiction.surfaces[n] : Depiction::Surface{.opacity = look.surface_opacity};
    painter.add("surface", surface.vertices, rest.first(data.surfaces[n].triangles), [&](const SurfaceVertex& v) {
      const glm::vec3 colour = paint.colours.empty() || data.surface_scale
                                   ? potential_colour(v.potential / scale.range, scale.colours)
                                   : paint.colours[v.atom];
      return std::pair(glm::vec4(colour, paint.opacity), v.potential / unit);
    });
    rest = rest.subspan(data.surfaces[n].triangles);
  }

  const auto vertices = read_part<MeshVertex>(data, source.read, kVerticesPart);
  const auto triangles = read_part<Triangle>(data, source.read, kTrianglesPart);
  const IsoLevels& levels = source.settings.picture.levels;
  const SliceColours signs = potential_colours(look);
  painter.add("negative isosurface", vertices, std::span(triangles).first(data.mesh.negative_triangles),
              [&](const MeshVertex&) {
                return std::pair(glm::vec4(signs.negative, look.isosurface_opacity), levels.negative);
              });
  painter.add("positive isosurface", vertices, std::span(triangles).subspan(data.mesh.negative_triangles),
              [&](const MeshVertex&) {
                return std::pair(glm::vec4(signs.positive, look.isosurface_opacity), levels.positive);
              });

  for (const Depiction::Ribbons& ribbons : depiction.cartoons) {
    if (!source.has_cartoon) break;
    const SurfaceMesh mesh = ribbons.cartoon.mesh(*data.atoms);
    painter.add("cartoon", mesh.vertices, mesh.triangles, [&](const SurfaceVertex& v) {
      return std::pair(glm::vec4(ribbons.colours[v.atom], ribbons.opacity), NAN);
    });
  }
  return std::move(painter.meshes);
}

}  // namespace molvolt
