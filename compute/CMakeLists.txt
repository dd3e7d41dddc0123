molvolt_library(molvolt_model
  SOURCES model/cell.cpp model/elements.cpp model/errors.cpp model/grid.cpp model/potential.cpp model/preparation.cpp
          model/structure.cpp model/text.cpp model/user_folders.cpp
  USES fmt::fmt ${CMAKE_DL_LIBS}
  PRIVATE gemmi::headers)

molvolt_library(molvolt_physics SOURCES physics/cube_table.cpp physics/ewald.cpp physics/splitting.cpp
                                         physics/term_lists.cpp USES molvolt_model)

molvolt_library(molvolt_io
  SOURCES io/cube.cpp io/dcd.cpp io/dx.cpp io/fields.cpp io/file_set.cpp io/formats.cpp io/gro.cpp io/line_reader.cpp
          io/map_file.cpp io/matching.cpp io/mesh_files.cpp io/mmcif.cpp io/mol2.cpp io/mrc.cpp io/output_file.cpp io/pdb.cpp io/png.cpp
          io/points.cpp io/pqr.cpp io/prmtop.cpp io/prmtop_sections.cpp io/psf.cpp io/rst7.cpp io/sites.cpp
          io/table.cpp io/text_frames.cpp io/trajectory.cpp io/unfinished_file.cpp io/xdr_index.cpp io/netcdf.cpp
  USES molvolt_model
  PRIVATE zlib-ng::zlib PNG::PNG gemmi::gemmi_cpp chemfiles nlohmann_json::nlohmann_json)
target_compile_definitions(molvolt_io PRIVATE WITH_GZFILEOP)  # zlib-ng's gzopen, which unpacks twice as fast as zlib's
set_source_files_properties(io/map_file.cpp PROPERTIES COMPILE_DEFINITIONS MOLVOLT_VERSION="${PROJECT_VERSION}")

molvolt_library(molvolt_topology
  SOURCES topology/bonds.cpp topology/clusters.cpp topology/molecules.cpp topology/residue_kinds.cpp topology/selection.cpp
  USES molvolt_model)

molvolt_library(molvolt_analysis
  SOURCES analysis/cartoon.cpp analysis/counterparts.cpp analysis/patches.cpp analysis/secondary_structure.cpp
          analysis/superpose.cpp
  USES molvolt_topology
  PRIVATE gemmi::headers)

molvolt_library(molvolt_prepare
  SOURCES prepare/assembly.cpp prepare/chains.cpp prepare/contacts.cpp prepare/draft.cpp prepare/force_field.cpp prepare/group.cpp
          prepare/heavy_atoms.cpp prepare/hydrogens.cpp prepare/ligands.cpp prepare/mutation.cpp prepare/names.cpp prepare/placement.cpp
          prepare/prepare.cpp prepare/riders.cpp prepare/solvate.cpp prepare/states.cpp prepare/terms.cpp prepare/weeding.cpp
  USES molvolt_topology
  PRIVATE molvolt_assets nlohmann_json::nlohmann_json)

molvolt_library(molvolt_cpu
  SOURCES cpu/all_pairs.cpp cpu/fft.cpp cpu/host.cpp cpu/levels.cpp cpu/levels_simd.cpp cpu/mesher.cpp cpu/near_pairs.cpp
          cpu/points_simd.cpp
          cpu/neighbour_list.cpp cpu/pair_rows.cpp cpu/partition.cpp cpu/pme.cpp cpu/stepper.cpp cpu/steps.cpp cpu/sum_reference.cpp
          cpu/sum_scalar.cpp cpu/sum_simd.cpp cpu/thread_pool.cpp
  USES molvolt_physics Threads::Threads
  PRIVATE hwy::hwy gemmi::headers)
# Highway includes a file once for each instruction set.
set_source_files_properties(cpu/levels_simd.cpp cpu/near_pairs.cpp cpu/pair_rows.cpp cpu/points_simd.cpp cpu/sum_simd.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The SIMD formulas are written with * and +, and rely on the compiler to fuse them.
target_compile_options(molvolt_cpu PRIVATE -ffp-contract=fast -fno-math-errno)
target_compile_options(molvolt_cpu PRIVATE $<$<CONFIG:>:-O1>)  # a sanitizer's build optimises nothing else
set_source_files_properties(cpu/sum_scalar.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
# SSE2, AVX2 and AVX-512 are compiled; the other variants would only repeat them.
target_compile_definitions(molvolt_cpu PRIVATE "HWY_DISABLED_TARGETS=((HWY_AVX3-1)|HWY_SSE4|HWY_SSSE3)")

molvolt_library(molvolt_engine
  SOURCES engine/accuracy.cpp engine/barostat.cpp engine/bench.cpp engine/box_sum.cpp engine/comparison.cpp
          engine/cpu_device.cpp engine/devices.cpp engine/summation.cpp engine/forces.cpp engine/frame_exchange.cpp
          engine/frame_maker.cpp engine/ion_placer.cpp engine/kernel_table.cpp engine/line_tracer.cpp engine/live.cpp
          engine/live_scheduler.cpp engine/live_worker.cpp engine/map_measures.cpp engine/minimise.cpp
          engine/probes.cpp engine/simulation.cpp engine/sphere_sorter.cpp engine/step_tuner.cpp engine/studio.cpp
          engine/surface_maker.cpp engine/sweeper.cpp engine/tuner.cpp engine/level_plan.cpp engine/multilevel_sum.cpp
  USES molvolt_cpu molvolt_analysis)

molvolt_library(molvolt_document
  SOURCES document/molecule.cpp
  USES molvolt_engine molvolt_io molvolt_prepare
  PRIVATE molvolt_assets)

molvolt_library(molvolt_team
  SOURCES team/in_order.cpp team/roster.cpp team/shared_map.cpp team/shared_mean.cpp team/team.cpp
  USES molvolt_engine molvolt_io)

molvolt_library(molvolt_lab
  SOURCES lab/card.cpp lab/dynamics.cpp lab/json.cpp lab/kernels.cpp lab/results.cpp lab/rivals.cpp lab/run.cpp
          lab/scale.cpp lab/tuning_store.cpp
  USES molvolt_team nlohmann_json::nlohmann_json)
target_compile_options(molvolt_lab PRIVATE $<$<CONFIG:Release>:-O1>)

molvolt_library(molvolt_user SOURCES user/kernel_file.cpp USES molvolt_engine PRIVATE molvolt_io)

if(MOLVOLT_CUDA)
  molvolt_library(molvolt_cuda
    SOURCES cuda/fft.cpp cuda/instruments.cu cuda/levels.cu cuda/mesher.cu cuda/neighbour_list.cu cuda/pair_forces.cu
            cuda/pme_forces.cu cuda/probe.cu cuda/runtime.cpp
            cuda/stepper.cu cuda/steps.cu cuda/sum_constant.cu cuda/sum_gather.cu cuda/sum_registers.cu cuda/sum_scatter.cu
            cuda/sum_tiled.cu cuda/sum_warp.cu
    USES molvolt_physics CUDA::cudart_static
    PRIVATE molvolt_cpu)
  set_target_properties(molvolt_cuda PROPERTIES UNITY_BUILD OFF)
  # Flushing subnormal numbers to zero makes a root or a reciprocal one instruction instead of four.
  target_compile_options(molvolt_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-ftz=true;-lineinfo>")
  target_sources(molvolt_engine PRIVATE engine/cuda_device.cpp engine/cuda_kernels.cpp)
  target_link_libraries(molvolt_engine PRIVATE molvolt_cuda)
  target_sources(molvolt_user PRIVATE user/compiler.cpp user/sandbox.cpp user/user_kernel.cpp)
  target_link_libraries(molvolt_user PRIVATE molvolt_assets molvolt_cuda)
else()
  target_sources(molvolt_user PRIVATE user/user_kernel_absent.cpp)
  target_sources(molvolt_engine PRIVATE engine/cuda_device_absent.cpp)
endif()
