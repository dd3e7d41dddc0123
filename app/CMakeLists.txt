molvolt_library(molvolt_state
  SOURCES state/molecule.cpp state/settings.cpp state/workspace.cpp
  USES molvolt_lab molvolt_prepare glm::glm-header-only
  PRIVATE molvolt_assets)

molvolt_library(molvolt_laboratory
  SOURCES lab/catalogue.cpp lab/laboratory.cpp lab/update_time.cpp
  USES molvolt_state molvolt_gl_sum molvolt_user
  PRIVATE molvolt_interop)

molvolt_library(molvolt_panels
  SOURCES panels/chart.cpp panels/display_panel.cpp panels/dynamics_panel.cpp panels/field_panel.cpp
          panels/file_panel.cpp panels/kernel_panel.cpp panels/lab_pages.cpp panels/ladder_page.cpp
          panels/preparation_panel.cpp panels/source_panel.cpp panels/status_bar.cpp panels/timing_panel.cpp
          panels/tuning_page.cpp panels/widgets.cpp
  USES molvolt_state imgui::imgui implot::implot
  PRIVATE molvolt_assets)

molvolt_library(molvolt_gui
  SOURCES gui/lab_view.cpp gui/layout.cpp gui/legend.cpp gui/open_dialog.cpp gui/overlay.cpp gui/scene_view.cpp
          gui/software_gl.cpp gui/still.cpp gui/viewer.cpp gui/window.cpp
  USES molvolt_panels molvolt_interop molvolt_laboratory
  PRIVATE molvolt_assets glfw)

molvolt_library(molvolt_cli
  SOURCES cli/bench.cpp cli/command_line.cpp cli/common.cpp cli/energy.cpp cli/info.cpp cli/lab.cpp cli/map.cpp
          cli/md.cpp
          cli/md_output.cpp cli/prepare.cpp cli/probe.cpp cli/progress_bar.cpp cli/render.cpp cli/window.cpp
  USES molvolt_gui
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_DEFINITIONS MOLVOLT_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and optimising CLI11 and JSON would double the time to a first picture.
target_compile_options(molvolt_cli PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(molvolt main.cpp)
target_link_libraries(molvolt PRIVATE molvolt_cli)
molvolt_warnings(molvolt)
