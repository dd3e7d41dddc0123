// The experiment on the Poisson–Boltzmann solver: how four ways to iterate converge, and what its kernels move.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "compute/bench/experiments.hpp"
#include "compute/core/text.hpp"
#include "compute/device/instruments.hpp"
#include "compute/field/field.hpp"
#include "compute/field/pb_solver.hpp"

namespace molvolt::lab {
namespace {

constexpr int kIterationsShown = 24;
constexpr double kLeastResidual = 1e-6;  // single precision ends soon after

// The map on screen if that is of the pb model, and else its grid with that model's defaults. Either way it is linear.
FieldTask solver_task(FieldTask task) {
  if (!task.potential.has_boundary()) task = {task.grid, {.model = Model::pb}};
  task.potential.pb.nonlinear = false;
  return task;
}

Series residuals_of(const char* name, Scheme scheme, PbSystem& system, int sweeps) {
  Multigrid& multigrid = system.multigrid();
  const double first = multigrid.iterate(system.medium().regions, sweeps, Scheme::none).residual;
  Series series{name};
  series.add(0, 1);
  while (std::ssize(series.x) <= kIterationsShown && series.y.back() > kLeastResidual)
    series.add(series.x.back() + 1,
               std::sqrt(multigrid.iterate(system.medium().regions, sweeps, scheme).residual / first));
  return series;
}

// Each kernel on the finest level, with the bytes that it must read and write for a node if every array goes by once.
Chart time_kernels(const Run& run, PbKernels& kernels, PbSystem& system) {
  constexpr int kRepeats = 8;
  Device& device = run.devices.chosen();
  Multigrid& multigrid = system.multigrid();
  const PbLevel& level = multigrid.finest();
  const LevelPair& pair = multigrid.pairs().at(0);
  Chart chart{"Memory traffic of each kernel", "GB/s", "", false, false, {}, {{"kernel", Style::bars}}};
  const auto time = [&](const char* name, double bytes, const std::function<void()>& work) {
    work();
    const double seconds = device.timed([&] {
      for (int n = 0; n < kRepeats; ++n) work();
    });
    chart.categories.emplace_back(name);
    chart.series[0].x.push_back(1e-9 * kRepeats * bytes * static_cast<double>(level.size()) / seconds);
  };
  time("red-black pass", 2 * 20, [&] { kernels.relax(level, {Colour::red, 2, false}); });
  time("restriction", 16.5, [&] { kernels.restrict_residual(pair); });
  time("prolongation", 8.5, [&] { kernels.add_correction(pair); });
  time("gradient step", 8 + 12 + 16 + 25, [&] { multigrid.iterate(system.medium().regions, 0, Scheme::none); });

  if (Instruments* instruments = device.instruments()) {
    chart.series.push_back({"the card's limit", Style::bars, std::vector<double>(chart.categories.size())});
    chart.categories.emplace_back("memory");
    chart.series[0].x.push_back(0);
    chart.series[1].x.push_back(1e-9 * instruments->measure_roofs().memory);
    run.result.summary += " A kernel that passes the memory's rate is fed by the caches.";
  }
  return chart;
}

}  // namespace

void study_solver(const Run& run) {
  constexpr std::array<std::pair<const char*, Scheme>, 4> kSchemes{{{"multigrid CG", Scheme::conjugate_gradients},
                                                                    {"multigrid", Scheme::multigrid},
                                                                    {"red-black", Scheme::red_black},
                                                                    {"Jacobi", Scheme::jacobi}}};
  Device& device = run.devices.chosen();
  const FieldTask task = solver_task(run.field);
  std::vector<PointCharge> atoms(run.charges.begin(), run.charges.end());
  for (std::size_t i = 0; i < atoms.size(); ++i)
    if (run.structure->atoms[i].is_solvent) atoms[i].charge = 0;
  Field field(device, *run.structure, atoms);
  field.radii(task.potential.pb.radii);
  PbSolver solver(device);
  run.result.job =
      fmt::format("{}, {}, {}", title_of(*run.structure), counted(std::ssize(atoms), "atom"), describe(task.potential));

  run.result.charts = {{"Residual by iteration", "iteration", "share of the first residual", false, true}};
  std::vector<Series>& lines = run.result.charts[0].series;
  for (const auto& [name, scheme] : kSchemes) {
    lines.push_back(residuals_of(name, scheme, solver.assemble(field.charges(), task), task.pb_launch.sweeps));
    run.report(static_cast<double>(lines.size()) / (kSchemes.size() + 1));
  }
  PbSystem& system = solver.assemble(field.charges(), task);
  const Vec3<int>& shape = system.medium().grid.shape;
  run.result.summary = fmt::format(
      "On {} × {} × {} nodes, conjugate gradients with a multigrid cycle bring the residual to {:.0e} in {:g} "
      "iterations; "
      "Jacobi's method is at {:.2g} after {:g}. Its updates travel one node at a time, and a cycle's cross the grid.",
      shape.x, shape.y, shape.z, lines.front().y.back(), lines.front().x.back(), lines.back().y.back(),
      lines.back().x.back());
  run.result.charts.push_back(time_kernels(run, solver.kernels(), system));
}

}  // namespace molvolt::lab
