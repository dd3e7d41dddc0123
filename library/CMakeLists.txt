add_library(molvolt_api SHARED api.cpp atoms.cpp engine.cpp entry.cpp grid_map.cpp options.cpp results.cpp value.cpp)
# molvolt.hpp's names would hide the engine's from the other files.
set_source_files_properties(api.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(molvolt_api PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:include>)
target_compile_features(molvolt_api INTERFACE cxx_std_17)
target_compile_definitions(molvolt_api PRIVATE MOLVOLT_VERSION="${PROJECT_VERSION}")
target_compile_options(molvolt_api PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(molvolt_api PRIVATE molvolt_drawing)
target_link_options(molvolt_api PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(molvolt_api PROPERTIES OUTPUT_NAME molvolt EXPORT_NAME molvolt SOVERSION 0
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
molvolt_warnings(molvolt_api)
molvolt_share_headers(molvolt_api)
