cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "")
endif()
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES "90-real;75-virtual" CACHE STRING "The GPUs to compile for")
endif()

project(molvolt VERSION 0.1.0 LANGUAGES C CXX)

include(CheckLanguage)
if(NOT DEFINED MOLVOLT_CUDA)
  check_language(CUDA)
endif()
if(CMAKE_CUDA_COMPILER)
  set(cuda_found ON)
endif()
option(MOLVOLT_CUDA "Build the CUDA back end" ${cuda_found})
option(MOLVOLT_GUI "Build the window and the pictures, which need OpenGL, GLFW and Dear ImGui" ON)
option(MOLVOLT_PYTHON "Build the Python module, which needs Python 3.11 or later and nanobind" OFF)
option(MOLVOLT_TESTS "Build the tests" ON)
option(MOLVOLT_FUZZ "Build the fuzzer; it needs Clang, and the flags in tools/fuzz" OFF)
option(MOLVOLT_WERROR "Treat warnings in the source (not the tests) as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Each file is compiled alone, so that one edit rebuilds one file. Most of a file's time goes on the standard headers,
# though, so ./run and CI pass -DCMAKE_UNITY_BUILD=ON, which compiles a dozen as one. Names in unnamed namespaces must
# therefore differ within a folder.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
set(CMAKE_UNITY_BUILD_RELOCATABLE ON)  # so that a compiler cache serves any build folder
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The same objects go into the program and into libmolvolt.so. Hidden symbols keep calls between them direct.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

add_link_options(LINKER:--as-needed)  # Dear ImGui's target brings SDL and Vulkan

if(MOLVOLT_CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  enable_language(CUDA)
  find_package(CUDAToolkit 13 REQUIRED)
endif()
message(STATUS "molvolt's CUDA back end: ${MOLVOLT_CUDA}")

include(cmake/targets.cmake)

find_package(Threads REQUIRED)
find_package(PNG REQUIRED)
foreach(package fmt hwy gemmi chemfiles glm CLI11 nlohmann_json zlib-ng)
  find_package(${package} CONFIG REQUIRED)
endforeach()

if(MOLVOLT_GUI)
  find_package(OpenGL REQUIRED COMPONENTS EGL)
  foreach(package glad glfw3 imgui implot)
    find_package(${package} CONFIG REQUIRED)
  endforeach()
endif()

if(NOT DEFINED MOLVOLT_MPI OR MOLVOLT_MPI)
  find_package(MPI COMPONENTS C)
endif()
option(MOLVOLT_MPI "Build molvolt-mpi" ${MPI_C_FOUND})

add_subdirectory(assets)
add_subdirectory(compute)
add_subdirectory(engine)
if(MOLVOLT_GUI)
  add_subdirectory(render)
endif()
add_subdirectory(app)
add_subdirectory(library)
if(MOLVOLT_PYTHON)
  add_subdirectory(library/python)
endif()
add_subdirectory(packaging)
if(MOLVOLT_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(MOLVOLT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
