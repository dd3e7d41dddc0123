// Amber's restart or coordinate file, as text: a title; the number of atoms and perhaps a time; the
// positions in 6F12.7; perhaps as many velocities; perhaps a box.
#include "compute/io/rst7.hpp"

#include <fmt/format.h>
#include <fmt/ostream.h>

#include <algorithm>
#include <cmath>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/matching.hpp"

namespace molvolt {
namespace {

constexpr std::size_t kWidth = 12;
constexpr double kVelocityUnit = 20.455;  // Å/ps

// The number of atoms, if the line holds that and at most a time and a temperature.
std::optional<Index> atom_count_on(std::string_view line) {
  const auto fields = split(line);
  if (fields.empty() || fields.size() > 3 || fields[0].find_first_not_of("0123456789") != std::string_view::npos ||
      fields[0].size() > 12 ||
      !std::ranges::all_of(fields, [](std::string_view f) { return parse_number(f).has_value(); }))
    return std::nullopt;
  return std::stoll(std::string(fields[0]));
}

// Reads up to the line with the count. A title may be missing, may take several lines, or may itself be a number.
// Returns the time on it.
double read_header(LineReader& reader, const Structure& structure) {
  const Index atoms = structure.charged();
  for (int lines = 0; lines < 10 && reader.next();) {
    if (trimmed(reader.line()).empty()) continue;
    const std::optional<Index> count = atom_count_on(reader.line());
    if (const auto fields = split(reader.line()); count == atoms)
      return fields.size() > 1 ? parse_number(fields[1]).value_or(0) : 0;
    if (count && reader.number() > 1)
      require_atom_count(structure, fmt::format("{}:{}", reader.file(), reader.number()), *count);
    ++lines;
  }
  throw InputError(reader.file(), std::min<Index>(2, std::max<Index>(reader.number(), 1)),
                   "the number of atoms should stand here, after the title; this is not an Amber restart file. If it "
                   "is a text trajectory, convert it to NetCDF with cpptraj");
}

std::vector<Vec3d> vectors_of(std::span<const double> numbers, double scale) {
  std::vector<Vec3d> vectors;
  for (std::size_t n = 0; n < numbers.size(); n += 3)
    vectors.push_back(Vec3d{numbers[n], numbers[n + 1], numbers[n + 2]} * scale);
  return vectors;
}

void write_vectors(std::ostream& out, std::span<const Vec3d> vectors, double scale) {
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      const double value = vectors[i][axis] * scale;
      // A large value gives up decimals to stay in its field.
      fmt::print(out, "{:12.{}f}", value, std::abs(value) < 999 ? 7 : 3);
    }
    if (i % 2 == 1 || i + 1 == vectors.size()) out << '\n';
  }
}

}  // namespace

Structure read_rst7(const std::filesystem::path& path, const Structure& topology) {
  LineReader reader(path);
  Structure structure{.source = reader.file(), .time = read_header(reader, topology), .frame_count = 1};
  const std::size_t each = 3 * topology.charged();
  std::vector<double> numbers;
  FortranNumbers fortran;
  while (reader.next()) {
    const std::string_view line = trimmed(reader.line());
    if (line.empty() || (numbers.empty() && atom_count_on(line) == topology.charged() && reader.number() == 2))
      continue;
    const std::size_t before = numbers.size();
    fortran.append_line(reader, kWidth, numbers);
    if (std::any_of(numbers.begin() + static_cast<Index>(before), numbers.end(),
                    [](double v) { return std::abs(v) > kMaxCoordinate; }))
      reader.fail(fmt::format("a value is past the limit of ±{:.0f}", kMaxCoordinate));
    if (numbers.size() > 2 * each + 6)
      reader.fail("there are more numbers than positions, velocities and a box; is this a trajectory?");
  }

  const auto is_box = [](std::size_t count) { return count == 0 || count == 3 || count == 6; };
  const bool moving = numbers.size() >= 2 * each && is_box(numbers.size() - 2 * each);
  if (!moving && (numbers.size() < each || !is_box(numbers.size() - each))) {
    reader.fail(fmt::format("the file ends after {} numbers; {} atoms need {}, or {} with velocities", numbers.size(),
                            topology.charged(), each, 2 * each));
  }

  structure.positions = vectors_of(std::span(numbers).first(each), 1);

  // With one or two atoms, velocities and a box are as long as each other. The topology decides.
  const bool may_be_box = is_box(numbers.size() - each) && topology.topology && topology.topology->periodic;
  if (moving && !may_be_box) structure.velocities = vectors_of(std::span(numbers).subspan(each, each), kVelocityUnit);
  const std::vector<Vec3d> box = vectors_of(std::span(numbers).subspan(each + 3 * structure.velocities.size()), 1);
  if (!box.empty()) structure.cell = cell_of(box[0], box.size() > 1 ? box[1] : Vec3d{90, 90, 90});
  return structure;
}

void write_rst7(std::ostream& out, const Structure& structure) {
  fmt::print(out, "written by molvolt\n{:6}{:15.7E}\n", structure.charged(), structure.time);
  write_vectors(out, std::span(structure.positions).first(structure.charged()), 1);
  write_vectors(out, structure.velocities, 1 / kVelocityUnit);
  if (structure.cell) write_vectors(out, std::array{lengths_of(*structure.cell), degrees_of(*structure.cell)}, 1);
}

}  // namespace molvolt
