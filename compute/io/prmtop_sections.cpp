#include "compute/io/prmtop_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {
namespace {

// The longest sections hold a few tens of numbers for each atom.
constexpr Index kMaxValues = 40 * kMaxAtoms;

struct FieldFormat {
  bool is_text;
  std::size_t width;
};

// "%FORMAT(20a4)", "%FORMAT(5E16.8)" or "%FORMAT(8(F9.5))". One that mixes kinds, as "(i2,a78)", is text.
FieldFormat parse_format(const LineReader& reader, const std::string& line) {
  const std::size_t kind = line.find_first_of("AIEFDG", line.find('('));
  std::size_t width = 0;
  if (kind != std::string::npos) std::from_chars(line.data() + kind + 1, line.data() + line.size(), width);
  if (width == 0) reader.fail(fmt::format("{} is not a Fortran format", excerpt(reader.line())));
  return {line[kind] == 'A' || line.find(',') != std::string::npos, width};
}

// Names are left-aligned in fields of `width`, where they may touch, or else stand apart in any way.
void read_names(std::string_view line, std::size_t width, std::vector<std::string>& names) {
  for (const std::string_view word : split(line))
    for (std::size_t at = 0; at < word.size(); at += width) names.emplace_back(word.substr(at, width));
}

void require_count(const PrmtopSection& section, std::size_t found, Index count) {
  if (static_cast<Index>(found) == count) return;
  throw InputError(section.file, section.flag_line,
                   fmt::format("{} has {} values, but POINTERS promises {}", section.flag, found, count));
}

}  // namespace

void PrmtopSection::fail(Index n, const std::string& what) const {
  const auto after = std::ranges::upper_bound(line_starts, n, {}, &std::pair<Index, Index>::first);
  throw InputError(file, after == line_starts.begin() ? flag_line : std::prev(after)->second,
                   fmt::format("{} {}", flag, what));
}

double PrmtopSection::real(Index n, double least, double most) const {
  if (n >= std::ssize(numbers)) fail(n, fmt::format("has only {} values; value {} is needed", numbers.size(), n + 1));
  if (numbers[n] < least || numbers[n] > most)
    fail(n, fmt::format("has {:.9g} as value {}, outside {:.9g} to {:.9g}", numbers[n], n + 1, least, most));
  return numbers[n];
}

int PrmtopSection::integer(Index n, Index least, Index most) const {
  const double value = real(n, static_cast<double>(least), static_cast<double>(most));
  if (value != std::floor(value))
    fail(n, fmt::format("has {:g} as value {}, which is not a whole number", value, n + 1));
  return static_cast<int>(value);
}

PrmtopSections::PrmtopSections(const std::filesystem::path& path) : file_(path.string()) {
  LineReader reader(path);
  PrmtopSection* section = nullptr;
  std::optional<FieldFormat> format;
  FortranNumbers fortran;
  Index values = 0;
  while (reader.next()) {
    const std::string_view line = trimmed(reader.line());
    const std::string directive = line.starts_with('%') ? in_capitals(line) : "";
    if (directive.starts_with("%FLAG")) {
      const std::string flag(trimmed(std::string_view(directive).substr(5)));
      if (has(flag)) reader.fail(fmt::format("there is a second {} section", excerpt(flag)));
      section = &sections_[flag];
      *section = {.file = file_, .flag = flag, .flag_line = reader.number()};
      format.reset();
    } else if (directive.starts_with("%FORMAT")) {
      format = parse_format(reader, directive);
    } else if (section != nullptr && !line.empty() && !directive.starts_with("%COMMENT")) {
      if (!format) reader.fail(fmt::format("the {} section has no %FORMAT line", excerpt(section->flag)));
      values -= std::ssize(section->numbers) + std::ssize(section->names);
      if (format->is_text) {
        read_names(line, format->width, section->names);
      } else {
        section->line_starts.emplace_back(std::ssize(section->numbers), reader.number());
        fortran.append_line(reader, format->width, section->numbers);
      }
      values += std::ssize(section->numbers) + std::ssize(section->names);
      if (values > kMaxValues) reader.fail(fmt::format("the file is over the limit of {} values", kMaxValues));
    }
  }
  if (sections_.empty())
    throw InputError(file_, "there is no %FLAG line, so this is not a topology of Amber 7 or later");
}

const PrmtopSection& PrmtopSections::any_size(const std::string& flag) const {
  const auto found = sections_.find(flag);
  if (found == sections_.end())
    throw InputError(file_, fmt::format("there is no {} section; is the file cut off?", flag));
  return found->second;
}

const PrmtopSection& PrmtopSections::numbers(const std::string& flag, Index count) const {
  const PrmtopSection& section = any_size(flag);
  require_count(section, section.numbers.size(), count);
  return section;
}

const std::vector<std::string>& PrmtopSections::names(const std::string& flag, Index count) const {
  const PrmtopSection& section = any_size(flag);
  require_count(section, section.names.size(), count);
  return section.names;
}

}  // namespace molvolt
