#pragma once

#include <memory>

#include "compute/core/mesh.hpp"
#include "compute/cpu/thread_pool.hpp"

namespace molvolt::cpu {

std::unique_ptr<Mesher> make_mesher(ThreadPool& pool);

}  // namespace molvolt::cpu
