molvolt_library(laboratory lab USES molvolt_live molvolt_gl_sum molvolt_user PRIVATE molvolt_interop)
molvolt_library(panels panels USES molvolt_output molvolt_live imgui::imgui implot::implot PRIVATE molvolt_assets)
molvolt_library(gui gui USES molvolt_panels molvolt_interop molvolt_laboratory PRIVATE molvolt_assets glfw)

molvolt_library(cli cli USES molvolt_gui PRIVATE CLI11::CLI11)
target_compile_definitions(molvolt_cli PRIVATE MOLVOLT_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and optimising CLI11 and JSON would double the time to a first picture.
foreach(target cli gui laboratory panels)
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
