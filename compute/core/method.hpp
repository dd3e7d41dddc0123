#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "compute/core/choice.hpp"
#include "compute/core/pb_settings.hpp"

namespace molvolt {

enum class Method : std::uint8_t { automatic, direct, multilevel };

inline constexpr std::array<Choice<Method>, 3> kMethods{{
    {Method::automatic, "auto", "Whichever of the two is faster for this job."},
    {Method::direct, "direct", "Every atom at every point. The cost is atoms × points."},
    {Method::multilevel, "multilevel", "Near atoms directly, and the rest on nested lattices: atoms + points."},
}};

constexpr const char* name_of(Method method) { return kMethods[static_cast<int>(method)].name; }

constexpr double kFinestAccuracy = 1e-7, kRoughestAccuracy = 0.1;

struct MethodSettings {
  Method method = Method::direct;
  double accuracy = 2e-4;  // the relative L2 error that multilevel summation, or an iteration, may leave
  bool operator==(const MethodSettings&) const = default;
};

// A SumPlan says how a pair law is summed: by one of multilevel summation's grades (physics/splitting.hpp), counted
// from the roughest, or by the direct sum, which comes after the finest.
struct SumPlan {
  static constexpr int kDirect = 4;
  int grade = kDirect;

  Method method() const { return grade == kDirect ? Method::direct : Method::multilevel; }
};

// A SolveReport says how a map came about. A solver returns one with each map.
struct SolveReport {
  std::optional<Method> method;  // if the map is a direct or a multilevel sum
  SumPlan plan;                  // meaningful only if there is a method
  std::optional<double> error;   // relative, if it was measured
  int iterations = 0;            // if the solver iterates
  double seconds = 0;            // on the device's clock, without any check of the error
  std::optional<PbReport> pb;

  // Of several solves, a report has the sums of the iterations and the seconds, and the grid of the largest.
  void add(const SolveReport& more) {
    iterations += more.iterations;
    seconds += more.seconds;
    if (!more.pb) return;
    const double strongest = std::max(more.pb->strongest_in_salt, pb.value_or(PbReport{}).strongest_in_salt);
    if (!pb || more.pb->nodes >= pb->nodes) pb = more.pb;
    pb.value().strongest_in_salt = strongest;
  }
};

// A SolvationEnergy is the electrostatic free energy of taking a molecule from its own dielectric into the solvent.
struct SolvationEnergy {
  std::vector<double> of_atoms;  // half of each charge, times the reaction potential there
  double of_salt = 0;            // what the nonlinear equation adds
  double coulomb = 0;            // no part of it: the charges' energy with each other, in the inner dielectric
  SolveReport report;

  double total() const { return std::accumulate(of_atoms.begin(), of_atoms.end(), of_salt); }
};

}  // namespace molvolt
