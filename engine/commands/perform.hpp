#pragma once

#include <functional>

#include "engine/commands/call.hpp"

// Each of these carries out a command on the entry that an engine has open, and writes the files that the call names.
namespace molvolt {

WrittenMap perform_map(Engine& engine, const Call& call);
AverageResult perform_average(Engine& engine, const Call& call);
SurfaceResult perform_surface(Engine& engine, const Call& call);
LinesResult perform_lines(Engine& engine, const Call& call);
HistogramResult perform_histogram(Engine& engine, const Call& call);
ComparisonResult perform_compare(Engine& engine, const Call& call);
IonsResult perform_ions(Engine& engine, const Call& call);
SolvationResult perform_solvation(Engine& engine, const Call& call);
BindingResult perform_binding(Engine& engine, const Call& call);
VariantsResult perform_scan(Engine& engine, const Call& call);
PkaResult perform_pka(Engine& engine, const Call& call);
StructureResult perform_prepare(Engine& engine, const Call& call);
TuneResult perform_tune(Engine& engine, const Call& call);
LabResult perform_lab(Engine& engine, const Call& call,
                      const std::function<void(const char* name, const lab::Result&)>& listener = {});

// What render writes without OpenGL: a web page, a script, a scene or meshes.
PictureResult perform_undrawn_render(Engine& engine, const Call& call);

ProbeSites probe_sites_of(const Call& call);  // with the points of its file

}  // namespace molvolt
