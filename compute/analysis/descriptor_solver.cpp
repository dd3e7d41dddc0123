#include "compute/analysis/descriptor_solver.hpp"

#include "compute/analysis/cavities.hpp"
#include "compute/analysis/patches.hpp"
#include "compute/analysis/persistence.hpp"
#include "compute/field/atom_errors.hpp"
#include "compute/topology/radii.hpp"

namespace molvolt {

Box box_of_solute(const Structure& structure, const SharedGrid& grid, const Mask& part, const Mask& partner) {
  return Solute(charges_from(grid.origin, structure, structure.positions),
                boundary_radii(structure, grid.task.potential.pb.radii), either(part, partner))
      .box();
}

DescriptorSolver::Answer DescriptorSolver::solve(const Structure& structure, const SharedGrid& grid,
                                                 const DescriptorQuery& query, const Progress& progress) {
  return naming_atoms(structure, [&] { return solve_atoms(structure, grid, query, progress); });
}

DescriptorSolver::Answer DescriptorSolver::solve_atoms(const Structure& structure, const SharedGrid& grid,
                                                       const DescriptorQuery& query, const Progress& progress) {
  const Mask both = either(query.part, query.partner);
  std::vector<PointCharge> atoms = charges_from(grid.origin, structure, structure.positions);
  for (Index i = 0; i < std::ssize(atoms); ++i)
    if (!holds(query.charged, i)) atoms[i].charge = 0;
  const auto radii =
      std::make_shared<const std::vector<float>>(boundary_radii(structure, grid.task.potential.pb.radii));
  const Solute whole(atoms, *radii, both);

  surface_.shape(structure, std::make_shared<const std::vector<PointCharge>>(atoms), both, query.surface, radii);
  std::vector<SurfaceVertex> vertices = surface_.vertices().download();
  PbQuery wanted;
  wanted.points.reserve(vertices.size() + query.points.size());
  for (const SurfaceVertex& vertex : vertices)
    wanted.points.push_back(vertex.outside(static_cast<float>(query.surface.offset)).as<double>());
  wanted.points.insert(wanted.points.end(), query.points.begin(), query.points.end());
  const PbResponse response = solver_.respond(whole, grid, std::move(wanted), part_of(progress, 0, 0.6))[0];
  for (std::size_t v = 0; v < vertices.size(); ++v) vertices[v].potential = static_cast<float>(response.at_points[v]);

  std::vector<Triangle> triangles = surface_.triangles().download();
  if (grid.task.potential.pb.fills_cavities) triangles = without_cavities(vertices, triangles);
  Answer answer{.at_points = {response.at_points.begin() + std::ssize(vertices), response.at_points.end()}};
  const std::vector<double> areas = vertex_areas(vertices, triangles);
  for (std::size_t v = 0; v < vertices.size(); ++v) answer.area += holds(query.over, vertices[v].atom) ? areas[v] : 0;
  Descriptors& found = answer.descriptors = {.solvation = energy_of(whole, response),
                                             .net_charge = total_charge(whole.atoms),
                                             .dipole = centred_dipole(whole.atoms).value_or(CentredDipole{}).debye,
                                             .surface = sum_surface(vertices, areas, query.patch_level, query.over)};
  if (!query.part) return answer;
  const Solute first(atoms, *radii, query.part), second(atoms, *radii, query.partner);
  if (first.size() == 0 || second.size() == 0) throw AtomError("one of the two sides has no charges and no radii");
  found.binding = found.solvation - energy_of(first, solver_.alone(first, grid, part_of(progress, 0.6, 0.8))) -
                  energy_of(second, solver_.alone(second, grid, part_of(progress, 0.8, 1)));
  const std::vector<double> coulomb = solver_.coulomb_at(second, first, grid.task);
  for (int i = 0; i < first.size(); ++i) found.binding += first.atoms[i].charge * coulomb[i];
  return answer;
}

}  // namespace molvolt
