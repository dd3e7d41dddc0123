# Builds the shaders, the font, the force field and the samples into the binary.
find_file(MOLVOLT_FONT NAMES Ubuntu-R.ttf DejaVuSans.ttf PATHS ${CMAKE_PREFIX_PATH} ENV CONDA_PREFIX /usr/share
          PATH_SUFFIXES fonts fonts/truetype/ubuntu fonts/truetype/dejavu fonts/TTF REQUIRED
          DOC "The TrueType font of the window")
file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/* samples/*.gz force_field.json)
list(APPEND files ${MOLVOLT_FONT})

set(definitions "")
set(lookups "")
foreach(path IN LISTS files)
  cmake_path(GET path FILENAME name)
  if(path STREQUAL MOLVOLT_FONT)
    set(name font.ttf)
  endif()
  string(MAKE_C_IDENTIFIER "molvolt_${name}" symbol)
  # The hash makes the source change with the file, which a compiler cache could not otherwise see.
  file(SHA1 ${path} hash)
  string(APPEND definitions "EMBED(${symbol}, \"${path}\")\nstatic_assert(sizeof \"${hash}\");\n")
  string(APPEND lookups "  if (name == \"${name}\") return {${symbol}_begin, ${symbol}_end};\n")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
configure_file(embedded.cpp.in embedded.cpp @ONLY)

molvolt_library(molvolt_assets SOURCES ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
