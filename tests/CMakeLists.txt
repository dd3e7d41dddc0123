find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

file(GLOB tests CONFIGURE_DEPENDS */*_test.cpp)
list(FILTER tests EXCLUDE REGEX "/toy/[^/]*$")
if(NOT MOLVOLT_CUDA)
  list(FILTER tests EXCLUDE REGEX "/compute/compiler_test.cpp$")
endif()
if(NOT MOLVOLT_GUI)
  list(FILTER tests EXCLUDE REGEX "/(app|render)/[^/]*$")
endif()
add_executable(molvolt-tests ${tests} fuzz/parsers.cpp narrower_simd.cpp support.cpp)
target_link_libraries(molvolt-tests PRIVATE molvolt_live molvolt_operations molvolt_api molvolt_assets GTest::gmock_main
                                            rapidcheck hwy::hwy)
if(MOLVOLT_GUI)
  target_link_libraries(molvolt-tests PRIVATE molvolt_gui molvolt_gl_sum)
endif()
molvolt_share_headers(molvolt-tests)

# The tests with several threads, alone, for a quick build under ThreadSanitizer.
add_executable(molvolt-thread-tests EXCLUDE_FROM_ALL engine/live_test.cpp compute/parallel_test.cpp support.cpp)
target_link_libraries(molvolt-thread-tests PRIVATE molvolt_live molvolt_assets GTest::gmock_main)

# Tests find their data from the project's root.
gtest_discover_tests(molvolt-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 300)

# The toy model is in a program of its own, so that the tests which loop over the models do not meet it.
add_executable(molvolt-toy-test toy/toy_solver_test.cpp support.cpp)
target_link_libraries(molvolt-toy-test PRIVATE molvolt_cli molvolt_live molvolt_assets GTest::gmock_main)
molvolt_share_headers(molvolt-toy-test)
foreach(target molvolt-tests molvolt-toy-test)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
gtest_discover_tests(molvolt-toy-test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 300)

# The tests above reach only the widest instruction set of this CPU. These leave out the long runs.
foreach(simd AVX2 SSE2)
  add_test(NAME kernels_${simd} COMMAND molvolt-tests --gtest_brief=1 --gtest_filter=*/cpu-*EveryLaunch*:*KeepsItsEnergy*
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(kernels_${simd} PROPERTIES ENVIRONMENT MOLVOLT_TEST_SIMD=${simd} TIMEOUT 600
                                                  SKIP_REGULAR_EXPRESSION "this CPU has no")
endforeach()

foreach(suite analysis batch chemistry commands energies fetch figures formats hardening ligands nothing_lost pb ph scale sharing
              unused_flags window wrapped)
  add_test(NAME ${suite} COMMAND Python3::Interpreter -B tests/app/${suite}_test.py WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT MOLVOLT=$<TARGET_FILE:molvolt> SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()

if(MOLVOLT_PYTHON)
  add_test(NAME python COMMAND Python3::Interpreter -B tests/app/python_test.py WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES TIMEOUT 600 ENVIRONMENT
                                         "MOLVOLT=$<TARGET_FILE:molvolt>;PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()

add_test(NAME layers COMMAND Python3::Interpreter -B tests/layers_test.py WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_test(NAME goldens COMMAND Python3::Interpreter -B tests/released/goldens_test.py WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(goldens PROPERTIES ENVIRONMENT MOLVOLT=$<TARGET_FILE:molvolt> TIMEOUT 600)

# It asks for the library by the name that released programs have in them, and sees only the released header.
add_executable(released-library-user released/library_user.cpp)
# The C++ runtime must be the one that the library was built with, which lies beside fmt.
set_target_properties(released-library-user PROPERTIES CXX_STANDARD 17
                      BUILD_RPATH "${PROJECT_BINARY_DIR};$<TARGET_FILE_DIR:fmt::fmt>")
target_include_directories(released-library-user PRIVATE released/include)
target_link_libraries(released-library-user PRIVATE -L${PROJECT_BINARY_DIR} -l:libmolvolt.so.0)
target_link_options(released-library-user PRIVATE LINKER:--allow-shlib-undefined)  # the library finds its own
add_dependencies(released-library-user molvolt_api)
add_test(NAME released_library COMMAND released-library-user ${CMAKE_CURRENT_BINARY_DIR}/released.dx
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# It is the longest, and mostly waits, so it starts first and the others run beside it.
set_tests_properties(window PROPERTIES COST 1000)
if(MOLVOLT_MPI)
  set_property(TEST batch scale APPEND PROPERTY ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE})
endif()

if(MOLVOLT_CUDA)
  add_library(old_driver SHARED app/old_driver.cpp)
  set_target_properties(old_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                                              LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/old_driver)
  add_library(gpu_fault SHARED app/gpu_fault.cpp)
  target_link_libraries(gpu_fault PRIVATE CUDA::toolkit Threads::Threads ${CMAKE_DL_LIBS})
  add_library(no_cufft SHARED app/no_cufft.cpp)
  set_target_properties(no_cufft PROPERTIES OUTPUT_NAME cufft SOVERSION 12
                                            LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/no_cufft)
  set_property(TEST hardening APPEND PROPERTY ENVIRONMENT MOLVOLT_GPU_FAULT=$<TARGET_FILE:gpu_fault>
                                                          MOLVOLT_NO_CUFFT=$<TARGET_FILE:no_cufft>)
  set_property(TEST commands APPEND PROPERTY ENVIRONMENT MOLVOLT_OLD_DRIVER=$<TARGET_FILE_DIR:old_driver>)
endif()
