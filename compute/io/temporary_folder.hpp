#pragma once

// This header has moved. Only app/cli still includes it by this name.
#include "compute/platform/temporary_folder.hpp"
