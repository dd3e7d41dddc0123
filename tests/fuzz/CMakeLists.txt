add_executable(molvolt-fuzz fuzz.cpp parsers.cpp)
target_link_libraries(molvolt-fuzz PRIVATE molvolt_stored)
target_link_options(molvolt-fuzz PRIVATE -fsanitize=fuzzer)
