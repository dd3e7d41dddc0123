#include "engine/pipeline/render_data_maker.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/ops/device_op.hpp"

namespace molvolt {
namespace {

// The ions get the full colour where the linear equation has 2 kT/e.
float range_of_slice(const FieldTask& task) {
  const PotentialSettings& potential = task.potential;
  if (task.sliced == Sliced::dielectric)
    return static_cast<float>(std::max(potential.epsilon(), potential.pb.inner_dielectric));
  return potential.ionic_strength() > 0 ? static_cast<float>(4 * potential.ionic_strength()) : 1;
}

// Triangles fall with the spacing's square. Beyond 1 Å the atoms' own shapes would be lost.
double rough_spacing(double full, Index triangles, Index most) {
  constexpr double kWidest = 1, kShareOfMost = 0.3;
  const double wanted = full * std::sqrt(static_cast<double>(triangles) / (kShareOfMost * static_cast<double>(most)));
  return std::max(full, std::min(wanted, kWidest));
}

}  // namespace

bool RenderMemory::holds(const RenderBytes& bytes) const {
  return std::ranges::equal(bytes, capacity, std::less_equal{});
}

RenderDataMaker::RenderDataMaker(Device& device, std::shared_ptr<const Structure> structure)
    : device_(device),
      structure_(std::move(structure)),
      atoms_(std::make_shared<const std::vector<PointCharge>>(centred_charges(*structure_))),
      field_(device, *structure_, *atoms_),
      mesher_(device.make_mesher()),
      rough_mesher_(device.make_mesher()),
      rough_values_(device),
      lines_(device),
      dry_charges_(device) {}

void RenderDataMaker::set_atoms(std::vector<PointCharge> atoms, const Mask& present) {
  for (Index i = 0; present && i < std::ssize(atoms); ++i)
    if (!(*present)[i]) atoms[i].charge = 0;
  field_.set_present(present);
  field_.charges().upload(atoms);
  atoms_ = std::make_shared<const std::vector<PointCharge>>(std::move(atoms));
}

RenderData RenderDataMaker::plan(const std::optional<IsoLevels>& levels) {
  return {.structure = structure_,
          .atoms = atoms_,
          .extent = length(bounds_.high - bounds_.low),
          .grid = map().grid,
          .solved = field_.report(),
          .mesh = levels ? mesher_->count({map().values, map().grid, *levels}) : MeshSize{}};
}

MeshSize RenderDataMaker::plan_rough(const IsoLevels& levels, Index triangles, Index wanted) {
  constexpr float kPastLevel = 4;
  const auto shrinks = [&](Index count, double power) {
    return std::pow(static_cast<double>(count) / static_cast<double>(wanted), 1 / power);
  };
  // Detail falls with the stride's square on a smooth surface, and with its cube in a froth.
  for (auto stride = std::max<Index>(2, std::llround(shrinks(triangles, 3)));;) {
    Roughen op{map(), stride, kPastLevel * levels.negative, kPastLevel * levels.positive};
    if (op.grid().points() == 0) return {};
    op.values = rough_values_.resize(op.grid().points());
    device_.apply({op}, op.grid().points());
    const MeshSize size = rough_mesher_->count({op.values, op.grid(), levels});
    if (size.triangles <= wanted) return size;
    stride = std::max(stride + 1, static_cast<Index>(static_cast<double>(stride) * shrinks(size.triangles, 3)));
  }
}

// Water that the surface leaves out lies just where its potential is taken, so it must not colour it.
std::span<const PointCharge> RenderDataMaker::colouring_charges(const SurfaceMaker& surface) {
  const auto has_charge = [&](int atom) { return (*atoms_)[atom].charge != 0; };
  if (structure_->keeps_first_rules || std::ranges::none_of(surface.water(), has_charge))
    return field_.charges().on_device().first(field_.charges().charged_count());
  std::vector<PointCharge> dry = *atoms_;
  for (const int atom : surface.water()) dry[atom].charge = 0;
  return {dry_charges_.upload(dry), dry.size()};
}

void RenderDataMaker::add_surfaces(RenderData& data, const AnalysisRequest& analysis, const FieldTask& task,
                                   const std::optional<Painting>& painting) {
  std::vector<Mask> enclosed = (data.of_other ? analysis.other_enclosure : analysis.enclosure).surfaces;
  if (painting || enclosed.empty()) enclosed = {painting ? painting->enclosed : data.drawn};
  while (surfaces_.size() > enclosed.size()) surfaces_.pop_back();
  while (surfaces_.size() < enclosed.size()) surfaces_.emplace_back(device_);
  const Radii radii = task.potential.has_boundary() && !task.file_map ? field_.radii(task.potential.pb.radii) : nullptr;
  // A mean or a difference is known only on its grid.
  const std::optional<SumTask> sum = shown_ == nullptr ? task.pair_sum() : std::nullopt;
  SurfaceSettings settings = analysis.surface.value();
  if (last_full_ && analysis.allows_rough_surface && !analysis.patch_level) {
    const auto& [full, masks, triangles] = *last_full_;
    data.has_rough_surface = full == settings && masks == enclosed && triangles > analysis.rough_triangles;
    if (data.has_rough_surface) settings.spacing = rough_spacing(settings.spacing, triangles, analysis.rough_triangles);
  }
  for (std::size_t n = 0; n < enclosed.size(); ++n) {
    MeshSize& size = data.surfaces.emplace_back();
    if (enclosed[n] && std::ranges::count(*enclosed[n], true) == 0) continue;  // its layer is for another molecule
    SurfaceMaker& surface = surfaces_[n];
    surface.shape(*structure_, atoms_, enclosed[n], settings, radii);
    if (painting) {
      surface.paint(painting->paint);
      data.surface_scale = painting->scale;
    } else {
      sum ? surface.colour(colouring_charges(surface), sum->potential, sum->method) : surface.colour(map());
    }
    size = surface.size();
    data.surface.vertices += size.vertices;
    data.surface.triangles += size.triangles;
    data.surface_spacing = std::max(data.surface_spacing, surface.spacing());
  }
  if (!data.has_rough_surface) last_full_ = {settings, enclosed, data.surface.triangles};
}

void RenderDataMaker::write_surfaces(const RenderData& data, void* vertices, void* triangles) const {
  auto* next_vertex = static_cast<SurfaceVertex*>(vertices);
  auto* next_triangle = static_cast<Triangle*>(triangles);
  for (std::size_t n = 0; n < data.surfaces.size(); ++n) {
    const MeshSize& size = data.surfaces[n];
    if (size.vertices == 0) continue;
    if (vertices != nullptr) surfaces_[n].vertices().copy_to(std::exchange(next_vertex, next_vertex + size.vertices));
    if (triangles != nullptr)
      surfaces_[n].triangles().copy_to(std::exchange(next_triangle, next_triangle + size.triangles));
  }
}

SurfaceMesh RenderDataMaker::download_surface(const RenderData& data) {
  return read_surface(data, [&](RenderPart part, Index, Index, void* to) {
    write_surfaces(data, part == kSurfaceVerticesPart ? to : nullptr, part == kSurfaceTrianglesPart ? to : nullptr);
  });
}

void RenderDataMaker::add_details(RenderData& data, const AnalysisRequest& analysis, const FieldTask& task,
                                  const std::optional<Painting>& painting) {
  if (analysis.levels && analysis.rough_triangles > 0 && data.mesh.triangles > 2 * analysis.rough_triangles)
    data.rough = plan_rough(*analysis.levels, data.mesh.triangles, analysis.rough_triangles);
  if (analysis.surface && !atoms_->empty()) add_surfaces(data, analysis, task, painting);
  if (const Membrane& membrane = task.potential.pb.membrane;
      task.potential.has_boundary() && !task.file_map && membrane.thickness > 0) {
    const double middle = membrane.centre - field_.charges().origin.z, half = membrane.thickness.value_or(0) / 2;
    data.membrane = {static_cast<float>(middle - half), static_cast<float>(middle + half)};
  }
  if (field_.sliced() != nullptr && shown_ == nullptr) {
    data.sliced = task.sliced;
    data.sliced_range = range_of_slice(task);
  }
  if (analysis.lines > 0) data.lines = lines_.trace(map(), *structure_, *atoms_, analysis.lines);
}

void RenderDataMaker::write(const RenderData& data, const RenderMemory& target) {
  if (target.wait_until_free) target.wait_until_free();
  device_.copy(target.memory[kAtomsPart], field_.charges().on_device().data(), data.bytes()[kAtomsPart]);
  device_.copy(target.memory[kValuesPart], map().values, data.bytes()[kValuesPart]);
  if (data.sliced != Sliced::potential)
    device_.copy(target.memory[kSlicedPart], field_.sliced()->values(), data.bytes()[kSlicedPart]);
  write_mesh(data, target.memory[kVerticesPart], target.memory[kTrianglesPart]);
  if (data.rough && data.rough->triangles > 0)
    rough_mesher_->write(static_cast<MeshVertex*>(target.memory[kRoughVerticesPart]),
                         static_cast<Triangle*>(target.memory[kRoughTrianglesPart]));
  write_surfaces(data, target.memory[kSurfaceVerticesPart], target.memory[kSurfaceTrianglesPart]);
  if (data.lines > 0) lines_.points().copy_to(target.memory[kLinesPart]);
}

void RenderDataMaker::write_mesh(const RenderData& data, void* vertices, void* triangles) {
  if (data.mesh.triangles > 0) mesher_->write(static_cast<MeshVertex*>(vertices), static_cast<Triangle*>(triangles));
}

PartReader RenderDataMaker::keep(const RenderData& data) {
  std::array<std::shared_ptr<void>, kRenderParts> parts;
  RenderMemory target;
  for (int part = 0; part < kRenderParts; ++part)
    target.memory[part] = (parts[part] = device_.allocate(data.bytes()[part])).get();
  write(data, target);
  return [&device = device_, parts](RenderPart part, Index offset, Index bytes, void* to) {
    device.copy(to, static_cast<const char*>(parts[part].get()) + offset, bytes);
  };
}

}  // namespace molvolt
