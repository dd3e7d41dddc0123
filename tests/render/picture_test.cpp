#include <cstring>
#include <numbers>

#include "engine/settings/settings.hpp"
#include "render/headless_context.hpp"
#include "render/interop/display_buffers.hpp"
#include "render/scene_renderer.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

template <class T>
std::vector<T> read_back(GLuint buffer, Index count) {
  std::vector<T> values(count);
  glBindBuffer(GL_COPY_READ_BUFFER, buffer);
  glGetBufferSubData(GL_COPY_READ_BUFFER, 0, count * Index{sizeof(T)}, values.data());
  gl::check("reading a buffer back");
  return values;
}

// A Picture test runs on each device with a headless OpenGL context, and is skipped where there is none.
class Picture : public OnEachDevice {
 protected:
  void SetUp() override {
    OnEachDevice::SetUp();
    try {
      if (!IsSkipped()) context_.emplace();
    } catch (const NoOpenGl& error) {
      GTEST_SKIP() << error.what();
    }
  }

  const RenderView& show(RenderDataMaker& maker, DisplayBuffers& buffers, const Grid& grid) {
    maker.field().solve({grid, {}, with_defaults(device().fastest_kernel())});
    const RenderData data = maker.plan(IsoLevels{-1, 1});
    maker.write(data, buffers.open(data.bytes()));
    return buffers.show(data);
  }

 private:
  std::optional<HeadlessContext> context_;
};
ON_EACH_DEVICE(Picture);

TEST_P(Picture, OpenGLHoldsWhatTheDeviceComputed) {
  for (const bool allow_interop : {true, false}) {
    RenderDataMaker maker(device(), villin());
    DisplayBuffers buffers(device(), allow_interop);
    const bool same_card = gl::renderer_name().starts_with(device().name());
    EXPECT_EQ(buffers.route().interop, allow_interop && same_card) << buffers.route().description;

    // Both slots are used, grow, and are used again.
    for (const Index n : {11, 30, 61, 17}) {
      const double spacing = 50.0 / static_cast<double>(n);
      const Grid grid{{n, n + 2, n + 5}, {-25, -25, -25}, {spacing, spacing, spacing}};
      const RenderView& view = show(maker, buffers, grid);

      const std::vector<float> values = maker.field().map().download();
      std::vector<float> texels(values.size());
      view.fill_textures();
      glBindTexture(GL_TEXTURE_3D, view.map);
      glGetTexImage(GL_TEXTURE_3D, 0, GL_RED, GL_FLOAT, texels.data());
      ASSERT_EQ(texels, values);

      const std::vector<PointCharge> atoms = centred_charges(*villin());
      EXPECT_TRUE(std::ranges::equal(read_back<PointCharge>(view.buffers[kAtomsPart], std::ssize(atoms)), atoms, {},
                                     &PointCharge::position, &PointCharge::position));

      const auto mesher = devices().cpu().make_mesher();
      const MeshSize size = mesher->count({values.data(), grid, {-1, 1}});
      ASSERT_EQ(view.mesh.triangles, size.triangles);
      std::vector<MeshVertex> vertices(size.vertices);
      std::vector<Triangle> triangles(size.triangles);
      mesher->write(vertices.data(), triangles.data());
      EXPECT_EQ(std::memcmp(read_back<Triangle>(view.buffers[kTrianglesPart], size.triangles).data(), triangles.data(),
                            size.triangles * sizeof(Triangle)),
                0);
      EXPECT_TRUE(std::ranges::equal(
          read_back<MeshVertex>(view.buffers[kVerticesPart], size.vertices), vertices,
          [](const MeshVertex& a, const MeshVertex& b) { return length(a.position - b.position) < 1e-4; }));
    }
  }
}

TEST_P(Picture, NegativeIsRedAndPositiveIsBlueWhereTheChargesAre) {
  const auto dipole = std::make_shared<const Structure>(
      Structure{.atoms = {{.charge = -0.3}, {.charge = 0.3}}, .residues = {{}}, .positions = {{-6, -3, 0}, {6, 3, 0}}});
  RenderDataMaker maker(device(), dipole);
  DisplayBuffers buffers(device(), true);
  const RenderView& view = show(maker, buffers, {{61, 51, 41}, {-15, -12.5, -10}, {0.5, 0.5, 0.5}});
  SceneRenderer renderer;
  for (const Look& look :
       {Look{.atoms = false, .slice = false}, Look{.atoms = false, .isosurface = false, .contours = false}}) {
    renderer.begin({&view, 1}, {look, Camera{.distance = 80}, {200, 200}});  // five pixels to the Å
    while (renderer.is_drawing()) renderer.proceed(777);
    renderer.picture().bind();
    const Image image = read_pixels({200, 200});
    const auto redness = [&](std::size_t x, std::size_t y) {
      return image.bytes[3 * (200 * y + x)] - image.bytes[3 * (200 * y + x) + 2];
    };
    EXPECT_GT(redness(70, 85), 50);
    EXPECT_LT(redness(130, 115), -50);
    EXPECT_NEAR(redness(100, 100), 0, 20);
  }
}

}  // namespace
}  // namespace molvolt
