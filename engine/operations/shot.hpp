#pragma once

#include "engine/operations/job.hpp"
#include "engine/output/panels.hpp"

// From where a job's picture is seen, and at what size.
namespace molvolt {

// Checks the size, takes the stored view that was asked for, and settles the picture.
void settle_shot(Job& job, bool keeps_settings = false);

bool keeps_scenes_camera(const Job& job);

// The camera that the scene and the flags ask for.
Camera camera_for(const Job& job, const Sides& sides);

}  // namespace molvolt
