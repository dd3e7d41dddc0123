#include "engine/settings/further_entries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/analysis/superpose.hpp"
#include "compute/core/text.hpp"
#include "compute/io/fields.hpp"
#include "compute/topology/selection.hpp"
#include "engine/settings/arguments.hpp"
#include "engine/settings/defaults.hpp"
#include "engine/settings/layer_plans.hpp"
#include "engine/settings/option_text.hpp"

namespace molvolt {
namespace {

// The row of an option of --add; or null, if the part is a file's name.
const Parameter* row_of_option(const std::string& part) {
  std::error_code ignored;
  if (std::filesystem::exists(part, ignored) || is_typed_smiles(part)) return nullptr;
  const TextOption option = option_in(part);
  for (const Parameter& row : parameters())
    if (row.name != nullptr && (row.name == option.key || (row.alias != nullptr && row.alias == "--" + option.key)) &&
        row.invalidates == Invalidates::input)
      return &row;
  if (part.find('=') == std::string::npos) return nullptr;
  throw UsageError(fmt::format("--add: {} is no file, and no flag that says how to open one", excerpt(part)));
}

Json value_of_option(const Parameter& row, const std::string& value) {
  using enum ParameterValue::Kind;
  if (row.value.kind == flag && value.empty()) return true;
  const std::optional<double> number = row.value.kind == real ? parse_number(value) : std::nullopt;
  return number ? Json(*number) : Json(value);
}

// What decides an entry's masks. While it stays, so do they, and the worker has nothing to do again.
auto masks_depend_on(const Settings& settings) {
  return std::tuple(surfaces_depend_on(settings), settings.field.summed, settings.has_boundary(),
                    settings.picture.shows_solvent);
}

}  // namespace

Entry open_added(const Document& document, const std::string& text) {
  std::vector<std::filesystem::path> files;
  Arguments arguments;
  for (const std::string& part : parts_of(text)) {
    if (part.empty()) continue;
    const Parameter* row = row_of_option(part);
    row != nullptr ? arguments.set(row->name, value_of_option(*row, option_in(part).value))
                   : void(files.emplace_back(part));
  }
  const auto adjust = [&](InputSpec& input) {
    Request request{.input = input};
    if (input.preparation.ph && !arguments.has("ph")) arguments.set("ph", *input.preparation.ph);
    arguments.apply(request);
    input = request.input;
  };
  if (!files.empty()) return open_like_first(document, with_companion(files), adjust);

  const Entry& first = document.first();
  InputSpec input = first.input;
  adjust(input);
  input.keeps_first_rules = false;
  return open_again(first, input);
}

std::vector<Index> further_entries_shown(const Settings& settings, const Document& document) {
  std::vector<Index> shown;
  for (Index n = 1; n < std::ssize(document.entries); ++n)
    if (!document.entries[n].is_compared_file && !settings.picture.hides(n) &&
        (settings.comparison.with == Compared::none || settings.comparison.entry != n))
      shown.push_back(n);
  return shown;
}

Settings settings_for(const Settings& settings, const Entry& entry) {
  Settings own{.field = settings.field, .selections = entry.selections, .measure = {settings.measure.surface}};
  own.field.grid = {.spacing = settings.field.grid.spacing, .padding = settings.field.grid.padding};
  own.field.shows_file_map = entry.map != nullptr;
  own.field.statistic = Statistic::none;
  own.field.summed = usual_summed(entry, true);
  own.picture.look = settings.picture.look;
  own.picture.look.complementarity = false;
  own.picture.levels = settings.picture.levels;
  own.picture.line_count = settings.picture.line_count;
  own.picture.shows_solvent = settings.picture.shows_solvent;
  if (in_capitals(settings.selections.charged) == "ALL") own.selections.charged = "all";
  return own;
}

Placement place_on_first(const Settings& settings, const Document& document, Index entry) {
  const Structure &first = *document.molecule(), &other = *document.entries[entry].molecule;
  const auto between_centres = [&](Transform motion) {
    motion.shift = motion(centre_of(other)) - centre_of(first);
    return motion;
  };
  const std::string aligned = alignment_text(settings, first);
  if (first.atoms.empty() || other.atoms.empty() || in_capitals(aligned) == "NONE") return {between_centres({})};
  constexpr double kMostRmsdOfOneFold = 5;  // Å
  const std::vector<bool> flags = select_atoms(first, aligned);
  try {
    const Superposition found = superpose(first, flags, other);
    return {between_centres(found.motion),
            fmt::format("{} is superposed on {} of {} pairs, to {:.2f} Å{}", title_of(other), found.pairs.size(),
                        found.aligned, found.rmsd,
                        found.rmsd > kMostRmsdOfOneFold ? ", so the two are not of one shape" : "")};
  } catch (const std::runtime_error&) {
    return {{},
            title_of(other) + " has too little in common with the first molecule to be superposed, so it is centred"};
  }
}

std::vector<FurtherEntry> plan_further_entries(const Settings& settings, const Document& document,
                                               const FieldTask& task, const GridBudget& budget, const Settings* old,
                                               std::span<const FurtherEntry> before) {
  const std::vector<Index> shown = further_entries_shown(settings, document);
  if (shown.size() > kMostFurtherEntries)
    throw UsageError(fmt::format("a picture has at most {} molecules; hide some", kMostFurtherEntries + 1));
  if (shown.empty() && settings.picture.hides(0)) throw UsageError("one molecule at least must be shown");
  std::vector<FurtherEntry> planned;
  for (const Index entry : shown) {
    const Document alone{{document.entries[entry]}};
    const Settings own = settings_for(settings, alone.first());
    const auto kept = old != nullptr ? std::ranges::find(before, entry, &FurtherEntry::entry) : before.end();
    const bool keeps_place = kept != before.end() && alignment_text(*old, *document.molecule()) ==
                                                         alignment_text(settings, *document.molecule());
    Selected selected = select_all(own, alone, nullptr, {}, entry);
    if (kept != before.end() && masks_depend_on(settings_for(*old, alone.first())) == masks_depend_on(own)) {
      selected.drawn = kept->analysis.drawn;
      selected.charged = kept->analysis.charged;
      selected.enclosure = kept->analysis.enclosure;
    }
    selected.aligned = selected.over = nullptr;
    FieldTask own_task = plan_field(own, alone, selected, budget);
    own_task.kernel = task.kernel;
    own_task.pb_launch = task.pb_launch;
    planned.push_back({entry, keeps_place ? kept->placement : place_on_first(settings, document, entry).motion,
                       alone.molecule(), own_task, plan_picture(own, selected)});
  }
  return planned;
}

}  // namespace molvolt
