#pragma once

#include "compute/cpu/thread_pool.hpp"

namespace molvolt {
struct Step;
struct ColourFromCharges;
}  // namespace molvolt

namespace molvolt::cpu {

void apply(ThreadPool& pool, const Step& step, Index count);

void colour_simd(const ColourFromCharges& work, Index begin, Index end);

}  // namespace molvolt::cpu
