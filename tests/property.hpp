#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <functional>

#include "compute/core/vec3.hpp"

namespace molvolt {

// RapidCheck runs the property on cases of its own, and shrinks one that fails. RC_PARAMS sets another seed or count.
inline void expect_always(const std::function<void()>& property) {
  setenv("RC_PARAMS", "seed=1 max_success=40", 0);
  EXPECT_TRUE(rc::check([&] { property(); }));
}

inline int any_from(int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }
inline double any_within(double size) { return size * any_from(-1'000'000, 1'000'000) / 1e6; }
inline Vec3d any_vector(double size) { return {any_within(size), any_within(size), any_within(size)}; }

}  // namespace molvolt
