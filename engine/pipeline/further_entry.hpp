#pragma once

#include "engine/pipeline/analysis_pipeline.hpp"

namespace molvolt {

constexpr int kMostFurtherEntries = 7;  // that a picture shows with the first

// A FurtherEntry is what a picture wants of a molecule or a map beside its first. It has a field of its own, and keeps
// to its first frame.
struct FurtherEntry {
  Index entry;
  Transform placement;  // as in RenderData
  std::shared_ptr<const Structure> structure;
  FieldTask task;
  AnalysisRequest analysis;
  bool operator==(const FurtherEntry&) const = default;

  // The pipeline must be of its structure. Throws Cancelled if told to give up.
  RenderData compute(AnalysisPipeline& pipeline, const Progress& progress) const {
    RenderData data = pipeline.run({}, task, analysis, {}, progress).at(0);
    data.entry = entry;
    data.placement = placement;
    return data;
  }
};

}  // namespace molvolt
