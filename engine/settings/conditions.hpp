#pragma once

#include "engine/settings/defaults.hpp"
#include "engine/settings/parameter.hpp"

// These are the conditions under which parameters apply, each with the reason that is given if it does not hold.
namespace molvolt::when {

inline bool has_salt(const Request& request) {
  const ComparisonSettings& comparison = request.settings.comparison;
  return info(request.settings.field.potential.model).has_salt ||
         (comparison.with == Compared::model && info(comparison.model).has_salt);
}

// The test may look at the job's `request` and at its `work`.
#define MOLVOLT_CONDITION(test, otherwise)                                                                       \
  Condition {                                                                                                    \
    []([[maybe_unused]] const Request& request, [[maybe_unused]] const Workload& work) -> bool { return test; }, \
        otherwise                                                                                                \
  }

inline constexpr Condition kAtoms = MOLVOLT_CONDITION(work.has_atoms, "there are no atoms from a file");
inline constexpr Condition kPrepared = MOLVOLT_CONDITION(work.is_prepared, "nothing is prepared");
inline constexpr Condition kMapRead = MOLVOLT_CONDITION(work.has_map, "no map from a file is used");
inline constexpr Condition kFramePicked =
    MOLVOLT_CONDITION(work.picks_frame, "the result is of all frames, or of a map from a file");
inline constexpr Condition kBox = MOLVOLT_CONDITION(work.has_box, "there is no periodic box");
inline constexpr Condition kSolvent = MOLVOLT_CONDITION(work.has_solvent, "there is no box of water");

inline constexpr Condition kDevice = MOLVOLT_CONDITION(work.uses_device, "nothing is computed");
inline constexpr Condition kGpu = MOLVOLT_CONDITION(work.has_gpu, "no GPU is used");
inline constexpr Condition kShared = MOLVOLT_CONDITION(work.shares_work, "one device does all the work");

inline constexpr Condition kField = MOLVOLT_CONDITION(work.computes_field, "no field is computed");
inline constexpr Condition kNoFileMap =
    MOLVOLT_CONDITION(!request.settings.field.shows_file_map, "the file's map is used as it is");
inline constexpr Condition kSalt = MOLVOLT_CONDITION(has_salt(request), "the model has no salt");
inline constexpr Condition kTemperature =
    MOLVOLT_CONDITION((work.computes_field && !request.settings.field.shows_file_map && has_salt(request)) ||
                          work.states_temperature || work.has_colours || work.makes_surface ||
                          (work.reports_potential && request.settings.field.potential.unit == Unit::kt_per_e),
                      "the model has no salt, and nothing is given in kT/e");
inline constexpr Condition kPb = MOLVOLT_CONDITION(request.settings.has_boundary(), "the model is not pb");
inline constexpr Condition kPbSalt = MOLVOLT_CONDITION(
    request.settings.field.potential.ionic_strength() > 0 || !request.settings.field.potential.pb.ions.empty(),
    "there is no salt");
inline constexpr Condition kMembrane =
    MOLVOLT_CONDITION(request.settings.field.potential.pb.membrane.thickness.value_or(work.has_membrane ? 1 : 0) > 0,
                      "there is no membrane");
inline constexpr Condition kMediumSliced =
    MOLVOLT_CONDITION(can_slice_medium(request.settings), "the map is not one solve of the pb model");
inline constexpr Condition kPotential = MOLVOLT_CONDITION(work.reports_potential, "no potential is reported");
inline constexpr Condition kPairSum =
    MOLVOLT_CONDITION(info(request.settings.field.potential.model).law && request.settings.field.summed != Summed::box,
                      "the map is no direct or multilevel sum");
inline constexpr Condition kAnySum = MOLVOLT_CONDITION(work.fills_grid || work.makes_surface, "no map is summed");
// These three hold for the pb model too, whose iteration has an accuracy.
inline constexpr Condition kPairSumOrPb =
    MOLVOLT_CONDITION(request.settings.has_boundary() || kPairSum.holds(request, work), kPairSum.otherwise);
inline constexpr Condition kAnySumOrPb =
    MOLVOLT_CONDITION(request.settings.has_boundary() || kAnySum.holds(request, work), kAnySum.otherwise);
inline constexpr Condition kMultilevelOrPb = MOLVOLT_CONDITION(
    request.settings.has_boundary() || request.settings.field.method.method != Method::direct, "the sum is direct");
inline constexpr Condition kChoiceOfSum =
    MOLVOLT_CONDITION(work.fills_grid || work.has_many_atoms || work.has_further_entries || work.keeps_settings ||
                          request.settings.has_boundary() || request.settings.field.method.method == Method::direct,
                      "the surface of so few atoms is summed directly");
inline constexpr Condition kNoBoxInKernel =
    MOLVOLT_CONDITION(request.settings.field.summed != Summed::box || work.kernel == nullptr || work.keeps_settings,
                      "the kernels are timed on the atoms alone, with no images");
inline constexpr Condition kKernel = MOLVOLT_CONDITION(work.kernel != nullptr, "no kernel of the direct sum runs");
inline constexpr Condition kGrid =
    MOLVOLT_CONDITION(work.lays_grid, "no grid is needed, or it is that of the file's map");
inline constexpr Condition kNoShape =
    MOLVOLT_CONDITION(!request.settings.field.grid.shape, "the grid's shape is fixed");
inline constexpr Condition kNoOrigin =
    MOLVOLT_CONDITION(!request.settings.field.grid.origin, "the grid's origin is fixed");

inline constexpr Condition kForces = MOLVOLT_CONDITION(work.computes_forces, "no forces are computed");
inline constexpr Condition kSteps = MOLVOLT_CONDITION(work.takes_steps, "no dynamics is run");
inline constexpr Condition kRecorded =
    MOLVOLT_CONDITION(work.records_steps, "no log, trajectory or film of a run is written");
inline constexpr Condition kObc2 =
    MOLVOLT_CONDITION(request.settings.motion.dynamics.solvent == Solvent::obc2, "the solvent is not obc2");
inline constexpr Condition kPme =
    MOLVOLT_CONDITION(request.settings.motion.dynamics.solvent == Solvent::pme, "the solvent is not pme");
inline constexpr Condition kThermostat =
    MOLVOLT_CONDITION(request.settings.motion.dynamics.thermostat != Thermostat::none, "there is no thermostat");
inline constexpr Condition kHeated = MOLVOLT_CONDITION(kThermostat.holds(request, work) || !work.keeps_velocities,
                                                       "there is no thermostat, and the velocities are the file's");

inline constexpr Condition kPicture = MOLVOLT_CONDITION(work.has_picture, "no picture is drawn");
inline constexpr Condition kOwnPicture = MOLVOLT_CONDITION(!work.is_shared_file, "another program draws the picture");
inline constexpr Condition kMp4 = MOLVOLT_CONDITION(work.writes_mp4, "no .mp4 file is written");
inline constexpr Condition kNoLayers = MOLVOLT_CONDITION(!work.has_own_layers, "each layer has its own");
inline constexpr Condition kFurtherEntries =
    MOLVOLT_CONDITION(work.has_further_entries, "there is one molecule; --add adds another");
inline constexpr Condition kFetched =
    MOLVOLT_CONDITION(work.is_fetched || work.keeps_settings, "no entry is named by its code");
inline constexpr Condition kAnyColours = MOLVOLT_CONDITION(work.has_colours || work.draws_atoms, "nothing is coloured");
inline constexpr Condition kColours = MOLVOLT_CONDITION(work.has_colours, "nothing is coloured by the potential");
inline constexpr Condition kSurface =
    MOLVOLT_CONDITION(work.makes_surface, "there is no molecular surface; --show surface adds it");
inline constexpr Condition kSurfaceOrPb = MOLVOLT_CONDITION(
    work.makes_surface || (work.computes_field && request.settings.has_boundary()), kSurface.otherwise);
inline constexpr Condition kLines =
    MOLVOLT_CONDITION(work.traces_lines, "there are no field lines; --show lines adds them");
inline constexpr Condition kAtomsShown = MOLVOLT_CONDITION(
    work.keeps_settings ||
        (work.has_picture && (request.settings.picture.look.atoms || request.settings.picture.look.cartoon)),
    "--show does not name atoms");
inline constexpr Condition kAtomsColoured =
    MOLVOLT_CONDITION(work.keeps_settings || (work.has_picture && request.settings.picture.look.atoms) ||
                          request.settings.picture.look.cartoon,
                      "neither atoms nor a cartoon are drawn");
inline constexpr Condition kSlice =
    MOLVOLT_CONDITION(work.keeps_settings || request.settings.picture.look.slice || request.settings.picture.look.clip,
                      "there is no slice");
inline constexpr Condition kComparison =
    MOLVOLT_CONDITION(work.has_counterpart && (work.has_colours || work.draws_atoms), "no comparison is drawn");
inline constexpr Condition kSuperposed = MOLVOLT_CONDITION(
    work.keeps_settings || work.superposes || request.settings.comparison.with == Compared::structure ||
        (work.has_further_entries && work.has_picture) ||
        (request.settings.field.statistic != Statistic::none && request.settings.field.summed != Summed::box),
    "nothing is superposed");
inline constexpr Condition kChargesCount =
    MOLVOLT_CONDITION(!request.settings.field.shows_file_map || work.traces_lines ||
                          (work.has_picture && request.settings.picture.look.dipole),
                      "the file's map is used as it is");
inline constexpr Condition kAtomsDrawn =
    MOLVOLT_CONDITION(work.has_atoms && work.draws_atoms, "no atoms, cartoon or surface are drawn");
inline constexpr Condition kColourRange = MOLVOLT_CONDITION(
    work.has_colours && (work.has_picture || work.makes_surface), "nothing is coloured by the potential");
inline constexpr Condition kProbeOnAtom =
    MOLVOLT_CONDITION(work.probes_atoms, "no probe on an atom or a bond is summed from the charges");
inline constexpr Condition kBinding =
    MOLVOLT_CONDITION(work.computes_binding || work.keeps_settings || request.settings.picture.look.complementarity,
                      "no binding energy is computed; --complementarity shows one");
inline constexpr Condition kPart = MOLVOLT_CONDITION(!request.settings.selections.part.empty(), "there is no --part");
inline constexpr Condition kNotForForces =
    MOLVOLT_CONDITION(!work.computes_forces || work.computes_field, "forces are of the most likely states");
inline constexpr Condition kTunesSum =
    MOLVOLT_CONDITION(!request.bench.tunes_step, "every setting of a step is tried anyway");

// After kKernel.
template <int LaunchSettings::* field>
inline constexpr Condition kTunable =
    MOLVOLT_CONDITION(work.kernel->defaults.*field != 0, "the kernel has no such setting");

#undef MOLVOLT_CONDITION

}  // namespace molvolt::when
