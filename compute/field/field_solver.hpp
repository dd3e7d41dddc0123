#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "compute/core/probe.hpp"
#include "compute/core/progress.hpp"
#include "compute/field/charge_set.hpp"
#include "compute/field/device_map.hpp"
#include "compute/field/field_task.hpp"
#include "compute/field/map_reader.hpp"

namespace molvolt {

// Pacing tells a solver how often to report its progress. By default it never does, and works in one piece.
struct Pacing {
  Progress progress = ignore_progress;
  double piece_seconds = INFINITY;  // a good time between two reports
  // Set it where the atoms have moved little since the last solve. A solver may then start from that one's result, so
  // the last digits depend on what came before.
  bool follows_last = false;

  bool is_watched() const { return std::isfinite(piece_seconds); }
};

// The grid points that make a short piece of work, for a solver that paces itself by size and not by time.
inline Index points_in_piece(const Device& device) { return device.backend() == Backend::cpu ? 1 << 21 : 1 << 23; }

[[noreturn]] void throw_no_solvation(Model model);

// A field solver turns charges into a map on one device. It may keep what it learns from one solve for the next. Only
// `solve` must be written; if that reports its progress, cancelling and the window's coarse preview work too.
class FieldSolver {
 public:
  explicit FieldSolver(Device& device) : device_(device) {}
  virtual ~FieldSolver() = default;

  // Fills the map, on the task's grid. Gives nothing if the progress says to stop; the map is then of no use.
  virtual std::optional<SolveReport> solve(const ChargeSet& charges, const FieldTask& task, DeviceMap& map,
                                           const Pacing& pacing) = 0;

  // The potential and the field at points in the charges' frame. A solver with no pair law has solved this task into
  // the map before, and by default interpolates in it, with a potential of NaN outside.
  virtual std::vector<Reading> read(const ChargeSet& charges, const FieldTask& task, const DeviceMap& map,
                                    std::span<const Vec3d> points);

  // For a model with a dielectric boundary. It needs no map, and takes only its spacing and extent from the task's
  // grid. Gives nothing if the progress says to stop.
  virtual std::optional<SolvationEnergy> solvation(const ChargeSet& charges, const FieldTask& task,
                                                   const Pacing& pacing);
  // What the last task wanted on its slice in place of the potential, on the map's grid. Null if nothing.
  virtual const DeviceMap* sliced() const { return nullptr; }

  // A quicker stand-in for a slow task, with points `factor` times as far apart.
  virtual FieldTask preview_of(FieldTask task, double factor) const;

  // These two are for a solver that chooses among methods. The first says which it would try. The second makes the
  // choice final, with as much of a solve as that takes, so that later charges are all treated alike.
  virtual std::optional<Method> expected_method(const ChargeSet& /*charges*/, const FieldTask& /*task*/) {
    return std::nullopt;
  }
  virtual std::optional<Method> settle_method(const ChargeSet& charges, const FieldTask& task, DeviceMap& /*map*/) {
    return expected_method(charges, task);
  }

 protected:
  Device& device_;

 private:
  MapReader map_reader_{device_};
};

}  // namespace molvolt
