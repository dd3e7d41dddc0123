#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "compute/analysis/measures.hpp"
#include "compute/analysis/request.hpp"
#include "compute/core/method.hpp"
#include "compute/core/sum_job.hpp"
#include "compute/core/transform.hpp"

namespace molvolt {

// The large parts of a picture's data lie in buffers, which a device fills. This names each buffer and its elements.
enum RenderPart : std::uint8_t {
  kAtomsPart,             // PointCharge
  kValuesPart,            // float
  kVerticesPart,          // MeshVertex, of the isosurfaces
  kTrianglesPart,         // Triangle
  kSurfaceVerticesPart,   // SurfaceVertex
  kSurfaceTrianglesPart,  // Triangle
  kLinesPart,             // LinePoint
  kRoughVerticesPart,     // MeshVertex, of the isosurfaces with less detail
  kRoughTrianglesPart,    // Triangle
  kSlicedPart,            // float: what the slice shows, if that is not the potential
  kRenderParts
};

using RenderBytes = std::array<Index, kRenderParts>;

// RenderData describes all that one picture needs. It holds the small parts itself, and the sizes of those that lie in
// buffers.
struct RenderData {
  std::shared_ptr<const Structure> structure;
  Atoms atoms;
  double extent = 0;  // the diagonal of the structure's bounding box
  Mask drawn;
  std::string absent;  // the names of any molecules that the field is without
  Grid grid{};         // measured from the centroid, like the atoms
  SolveReport solved;
  Sliced sliced = Sliced::potential;
  float sliced_range = 0;  // what gets the full colour, in the unit of what is sliced
  MeshSize mesh, surface;
  std::vector<MeshSize> surfaces;                // the pieces that `surface` is made of, one after another
  std::optional<std::array<float, 2>> membrane;  // the z of its two faces
  std::optional<MeshSize> rough;                 // to draw in the mesh's place while the picture moves
  float surface_spacing = 0;
  std::optional<SurfaceScale> surface_scale;  // if the surface's values are no potentials
  Index lines = 0;
  std::shared_ptr<const Measures> measures;  // of two sides, only the first has them
  bool of_other = false;                     // it shows the counterpart
  bool has_second = false;                   // it is one of two sides
  Index entry = 0;                           // of the document
  Transform placement;                       // from its own coordinates to those of the first entry's data

  Index serial = 0;                // counts the pictures' data that the window has received
  Index number = 0;                // which of the structure's frames it shows
  std::optional<double> time;      // since dynamics began
  std::optional<double> ph;        // if the charges are for another than the structure's
  Index samples = 0;               // maps in the statistic
  bool has_rough_surface = false;  // which is only for a moving picture
  bool coarse = false;             // a stand-in for a slow map
  bool moved = false;              // the first full map of these positions
  bool repeat = false;             // looks like the last one; it was made only to be timed

  RenderBytes bytes() const {
    return {std::ssize(structure->atoms) * Index{sizeof(PointCharge)},
            grid.points() * Index{sizeof(float)},
            mesh.vertices * Index{sizeof(MeshVertex)},
            mesh.triangles * Index{sizeof(Triangle)},
            surface.vertices * Index{sizeof(SurfaceVertex)},
            surface.triangles * Index{sizeof(Triangle)},
            lines * kLinePoints * Index{sizeof(LinePoint)},
            rough.value_or(MeshSize{}).vertices * Index{sizeof(MeshVertex)},
            rough.value_or(MeshSize{}).triangles * Index{sizeof(Triangle)},
            sliced == Sliced::potential ? 0 : grid.points() * Index{sizeof(float)}};
  }
};

// A PartReader copies bytes of one part to the host, from wherever they lie.
using PartReader = std::function<void(RenderPart part, Index offset, Index bytes, void* to)>;

template <class Element>
std::vector<Element> read_part(const RenderData& data, const PartReader& read, RenderPart part) {
  std::vector<Element> elements(data.bytes()[part] / sizeof(Element));
  if (!elements.empty()) read(part, 0, data.bytes()[part], elements.data());
  return elements;
}

// The surface's pieces as one mesh. In the buffer, each piece numbers its own vertices from 0.
inline SurfaceMesh read_surface(const RenderData& data, const PartReader& read) {
  SurfaceMesh mesh{read_part<SurfaceVertex>(data, read, kSurfaceVerticesPart),
                   read_part<Triangle>(data, read, kSurfaceTrianglesPart)};
  MeshSize before;
  for (const MeshSize& piece : data.surfaces) {
    for (Triangle& triangle : std::span(mesh.triangles).subspan(before.triangles, piece.triangles))
      for (std::uint32_t& corner : triangle.vertex) corner += static_cast<std::uint32_t>(before.vertices);
    before = {before.vertices + piece.vertices, 0, before.triangles + piece.triangles};
  }
  return mesh;
}

}  // namespace molvolt
