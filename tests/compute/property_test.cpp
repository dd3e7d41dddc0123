#include "tests/property.hpp"

#include <fmt/format.h>

#include <sstream>

#include "compute/bench/standalone_sum.hpp"
#include "compute/core/elements.hpp"
#include "compute/dynamics/simulation.hpp"
#include "compute/io/file_set.hpp"
#include "compute/io/formats.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

Structure any_structure() {
  constexpr std::array kNames{"N", "CA", "O5'", "HD21", "SG", "OXT", "H"};
  constexpr std::array kResidues{"ALA", "DG", "HOH", "U"};
  Structure structure{.frame_count = 1, .has_charges = true};
  const double size = std::pow(3.0, any_from(0, 6));
  for (int residue = 0, count = any_from(1, 12), number = any_from(-20, 9900); residue < count; ++residue) {
    structure.residues.push_back(
        {kResidues.at(any_from(0, 3)), std::string(any_from(0, 1), 'A'), std::to_string(number + residue)});
    for (int atom = any_from(0, 6); atom < 7; ++atom) {
      structure.atoms.push_back({.name = kNames.at(atom),
                                 .residue = residue,
                                 .element = element_of_symbol(std::string(kNames.at(atom), 1)),
                                 .charge = any_within(2),
                                 .radius = 1.5 + any_within(1)});
      structure.positions.push_back(any_vector(size));
    }
  }
  return structure;
}

Grid any_grid(int most) {
  return {{any_from(1, most), any_from(1, most), any_from(1, most)}, any_vector(9), Vec3d{1, 1, 1} + any_vector(0.7)};
}

void require_near(std::span<const Vec3d> got, std::span<const Vec3d> wanted, double tolerance) {
  RC_ASSERT(got.size() == wanted.size());
  for (std::size_t i = 0; i < got.size(); ++i) RC_ASSERT(length(got[i] - wanted[i]) < tolerance);
}

TEST(AnyStructure, IsReadAsItWasWritten) {
  for (const Format& format : formats()) {
    if (format.write_structure == nullptr) continue;
    SCOPED_TRACE(format.name);
    expect_always([&] {
      Structure written = any_structure();
      for (Residue& residue : written.residues)
        if (residue.chain.empty() && format.extensions[0] == ".cif") residue.chain = "B";  // mmCIF must have one
      std::ostringstream out;
      format.write_structure(out, written);
      const auto path = scratch_file("any" + format.extensions[0], out.str());
      const Structure read =
          format.read_structure != nullptr ? format.read_structure(path) : format.read_coordinates(path, written);
      require_near(read.positions, written.positions, 1e-3);  // three decimals
      for (std::size_t i = 0; i < read.atoms.size(); ++i) {
        RC_ASSERT(describe_atom(read, i) == describe_atom(written, i));
        if (!read.has_charges) continue;
        RC_ASSERT(std::abs(read.atoms[i].charge - written.atoms[i].charge) < 1e-4);
        RC_ASSERT(std::abs(read.atoms[i].radius - written.atoms[i].radius) < 1e-4);
      }
    });
  }
}

TEST(AnyTrajectory, IsReadAsItWasWritten) {
  for (const Format& format : formats()) {
    if (format.append_frame == nullptr) continue;
    SCOPED_TRACE(format.name);
    expect_always([&] {
      const Structure topology = any_structure();
      std::vector frames(any_from(1, 3), topology.positions);
      std::stringstream out;
      for (Index n = 0; n < std::ssize(frames); ++n) {
        // Near atoms follow each other, as in water, which XTC packs in runs.
        for (std::size_t i = 1; i < frames[n].size(); ++i)
          if (any_from(0, 3) > 0) frames[n][i] = frames[n][i - 1] + any_vector(1);
        format.append_frame(out, frames[n], {n, 10, 0.002});
      }
      const Structure read = format.read_coordinates(scratch_file("any" + format.extensions[0], out.str()), topology);
      RC_ASSERT(read.frame_count == std::ssize(frames));
      for (Index n = 0; n < read.frame_count; ++n) require_near(positions_in(read, n), frames[n], 0.01);  // XTC's step
    });
  }
}

TEST(AnyMap, IsReadAsItWasWritten) {
  for (const Format& format : formats()) {
    if (format.map_writer == nullptr) continue;
    SCOPED_TRACE(format.name);
    expect_always([&] {
      Map written{any_grid(7), {}, "vacuum", kUnits.at(any_from(0, kUnits.size() - 1)).value};
      for (Index at = 0; at < written.grid.points(); ++at)
        written.values.push_back(static_cast<float>(any_within(std::pow(10, any_from(-6, 6)))));
      std::ostringstream out;
      write_map(out, *format.map_writer, written, any_structure(), [](double) { return true; });
      Structure atoms;
      const Map read = read_map(scratch_file("any" + format.extensions[0], out.str()), std::nullopt, atoms);
      RC_ASSERT(read.grid.shape == written.grid.shape);
      require_near(std::array{read.grid.origin, read.grid.spacing},
                   std::array{written.grid.origin, written.grid.spacing}, 1e-5);
      for (std::size_t at = 0; at < read.values.size(); ++at)  // text has six digits
        RC_ASSERT(std::abs(read.values[at] - written.values[at]) <= 1e-5 * std::abs(written.values[at]));
    });
  }
}

class AnySum : public OnEachDevice {
 protected:
  struct Case {
    std::vector<PointCharge> charges;
    SumTask task;
  };

  Case any_case(Method method) {
    Case made{{},
              {any_grid(14),
               pair_potential_for({.model = models().at(any_from(0, 2)).value}).value(),
               with_defaults(device().fastest_kernel()),
               {method}}};
    for (int count = any_from(1, 150); count > 0; --count)
      made.charges.push_back(point_charge(any_vector(15), any_within(1)));
    return made;
  }

  std::vector<float> map_of(const Case& job) {
    StandaloneSum sum(device(), job.charges);
    sum.sum_at_once(job.task);
    return sum.map.download();
  }

  // As a share of what the charges would give if they did not cancel, at points that are not on an atom.
  static void require_same(const Case& job, std::span<const float> a, std::span<const float> b) {
    std::vector<PointCharge> sizes = job.charges;
    for (PointCharge& atom : sizes) atom.charge = std::abs(atom.charge);
    double difference = 0;
    double size = 0;
    for (Index at = 0; at < job.task.grid.points(); ++at) {
      const Vec3d point = job.task.grid.point(at);
      if (std::ranges::any_of(
              sizes, [&](const auto& atom) { return length(point - atom.position().template as<double>()) < 1; }))
        continue;
      difference += std::pow(a[at] - b[at], 2);
      size += std::pow(plain_potential(sizes, point, model_with(job.task.potential.law)), 2);
    }
    // Single precision; or the accuracy, for each of the maps.
    RC_ASSERT(std::sqrt(difference) <= (job.task.method.method == Method::direct ? 1e-5 : 6e-4) * std::sqrt(size));
  }

  static Method any_method() { return any_from(0, 3) == 0 ? Method::multilevel : Method::direct; }
};
ON_EACH_DEVICE(AnySum);

TEST_P(AnySum, IsLinearInTheCharges) {
  expect_always([&] {
    const Case whole = any_case(any_method());
    Case first = whole;
    Case rest = whole;
    const auto factor = static_cast<float>(1.5 + any_within(1));
    for (std::size_t i = 0; i < whole.charges.size(); ++i) {
      first.charges[i].charge *= static_cast<float>(any_within(1));
      rest.charges[i].charge = (whole.charges[i].charge - first.charges[i].charge) / factor;
    }
    std::vector<float> combined = map_of(first);
    std::ranges::transform(combined, map_of(rest), combined.begin(), [&](float a, float b) { return a + factor * b; });
    require_same(whole, combined, map_of(whole));
  });
}

TEST_P(AnySum, IsUnchangedByTranslation) {
  expect_always([&] {
    const Case here = any_case(any_method());
    Case there = here;
    const Vec3d shift = any_vector(20);
    for (PointCharge& atom : there.charges) atom = point_charge(atom.position().as<double>() + shift, atom.charge);
    there.task.grid.origin += shift;
    require_same(here, map_of(here), map_of(there));
  });
}

TEST_P(AnySum, IsTheSameAtAnyLaunchSetting) {
  for (const KernelVariant& kernel : device().kernels()) {
    SCOPED_TRACE(kernel.name);
    expect_always([&] {
      const Case usual = any_case(Method::direct);
      Case other = usual;
      other.task.kernel = with_defaults(kernel);
      for (const Tunable& tunable : kernel.tunables)
        other.task.kernel.launch.*tunable.field =
            tunable.choices.at(any_from(0, static_cast<int>(tunable.choices.size()) - 1));
      RC_PRE(!other.task.kernel.obstacle(other.task.potential.law));
      require_same(usual, map_of(usual), map_of(other));
    });
  }
}

class AnyPose : public OnEachDevice {};
ON_EACH_DEVICE(AnyPose);

TEST_P(AnyPose, HasForcesThatAreTheEnergysGradient) {
  const Molecule peptide =
      open_document({.files = {"tests/data/cmap.prmtop.gz", "tests/data/cmap.rst7.gz"}}).molecule();
  expect_always([&] {
    constexpr double kStep = 2e-3;  // Å; a smaller one would drown in single precision's rounding
    const DynamicsSettings settings{.solvent = any_from(0, 1) == 0 ? Solvent::vacuum : Solvent::obc2};
    Structure posed = *peptide;
    std::vector<Vec3d> direction;
    for (Vec3d& position : posed.positions) {
      position += any_vector(0.1);
      direction.push_back(any_vector(1));
    }
    const auto energy_at = [&](double step) {
      Structure moved = posed;
      for (std::size_t i = 0; i < direction.size(); ++i) moved.positions[i] += direction[i] * step;
      return evaluate_forces(device(), moved, settings).energy.total();
    };
    const Forces forces = evaluate_forces(device(), posed, settings);
    double work = 0;
    double size = 0;
    for (std::size_t i = 0; i < direction.size(); ++i) {
      work += dot(forces.on_atoms[i], direction[i]);
      size += length(forces.on_atoms[i]);
    }
    RC_ASSERT(std::abs((energy_at(-kStep) - energy_at(kStep)) / (2 * kStep) - work) < 1e-4 * size);
  });
}

}  // namespace
}  // namespace molvolt
