# The module molvolt._core. It sees only the public header, so it also builds alone, for another Python, against an
# installed library.
if(NOT TARGET molvolt_api)
  cmake_minimum_required(VERSION 3.25)
  project(molvolt_python LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
  find_package(molvolt CONFIG REQUIRED)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
if(NOT nanobind_ROOT)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()
find_package(nanobind CONFIG REQUIRED)

# From Python 3.12 on, one build serves every version.
set(CMAKE_UNITY_BUILD OFF)
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS core.cpp)
set(package ${PROJECT_BINARY_DIR}/python/molvolt)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
if(NOT TARGET molvolt_api)
  target_link_libraries(_core PRIVATE molvolt::molvolt)
  return()
endif()
target_link_libraries(_core PRIVATE molvolt_api)
molvolt_warnings(_core)

# With these, PYTHONPATH=build/python imports the build.
file(GLOB sources CONFIGURE_DEPENDS molvolt/*.py molvolt/*.pyi molvolt/py.typed)
add_custom_command(
  OUTPUT ${package}/_keywords.py
  COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${package}
  COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/write_keywords.py ${package}
  DEPENDS _core ${sources} write_keywords.py
  COMMENT "Writing the Python package")
add_custom_target(molvolt-python ALL DEPENDS ${package}/_keywords.py)
install(DIRECTORY ${package} DESTINATION python COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
