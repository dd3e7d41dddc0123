#include "compute/io/points.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compute/io/fields.hpp"
#include "compute/model/errors.hpp"
#include "compute/model/limits.hpp"

namespace molvolt {
namespace {

using Fields = std::vector<std::string_view>;

// Commas are decimal commas if the line has three fields without them.
Fields fields_of(std::string_view line) {
  Fields fields = split(line, " \t;|\"()[]");
  const bool at_edges =
      std::ranges::any_of(fields, [](std::string_view f) { return f.starts_with(',') || f.ends_with(','); });
  if (fields.size() == 3 && !at_edges) return fields;
  std::erase(fields, ",");  // as in "1,5","2,5","3"
  if (fields.size() == 3 && line.find('"') != std::string_view::npos) return fields;
  return split(line, " \t;|\"()[],");
}

bool is_number(std::string_view field) { return parse_number(field).has_value(); }

}  // namespace

std::vector<Vec3d> read_points(const std::filesystem::path& path) {
  LineReader reader(path);
  std::vector<Vec3d> points;
  std::array<int, 3> axes{0, 1, 2};  // of the columns, which a heading may name in another order
  while (reader.next()) {
    const Fields fields = fields_of(reader.line().substr(0, reader.line().find('#')));
    if (fields.empty()) continue;
    if (points.empty() && !is_number(fields[0]) && std::ranges::count_if(fields, is_number) < 2) {
      const std::string heading = in_capitals(fmt::format("{}", fmt::join(fields, "")));
      if (std::ranges::is_permutation(heading, std::string_view("XYZ")))
        for (int n = 0; n < 3; ++n) axes[n] = heading[n] - 'X';
      continue;
    }
    if (std::ssize(points) == kMaxProbes)
      reader.fail(fmt::format("the file is over the limit of {} points", kMaxProbes));
    const Vec3d columns = vector_in(reader, fields, "a point");
    Vec3d& point = points.emplace_back();
    for (int n = 0; n < 3; ++n) point[axes[n]] = columns[n];
  }
  if (points.empty()) throw InputError(reader.file(), "there are no points; write one \"x y z\" a line, in Å");
  return points;
}

}  // namespace molvolt
