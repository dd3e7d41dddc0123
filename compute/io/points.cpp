// A file of points is a table. With a heading that names x, y and z it is read as CSV (RFC 4180), with the heading's
// separator. With none, each line is three numbers, perhaps after a name.
#include "compute/io/points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/units.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {
namespace {

using Fields = std::vector<std::string_view>;
constexpr char kBlankSeparated = ' ';

// Tables in papers and on the web have true minus signs.
std::string with_plain_signs(std::string_view text) {
  std::string line(text);
  for (const std::string_view sign : {"−", "–"})
    for (std::size_t at = 0; (at = line.find(sign, at)) != std::string::npos;) line.replace(at, sign.size(), "-");
  return line;
}

// A spreadsheet's errors, such as #REF! and #N/A, are no comments, and nor is a # in quotes.
std::string_view without_comment(std::string_view line) {
  std::size_t mark = 0;
  for (bool is_quoted = false; mark < line.size() && (is_quoted || line[mark] != '#'); ++mark)
    is_quoted = is_quoted != (line[mark] == '"');
  const Fields words = split(line.substr(mark), " \t,;");
  const bool is_error = !words.empty() && (words[0] == "#N/A" || words[0].ends_with('!') || words[0].ends_with('?'));
  return is_error ? line : line.substr(0, mark);
}

// Empty cells count, except between blanks.
Fields cells_of(std::string_view line, char separator) {
  Fields cells;
  bool is_quoted = false;
  for (std::size_t start = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size()) {
      is_quoted = is_quoted != (line[at] == '"');
      if (is_quoted || (line[at] != separator && (separator != kBlankSeparated || line[at] != '\t'))) continue;
    }
    std::string_view cell = trimmed(line.substr(start, at - start));
    start = at + 1;
    if (cell.empty() && separator == kBlankSeparated) continue;
    if (cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"'))
      cell = trimmed(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
  }
  return cells;
}

// For a line with no heading above it. Commas are decimal commas if the line has three fields without them.
Fields loose_fields_of(std::string_view line) {
  line = trimmed(line);
  if ((line.starts_with('(') && line.ends_with(')')) || (line.starts_with('[') && line.ends_with(']')))
    line = line.substr(1, line.size() - 2);
  Fields fields = split(line, " \t;|\"");
  if (line.find('"') != std::string_view::npos) std::erase(fields, ",");  // as in "1,5","2,5","3"
  const bool at_edges =
      std::ranges::any_of(fields, [](std::string_view f) { return f.starts_with(',') || f.ends_with(','); });
  return fields.size() >= 3 && !at_edges ? fields : split(line, " \t;|\",");
}

bool is_number(std::string_view field) { return parse_number(field).has_value(); }

// In Å. Nothing for a word that is no unit of length.
std::optional<double> length_of_unit(std::string_view word) {
  const Fields parts = split(word, " ()[]/_,.");
  const std::string unit =
      parts.size() == 1 || (parts.size() == 2 && parts[0] == "in") ? in_capitals(parts.back()) : "";
  if (unit == "A" || unit == "Å" || unit == "\u212B" || unit == "å" || unit.starts_with("ANG") ||
      unit.starts_with("ÅNG"))
    return 1;
  if (unit == "NM" || unit.starts_with("NANOMET")) return 10;
  if (unit == "PM") return 0.01;
  if (unit == "BOHR" || unit == "AU" || unit == "A0") return kBohr;
  return std::nullopt;
}

// A Heading says which columns hold x, y and z, and in what unit.
struct Heading {
  char separator;
  std::size_t columns;
  std::array<std::size_t, 3> places;
  Vec3d scales{1, 1, 1};
};

// Between blanks, "x (nm)" is still one column.
Fields heading_cells(std::string_view line, char separator) {
  Fields cells;
  for (const std::string_view cell : cells_of(line, separator)) {
    if (separator == kBlankSeparated && !cells.empty() && (cell.starts_with('(') || cell.starts_with('['))) {
      cells.back() = {cells.back().begin(), cell.end()};
    } else {
      cells.push_back(cell);
    }
  }
  return cells;
}

// As "x" for pos_x, x_coord or Cartn_x, which is how programs name the columns.
std::string_view without_word_for_position(std::string_view cell) {
  const Fields parts = split(cell, "_. ");
  const auto is_word = [](std::string_view part) {
    const std::string word = in_capitals(part);
    return word.starts_with("POS") || word.starts_with("COORD") || word.starts_with("CART") || word.starts_with("CENT");
  };
  if (parts.size() < 2) return cell;
  if (is_word(parts[0])) return {parts[1].begin(), cell.end()};
  return parts.size() == 2 && is_word(parts[1]) ? parts[0] : cell;
}

std::optional<Heading> heading_in(const LineReader& reader, std::string_view line, bool may_refuse) {
  for (const char separator : {';', '\t', ',', '|', kBlankSeparated}) {
    Fields cells = heading_cells(line, separator);
    if (separator != kBlankSeparated || line.find_first_of(",;|") == std::string_view::npos)
      std::ranges::transform(cells, cells.begin(), without_word_for_position);
    Heading heading{separator, cells.size()};
    std::array<int, 3> found{};
    std::string_view unknown_unit;
    for (std::size_t n = 0; n < cells.size(); ++n) {
      const std::size_t axis = cells[n].empty() ? 3 : std::string_view("XYZ").find(in_capitals(cells[n].substr(0, 1)));
      if (axis >= 3) continue;
      const std::string_view rest = trimmed(cells[n].substr(1));
      const std::optional<double> scale = rest.empty() ? 1 : length_of_unit(rest);
      const bool is_bracketed = rest.starts_with('(') || rest.starts_with('[');
      if (!scale && !is_bracketed) continue;
      if (!scale) unknown_unit = rest;
      ++found[axis];
      heading.places[axis] = n;
      heading.scales[static_cast<int>(axis)] = scale.value_or(1);
    }
    if (std::ranges::count(found, 0) > 0) continue;
    if (std::ranges::max(found) == 1 && unknown_unit.empty()) return heading;
    if (!may_refuse) break;
    reader.fail(unknown_unit.empty() ? "the heading names x, y or z twice"
                                     : fmt::format("the unit {} is not Å, nm, pm or bohr", excerpt(unknown_unit)));
  }
  return std::nullopt;
}

// A PointsReader takes a file's lines one by one.
class PointsReader {
 public:
  explicit PointsReader(const std::filesystem::path& path) : reader_(path) {}

  std::vector<Vec3d> read() && {
    while (reader_.next()) take_line(with_plain_signs(reader_.line()));
    if (points_.empty()) throw InputError(reader_.file(), "there are no points; write one \"x y z\" a line, in Å");
    return std::move(points_);
  }

 private:
  void take_line(std::string_view whole) {
    const std::string_view line = without_comment(whole);
    const Fields loose = loose_fields_of(line);
    if (loose.empty()) {
      if (heading_ && std::ranges::min(heading_->places) > 0 && trimmed(whole).size() > 1 &&
          is_number(trimmed(whole).substr(1, 1)) && cells_of(whole, heading_->separator).size() == heading_->columns)
        reader_.fail(
            "this is a comment, or a point whose name starts with #; remove the line, or put the name in quotes");
      // NumPy writes its heading as a comment.
      if (points_.empty() && line.size() < whole.size())
        if (const auto heading = heading_in(reader_, whole.substr(line.size() + 1), false)) in_comment_ = heading;
      return;
    }
    const auto numbers = [](const Fields& fields) { return std::ranges::count_if(fields, is_number); };
    if (points_.empty() && !is_number(loose[0]) && numbers(loose) < 2 &&
        (!heading_ || numbers(cells_of(line, heading_->separator)) < 2))
      return take_text(line, loose);
    if (points_.empty() && !heading_) {
      if (const auto heading = heading_in(reader_, line, true)) return void(heading_ = heading);
      if (in_comment_ && in_comment_->columns == loose.size()) heading_ = in_comment_;
      if (!heading_ && !titles_unit_.empty())
        reader_.fail(fmt::format(
            "the title speaks of {0}; add a heading such as \"x ({0}) y ({0}) z ({0})\", or with Å", titles_unit_));
    }
    if (const std::string label = in_capitals(split(loose[0], ",;:").empty() ? "" : split(loose[0], ",;:")[0]);
        label == "TOTAL" || label == "SUM")
      reader_.fail("this looks like a spreadsheet's row of totals; remove it, or give the point another name");
    if (std::ssize(points_) == kMaxProbes)
      reader_.fail(fmt::format("the file is over the limit of {} points", kMaxProbes));
    points_.push_back(heading_ ? point_under(*heading_, line, loose)
                               : vector_in(reader_, without_name(loose), "a point"));
  }

  // A line above the points is a title, the heading, or a row of units under that.
  void take_text(std::string_view line, const Fields& words) {
    if (const auto heading = heading_in(reader_, line, true)) return void(heading_ = heading);
    const auto is_other_unit = [](std::string_view word) { return length_of_unit(word).value_or(1) != 1; };
    if (!heading_) {
      if (const auto unit = std::ranges::find_if(words, is_other_unit); unit != words.end())
        titles_unit_ = split(*unit, "()[]/_,.").back();
      return;
    }
    const Fields cells = cells_of(line, heading_->separator);
    for (int axis = 0; axis < 3; ++axis) {
      const std::size_t place = heading_->places[axis];
      const std::string_view cell = place < cells.size() ? cells[place] : "";
      if (!cell.empty() && cell.find_first_not_of("-=:") == std::string_view::npos) continue;  // a rule under it
      const std::optional<double> scale = length_of_unit(cell);
      if (!scale) reader_.fail(fmt::format("{} is {}, which is not a finite number", "xyz"[axis], excerpt(cell)));
      heading_->scales[axis] = *scale;
    }
  }

  static Fields without_name(Fields fields) {
    if (fields.size() == 4 && !is_number(fields[0]) && !fields[0].starts_with('#')) fields.erase(fields.begin());
    return fields;
  }

  Vec3d point_under(const Heading& heading, std::string_view line, const Fields& loose) const {
    Fields cells = cells_of(line, heading.separator);
    while (cells.size() > heading.columns && cells.back().empty()) cells.pop_back();
    // R leaves its column of quoted row names out of the heading.
    if (cells.size() == heading.columns + 1 && trimmed(line).starts_with('"') &&
        (heading.separator == kBlankSeparated ||
         std::ranges::all_of(heading.places, [&](std::size_t place) { return is_number(cells[place + 1]); })) &&
        (heading.separator != ',' || line.find('.') != std::string_view::npos))  // or one comma may be a decimal one

      cells.erase(cells.begin());
    const bool has_own_separator = heading.separator == kBlankSeparated || cells.size() == 1;
    if (has_own_separator && (cells.size() != heading.columns || loose.size() == heading.columns)) cells = loose;
    if (cells.size() != heading.columns)
      reader_.fail(fmt::format("the line has {} fields, but the heading has {}", cells.size(), heading.columns));
    const auto [x, y, z] = heading.places;
    Vec3d point = vector_in(reader_, Fields{cells[x], cells[y], cells[z]}, "a point");
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] *= heading.scales[axis];
      if (std::abs(point[axis]) > kMaxCoordinate)
        reader_.fail(fmt::format("{} is past the limit of ±{:.0f} Å", "xyz"[axis], kMaxCoordinate));
    }
    return point;
  }

  LineReader reader_;
  std::vector<Vec3d> points_;
  std::optional<Heading> heading_, in_comment_;
  std::string titles_unit_;  // if a title names one other than Å
};

}  // namespace

std::vector<Vec3d> read_points(const std::filesystem::path& path) { return PointsReader(path).read(); }

}  // namespace molvolt
