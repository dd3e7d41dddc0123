# Builds the shaders, the font, the force field and the samples into the binary.
find_file(MOLVOLT_FONT NAMES Ubuntu-R.ttf DejaVuSans.ttf PATHS ${CMAKE_PREFIX_PATH} ENV CONDA_PREFIX /usr/share
          PATH_SUFFIXES fonts fonts/truetype/ubuntu fonts/truetype/dejavu fonts/TTF REQUIRED
          DOC "The TrueType font of the window")
find_file(MOLVOLT_CODE_FONT NAMES UbuntuMono-R.ttf DejaVuSansMono.ttf PATHS ${CMAKE_PREFIX_PATH} ENV CONDA_PREFIX
          /usr/share PATH_SUFFIXES fonts fonts/truetype/ubuntu fonts/truetype/dejavu fonts/TTF REQUIRED
          DOC "The TrueType font of source code")
find_file(MOLVOLT_SYMBOL_FONT NAMES DejaVuSans.ttf PATHS ${CMAKE_PREFIX_PATH} ENV CONDA_PREFIX /usr/share
          PATH_SUFFIXES fonts fonts/truetype/dejavu fonts/TTF REQUIRED
          DOC "The TrueType font of the signs that the window's lacks, as in Ca²⁺ and 5′")
file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/* samples/*.gz force_field.json pka_weights.json water_box.json
     water_models.json recorded_lab.json my_kernel.cu viewer.html viewer.js)
# The lab shows the kernels' source, and puts some of it in front of a user's kernel.
set(sources cpu/partition.cpp cpu/sum_*.cpp cuda/sum_*.cu cuda/tuned_laws.cuh physics/device_scalar.inc
            physics/pair_potential.inc user/job.inc)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/compute/)
file(GLOB sources CONFIGURE_DEPENDS ${sources})
list(APPEND files ${sources} ${MOLVOLT_FONT} ${MOLVOLT_CODE_FONT} ${MOLVOLT_SYMBOL_FONT})

# The library `target` defines molvolt::embedded for these files.
function(embed target files)
  set(definitions "")
  set(lookups "")
  foreach(path IN LISTS files)
    cmake_path(GET path FILENAME name)
    if(path STREQUAL MOLVOLT_FONT AND NOT font.ttf IN_LIST names)
      set(name font.ttf)
    elseif(path STREQUAL MOLVOLT_SYMBOL_FONT) # which may be the same file
      set(name symbol_font.ttf)
    elseif(path STREQUAL MOLVOLT_CODE_FONT)
      set(name code_font.ttf)
    endif()
    list(APPEND names ${name})
    string(MAKE_C_IDENTIFIER "molvolt_${name}" symbol)
    # The hash makes the source change with the file, which a compiler cache could not otherwise see.
    file(SHA1 ${path} hash)
    string(APPEND definitions "EMBED(${symbol}, \"${path}\")\nstatic_assert(sizeof \"${hash}\");\n")
    string(APPEND lookups "  if (name == \"${name}\") return {${symbol}_begin, ${symbol}_end};\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  configure_file(embedded.cpp.in ${target}.cpp @ONLY)

  add_library(${target} STATIC ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  molvolt_warnings(${target})
endfunction()

embed(molvolt_assets "${files}")
file(GLOB tables CONFIGURE_DEPENDS chemistry/*)
embed(molvolt_chemistry_tables "${tables}")
