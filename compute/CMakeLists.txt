molvolt_library(core core USES fmt::fmt PRIVATE gemmi::headers)
molvolt_library(platform platform USES molvolt_core ${CMAKE_DL_LIBS})
# libcurl is loaded when an entry is first fetched, so only its header is needed.
find_path(MOLVOLT_CURL_HEADERS curl/curl.h REQUIRED DOC "The folder with libcurl's headers")
target_include_directories(molvolt_platform SYSTEM PRIVATE ${MOLVOLT_CURL_HEADERS})

molvolt_library(chemistry chemistry USES molvolt_core PRIVATE molvolt_platform nlohmann_json::nlohmann_json zlib-ng::zlib)
molvolt_optimise_when_sanitized(molvolt_chemistry)
if(MOLVOLT_SANITIZED)
  set_source_files_properties(chemistry/built_in_json.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
endif()
add_subdirectory(chemistry/rdkit)

molvolt_library(io io
  USES molvolt_platform nlohmann_json::nlohmann_json
  PRIVATE molvolt_chemistry zlib-ng::zlib PNG::PNG gemmi::gemmi_cpp chemfiles)
target_compile_definitions(molvolt_io PRIVATE WITH_GZFILEOP)  # zlib-ng's gzopen, which unpacks twice as fast as zlib's
set_source_files_properties(io/map_file.cpp PROPERTIES COMPILE_DEFINITIONS MOLVOLT_VERSION="${PROJECT_VERSION}")

molvolt_library(topology topology USES molvolt_core PRIVATE molvolt_platform gemmi::headers)
molvolt_library(prepare prepare USES molvolt_topology molvolt_chemistry PRIVATE molvolt_assets nlohmann_json::nlohmann_json)
molvolt_library(physics physics USES molvolt_core)
molvolt_library(ops ops USES molvolt_physics)

molvolt_library(cpu cpu USES molvolt_ops molvolt_platform Threads::Threads PRIVATE hwy::hwy gemmi::headers)
# Highway includes a file once for each instruction set.
set_source_files_properties(cpu/levels_simd.cpp cpu/near_pairs.cpp cpu/pair_rows.cpp cpu/pb_planes.cpp
                            cpu/points_simd.cpp cpu/sum_simd.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The SIMD formulas are written with * and +, and rely on the compiler to fuse them.
target_compile_options(molvolt_cpu PRIVATE -ffp-contract=fast -fno-math-errno)
molvolt_optimise_when_sanitized(molvolt_cpu)
set_source_files_properties(cpu/sum_scalar.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
# SSE2, AVX2 and AVX-512 are compiled; the other variants would only repeat them.
target_compile_definitions(molvolt_cpu PRIVATE "HWY_DISABLED_TARGETS=((HWY_AVX3-1)|HWY_SSE4|HWY_SSSE3)")
if(MOLVOLT_SANITIZED)
  # Its tests run only this CPU's widest instruction set. With vectors and UBSan, PocketFFT takes two minutes to compile.
  set_source_files_properties(cpu/fft.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=undefined)
  target_compile_definitions(molvolt_cpu PRIVATE HWY_COMPILE_ONLY_STATIC POCKETFFT_NO_VECTORS)
  target_compile_options(molvolt_cpu PRIVATE -march=native)
endif()

if(MOLVOLT_CUDA)
  molvolt_library(cuda cuda USES molvolt_ops CUDA::cudart_static PRIVATE molvolt_cpu)
  set_target_properties(molvolt_cuda PROPERTIES UNITY_BUILD OFF)
  # Flushing subnormal numbers to zero makes a root or a reciprocal one instruction instead of four.
  target_compile_options(molvolt_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-ftz=true;-lineinfo>")

  molvolt_library(device device EXCEPT cuda_device_absent.cpp USES molvolt_cpu PRIVATE molvolt_cuda)
  molvolt_library(user user EXCEPT user_kernel_absent.cpp USES molvolt_device PRIVATE molvolt_io molvolt_assets molvolt_cuda)
else()
  molvolt_library(device device EXCEPT cuda_device.cpp cuda_kernels.cpp USES molvolt_cpu)
  molvolt_library(user user EXCEPT compiler.cpp sandbox.cpp user_kernel.cpp USES molvolt_device PRIVATE molvolt_io)
endif()

molvolt_library(field field USES molvolt_device PRIVATE molvolt_topology)
molvolt_library(dynamics dynamics USES molvolt_device molvolt_topology)
molvolt_library(analysis analysis USES molvolt_field molvolt_prepare PRIVATE molvolt_io gemmi::headers)
molvolt_library(titration titration USES molvolt_analysis PRIVATE molvolt_assets molvolt_io)
molvolt_library(parallel parallel USES molvolt_field molvolt_io)

molvolt_library(bench bench USES molvolt_parallel molvolt_dynamics PRIVATE molvolt_user)
target_compile_options(molvolt_bench PRIVATE $<$<CONFIG:Release>:-O1>)  # it only times the work of others
