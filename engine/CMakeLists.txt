molvolt_library(input input USES molvolt_dynamics molvolt_io molvolt_titration PRIVATE molvolt_assets)
molvolt_library(pipeline pipeline USES molvolt_analysis molvolt_parallel)
molvolt_library(settings settings USES molvolt_input molvolt_pipeline glm::glm-header-only)
molvolt_library(output output USES molvolt_settings PRIVATE molvolt_assets)
molvolt_library(stored stored USES molvolt_output molvolt_bench)
molvolt_library(live live USES molvolt_stored)
molvolt_library(operations operations USES molvolt_stored molvolt_user)

target_compile_definitions(molvolt_output PRIVATE MOLVOLT_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and optimising JSON would lengthen the time to a first picture.
foreach(target settings output stored operations)
  target_compile_options(molvolt_${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
