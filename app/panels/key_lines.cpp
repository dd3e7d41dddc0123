#include "app/panels/key_lines.hpp"

#include <algorithm>

#include "assets/embedded.hpp"

namespace molvolt::ui {
namespace {

bool has_part(const SourceLine& line, std::string_view part) { return line.text.find(part) != std::string_view::npos; }

}  // namespace

std::span<const KeyLines> key_lines() {
  static const std::vector<KeyLines> table{
      {"scalar", "sum_scalar.cpp", "for (Index at = 0;", "job.store("},
      {"one-core",
       "sum_simd.cpp",
       "const Floats dz =",
       "partial[r] += pair_potential",
       {"const Floats dz =", "const Floats r2 =", "ApproximateReciprocalSqrt"}},
      {"block", "partition.cpp", "pool.run(threads", "task = next++", {"Partition::block", "tasks * thread / threads"}},
      {"cyclic", "partition.cpp", "pool.run(threads", "task = next++", {"Partition::cyclic", "task += threads"}},
      {"simd", "partition.cpp", "pool.run(threads", "task = next++", {"whoever is free", "task = next++"}},
      {"reference",
       "sum_reference.cpp",
       "double potential_at(",
       "return potential.prefactor",
       {"double sum", "as<double>", "law.value, double"}},
      {"fragment", "sum.frag", "void main()", "potential = prefactor", {"gl_FragCoord", "texelFetch"}},
      {"compute", "sum.comp", "for (int first = 0;", "sum[p] += pair_potential", {"barrier()", "tile["}},
      {"scatter", "sum_scatter.cu", "const Index row =", "atomicAdd(", {"threadIdx.x", "atomicAdd("}},
      {"strided",
       "sum_warp.cu",
       "const Index at =",
       "job.store(",
       {"thread_index() / kWarpSize", "__shfl_down_sync", "job.store("}},
      {"coalesced", "sum_warp.cu", "const Index at =", "job.store(", {"coalesced ?"}},
      {"gather", "sum_gather.cu", "const Index at =", "job.store(", {"thread_index()", "for (Index a = 0;"}},
      {"tiled", "sum_tiled.cu", "extern __shared__", "job.store(", {"__shared__", "__syncthreads", "tile[a]"}},
      {"constant",
       "sum_constant.cu",
       "for (int a = static_cast<int>(threadIdx.y)",
       "sum[p] += pair_potential",
       {"atoms[a]", "across"}},
      {"registers",
       "sum_registers.cu",
       "static void add(",
       "patch.sum[p] +=",
       {"Patch::kPoints; ++p", "patch.sum[p] +="}},
      {"tuned", "tuned_laws.cuh", "for (; next != end;", "inv_sqrt(s) :", {"if (is_on_fma(p))", "fma_root::"}},
      {"float64", "sum_gather.cu", "const Index at =", "job.store(", {"Real"}},
  };
  return table;
}

const KeyLines* key_lines_of(std::string_view kernel) {
  const auto found = std::ranges::find(key_lines(), kernel, &KeyLines::kernel);
  return found == key_lines().end() ? nullptr : &*found;
}

std::vector<SourceLine> whole_source(std::string_view source, std::span<const char* const> changed) {
  std::vector<SourceLine> lines;
  for (int number = 1; !source.empty(); ++number) {
    SourceLine line{number, source.substr(0, source.find('\n'))};
    source.remove_prefix(std::min(line.text.size() + 1, source.size()));
    line.is_changed = std::ranges::any_of(changed, [&](const char* part) { return has_part(line, part); });
    if (!line.text.empty() && !line.text.starts_with("#include") && !line.text.starts_with("namespace") &&
        !line.text.starts_with("}  // namespace"))
      lines.push_back(line);
  }
  return lines;
}

std::vector<SourceLine> key_source(const KeyLines& key) {
  const std::vector<SourceLine> all = whole_source(embedded(key.file), key.changed);
  const auto first = std::ranges::find_if(all, [&](const SourceLine& line) { return has_part(line, key.first); });
  auto end = std::find_if(first, all.end(), [&](const SourceLine& line) { return has_part(line, key.last); });
  if (end == all.end()) return {};
  const auto closes_key_block = [&](const SourceLine& line) {
    return line.text.ends_with(" }") && line.text.find_first_not_of(' ') + 1 == line.text.size() &&
           line.text.size() > first->text.find_first_not_of(' ');
  };
  std::vector<SourceLine> lines(first, std::find_if_not(++end, all.end(), closes_key_block));
  std::erase_if(lines, [](const SourceLine& line) {
    return line.text.starts_with('#') || has_part(line, "asm(") || has_part(line, "MOLVOLT_UNROLL");
  });
  std::size_t margin = SIZE_MAX;
  for (const SourceLine& line : lines) margin = std::min(margin, line.text.find_first_not_of(' '));
  for (SourceLine& line : lines) line.text.remove_prefix(margin);
  return lines;
}

}  // namespace molvolt::ui
