#pragma once

#include <span>

#include "compute/io/json.hpp"
#include "engine/operations/results.hpp"

// Each result as its command prints it with --json. These keys are a promise; docs/commands.md lists them.
namespace molvolt {

std::string key_of(const Table::Column& column);
Json json_of(const Table& table);  // a list of objects, with those keys

Json json_of(const FileSummary& summary);
Json preparation_json(const Structure& prepared);
Json methods_json(const TextResult& methods);
Json json_of(const PictureResult& result, const std::filesystem::path& picture);
Json json_of(const WrittenMap& map);
Json json_of(const KeptMap& map);
Json json_of(const AverageResult& result);
Json json_of(const SurfaceResult& result);
Json json_of(const LinesResult& result);
Json json_of(const HistogramResult& result);
Json json_of(const ComparisonResult& result);
Json json_of(const IonsResult& result);
Json json_of(const SolvationResult& result);
Json json_of(const BindingResult& result);
Json json_of(const VariantsResult& result);
Json json_of(const BatchResult& result);
Json json_of(const PkaResult& result);
Json json_of(const ApbsResult& result);  // for the library; the command prints as APBS does
Json json_of(const EnergyResult& result);
Json json_of(const RunResult& result);
Json json_of(const BenchReport& report);
Json json_of(const TuneResult& result);
Json json_of(const LabResult& result);
Json json_of(std::span<const Diagnosis> diagnoses);

double rounded_charge(double charge);  // to four decimals, and never -0

}  // namespace molvolt
