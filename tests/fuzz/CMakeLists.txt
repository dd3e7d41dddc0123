add_executable(molvolt-fuzz fuzz.cpp parsers.cpp ${PROJECT_SOURCE_DIR}/app/cli/checkpoint.cpp)
target_link_libraries(molvolt-fuzz PRIVATE molvolt_state)
target_link_options(molvolt-fuzz PRIVATE -fsanitize=fuzzer)
