#pragma once

#include <memory>

#include "compute/cpu/thread_pool.hpp"
#include "compute/model/mesh.hpp"

namespace molvolt::cpu {

std::unique_ptr<Mesher> make_mesher(ThreadPool& pool);

}  // namespace molvolt::cpu
