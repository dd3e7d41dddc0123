// A PbStencil is one node's equation in finite volumes: screening × u + Σ conductance × (u - neighbour) = source.
// Like the other .inc files, this is included again for each SIMD instruction set.
template <class Real>
struct PbStencil {
  Real screening;
  Real conductances[6], neighbours[6];

  MOLVOLT_HOST_DEVICE Real left_side(Real u) const {
    Real sum = screening * u;
    MOLVOLT_UNROLL
    for (int n = 0; n < 6; ++n) sum += conductances[n] * (u - neighbours[n]);
    return sum;
  }

  // The u that solves the equation while the neighbours stay as they are.
  MOLVOLT_HOST_DEVICE Real solved(Real source) const {
    Real diagonal = screening + Real(1e-30F);  // a row's padding has no equation, and comes out as 0
    MOLVOLT_UNROLL
    for (int n = 0; n < 6; ++n) {
      diagonal += conductances[n];
      source += conductances[n] * neighbours[n];
    }
    return source * reciprocal(diagonal);
  }
};
