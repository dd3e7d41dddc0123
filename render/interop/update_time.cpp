#include "render/interop/update_time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <future>

#include "compute/device/instruments.hpp"
#include "compute/field/direct_solver.hpp"
#include "render/headless_context.hpp"
#include "render/interop/display_buffers.hpp"
#include "render/scene_renderer.hpp"

namespace molvolt::lab {
namespace {

constexpr std::array kStages{"upload", "kernel", "meshing", "hand-over", "drawing"};
using Times = std::array<double, kStages.size()>;

// A Way is one setting of the lab's switches for getting a map to OpenGL.
struct Way {
  bool interop, pinned, overlap;
  bool operator==(const Way&) const = default;
  std::string name() const {
    return interop ? "interop" : fmt::format("{}{}", pinned ? "pinned" : "pageable", overlap ? ", overlapped" : "");
  }
};

Route route_for(Devices& devices, const Way& way) {
  if (way.interop || way.pinned) return choose_route(devices.chosen(), way.interop);
  return choose_route(devices.cpu(), false);
}

// Each slab of the map is copied out on a second stream while the next is summed.
void sum_overlapped(DirectSolver& solver, Field& field, const SumTask& task, Instruments& card, float* host) {
  const Grid& grid = task.grid;
  const Index slab =
      ceil_div(grid.shape.x, std::clamp<Index>(grid.points() / task.kernel.variant->saturating_points, 2, 8));
  float* values = field.map().make_room(grid);
  std::future<void> copying;
  for (Index first = 0; first < grid.shape.x; first += slab) {
    const Index planes = std::min(slab, grid.shape.x - first);
    solver.sum_slab(field.charges(), task, first, planes, values + grid.offset(first, 0, 0));
    if (copying.valid()) copying.get();
    const Index at = grid.offset(first, 0, 0);
    copying = std::async(std::launch::async, [&, at, planes] {
      card.copy_aside(host + at, values + at, planes * grid.plane_points() * Index{sizeof(float)});
    });
  }
  copying.get();
}

Times time_way(const Run& run, const Way& way, const Route& route) {
  constexpr glm::ivec2 kSize{1280, 720};
  Device& device = run.devices.chosen();
  RenderDataMaker maker(device, run.structure);
  DisplayBuffers buffers(route);
  SceneRenderer renderer;
  Field& field = maker.field();
  DirectSolver solver(device);
  field.charges().upload(run.charges);
  solver.sum(field.charges(), run.task, field.map(), {[&](double) { return run.report(0), true; }, kProgressSeconds});
  const RenderData data = maker.plan(run.levels);
  const DeviceMemory vertices = device.allocate(data.bytes()[kVerticesPart]);
  const DeviceMemory triangles = device.allocate(data.bytes()[kTrianglesPart]);

  std::array<std::vector<double>, kStages.size()> samples;
  for (const Stopwatch all; samples[0].size() < 3 || (samples[0].size() < 15 && all.seconds() < 1); run.report(0.5)) {
    const RenderMemory target = buffers.open(data.bytes());
    if (target.wait_until_free) target.wait_until_free();
    std::size_t stage = 0;
    const auto time = [&](const auto& work) {
      const Stopwatch watch;
      work();
      samples[stage++].push_back(watch.seconds());
    };
    // Through the host, the mesh is made on the card and copied out with the map.
    const std::array<const void*, kRenderParts> on_card{field.charges().on_device().data(), field.map().values(),
                                                        vertices.get(), triangles.get()};
    const bool in_place = route.interop || !run.devices.has_gpu();
    time([&] { field.charges().upload(run.charges); });
    time([&] {
      if (way.overlap)
        sum_overlapped(solver, field, run.task, *device.instruments(), static_cast<float*>(target.memory[kValuesPart]));
      else
        solver.sum(field.charges(), run.task, field.map(), {});
    });
    time([&] {
      maker.write_mesh(maker.plan(run.levels), in_place ? target.memory[kVerticesPart] : vertices.get(),
                       in_place ? target.memory[kTrianglesPart] : triangles.get());
    });
    const RenderView* view = nullptr;
    time([&] {
      for (int part = 0; part < (in_place ? kVerticesPart : kSurfaceVerticesPart); ++part)
        if (part != kValuesPart || !way.overlap) device.copy(target.memory[part], on_card[part], data.bytes()[part]);
      view = &buffers.show(data);
      view->fill_textures();
      glFinish();
    });
    time([&] {
      renderer.begin({view, 1}, {.camera = Camera::framing(run.task.grid),
                                 .size = kSize,
                                 .antialiased = !gl::renders_in_software(),
                                 .has_light_maps = false});
      renderer.proceed();
      glFinish();
    });
  }
  Times times{};
  std::ranges::transform(samples, times.begin(), median);
  return times;
}

}  // namespace

void time_update(const Run& run) {
  constexpr double kSlowest = 3;  // seconds a map
  if (run.verified_seconds(run.task) > kSlowest)
    throw std::runtime_error("this kernel is too slow for it; choose a faster one, or a coarser grid");
  run.result.kernel = run.task.kernel.variant->name;
  const HeadlessContext context;
  const Switches& asked = run.switches;
  std::vector<Way> ways{{true, false, false}};
  if (run.devices.has_gpu()) {
    const Way chosen{asked.interop, asked.pinned && !asked.interop, asked.overlap && !asked.interop};
    for (const Way& way : {chosen, Way{false, false, false}})
      if (std::ranges::count(ways, way) == 0) ways.push_back(way);
  }

  Chart& chart = run.result.charts.emplace_back(
      Chart{.title = "One update, stage by stage", .x_label = "time (ms)", .y_label = "route to OpenGL"});
  for (const char* stage : kStages) chart.series.push_back({stage, Style::bars});
  run.result.summary =
      "By the wall clock, drawing 1280 × 720 pixels. With overlapping streams, the map's copy counts with the kernel.";
  for (const Way& way : ways) {
    const Route route = route_for(run.devices, way);
    if (way.interop && !route.interop && run.devices.has_gpu()) {
      run.result.summary += fmt::format(" Interop cannot be measured ({}).", route.description);
      continue;
    }
    const Times times = time_way(run, way, route);
    chart.categories.push_back(run.devices.has_gpu() ? way.name() : "from the CPU");
    for (std::size_t stage = 0; stage < times.size(); ++stage) chart.series[stage].x.push_back(1e3 * times[stage]);
  }
}

}  // namespace molvolt::lab
