# What ./run builds with. tools/environment.sh creates it.
name: molvolt
channels: [conda-forge, nodefaults]
dependencies:
  - gxx_linux-64=14.4
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1.13
  - ccache
  - python=3.14
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-static
  - cuda-cccl
  - libgl-devel=1.7
  - libegl-devel=1.7
  - libopengl-devel=1.7
  - glfw=3.5.1
  - glad=0.1.36
  - imgui=1.92.3
  - implot=0.17
  - glm=1.0.3
  - gemmi=0.7.5
  - chemfiles-lib=0.10.4
  - cuda-nvrtc-dev
  - libcufft-dev
  - libhwy=1.4
  - cli11=2.7
  - nlohmann_json=3.12
  - fmt=12.2
  - libpng=1.6
  - zlib=1.3
  - zlib-ng=2.3
  - openmpi=4.1.6=h*
  - gtest=1.17
  - rapidcheck=2023.4
  - font-ttf-ubuntu=0.83
