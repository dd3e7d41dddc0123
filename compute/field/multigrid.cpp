#include "compute/field/multigrid.hpp"

#include <cstdint>
#include <utility>

namespace molvolt {
namespace {

constexpr Index kCoarsestNodes = 128;
constexpr int kCoarsestPasses = 8;

// The cells along one axis of a level.
struct CellRow {
  std::vector<float> at, faces;
  float width(std::size_t n) const { return faces[n + 1] - faces[n]; }
};

CellRow cells_around(const std::vector<float>& nodes) {
  CellRow row{nodes, {nodes.front()}};
  for (std::size_t n = 1; n < nodes.size(); ++n) row.faces.push_back((nodes[n - 1] + nodes[n]) / 2);
  row.faces.push_back(nodes.back());
  return row;
}

// A Coarsening, on the host.
struct Merged {
  CellRow cells;
  std::vector<int> parents, first_children;
  std::vector<float> scales;
};

// Only narrow cells merge. Relaxation cannot smooth along a cell's long side, so that side must wait for the others.
Merged merged(const CellRow& fine, double widest) {
  Merged coarse{.cells = {.faces = {fine.faces.front()}}};
  const std::size_t count = fine.at.size();
  for (std::size_t n = 0; n < count;) {
    const std::size_t children = n + 1 < count && fine.width(n) + fine.width(n + 1) < widest ? 2 : 1;
    coarse.parents.insert(coarse.parents.end(), children, static_cast<int>(coarse.first_children.size()));
    coarse.first_children.push_back(static_cast<int>(n));
    coarse.cells.at.push_back((fine.at[n] + fine.at[n + children - 1]) / 2);
    coarse.cells.faces.push_back(fine.faces[n += children]);
  }
  coarse.first_children.push_back(static_cast<int>(count));
  coarse.scales.resize(coarse.cells.at.size());
  for (std::size_t n = 0; n + 1 < coarse.scales.size(); ++n) {
    const int next = coarse.first_children[n + 1];
    coarse.scales[n] = (fine.at[next] - fine.at[next - 1]) / (coarse.cells.at[n + 1] - coarse.cells.at[n]);
  }
  return coarse;
}

// NodeArrays are taken one after another from a piece of memory, with a plane of room around each. With no memory
// they are only counted.
template <class T>
class NodeArrays {
 public:
  explicit NodeArrays(T* memory = nullptr) : memory_(memory) {
    const std::size_t before_cache_line = (-reinterpret_cast<std::uintptr_t>(memory) % kCacheLine) / sizeof(T);
    if (memory != nullptr) memory_ += before_cache_line;
  }

  T* take(const PbLayout& layout) {
    used_ += layout.plane();
    const Index first = std::exchange(used_, used_ + layout.size());
    return memory_ == nullptr ? nullptr : memory_ + first;
  }
  void end_level(const PbLayout& layout) { used_ += layout.plane(); }
  Index needed() const { return used_ + Index{kCacheLine}; }

 private:
  static constexpr std::uintptr_t kCacheLine = 64;
  T* memory_;
  Index used_ = 0;
};

template <class T>
Index append_to(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
  return std::ssize(all) - std::ssize(more);
}

}  // namespace

Multigrid::Multigrid(PbDevice& on)
    : on_(on), places_(on.device), vectors_(on.device), links_(on.device), coefficients_(on.device) {}

void Multigrid::lay_out(const PbPlan& plan) {
  // The tables go up in two copies, so their offsets are kept until it is known where those lie.
  std::vector<float> places;
  std::vector<int> links;
  std::vector<Index> offsets;
  std::array<CellRow, 3> cells;
  for (int axis = 0; axis < 3; ++axis) {
    cells[axis] = cells_around(plan.nodes[axis]);
    offsets.insert(offsets.end(), {append_to(places, cells[axis].at), append_to(places, cells[axis].faces)});
  }
  levels_.assign(1, {plan.layout()});
  const auto is_coarsest = [](const Vec3<int>& shape) { return Index{shape.x} * shape.y * shape.z <= kCoarsestNodes; };
  for (double widest = 2.9 * plan.spacing; !is_coarsest(levels_.back().shape); widest *= 2) {
    PbLevel& level = levels_.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      Merged coarse = merged(cells[axis], widest);
      offsets.insert(offsets.end(), {append_to(links, coarse.parents), append_to(links, coarse.first_children),
                                     append_to(places, coarse.scales)});
      level.shape[axis] = static_cast<int>(coarse.cells.at.size());
      cells[axis] = std::move(coarse.cells);
    }
  }

  const auto share_out = [&](NodeArrays<float> vectors, NodeArrays<Coefficient> coefficients) {
    solution_ = vectors.take(finest());
    for (PbLevel& level : levels_) {
      level.sources = vectors.take(level);
      level.values = vectors.take(level);
      if (&level == &finest()) direction_ = vectors.take(level);
      vectors.end_level(level);
      level.screening = coefficients.take(level);
      for (int axis = 0; axis < 3; ++axis) level.conductances[axis] = coefficients.take(level);
    }
    return std::pair(vectors.needed(), coefficients.needed());
  };
  const auto [floats, words] = share_out(NodeArrays<float>(), NodeArrays<Coefficient>());
  share_out(NodeArrays(on_.fill(vectors_.resize_exactly(floats), floats)),
            NodeArrays(on_.fill(coefficients_.resize_exactly(words), words)));

  places_.upload(places);
  links_.upload(links);
  auto offset = offsets.begin();
  grid_ = {finest()};
  for (int axis = 0; axis < 3; ++axis, offset += 2)
    grid_.axes[axis] = {places_.data() + offset[0], places_.data() + offset[1], grid_.shape[axis]};
  pairs_.clear();
  for (std::size_t n = 1; n < levels_.size(); ++n) {
    LevelPair& pair = pairs_.emplace_back(LevelPair{levels_[n - 1], levels_[n]});
    for (int axis = 0; axis < 3; ++axis, offset += 3)
      pair.axes[axis] = {links_.data() + offset[0], links_.data() + offset[1], places_.data() + offset[2]};
  }
}

Index Multigrid::bytes() const { return vectors_.bytes() + coefficients_.bytes(); }

void Multigrid::clear_scratch() { on_.fill(finest().sources, direction_ + finest().size() - finest().sources); }

void Multigrid::begin(bool solution_is_zero) {
  for (const LevelPair& pair : pairs_) on_.kernels->apply(CoarsenCoefficients{pair}, pair.coarse.shape);
  if (!solution_is_zero) on_.kernels->subtract_left_side(finest(), solution_);
  is_first_ = true;
}

// The passes on the way up are those on the way down, backwards. That makes the cycle symmetric, as conjugate gradients
// need.
void Multigrid::cycle(std::size_t level, int sweeps) {
  const bool is_coarsest = level == pairs_.size();
  const int passes = is_coarsest ? kCoarsestPasses : 2 * sweeps;
  on_.kernels->relax(levels_[level], {Colour::red, passes, true});
  if (!is_coarsest) {
    on_.kernels->restrict_residual(pairs_[level]);
    cycle(level + 1, sweeps);
    on_.kernels->add_correction(pairs_[level]);
  }
  on_.kernels->relax(levels_[level], {Colour::black, passes, false});
}

DescentSums Multigrid::iterate(const NodeRegion* regions, int sweeps, Scheme scheme) {
  switch (scheme) {
    case Scheme::none: break;
    case Scheme::jacobi: on_.kernels->relax(finest(), {Colour::both, 1, true}); break;
    case Scheme::red_black: on_.kernels->relax(finest(), {Colour::red, 2, true}); break;
    case Scheme::multigrid:
    case Scheme::conjugate_gradients: cycle(0, sweeps); break;
  }
  using enum Descent::Kind;
  if (scheme == Scheme::none) return on_.kernels->descend({none, finest(), regions, solution_, direction_});
  const Descent::Kind kind = scheme != Scheme::conjugate_gradients ? plain : is_first_ ? first : conjugate;
  is_first_ = false;
  return on_.kernels->descend({kind, finest(), regions, solution_, direction_});
}

}  // namespace molvolt
