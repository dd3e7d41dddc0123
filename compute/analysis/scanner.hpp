#pragma once

#include <deque>
#include <future>
#include <memory>

#include "compute/analysis/descriptor_solver.hpp"
#include "compute/analysis/variants.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {

// A ScanJob asks for the descriptors of a molecule and of its variants. With a part, they are of the complex.
struct ScanJob {
  std::shared_ptr<const Structure> molecule;  // its first frame is used
  std::vector<Variant> variants;
  SharedGrid grid;  // it need not say what it covers
  Mask charged, part, partner, over;
  SurfaceSettings surface;
  double patch_level;
  int threads;               // that build the mutants
  std::optional<double> ph;  // of the new side chains
};

// A Scanner works through one job. All the variants are solved on one grid, and only the mutated residues differ, so
// the grid's error hardly shows in a change.
class Scanner {
 public:
  Scanner(Device& device, std::shared_ptr<const ScanJob> job);

  // Throws Cancelled if the progress says to stop. A later call goes on from there.
  void run(const Progress& progress);
  const ScanResult& result() const { return result_; }

 private:
  Descriptors measure(const Counterpart& variant, const Progress& progress);

  ScanResult result_;
  const ScanJob& job_ = *result_.job;
  SharedGrid grid_ = job_.grid;
  std::vector<Backbone> backbones_ = backbones_of(*job_.molecule);
  DescriptorSolver solver_;
  bool has_original_ = false;
  std::deque<std::shared_future<Counterpart>> coming_;  // the next variants, which other threads are building
};

}  // namespace molvolt
