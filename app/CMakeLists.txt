molvolt_library(molvolt_state
  SOURCES state/recovery.cpp state/scene_file.cpp state/selected.cpp state/settings.cpp state/workspace.cpp
  USES molvolt_lab molvolt_document glm::glm-header-only)

molvolt_library(molvolt_output
  SOURCES output/captions.cpp output/exports.cpp output/tables.cpp
  USES molvolt_state molvolt_render)

molvolt_library(molvolt_laboratory
  SOURCES lab/catalogue.cpp lab/laboratory.cpp lab/update_time.cpp
  USES molvolt_state molvolt_gl_sum molvolt_user
  PRIVATE molvolt_interop)

molvolt_library(molvolt_panels
  SOURCES panels/chart.cpp panels/compare_pages.cpp panels/display_panel.cpp panels/dynamics_panel.cpp
          panels/field_panel.cpp panels/file_panel.cpp panels/keep_page.cpp panels/kernel_panel.cpp
          panels/lab_pages.cpp panels/ladder_page.cpp panels/measure_pages.cpp panels/preparation_panel.cpp
          panels/probes_page.cpp panels/selection_panel.cpp panels/source_panel.cpp panels/status_bar.cpp
          panels/surface_page.cpp panels/table_view.cpp panels/timing_panel.cpp panels/tuning_page.cpp
          panels/widgets.cpp
  USES molvolt_output imgui::imgui implot::implot
  PRIVATE molvolt_assets)

molvolt_library(molvolt_gui
  SOURCES gui/exporter.cpp gui/figure.cpp gui/file_dialog.cpp gui/lab_view.cpp gui/layout.cpp gui/legend.cpp
          gui/marks.cpp gui/measure_view.cpp gui/overlay.cpp gui/pointer.cpp gui/scene_view.cpp gui/software_gl.cpp
          gui/safety_net.cpp gui/stage.cpp gui/viewer.cpp gui/window.cpp
  USES molvolt_panels molvolt_interop molvolt_laboratory
  PRIVATE molvolt_assets glfw)

molvolt_library(molvolt_cli
  SOURCES cli/command_line.cpp cli/commands.cpp cli/completion.cpp cli/flag_groups.cpp  # one batch: CLI11 compiles slowly
          cli/analysis.cpp cli/bench.cpp cli/checkpoint.cpp cli/common.cpp cli/doctor.cpp cli/energy.cpp cli/info.cpp
          cli/lab.cpp cli/map.cpp cli/md.cpp cli/md_output.cpp cli/measure.cpp cli/outcome.cpp cli/prepare.cpp
          cli/probe.cpp cli/progress_bar.cpp cli/render.cpp cli/window.cpp cli/workers.cpp
  USES molvolt_gui
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
foreach(target cli output)
  target_compile_definitions(molvolt_${target} PRIVATE MOLVOLT_VERSION="${PROJECT_VERSION}")
endforeach()
# Nothing here is hot, and optimising CLI11 and JSON would double the time to a first picture.
foreach(target cli gui laboratory panels state)
  target_compile_options(molvolt_${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

add_executable(molvolt main.cpp)
target_link_libraries(molvolt PRIVATE molvolt_cli)
molvolt_warnings(molvolt)

if(MOLVOLT_MPI)
  add_executable(molvolt-mpi mpi/main.cpp mpi/mpi_ranks.cpp)
  target_link_libraries(molvolt-mpi PRIVATE molvolt_cli MPI::MPI_C)
  target_compile_definitions(molvolt-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  molvolt_warnings(molvolt-mpi)
endif()
