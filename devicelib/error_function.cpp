// The error function, its relatives and their inverses.

#include "exponential.h"

HEDDLE_MATH(double, log, double x);

namespace heddle::math {
namespace {

constexpr double root_half = 0.70710678118654752;

/// e^(x^2) * erfc(x), for x >= 0.
template <class Real> Real scaled_tail(Real x) {
  // The change of variable maps all x to [-1, 1]; the fma recovers what its rounding lost.
  constexpr Real centre = by_precision<Real>(2, 4);
  const Real bounded = at_most(x, two_to<Real>(60));
  const Real reciprocal = 1 / (bounded + centre);
  Real q = (bounded - centre) * reciprocal;
  q = fma(fma(-q, bounded, fma(q + 1, -centre, bounded)), reciprocal, q);
  // (1 + 2x) e^(x^2) erfc(x) - 1 in q.
  const Real excess =
      polynomial(q,
                 {0x1.1ba03ap-2F, -0x1.7bf5dp-4F, -0x1.540812p-3F, 0x1.4ff8bcp-3F, -0x1.bc1c18p-5F,
                  -0x1.069d3p-7F, 0x1.1cc98ap-7F, 0x1.3c5348p-10F, -0x1.6e7002p-10F,
                  -0x1.6bec36p-12F, 0x1.5309bap-13F, 0x1.f22418p-15F},
                 {0x1.dd2c8b74febf7p-3,   -0x1.1df1ad154a283p-3,  0x1.f7f5df66fc637p-7,
                  0x1.16ecefcfa4a4p-4,    -0x1.9ddb23c3e1fbap-4,  0x1.7fee004e23ef2p-4,
                  -0x1.0fb06dfed3159p-4,  0x1.3079edf499ee2p-5,   -0x1.0962386fb10ap-6,
                  0x1.49c672fcca974p-8,   -0x1.8d4aa9684aa9bp-11, -0x1.a1df6cb275395p-13,
                  0x1.3be11e9c48cbfp-13,  -0x1.9952467653bbp-16,  -0x1.78a5b98ae6dcfp-17,
                  0x1.7eee0960e91e5p-18,  0x1.3fd166e9e97d7p-22,  -0x1.b883bb526133bp-21,
                  0x1.321af589b1871p-24,  0x1.c6faf0562511ap-24,  -0x1.1a1a7b7ea25d7p-26,
                  -0x1.a29dd29e6cdc4p-27, 0x1.b30688686e93bp-30,  0x1.f029c3f6a8704p-31});
  return fma(excess, 0.5, 0.5) / (x + Real(0.5));
}

/// factor * e^(x^2 * weight), without rounding the square. The weight is a power of two.
template <class Real> Real times_gaussian(Real factor, Real x, Like<Real> weight) {
  return exp(exact_product(x * weight, x), factor);
}

template <class Real> Real erfcx(Real x) {
  const Real tail = scaled_tail(abs(x));
  return x < 0 ? times_gaussian(Real(2), x, 1) - tail : tail;
}

template <class Real> Real erfc(Real x) {
  const Real tail = times_gaussian(scaled_tail(abs(x)), x, -1);
  return x < 0 ? 2 - tail : x == 0 ? 1 : tail;
}

template <class Real> Real normcdf(Real x) {
  const Real tail = times_gaussian(scaled_tail(abs(x) * Real(root_half)) / 2, x, -0.5);
  return x > 0 ? 1 - tail : x == 0 ? Real(0.5) : tail;
}

/// erfc(x), for x >= 1, with only the absolute accuracy that erf needs.
float rough_erfc(float x) {
  x = at_most(x, 4);
  // (log(erfc(x)) + x) / x, between 1 and 4.
  return exp(fma(polynomial(x, {-0x1.07926ep-3F, -0x1.451934p-1F, -0x1.b46d76p-4F, 0x1.89a454p-6F,
                                -0x1.ed7864p-9F, 0x1.71808p-12F, -0x1.da6d64p-17F}),
                 x, -x));
}
double rough_erfc(double x) { return erfc(x); }

template <class Real> Real erf(Real x) {
  // (erf(x) - x) / x in x^2, for |x| <= 1.
  const Real excess = polynomial(
      x * x,
      {0x1.06eba8p-3F, -0x1.81274p-2F, 0x1.ce2d5p-4F, -0x1.b7fe8ep-6F, 0x1.542dfcp-8F,
       -0x1.a50a9p-11F, 0x1.4c332cp-14F},
      {0x1.06eba8214db69p-3, -0x1.812746b037a27p-2, 0x1.ce2f21a045b96p-4, -0x1.b82ce313668d1p-6,
       0x1.565bcd2fb4c45p-8, -0x1.c02db9e41b9e6p-11, 0x1.f9a3cfe23cd6ep-14, -0x1.f4deca97ef632p-17,
       0x1.ba82866bb9166p-20, -0x1.6475480b9ab4fp-23, 0x1.1829f680b163dp-26, -0x1.e522fe76af297p-30,
       0x1.68fc512ea3e0ep-33});
  return abs(x) < 1 ? fma(excess, x, x) : copysign(1 - rough_erfc(abs(x)), x);
}

/// erfinv(x) / x, from w = -log(1 - x^2), in which it is smooth. This is Giles's change of
/// variable.
double inverse_ratio(double w) {
  if (w < 6.25) [[likely]]
    return polynomial(w - 3.125,
                      {0x1.a755e7c99ae86p0,    0x1.ebd80d9b13dfap-3,  -0x1.8b6c33114ed45p-8,
                       -0x1.8457694835aa9p-11, 0x1.879c2a20cc536p-13, -0x1.d1d1f7c9e7c8ap-17,
                       -0x1.6e8a53e37aca1p-20, 0x1.c6b4f880a3694p-22, -0x1.f36ce817f7327p-26,
                       -0x1.1a9eaea21a21cp-28, 0x1.20f5074643ab3p-30, -0x1.dc3fa1e6861dfp-35,
                       -0x1.c89b8b97b6d72p-37, 0x1.7238912114fc1p-39, -0x1.6cda97f5feafep-44,
                       -0x1.688ff0bd44241p-45, 0x1.d948780f08baep-48, -0x1.5efd9bb927dc6p-55,
                       -0x1.24fd73730fa8bp-53, 0x1.1c24155e8f59dp-56, 0x1.13a6b108a9547p-60,
                       -0x1.94628c0ac4af9p-62, 0x1.1c1612ac1be24p-67, 0x1.d49ce459d33e8p-69,
                       -0x1.6ca11d75e28b3p-73});
  // The ratio divided by sqrt(w), in log(w), as far as the smallest subnormal number.
  const double log_w = __heddle_math_log(at_most(w, 745));
  if (w < 36)
    return sqrt(w) *
           polynomial(log_w - 2.75,
                      {0x1.eb345ba8e232bp-1,   0x1.9986669db2fe5p-6,   -0x1.4009f9b236afap-8,
                       -0x1.967d52701a86cp-11, 0x1.a08145f80815bp-11,  -0x1.daab311e71288p-12,
                       0x1.d6420dfbbe174p-12,  -0x1.ec591e949e2bp-12,  0x1.443e239e42bc8p-12,
                       -0x1.27cbce864621fp-16, -0x1.84ce9fad17dd9p-13, 0x1.48ee21cd320d9p-13,
                       0x1.1ec47c8337515p-18,  -0x1.7e697305d3804p-14, 0x1.664028be42143p-15,
                       0x1.e77263e8223c6p-16,  -0x1.059148c867f7dp-15, -0x1.3d1d11acb677ep-18,
                       0x1.f9b9952bc8c9bp-17,  -0x1.269b8dc70fe22p-21, -0x1.930fabc32dd3bp-18,
                       0x1.5d7adf133c364p-21,  0x1.0de65b1e18132p-19,  -0x1.cb903200e672dp-23,
                       -0x1.0a1809c76c922p-21, 0x1.0529c02fec1bbp-25,  0x1.1212a1d283c76p-24});
  return sqrt(w) *
         polynomial(log_w - 5,
                    {0x1.fbe3393a81411p-1, 0x1.a0904b36b4cb7p-8, -0x1.32fae6a7e9486p-9,
                     0x1.07a44383c1c39p-11, -0x1.dad8605e73aebp-15, -0x1.3b06d2d36d9d4p-19,
                     0x1.5cfdd721d82a8p-19, -0x1.61a4b317b5f3ap-21, 0x1.d149e41de39dfp-24,
                     -0x1.9c8891520e6bbp-27, 0x1.0532a37b33cd2p-31, 0x1.7a19c3c65684fp-33,
                     -0x1.f652cffd52cd1p-35, 0x1.792fc81ec9c1bp-37, -0x1.88b45f1335c94p-40,
                     0x1.76196697418bbp-44, 0x1.c06c07b423662p-46, -0x1.362fa48b0c89ep-47,
                     0x1.aa42e71a765dcp-51});
}

double erfinv(double x) { return x * inverse_ratio(-__heddle_math_log(fma(-x, x, 1))); }
double erfcinv(double x) { return (1 - x) * inverse_ratio(-__heddle_math_log(x * (2 - x))); }
double normcdfinv(double x) {
  return (4 * x - 2) * root_half * inverse_ratio(-__heddle_math_log(4 * x * (1 - x)));
}

float erfinv(float x) { return float(erfinv(double{x})); }
float erfcinv(float x) { return float(erfcinv(double{x})); }
float normcdfinv(float x) { return float(normcdfinv(double{x})); }

} // namespace

HEDDLE_MATH_UNARY(erf)
HEDDLE_MATH_UNARY(erfc)
HEDDLE_MATH_UNARY(erfcx)
HEDDLE_MATH_UNARY(normcdf)
HEDDLE_MATH_UNARY(erfinv)
HEDDLE_MATH_UNARY(erfcinv)
HEDDLE_MATH_UNARY(normcdfinv)

} // namespace heddle::math
