#pragma once

#include <cstdint>
#include <glm/glm.hpp>

namespace molvolt {

enum class AtomStyle : std::uint8_t { ball_and_stick, spheres };
enum class SliceAxis : std::uint8_t { x, y, z, view };

// How a frame is drawn.
struct Look {
  bool atoms = true, isosurface = true, slice = true;
  AtomStyle atom_style = AtomStyle::ball_and_stick;
  float surface_opacity = 0.45F;
  SliceAxis slice_axis = SliceAxis::z;
  float slice_offset = 0;  // from -1 to 1 across the grid
  float slice_opacity = 0.8F;
  float slice_range = 1;  // kcal/(mol e) at the ends of the colour bar
  bool contours = true;
  bool operator==(const Look&) const = default;
};

constexpr int kContoursPerSide = 5;

constexpr glm::vec3 kBackgroundColour{0.055F, 0.067F, 0.094F};
constexpr glm::vec3 kNegativeColour{0.93F, 0.20F, 0.18F};
constexpr glm::vec3 kUnchargedColour{0.10F, 1.00F, 0.35F};  // of atoms that add nothing to the field
constexpr glm::vec3 kZeroColour{0.90F, 0.90F, 0.92F};
constexpr glm::vec3 kPositiveColour{0.16F, 0.42F, 0.98F};

}  // namespace molvolt
