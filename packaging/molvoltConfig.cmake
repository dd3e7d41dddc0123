include(${CMAKE_CURRENT_LIST_DIR}/molvoltTargets.cmake)

# The C++ runtime that came with molvolt may be newer than the compiler's, and a process can have only one.
find_file(MOLVOLT_CXX_RUNTIME libstdc++.so.6 PATHS ${CMAKE_CURRENT_LIST_DIR}/../../molvolt ${CMAKE_CURRENT_LIST_DIR}/../..
          NO_DEFAULT_PATH)
if(MOLVOLT_CXX_RUNTIME)
  set_property(TARGET molvolt::molvolt APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${MOLVOLT_CXX_RUNTIME})
endif()
