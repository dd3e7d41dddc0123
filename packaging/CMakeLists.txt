# What `cmake --install` puts down. tools/lay_out.py adds the libraries and their licences.
include(CMakePackageConfigHelpers)

install(TARGETS molvolt RUNTIME DESTINATION bin)
install(TARGETS molvolt_api EXPORT molvoltTargets LIBRARY DESTINATION lib)
install(TARGETS molvolt-patterns molvolt-geometries LIBRARY DESTINATION lib/molvolt)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/library/include/ DESTINATION include)
install(EXPORT molvoltTargets NAMESPACE molvolt:: DESTINATION lib/cmake/molvolt)
write_basic_package_version_file(molvoltConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES molvoltConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/molvoltConfigVersion.cmake DESTINATION lib/cmake/molvolt)

install(FILES molvolt.desktop DESTINATION share/applications)
install(FILES molvolt.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES molvolt.xml DESTINATION share/mime/packages)
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:molvolt>\" completion COMMAND_ERROR_IS_FATAL ANY
                              OUTPUT_FILE \"${CMAKE_CURRENT_BINARY_DIR}/completion\")")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/completion DESTINATION share/bash-completion/completions RENAME molvolt)

set(documents share/doc/molvolt)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${documents})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/library/example DESTINATION ${documents})
# What the manual links to.
foreach(file assets/README.md assets/my_kernel.cu environment.yml engine/stored/journal.hpp tests/app/window_test.py
             tests/data/version_1.molvolt tests/data/version_2.molvolt)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${PROJECT_SOURCE_DIR}/${file} DESTINATION ${documents}/${folder})
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/samples DESTINATION ${documents}/assets)
