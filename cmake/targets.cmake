# Designated initialisers leave out fields on purpose, and Index is signed on purpose.
set(MOLVOLT_WARNINGS -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)

function(molvolt_warnings target)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${MOLVOLT_WARNINGS}>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${MOLVOLT_WERROR})
endfunction()

# molvolt_library(NAME SOURCES ... [USES ...] [PRIVATE ...])
# USES are the libraries that its headers need; PRIVATE those that only its sources do.
function(molvolt_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
  molvolt_warnings(${name})
endfunction()
