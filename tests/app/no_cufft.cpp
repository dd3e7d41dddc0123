// Preloaded under cuFFT's name, this library has none of its functions.
