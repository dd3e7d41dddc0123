// The operation that gives one table of many structures.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/output_file.hpp"
#include "engine/operations/batch_rows.hpp"
#include "engine/operations/job.hpp"
#include "engine/output/file_names.hpp"
#include "engine/settings/parameter_table.hpp"
#include "engine/stored/journal.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMostCompared = 5'000;

bool says_where_to_work(const Parameter& row) {
  return row.group == ParameterGroup::device || row.group == ParameterGroup::workers ||
         row.group == ParameterGroup::pb_launch;
}

template <class Test>
Arguments some_of(const Arguments& all, Test is_kept) {
  Arguments kept;
  for (const Parameter& row : parameters())
    if (row.name != nullptr && all.has(row.name) && is_kept(row)) kept.set(row.name, *all.find(row.name));
  return kept;
}

fs::path tree_beside(fs::path matrix) { return matrix.replace_extension(".nwk"); }
fs::path journal_beside(const fs::path& table) { return table.string() + ".partial"; }

void check_outputs(const BatchPlan& plan, std::vector<fs::path> inputs) {
  const BatchFiles& files = plan.files;
  for (const BatchItem& item : plan.items) inputs.push_back(item.file);
  for (const auto& [flag, path] : {std::pair("-o", files.table), {"--similarity", files.similarity}}) {
    if (path.empty()) continue;
    require_extension(flag, path, ".csv");
    require_no_input(path, inputs);
  }
  require_distinct(files.table, files.similarity);
  if (!files.pictures.empty() && !files.draw) throw UsageError("this program draws no pictures");
  if (!files.maps.empty()) map_writer_for("--map-format", "map." + files.map_format);
  for (const fs::path& folder : {files.maps, files.pictures})
    if (!folder.empty()) fs::create_directories(folder);
  if (!files.maps.empty()) require_writable(plan.map_of(plan.items[0]));
  if (!files.pictures.empty()) require_writable(plan.picture_of(plan.items[0]));
}

// The first structure that can be opened, in its standard states. If there is none, each row will have its error.
void choose_reference(BatchPlan& plan) {
  for (const BatchItem& item : plan.items) {
    try {
      InputSpec input = plan.input_for(item);
      input.preparation.ph.reset();
      input.preparation.mean_charges = false;
      const Entry entry = open_entry(input);
      if (!has_field(*entry.molecule)) continue;
      plan.reference = entry.molecule;
      plan.reference_key = std::to_string(checksum_of(plan.key_of(item)));
      return;
    } catch (const std::runtime_error&) {
      continue;
    }
  }
}

// All that a row depends on, beside its item.
Json settings_of(const BatchPlan& plan) {
  Json settings{{"molvolt", MOLVOLT_VERSION}};
  for (const Parameter& row : parameters())
    if (row.name != nullptr && plan.arguments.has(row.name))
      settings[row.name] = to_text(*plan.arguments.find(row.name));
  return settings;
}

// Rows that failed are tried again, since the cause may have gone.
void take_finished_rows(std::optional<Journal>& journal, const BatchPlan& plan, std::vector<BatchRow>& rows) {
  std::unordered_map<std::string, std::size_t> numbers;
  journal.emplace(journal_beside(plan.files.table), settings_of(plan), [&](const Json& record) {
    if (numbers.empty())
      for (std::size_t n = 0; n < rows.size(); ++n) numbers[plan.key_of(plan.items[n])] = n;
    BatchRow row = row_of(record);
    const auto found = numbers.find(row.key);
    if (found != numbers.end() && (plan.files.maps.empty() || fs::exists(plan.map_of(plan.items[found->second]))))
      rows[found->second] = std::move(row);
  });
}

// Only the leader knows which rows are finished. It tells the others, a run at a time.
std::vector<Index> pending_rows(WorkerGroup& group, std::span<const BatchRow> rows) {
  std::vector<Index> pending;
  const auto end_of_run = [&](Index from, bool are_finished) {
    while (group.leads() && from < std::ssize(rows) && rows[from].figures.empty() != are_finished) ++from;
    return group.agree(from);
  };
  for (Index n = end_of_run(0, true); n < std::ssize(rows); n = end_of_run(n, true))
    for (const Index end = end_of_run(n, false); n < end; ++n) pending.push_back(n);
  return pending;
}

void draw_rows(const BatchPlan& plan, const Arguments& all, std::vector<BatchRow>& rows,
               std::optional<Journal>& journal, const Progress& progress) {
  BatchPlan for_pictures = plan;
  for_pictures.arguments = some_of(all, [](const Parameter& row) {
    return row.group != ParameterGroup::workers && row.group != ParameterGroup::complex;
  });
  for (const auto& [name, value] : {std::pair<const char*, Json>("model", "pb"),
                                    {"show", "surface"},
                                    {"background", "white"},
                                    {"orient", "principal"}})
    for_pictures.arguments.set(name, value);
  for (std::size_t n = 0; n < rows.size(); ++n) {
    const BatchItem& item = plan.items[n];
    progress(static_cast<double>(n) / static_cast<double>(rows.size()));
    if (!rows[n].error.empty() || (rows[n].has_picture && fs::exists(plan.picture_of(item)))) continue;
    Arguments arguments = for_pictures.arguments_for(item);
    arguments.set("title", Json::array({item.name}));
    try {
      plan.files.draw(with_companion({item.file}), arguments, plan.picture_of(item));
      rows[n].has_picture = true;
      if (journal) journal->append(cbor_of(record_of(rows[n])));
    } catch (const NoOpenGl&) {
      throw;
    } catch (const std::runtime_error& error) {
      rows[n].error = fmt::format("its picture could not be drawn: {}", error.what());
    }
  }
}

Table table_of(const BatchPlan& plan, std::span<const BatchRow> rows) {
  Table table{{{"name"}, {"file"}, {"variant"}, {"ph"}}};
  const std::vector<Table::Column> figures = plan.figure_columns();
  std::ranges::copy(figures, std::back_inserter(table.columns));
  const bool has_files = !plan.files.maps.empty() || !plan.files.pictures.empty();
  if (has_files) table.columns.push_back({"output"});
  table.columns.insert(table.columns.end(), {{"error"}, {"notes"}});
  for (std::size_t n = 0; n < rows.size(); ++n) {
    const BatchItem& item = plan.items[n];
    std::vector<Table::Cell>& cells = table.rows.emplace_back();
    cells = {item.name, item.file.string(), plan.mutations_of(item),
             item.ph.value_or(plan.request.input.preparation.ph.value_or(NAN))};
    for (std::size_t column = 0; column < figures.size(); ++column)
      cells.emplace_back(column < rows[n].figures.size() ? rows[n].figures[column] : NAN);
    if (has_files) cells.emplace_back(rows[n].figures.empty() ? "" : item.file_stem);
    cells.insert(cells.end(), {rows[n].error, fmt::format("{}", fmt::join(rows[n].notes, " | "))});
  }
  return table;
}

void compare_rows(Job& job, const BatchPlan& plan, std::vector<BatchRow>& rows, BatchResult& result) {
  std::vector<Skin> skins;
  std::vector<std::string> names;
  for (std::size_t n = 0; n < rows.size(); ++n) {
    if (rows[n].skin.keys.empty()) continue;
    skins.push_back(std::move(rows[n].skin));
    names.push_back(plan.items[n].name);
  }
  if (const Index others = std::ssize(rows) - result.failed - std::ssize(skins); others > 0)
    job.note(fmt::format("{} could not be superposed on {}, and so are not in the matrix", counted(others, "row"),
                         plan.reference->source));
  if (skins.empty()) return;
  SquareMatrix indices = hodgkin_indices(skins, job.context().cpu().pool());
  result.similarity.columns.push_back({"name"});
  for (std::size_t n = 0; n < names.size(); ++n) {
    result.similarity.columns.push_back({csv_text(names[n])});
    std::vector<Table::Cell>& cells = result.similarity.rows.emplace_back(1, names[n]);
    cells.insert(cells.end(), indices[n].begin(), indices[n].end());
  }
  result.tree = newick_tree(std::move(indices), names);
}

// What a user who does not open the table must still hear.
void note_rows(Job& job, std::span<const BatchRow> rows, Index failed) {
  const auto has = [](const char* words) {
    return [words](const BatchRow& row) {
      return std::ranges::any_of(row.notes,
                                 [&](const std::string& note) { return note.find(words) != std::string::npos; });
    };
  };
  const auto is_solved = [](const BatchRow& row) { return !row.figures.empty(); };
  for (const std::string& words : std::ranges::find_if(rows, is_solved)->notes)
    if (words.starts_with("--") &&
        std::ranges::count_if(rows, has(words.c_str())) == std::ranges::count_if(rows, is_solved))
      job.note(words);
  if (const Index count = std::ranges::count_if(rows, has("left out")); count > 0)
    job.note(fmt::format("something was left out of {}; the column notes says what, and what else was decided",
                         counted(count, "row")));
  if (failed > 0)
    job.note(fmt::format("{} of {} failed, as the column error says; the first: {}", failed,
                         counted(std::ssize(rows), "row"),
                         std::ranges::find_if(rows, [](const BatchRow& row) { return !row.error.empty(); })->error));
}

void note_old_files(Job& job, const BatchPlan& plan, std::span<const BatchRow> rows) {
  for (std::size_t n = 0; n < rows.size(); ++n)
    for (const fs::path& path : {plan.map_of(plan.items[n]), plan.picture_of(plan.items[n])})
      if (rows[n].figures.empty() && path.has_parent_path() && fs::exists(path))
        job.note(path.string() + " is from an earlier run, since its row has failed");
}

void write_tables(const BatchFiles& files, const BatchResult& result) {
  if (!files.table.empty()) export_table(files.table, result.table);
  if (result.tree.empty()) return;
  export_table(files.similarity, result.similarity);
  write_file(tree_beside(files.similarity), [&](std::ostream& out) { out << result.tree; });
}

}  // namespace

BatchResult Engine::batch(const Paths& sources, const BatchFiles& files, const Arguments& arguments) {
  const Stopwatch watch;
  const Arguments where = some_of(arguments, says_where_to_work);
  EngineState state{.host = state_->host, .opened_as = state_->opened_as, .context = state_->context};
  Job job(state, where, pb_defaults(), false);
  std::vector<std::string> notes;
  BatchPlan plan{list_batch(sources, notes), some_of(arguments, std::not_fn(says_where_to_work)), pb_defaults(), files};
  Arguments with_ph = arguments;  // which a list may give, and other flags need
  if (std::ranges::all_of(plan.items, [](const BatchItem& item) { return item.ph.has_value(); }) &&
      !arguments.has("ph"))
    with_ph.set("ph", kNeutralPh);
  with_ph.apply(plan.request);
  if (!plan.request.settings.has_boundary())
    throw UsageError("a batch is of the pb model, since no other has a solvation energy");
  if (!files.similarity.empty() && plan.items.size() > kMostCompared)
    throw UsageError(fmt::format("--similarity is for at most {} rows", fmt::group_digits(kMostCompared)));
  for (const std::string& words : job.leads() ? notes : std::vector<std::string>{}) job.note(words);
  if (job.leads()) check_outputs(plan, sources);
  WorkerGroup group = job.workers();
  job.note_unused({.computes_field = true, .lays_grid = true});
  if (!files.similarity.empty()) choose_reference(plan);

  std::vector<BatchRow> rows(plan.items.size());
  std::optional<Journal> journal;
  if (group.leads() && !files.table.empty()) take_finished_rows(journal, plan, rows);
  const std::vector<Index> pending = pending_rows(group, rows);
  BatchResult result{.resumed = std::ssize(rows) - std::ssize(pending),
                     .model = describe(plan.request.settings.field.potential)};
  if (group.leads() && result.resumed > 0)
    job.note(fmt::format("going on after {} of an earlier run", counted(result.resumed, "row")));
  auto next = pending.begin();
  const auto collect = [&](const TaskOutput& output) {
    const BatchRow& row = rows[*next++] = row_of(Json::from_cbor(output.body));
    if (journal && row.error.empty()) journal->append(output.body);
  };
  const auto work = [&](const Worker& worker) {
    work_on_rows(worker, plan, pending);
    return std::string();
  };
  result.workers = group.carry_out({std::ssize(pending),
                                    job.request.compute.partition,
                                    work,
                                    collect,
                                    {},
                                    job.progress("solving"),
                                    fs::temp_directory_path()});
  if (!group.leads()) return job.finish(std::move(result));

  if (std::ranges::all_of(rows, [](const BatchRow& row) { return row.figures.empty(); })) {
    if (journal) journal->remove();
    throw std::runtime_error(rows.size() > 1 ? "every row failed; the first: " + rows[0].error : rows[0].error);
  }
  if (!files.pictures.empty()) draw_rows(plan, arguments, rows, journal, job.progress("drawing"));
  result.failed = std::ranges::count_if(rows, [](const BatchRow& row) { return !row.error.empty(); });
  result.table = table_of(plan, rows);
  if (plan.reference) compare_rows(job, plan, rows, result);
  write_tables(files, result);
  if (journal) journal->remove();
  job.note_workers(result.workers, "row");
  note_rows(job, rows, result.failed);
  note_old_files(job, plan, rows);
  result.seconds = watch.seconds();
  return job.finish(std::move(result));
}

}  // namespace molvolt
