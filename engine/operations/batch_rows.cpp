#include "engine/operations/batch_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <future>

#include "compute/analysis/descriptor_solver.hpp"
#include "compute/analysis/superpose.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/io/output_file.hpp"
#include "compute/titration/composition.hpp"
#include "compute/topology/selection.hpp"
#include "engine/operations/analysis.hpp"
#include "engine/output/energy_tables.hpp"
#include "engine/output/pb_text.hpp"
#include "engine/output/ph_text.hpp"
#include "engine/settings/defaults.hpp"
#include "engine/settings/energy_plans.hpp"
#include "engine/stored/journal.hpp"

namespace molvolt {
namespace {

// As bytes, since a path or a file's text need not be UTF-8, and a number must come back with all its bits.
template <class Values>
Json binary_of(const Values& values) {
  const std::string bytes = to_bytes(std::span<const typename Values::value_type>(values));
  return Json::binary({bytes.begin(), bytes.end()});
}

template <class Values>
Values values_in(const Json& json) {
  const Json::binary_t& bytes = json.get_binary();
  Values values(bytes.size() / sizeof(typename Values::value_type), {});
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof values[0]);
  return values;
}

// Empty for what is no plain file.
std::string checksum_of_file(const std::filesystem::path& path) {
  std::ifstream in;
  if (std::filesystem::is_regular_file(path)) in.open(path, std::ios::binary);
  std::string sum, piece(1 << 18, '\0');
  while (in.read(piece.data(), std::ssize(piece)).gcount() > 0)
    sum = std::to_string(checksum_of(sum.append(piece, 0, in.gcount())));
  return sum;
}

// A Prepared is all of a row that needs no device.
struct Prepared {
  Document document;
  Settings settings;
  Selected selected;
  SharedGrid grid;
  DescriptorQuery query;
  std::optional<double> pi;
  BatchRow row;
  Index atoms = 0;  // in the field
};

void add_skin(Prepared& prepared, const BatchPlan& plan, const Mask& sides) {
  const Structure& structure = *prepared.document.molecule();
  Transform motion;
  if (const std::string aligned = alignment_text(prepared.settings, structure); in_capitals(aligned) != "NONE") {
    try {
      const Superposition found = superpose(*plan.reference, select_atoms(*plan.reference, aligned), structure);
      motion = found.motion;
      prepared.row.notes.push_back(fmt::format("superposed on {} by {} of {} pairs, to {:.2f} Å",
                                               plan.reference->source, found.pairs.size(), found.aligned, found.rmsd));
    } catch (const std::runtime_error&) {
      prepared.row.notes.push_back(fmt::format(
          "it has too little in common with {} to be superposed, so it has no similarity", plan.reference->source));
      return;
    }
  }
  prepared.row.skin = skin_of(structure, sides, motion);
  for (const Vec3d& place : prepared.row.skin.places) prepared.query.points.push_back(place - prepared.grid.origin);
}

Prepared prepare_row(const BatchPlan& plan, const BatchItem& item, Entry entry) {
  std::vector<std::string> notes = notes_on(entry);
  EngineState state{.document = {{std::move(entry)}}};
  const Arguments arguments = plan.arguments_for(item);
  Job job(state, arguments, pb_defaults());
  job.keep_only_pose();
  job.settle_energy();
  const Structure& structure = job.structure();
  const Selected& selected = job.selected;
  for (const std::string& words : remarks_on_sides(structure, job.settings, selected)) job.note(words);
  job.note_unused({.computes_field = true,
                   .lays_grid = true,
                   .makes_surface = true,
                   .computes_binding = true,
                   .reports_potential = true,
                   .draws_atoms = true,
                   .superposes = plan.reference != nullptr});
  std::ranges::copy(job.finish(Noted{}).notes, std::back_inserter(notes));
  // The row's own file need not be named again.
  for (std::string& words : notes)
    if (words.starts_with(structure.source + ": ")) words.erase(0, structure.source.size() + 2);

  SharedGrid grid = plan_energy_grid(job.settings, job.document, selected);
  grid.task = for_energies(grid.task);
  grid.task.pb_launch = plan.request.compute.pb_launch;
  const MeasureSettings& measure = job.settings.measure;
  grid.covers =
      with_room(widened(box_of_solute(structure, grid, selected.part, selected.partner), measure.surface.offset));
  const Mask sides = either(selected.part, selected.partner);
  Prepared prepared{
      job.document,
      job.settings,
      selected,
      grid,
      {selected.charged, selected.part, selected.partner, selected.over, measure.surface, measure.patch_level},
      isoelectric_point_of_composition(structure, selected.part ? sides : selected.charged),
      {.notes = std::move(notes)}};
  Index others = 0;
  for (Index i = 0; i < structure.charged(); ++i)
    if (holds(selected.charged, i)) ++(holds(sides, i) ? prepared.atoms : others);
  if (others > 0) prepared.row.notes.push_back(fmt::format("left out {} of neither side", counted(others, "atom")));
  if (plan.reference) add_skin(prepared, plan, sides);
  return prepared;
}

// A RowSolver does the part of each row that needs the device.
class RowSolver {
 public:
  RowSolver(Devices& devices, const BatchPlan& plan) : devices_(devices), plan_(plan) {}

  // One structure at several pH values is titrated once, if its rows follow each other.
  Entry open_at_ph(const InputSpec& input) {
    InputSpec neutral = input;
    neutral.preparation.ph = kNeutralPh;
    if (titrated_ != neutral) {
      titration_ = std::make_shared<const Titration>(titration_of(input, devices_.chosen(), ignore_progress));
      titrated_ = neutral;
    }
    return open_titrated(input, titration_);
  }

  BatchRow solve(const BatchItem& item, Prepared prepared) {
    const Structure& structure = *prepared.document.molecule();
    const PotentialSettings& units = prepared.settings.field.potential;
    solver_.report() = {};
    const DescriptorSolver::Answer answer = solver_.solve(structure, prepared.grid, prepared.query, ignore_progress);
    if (!plan_.files.maps.empty()) write_map(item, prepared);

    BatchRow row = std::move(prepared.row);
    std::ranges::copy(remarks_on(solver_.report(), units), std::back_inserter(row.notes));
    const std::shared_ptr<const Titration>& titration = prepared.document.first().titration;
    const std::optional<double> titrated_pi =
        titration ? isoelectric_point([&](double ph) { return titration->net_charge(ph); }) : std::nullopt;
    row.figures = {static_cast<double>(prepared.atoms), static_cast<double>(structure.uncharged),
                   prepared.pi.value_or(NAN), titrated_pi.value_or(NAN)};
    std::ranges::copy(descriptor_figures(answer.descriptors, plan_.has_part(), units), std::back_inserter(row.figures));
    row.figures.push_back(answer.area);
    for (double& figure : row.figures) figure += 0.0;  // which turns -0 into 0
    row.skin.potentials = {answer.at_points.begin(), answer.at_points.end()};
    return row;
  }

 private:
  void write_map(const BatchItem& item, const Prepared& prepared) {
    Device& device = devices_.chosen();
    FieldTask task = plan_field(prepared.settings, prepared.document, prepared.selected, analysis_budget(devices_));
    task.kernel = with_defaults(device.fastest_kernel());
    task.pb_launch = plan_.request.compute.pb_launch;
    const AnalysisRequest wanted = plan_map(prepared.settings, prepared.selected);
    AnalysisPipeline pipeline(device, prepared.document.molecule());
    const RenderData data = pipeline.run({}, task, wanted, {}, ignore_progress).at(0);
    export_map(plan_.map_of(item),
               map_in(device, pipeline.maker(0, wanted), {prepared.document, prepared.settings, data}));
  }

  Devices& devices_;
  const BatchPlan& plan_;
  DescriptorSolver solver_{devices_.chosen()};
  std::optional<InputSpec> titrated_;
  std::shared_ptr<const Titration> titration_;
};

// A Coming is a row whose structure another thread is preparing. One with a pH needs the device for that.
struct Coming {
  Index task;
  std::string key;
  std::future<std::optional<Prepared>> prepared;
};

}  // namespace

std::string BatchPlan::mutations_of(const BatchItem& item) const {
  const std::string& common = request.input.preparation.mutations;
  return common + (common.empty() || item.mutations.empty() ? "" : ",") + item.mutations;
}

Arguments BatchPlan::arguments_for(const BatchItem& item) const {
  Arguments own = arguments;
  if (!item.mutations.empty()) own.set("mutations", mutations_of(item));
  if (item.ph) own.set("ph", *item.ph);
  return own;
}

InputSpec BatchPlan::input_for(const BatchItem& item) const {
  Request own{.input = {.files = with_companion({item.file})}};
  arguments_for(item).apply(own);
  own.input.only_frame = own.frame;
  own.input.titrator.threads = request.compute.threads;
  return own.input;
}

std::vector<Table::Column> BatchPlan::figure_columns() const {
  std::vector<Table::Column> columns{{"atoms"}, {"uncharged atoms"}, {"pi"}, {"titrated pi"}};
  std::ranges::copy(descriptor_columns(has_part(), request.settings.field.potential), std::back_inserter(columns));
  columns.push_back({"area", "Å²"});
  return columns;
}

Json record_of(const BatchRow& row) {
  Json notes = Json::array();
  for (const std::string& words : row.notes) notes.push_back(binary_of(words));
  return {{"key", binary_of(row.key)},
          {"figures", binary_of(row.figures)},
          {"notes", notes},
          {"error", binary_of(row.error)},
          {"skin_points", binary_of(row.skin.keys)},
          {"skin_potentials", binary_of(row.skin.potentials)},
          {"has_picture", row.has_picture}};
}

BatchRow row_of(const Json& record) {
  BatchRow row{values_in<std::string>(record.at("key")), values_in<std::vector<double>>(record.at("figures"))};
  for (const Json& words : record.at("notes")) row.notes.push_back(values_in<std::string>(words));
  row.error = values_in<std::string>(record.at("error"));
  row.skin.keys = values_in<std::vector<std::uint64_t>>(record.at("skin_points"));
  row.skin.potentials = values_in<std::vector<float>>(record.at("skin_potentials"));
  row.has_picture = record.at("has_picture").get<bool>();
  return row;
}

std::string BatchPlan::key_of(const BatchItem& item) const {
  std::string key = fmt::format("{}\n{}\n{}\n{}\n{}", reference_key, item.file_stem, item.file.string(), item.mutations,
                                item.ph.value_or(NAN));
  try {
    for (const std::filesystem::path& path : with_companion({item.file})) key += '\n' + checksum_of_file(path);
  } catch (const std::runtime_error& error) {
    key += error.what();  // which its row will have too
  }
  return key;
}

void work_on_rows(const Worker& worker, const BatchPlan& plan, std::span<const Index> pending) {
  // A row that is taken early is kept from a worker that may be free, so a CPU, which is slow to solve, takes few.
  const int threads = worker.devices.cpu().pool().threads();
  const int ahead = worker.devices.has_gpu() ? threads + 1 : std::min(threads, 2);
  std::deque<Coming> coming;
  bool has_all = false;
  RowSolver solver(worker.devices, plan);
  while (true) {
    while (!has_all && std::ssize(coming) < ahead) {
      const std::optional<Index> task = worker.next_task();
      has_all = !task;
      if (has_all) break;
      const BatchItem& item = plan.items[pending[*task]];
      coming.push_back({*task, plan.key_of(item), std::async(std::launch::async, [&plan, &item] {
                          const InputSpec input = plan.input_for(item);
                          return input.preparation.ph ? std::nullopt
                                                      : std::optional(prepare_row(plan, item, open_entry(input)));
                        })});
    }
    if (coming.empty()) return;

    Coming& next = coming.front();
    const BatchItem& item = plan.items[pending[next.task]];
    BatchRow row;
    try {
      std::optional<Prepared> prepared = next.prepared.get();
      row = solver.solve(
          item, prepared ? std::move(*prepared) : prepare_row(plan, item, solver.open_at_ph(plan.input_for(item))));
    } catch (const DeviceFault&) {
      throw;  // no later row could be solved
    } catch (const std::exception& error) {
      row.error = std::string_view(error.what()).substr(0, std::strcspn(error.what(), "\n"));
    }
    row.key = next.key;
    worker.deliver(next.task, {cbor_of(record_of(row))});
    coming.pop_front();
  }
}

}  // namespace molvolt
