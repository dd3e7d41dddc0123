#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "compute/engine/direct_sum.hpp"
#include "compute/model/mesh.hpp"
#include "compute/model/structure.hpp"

// A frame is all that one picture needs: atoms, map and mesh, in four buffers.
namespace molvolt {

enum FramePart : std::uint8_t { kAtomsPart, kValuesPart, kVerticesPart, kTrianglesPart, kFrameParts };

using FrameBytes = std::array<Index, kFrameParts>;

struct Frame {
  std::shared_ptr<const Structure> structure;
  Grid grid{};  // measured from the centroid, like the atoms
  MeshSize mesh;
  Index number = 0;     // among the structure's frames
  bool coarse = false;  // a stand-in for a slow map
  bool moved = false;   // the first full map of these positions
  bool repeat = false;  // looks like the last one; it was made only to be timed

  FrameBytes bytes() const;
};

// Memory that the device can write a frame to: mapped OpenGL buffers, or memory on the host.
struct FrameTarget {
  std::array<void*, kFrameParts> memory{};
  FrameBytes capacity{};
  std::function<void()> wait_until_free;  // where the last reader may still be at work; else empty

  bool holds(const FrameBytes& bytes) const;
};

// Makes frames of one structure.
class FrameMaker {
 public:
  FrameMaker(Device& device, std::shared_ptr<const Structure> structure);

  DirectSum& sum() { return sum_; }

  // Sizes a frame of the last sum, with isosurfaces if there are levels; then writes it.
  Frame plan(const std::optional<IsoLevels>& levels);
  void write(const Frame& frame, const FrameTarget& target);
  void write_mesh(const Frame& frame, void* vertices, void* triangles);  // that part alone

 private:
  Device& device_;
  std::shared_ptr<const Structure> structure_;
  DirectSum sum_;
  std::unique_ptr<Mesher> mesher_;
};

}  // namespace molvolt
