molvolt_library(render . USES molvolt_output glad::glad PRIVATE molvolt_assets OpenGL::EGL)
molvolt_library(gl_sum gl_sum USES molvolt_device PRIVATE molvolt_render molvolt_assets)

molvolt_library(interop interop EXCEPT cuda_route.cpp USES molvolt_render molvolt_bench)
if(MOLVOLT_CUDA)
  target_sources(molvolt_interop PRIVATE interop/cuda_route.cpp)
  target_link_libraries(molvolt_interop PRIVATE molvolt_cuda)
  target_compile_definitions(molvolt_interop PRIVATE MOLVOLT_WITH_CUDA)
endif()
