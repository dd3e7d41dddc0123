#include <map>
#include <numbers>
#include <random>

#include "tests/property.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

struct HostMesh {
  MeshSize size;
  std::vector<MeshVertex> vertices;
  std::vector<Triangle> triangles;

  // Positive where the triangles face outwards.
  double volume(Index first, Index end) const {
    double sum = 0;
    for (Index t = first; t < end; ++t) {
      const auto corner = [&](int v) { return vertices[triangles[t].vertex[v]].position.as<double>(); };
      sum += dot(corner(0), cross(corner(1), corner(2))) / 6;
    }
    return sum;
  }
};

template <class Field>
HostMesh mesh_of(Device& device, const Grid& grid, IsoLevels levels, Field field) {
  std::vector<float> values(grid.points());
  for (Index at = 0; at < grid.points(); ++at) values[at] = static_cast<float>(field(grid.point(at)));
  const DeviceMemory map = device.allocate(4 * grid.points());
  device.copy(map.get(), values.data(), 4 * grid.points());

  const auto mesher = device.make_mesher();
  HostMesh mesh{mesher->count({static_cast<const float*>(map.get()), grid, levels})};
  mesh.vertices.resize(mesh.size.vertices);
  mesh.triangles.resize(mesh.size.triangles);
  const Index vertex_bytes = mesh.size.vertices * Index{sizeof(MeshVertex)};
  const Index triangle_bytes = mesh.size.triangles * Index{sizeof(Triangle)};
  const DeviceMemory vertices = device.allocate(vertex_bytes);
  const DeviceMemory triangles = device.allocate(triangle_bytes);
  mesher->write(static_cast<MeshVertex*>(vertices.get()), static_cast<Triangle*>(triangles.get()));
  device.copy(mesh.vertices.data(), vertices.get(), vertex_bytes);
  device.copy(mesh.triangles.data(), triangles.get(), triangle_bytes);
  return mesh;
}

class Meshing : public OnEachDevice {};
ON_EACH_DEVICE(Meshing);

TEST_P(Meshing, APointChargeGivesASphere) {
  const Grid grid{{45, 51, 57}, {-5.55, -6.05, -5.61}, {0.25, 0.24, 0.2}};
  for (const double charge : {-4.0, 4.0}) {
    const HostMesh mesh = mesh_of(device(), grid, {-1, 2}, [&](const Vec3d& x) { return charge / length(x); });
    const double radius = charge < 0 ? 4 : 2;
    EXPECT_EQ(mesh.size.negative_triangles, charge < 0 ? mesh.size.triangles : 0);
    EXPECT_EQ(mesh.size.vertices - mesh.size.triangles / 2, 2);  // Euler's formula
    // Chords of a quarter of an Å cut off under 1 % of such a ball.
    EXPECT_NEAR(mesh.volume(0, mesh.size.triangles) / (4 * std::numbers::pi / 3 * radius * radius * radius), 1, 0.01);
    for (const MeshVertex& vertex : mesh.vertices) {
      ASSERT_NEAR(length(vertex.position), radius, 0.01);
      ASSERT_GT(dot(vertex.normal, vertex.position) / (length(vertex.normal) * radius), 0.99);
    }
  }
}

TEST_P(Meshing, NoiseGivesClosedSurfaces) {
  const Grid grid{{23, 24, 25}, {}, {1, 1, 1}};
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  const HostMesh mesh = mesh_of(device(), grid, {-0.1F, 0.2F}, [&](const Vec3d& x) {
    const bool on_side = x.x * x.y * x.z * (x.x - 22) * (x.y - 23) * (x.z - 24) == 0;
    return on_side ? 0 : std::uniform_real_distribution(-1.0, 1.0)(random);
  });
  std::map<std::pair<unsigned, unsigned>, int> edges;
  for (const Triangle& triangle : mesh.triangles)
    for (int v = 0; v < 3; ++v) ++edges[{triangle.vertex[v], triangle.vertex[(v + 1) % 3]}];
  ASSERT_GT(edges.size(), 100'000);
  for (const auto& [edge, count] : edges) {
    ASSERT_EQ(count, 1);
    ASSERT_TRUE(edges.contains({edge.second, edge.first}));
    ASSERT_LT(length(mesh.vertices.at(edge.first).position - mesh.vertices.at(edge.second).position),
              1.74);  // one cell
  }
  EXPECT_GT(mesh.volume(0, mesh.size.negative_triangles), 0);
  EXPECT_GT(mesh.volume(mesh.size.negative_triangles, mesh.size.triangles), 0);
}

// Whole numbers, so that many points lie exactly on a level.
TEST_P(Meshing, AnyFieldThatEndsInsideTheGridGivesClosedSurfaces) {
  expect_always([&] {
    const Grid grid{{any_from(2, 8), any_from(2, 8), any_from(2, 8)}, {}, {1, 1, 1}};
    const Vec3d end = grid.last_point();
    const IsoLevels levels{-0.5F * static_cast<float>(any_from(1, 4)), 0.5F * static_cast<float>(any_from(1, 4))};
    const HostMesh mesh = mesh_of(device(), grid, levels, [&](const Vec3d& x) {
      return x.x * x.y * x.z * (x.x - end.x) * (x.y - end.y) * (x.z - end.z) == 0 ? 0 : any_from(-3, 3);
    });
    std::map<std::pair<unsigned, unsigned>, int> edges;
    for (const Triangle& triangle : mesh.triangles)
      for (int v = 0; v < 3; ++v) ++edges[{triangle.vertex[v], triangle.vertex[(v + 1) % 3]}];
    for (const auto& edge : edges) RC_ASSERT(edge.second == 1 && edges.contains({edge.first.second, edge.first.first}));
  });
}

TEST_P(Meshing, APlaneReachesTheSidesOfTheGrid) {
  for (int axis = 0; axis < 3; ++axis) {
    const Grid grid{{4, 5, 6}, {}, {1, 1, 1}};
    const HostMesh mesh = mesh_of(device(), grid, {-1, 2.5F}, [&](const Vec3d& x) { return x[axis]; });
    EXPECT_EQ(mesh.size.vertices, grid.points() / grid.shape[axis]);
    EXPECT_EQ(mesh.size.triangles, Index{2} * 3 * 4 * 5 / (grid.shape[axis] - 1));
    for (const Triangle& triangle : mesh.triangles)
      for (const unsigned v : triangle.vertex) EXPECT_EQ(mesh.vertices.at(v).position[axis], 2.5F);
  }
}

TEST_P(Meshing, AFlatGridHasNoTriangles) {
  for (const Vec3<Index> shape : {Vec3<Index>{1, 9, 9}, {9, 1, 9}, {9, 9, 1}, {1, 1, 1}})
    EXPECT_EQ(
        mesh_of(device(), {shape, {}, {1, 1, 1}}, {}, [](const Vec3d& x) { return 5 - length(x); }).size.triangles, 0);
}

}  // namespace
}  // namespace molvolt
