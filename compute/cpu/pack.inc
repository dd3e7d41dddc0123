// A Pack is a SIMD vector with the arithmetic of compute/physics/scalar.hpp. This file is included once for each
// instruction set, inside its namespace.
namespace hn = hwy::HWY_NAMESPACE;

static_assert(HWY_ARCH_X86, "one Newton step needs the 12-bit estimates of x86");

template <class T>
struct Pack {
  using Tag = hn::ScalableTag<T>;
  static constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag{}));
  hn::Vec<Tag> v;

  HWY_INLINE Pack() : v(hn::Zero(Tag{})) {}
  HWY_INLINE Pack(hn::Vec<Tag> lanes) : v(lanes) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  HWY_INLINE explicit Pack(Number value) : v(hn::Set(Tag{}, static_cast<T>(value))) {}

  HWY_INLINE static Pack load(const T* from) { return hn::LoadU(Tag{}, from); }
  HWY_INLINE static Pack counting() { return hn::Iota(Tag{}, 0); }
  HWY_INLINE void store(T* to) const { hn::StoreU(v, Tag{}, to); }
  HWY_INLINE void add_to(T* to) const { (load(to) + *this).store(to); }
  HWY_INLINE T sum() const { return hn::ReduceSum(Tag{}, v); }

  HWY_INLINE Pack operator+(Pack b) const { return hn::Add(v, b.v); }
  HWY_INLINE Pack operator-(Pack b) const { return hn::Sub(v, b.v); }
  HWY_INLINE Pack operator*(Pack b) const { return hn::Mul(v, b.v); }
  HWY_INLINE Pack operator-() const { return hn::Neg(v); }
  HWY_INLINE Pack& operator+=(Pack b) { return *this = *this + b; }
  // Unlike `+= a * b`, which the compiler fuses in some loops and not in others, this rounds alike in all.
  HWY_INLINE void add_product(Pack a, Pack b) { v = hn::MulAdd(a.v, b.v, v); }
  HWY_INLINE hn::Mask<Tag> operator<(Pack b) const { return hn::Lt(v, b.v); }
};

// A Newton step takes the estimate y to y (3 - x y²) / 2. This is its bracket.
HWY_INLINE Pack<float> newton_bracket(Pack<float> x, Pack<float> y) { return Pack<float>(3) - x * y * y; }

HWY_INLINE Pack<float> inv_sqrt(Pack<float> x) {
  const Pack<float> y = hn::ApproximateReciprocalSqrt(x.v);
  return Pack<float>(0.5) * y * newton_bracket(x, y);
}

HWY_INLINE Pack<double> inv_sqrt(Pack<double> x) { return hn::Div(Pack<double>(1).v, hn::Sqrt(x.v)); }

HWY_INLINE Pack<float> reciprocal(Pack<float> x) {
  const Pack<float> y = hn::ApproximateReciprocal(x.v);
  return y * (Pack<float>(2) - x * y);
}

HWY_INLINE Pack<double> reciprocal(Pack<double> x) { return hn::Div(Pack<double>(1).v, x.v); }

// Results stop at exp(-60), short of the subnormal numbers that many CPUs take 100 times longer over.
HWY_INLINE Pack<double> exp_of(Pack<double> x) {
  return hn::Exp(Pack<double>::Tag{}, hn::Max(x.v, Pack<double>(-60).v));
}

// For x ≤ 0 only, which spares half the work of Highway's: 2ⁿ 2ᶠ, with n whole and |f| ≤ 1/2. The
// quintic is the least-squares fit to 2ᶠ in relative error, which stays under 2e-7.
HWY_INLINE Pack<float> exp_of(Pack<float> x) {
  using Real = Pack<float>;
  const Real power = Real(hn::Max(x.v, Real(-60).v)) * Real(std::numbers::log2e);
  const Real rounder(0x1.8p23);  // adding it leaves n in the lowest bits
  const Real shifted = power + rounder;
  const Real f = power - (shifted - rounder);
  const Real fraction =
      Real(1) +
      f * (Real(0.693146856) +
           f * (Real(0.240222379) + f * (Real(0.05550893) + f * (Real(0.00967170258) + f * Real(0.00132186749)))));
  const hn::RebindToUnsigned<Real::Tag> bits;
  return hn::BitCast(Real::Tag{},
                     hn::Add(hn::BitCast(bits, fraction.v), hn::ShiftLeft<23>(hn::BitCast(bits, shifted.v))));
}

template <class T>
HWY_INLINE Pack<T> log_of(Pack<T> x) {
  return hn::Log(typename Pack<T>::Tag{}, x.v);
}

template <class T>
HWY_INLINE Pack<T> abs_of(Pack<T> x) {
  return hn::Abs(x.v);
}

template <class T>
HWY_INLINE Pack<T> larger(Pack<T> a, Pack<T> b) {
  return hn::Max(a.v, b.v);
}

template <class T>
HWY_INLINE Pack<T> choose(hn::Mask<typename Pack<T>::Tag> condition, Pack<T> yes, Pack<T> no) {
  return hn::IfThenElse(condition, yes.v, no.v);
}
