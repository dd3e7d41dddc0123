// What multilevel summation leaves to a unit charge near the point. r² is in cutoffs and stops at 1, where this is 0.
template <PairLaw law, int terms, class Real>
MOLVOLT_HOST_DEVICE Real near_potential(const float* smooth, Real r2, Real kappa) {
  const Real y = Real(1) - r2;
  Real sum(smooth[terms - 1]);
  MOLVOLT_UNROLL
  for (int n = terms - 2; n >= 0; --n) sum = sum * y + Real(smooth[n]);
  return pair_potential<law>(Real(1), r2, kappa) - sum;
}
