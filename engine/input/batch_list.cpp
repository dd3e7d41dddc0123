#include "engine/input/batch_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>
#include <utility>

#include "compute/core/errors.hpp"
#include "compute/io/csv.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/formats.hpp"
#include "compute/platform/wildcards.hpp"
#include "engine/input/fetch.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

enum Role : std::uint8_t { kFile, kVariant, kPh, kName, kRoleCount };

std::string letters_of(const std::string& text) {
  std::string letters = in_capitals(text);
  std::erase_if(letters, [](unsigned char c) { return std::isalnum(c) == 0; });
  return letters;
}

std::optional<Role> role_of(const std::string& heading) {
  static const std::map<std::string, Role> roles{{"FILE", kFile},
                                                 {"FILES", kFile},
                                                 {"FILENAME", kFile},
                                                 {"PATH", kFile},
                                                 {"STRUCTURE", kFile},
                                                 {"STRUCTURES", kFile},
                                                 {"PDB", kFile},
                                                 {"VARIANT", kVariant},
                                                 {"VARIANTS", kVariant},
                                                 {"MUTATION", kVariant},
                                                 {"MUTATIONS", kVariant},
                                                 {"MUTANT", kVariant},
                                                 {"PH", kPh},
                                                 {"PHVALUE", kPh},
                                                 {"NAME", kName},
                                                 {"ID", kName}};
  const auto found = roles.find(letters_of(heading));
  return found == roles.end() ? std::nullopt : std::optional(found->second);
}

// A Heading says how a list's lines are to be read.
struct Heading {
  char separator = '\t';
  std::size_t width = 1;
  std::array<std::optional<std::size_t>, kRoleCount> columns{0};
};

std::optional<Heading> heading_in(const LineReader& reader, std::vector<std::string>& notes) {
  if (std::ranges::count(reader.line(), '"') % 2 != 0) return std::nullopt;
  for (const char separator : {'\t', ';', ','}) {
    const std::vector<std::string> cells = csv_cells(reader, separator);
    if (std::ranges::count(cells, std::optional(kFile), role_of) == 0 || (cells.size() == 1 && separator != ','))
      continue;
    Heading heading{separator, cells.size(), {}};
    for (std::size_t n = 0; n < cells.size(); ++n) {
      const std::optional<Role> role = role_of(cells[n]);
      if (const std::optional<std::size_t> before = role ? std::exchange(heading.columns[*role], n) : std::nullopt)
        reader.fail(
            fmt::format("the columns {} and {} mean the same; rename one", excerpt(cells[*before]), excerpt(cells[n])));
      if (!role && !cells[n].empty())
        notes.push_back(fmt::format("{}: the column {} is not used; those that count are file, variant, ph and name",
                                    reader.file(), excerpt(cells[n])));
    }
    return heading;
  }
  return std::nullopt;
}

// Leaves the reader after the heading. A list that has none within its first lines is of files alone.
Heading find_heading(LineReader& reader, std::vector<std::string>& notes) {
  constexpr int kMostTitleLines = 10;
  const LineReader::Mark start = reader.mark();
  std::vector<std::string> titles;
  for (int n = 0; n <= kMostTitleLines && reader.next_with_text(); ++n) {
    if (const std::optional<Heading> heading = heading_in(reader, notes)) {
      std::ranges::move(titles, std::back_inserter(notes));
      return *heading;
    }
    titles.push_back(
        fmt::format("{}:{}: {} is taken for a title", reader.file(), reader.number(), excerpt(reader.line())));
  }
  reader.go_to(start);
  return {};
}

std::string mutations_in(std::string cell) {
  if (const std::string letters = letters_of(cell);
      letters == "WT" || letters == "WILDTYPE" || letters == "NONE" || letters.empty())
    return "";
  std::ranges::replace_if(cell, [](char letter) { return letter == '/' || letter == '+' || letter == ';'; }, ' ');
  return fmt::format("{}", fmt::join(split(cell, " ,"), ","));
}

BatchItem item_in(const LineReader& reader, const Heading& heading, std::vector<std::string> cells,
                  const fs::path& folder) {
  while (cells.size() > heading.width && cells.back().empty()) cells.pop_back();
  if (cells.size() > heading.width)
    reader.fail(
        fmt::format("the line has {} cells, and the heading {}; each column needs a heading, one of row names too, and "
                    "a variant of several mutations needs quotes",
                    cells.size(), heading.width));
  cells.resize(heading.width);
  for (std::string& text : cells)
    if (const std::string capitals = in_capitals(text);
        capitals == "NA" || capitals == "NAN" || capitals == "N/A" || capitals == "#N/A")
      text.clear();  // as R, pandas and spreadsheets write an empty cell
  const auto cell = [&](Role role) {
    const std::optional<std::size_t> column = heading.columns[role];
    return column ? cells[*column] : "";
  };
  if (cell(kFile).empty()) reader.fail("the line names no file");
  BatchItem item{is_entry_code(cell(kFile)) ? fs::path(cell(kFile)) : folder / cell(kFile),
                 mutations_in(cell(kVariant)), parse_number(cell(kPh)), cell(kName)};
  if (!cell(kPh).empty() && !item.ph) reader.fail(fmt::format("the pH {} is no number", excerpt(cell(kPh))));
  if (heading.separator == '\t' && heading.width == 1 && cell(kFile).find_first_of(",;") != std::string::npos &&
      !fs::exists(item.file))
    reader.fail("a list of several columns needs a heading, such as file,variant,ph");
  return item;
}

void add_list(const fs::path& path, std::vector<BatchItem>& items, std::vector<std::string>& notes) {
  LineReader reader(path);
  const Heading heading = find_heading(reader, notes);
  while (items.size() <= kMostBatchRows && reader.next_with_text()) {
    if (trimmed(reader.line()).starts_with('#')) continue;
    std::vector<std::string> cells = csv_cells(reader, heading.separator);
    if (!std::ranges::all_of(cells, &std::string::empty))
      items.push_back(item_in(reader, heading, std::move(cells), path.parent_path()));
  }
}

void add_folder(const fs::path& folder, const std::string& pattern, std::vector<BatchItem>& items,
                std::vector<std::string>& notes) {
  std::set<fs::path> taken, passed;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.') || !matches_wildcards(pattern, name, true)) continue;
    const Format* format = format_of(name);
    std::error_code ignored;
    (format != nullptr && format->read_structure != nullptr && !entry.is_directory(ignored) ? taken : passed)
        .insert(folder / name);
  }
  for (const fs::path& file : taken) items.push_back({file});
  if (!passed.empty())
    notes.push_back(fmt::format("{}{} is passed over, since it is no structure's file", passed.begin()->string(),
                                passed.size() > 1 ? fmt::format(", like {} more,", passed.size() - 1) : ""));
  if (taken.empty()) throw InputError((folder / pattern).string(), "there is no structure's file");
}

// The first use of each text keeps it, and later ones get a number that makes them unlike all others.
void number_repeats(std::vector<BatchItem>& items, std::string BatchItem::* text) {
  std::map<std::string, int> uses;
  for (const BatchItem& item : items) uses[in_capitals(item.*text)] = 0;
  for (BatchItem& item : items) {
    const std::string wanted = item.*text;
    for (int& count = uses[in_capitals(wanted)]; ++count > 1;) {
      item.*text = fmt::format("{}_{}", wanted, count);
      if (uses.try_emplace(in_capitals(item.*text), 1).second) break;
    }
  }
}

void give_names(std::vector<BatchItem>& items) {
  constexpr std::size_t kLongestStem = 150;
  for (BatchItem& item : items)
    if (item.name.empty())
      item.name = fmt::format("{}{}{}{}", without_gz(item.file).stem().string(), item.mutations.empty() ? "" : "_",
                              item.mutations, item.ph ? fmt::format("_pH{:g}", *item.ph) : "");
  number_repeats(items, &BatchItem::name);
  for (BatchItem& item : items) {
    std::string stem = item.name.substr(0, kLongestStem);
    std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '.'; }, '_');
    item.file_stem = stem.starts_with('.') || stem.starts_with('-') ? '_' + stem : stem;
  }
  number_repeats(items, &BatchItem::file_stem);
}

}  // namespace

std::vector<BatchItem> list_batch(std::span<const fs::path> sources, std::vector<std::string>& notes) {
  std::vector<BatchItem> items;
  for (const fs::path& source : sources) {
    const std::string extension = in_capitals(without_gz(source).extension().string());
    std::error_code ignored;
    if (fs::is_directory(source, ignored)) {
      add_folder(source, "*", items, notes);
    } else if (!fs::exists(source, ignored) && source.string().find_first_of("*?[") != std::string::npos) {
      if (!fs::is_directory(source.parent_path() / ".", ignored))
        throw InputError(source.string(),
                         "there is no such folder; a pattern may have wild cards only in the file's name");
      add_folder(source.parent_path(), source.filename().string(), items, notes);
    } else if (extension == ".CSV" || extension == ".TSV" || extension == ".TXT") {
      add_list(source, items, notes);
    } else {
      items.push_back({source});
    }
    if (items.size() > kMostBatchRows)
      throw UsageError(fmt::format("a batch has at most {} rows", fmt::group_digits(kMostBatchRows)));
  }
  if (items.empty()) throw UsageError("the batch has no structure");
  give_names(items);
  return items;
}

}  // namespace molvolt
