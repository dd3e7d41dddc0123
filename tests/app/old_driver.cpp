// Stands in for a libcuda.so.1 that is too old for CUDA 13.
extern "C" [[gnu::visibility("default")]] int cuDriverGetVersion(int* version) {
  *version = 12040;
  return 0;
}
