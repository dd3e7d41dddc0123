add_library(molvolt_api SHARED api.cpp)
target_include_directories(molvolt_api PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:include>)
target_compile_features(molvolt_api INTERFACE cxx_std_17)
target_link_libraries(molvolt_api PRIVATE molvolt_operations)
target_link_options(molvolt_api PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(molvolt_api PROPERTIES OUTPUT_NAME molvolt EXPORT_NAME molvolt SOVERSION 0
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
molvolt_warnings(molvolt_api)
