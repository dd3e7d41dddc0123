#pragma once

#include "library/handles.hpp"

namespace molvolt::api {

// Carries out a command, on the entry that the engine has open if it needs one.
Result result_of(const Command& command, molvolt::Engine& engine, const Call& call);

}  // namespace molvolt::api
