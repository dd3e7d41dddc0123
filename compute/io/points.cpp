#include "compute/io/points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {
namespace {

using Fields = std::vector<std::string_view>;

// A spreadsheet's errors, such as #REF! and #N/A, are no comments.
std::string_view without_comment(std::string_view line) {
  const std::size_t mark = line.find('#');
  const Fields words = split(line.substr(std::min(mark, line.size())), " \t,;");
  const bool is_error = !words.empty() && (words[0] == "#N/A" || words[0].ends_with('!') || words[0].ends_with('?'));
  return is_error ? line : trimmed(line.substr(0, mark));
}

// Commas are decimal commas if the line has three fields without them.
Fields coordinates_on(std::string_view line) {
  if ((line.starts_with('(') && line.ends_with(')')) || (line.starts_with('[') && line.ends_with(']')))
    line = line.substr(1, line.size() - 2);
  Fields fields = split(line, " \t;|\"");
  if (line.find('"') != std::string_view::npos) std::erase(fields, ",");  // as in "1,5","2,5","3"
  const bool at_edges =
      std::ranges::any_of(fields, [](std::string_view f) { return f.starts_with(',') || f.ends_with(','); });
  return fields.size() >= 3 && !at_edges ? fields : split(line, " \t;|\",");
}

bool is_number(std::string_view field) { return parse_number(field).has_value(); }

// A Layout says which columns hold x, y and z. A heading may name them among other columns.
struct Layout {
  std::array<std::size_t, 3> places{0, 1, 2};
  std::size_t columns = 3;

  void take_heading(Fields heading) {
    std::erase_if(heading, [](std::string_view field) { return field.starts_with('('); });  // units
    Layout named{.columns = heading.size()};
    for (int axis = 0; axis < 3; ++axis) {
      named.places[axis] = std::ranges::find(heading, std::string(1, "XYZ"[axis]), in_capitals) - heading.begin();
      if (named.places[axis] == named.columns) return;
    }
    *this = named;
  }
};

}  // namespace

std::vector<Vec3d> read_points(const std::filesystem::path& path) {
  LineReader reader(path);
  std::vector<Vec3d> points;
  Layout layout;
  while (reader.next()) {
    Fields fields = coordinates_on(without_comment(reader.line()));
    if (fields.empty()) continue;
    if (points.empty() && !is_number(fields[0]) && std::ranges::count_if(fields, is_number) < 2) {
      layout.take_heading(fields);
      continue;
    }
    if (std::ssize(points) == kMaxProbes)
      reader.fail(fmt::format("the file is over the limit of {} points", kMaxProbes));
    if (fields.size() == layout.columns)
      fields = {fields[layout.places[0]], fields[layout.places[1]], fields[layout.places[2]]};
    else if (layout.columns != 3)
      reader.fail(fmt::format("the line has {} fields, but the heading has {}", fields.size(), layout.columns));
    points.push_back(vector_in(reader, fields, "a point"));
  }
  if (points.empty()) throw InputError(reader.file(), "there are no points; write one \"x y z\" a line, in Å");
  return points;
}

}  // namespace molvolt
