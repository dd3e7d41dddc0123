// OpenDX as APBS writes it. VMD, PyMOL and ChimeraX read only that dialect: short comments on top,
// no blank lines, z fastest, three values a line.
#include "compute/io/dx.hpp"

#include <fmt/ostream.h>

#include <array>
#include <charconv>
#include <filesystem>

#include "compute/model/errors.hpp"

namespace molvolt {

void write_dx(std::ostream& out, const Map& map, const Progress& progress) {
  const Grid& grid = map.grid;
  fmt::print(out, "# Electrostatic potential by molvolt {}\n", MOLVOLT_VERSION);
  fmt::print(out, "# model: {}\n", describe(map.settings));
  fmt::print(out, "# units: {}, temperature {:g} K\n", info(map.settings.unit).name, map.settings.temperature);
  fmt::print(out, "# source: {}\n", excerpt(std::filesystem::path(map.source).filename().string()));
  fmt::print(out, "object 1 class gridpositions counts {} {} {}\n", grid.shape.x, grid.shape.y, grid.shape.z);
  fmt::print(out, "origin {:.12g} {:.12g} {:.12g}\n", grid.origin.x, grid.origin.y, grid.origin.z);
  fmt::print(out, "delta {:.12g} 0 0\ndelta 0 {:.12g} 0\ndelta 0 0 {:.12g}\n", grid.spacing.x, grid.spacing.y,
             grid.spacing.z);
  fmt::print(out, "object 2 class gridconnections counts {} {} {}\n", grid.shape.x, grid.shape.y, grid.shape.z);
  fmt::print(out, "object 3 class array type double rank 0 items {} data follows\n", grid.points());

  const double scale = map.settings.units_per_kcal();
  std::array<char, 1 << 16> buffer{};
  char* end = buffer.data();
  for (Index at = 0; at < grid.points(); ++at) {
    const bool last = at + 1 == grid.points();
    // The shortest digits that give the same float back.
    end =
        std::to_chars(end, buffer.end(), static_cast<float>(map.values[at] * scale), std::chars_format::scientific).ptr;
    *end++ = at % 3 == 2 || last ? '\n' : ' ';
    if (!last && buffer.end() - end >= 32) continue;
    out.write(buffer.data(), end - buffer.data());
    end = buffer.data();
    progress(static_cast<double>(at) / static_cast<double>(grid.points()));
  }

  out << "attribute \"dep\" string \"positions\"\n"
         "object \"regular positions regular connections\" class field\n"
         "component \"positions\" value 1\n"
         "component \"connections\" value 2\n"
         "component \"data\" value 3\n";
}

}  // namespace molvolt
