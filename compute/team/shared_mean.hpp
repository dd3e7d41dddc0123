#pragma once

#include "compute/engine/studio.hpp"
#include "compute/team/team.hpp"

namespace molvolt {

GridBudget mean_budget(Devices& devices, int workers);  // for so many on this machine

// Shares a trajectory's frames among a team. The leader's studio then has the statistic of them all.
std::vector<Shift> share_mean(Team& team, cpu::Partition partition, Studio& studio, const SumTask& task,
                              const Study& study, const Progress& progress);

}  // namespace molvolt
