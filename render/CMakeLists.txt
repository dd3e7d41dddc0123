molvolt_library(molvolt_render
  SOURCES atom_pass.cpp camera.cpp canvas.cpp gl.cpp headless_context.cpp program.cpp scene_renderer.cpp slice_pass.cpp
          isosurface_pass.cpp layers.cpp line_pass.cpp mesh_pass.cpp palette.cpp picking.cpp
  USES molvolt_analysis glad::glad glm::glm-header-only
  PRIVATE molvolt_assets OpenGL::EGL)

molvolt_library(molvolt_gl_sum SOURCES gl_sum/gl_sum.cpp USES molvolt_engine PRIVATE molvolt_render molvolt_assets)

molvolt_library(molvolt_interop
  SOURCES interop/frame_buffers.cpp interop/frame_slot.cpp
  USES molvolt_render molvolt_engine)
if(MOLVOLT_CUDA)
  target_sources(molvolt_interop PRIVATE interop/cuda_route.cpp)
  target_link_libraries(molvolt_interop PRIVATE molvolt_cuda)
  target_compile_definitions(molvolt_interop PRIVATE MOLVOLT_WITH_CUDA)
endif()
