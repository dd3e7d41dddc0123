// Debye and Hückel (1923): q exp(-κr) / r, for a caller that already has 1/r.
template <class Real>
MOLVOLT_HOST_DEVICE Real screened_potential(Real charge, Real r2, Real inv_r, Real kappa) {
  return charge * inv_r * exp_of(-kappa * (r2 * inv_r));
}

// The potential of one charge, less the prefactor k/ε. The caller adds kSoftening to r².
template <PairLaw law, class Real>
MOLVOLT_HOST_DEVICE Real pair_potential(Real charge, Real r2, Real kappa) {
  if constexpr (law == PairLaw::vacuum) {
    return charge * inv_sqrt(r2);
  } else if constexpr (law == PairLaw::distance) {
    return charge * reciprocal(r2);
  } else {
    static_assert(law == PairLaw::debye, "each law needs its formula here");
    return screened_potential(charge, r2, inv_sqrt(r2), kappa);
  }
}
