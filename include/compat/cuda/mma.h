// Matrix products across a warp (WMMA), done with shuffles.
//
// Lane n holds the whole of row n of the left factor, and of column n of the right one, counting
// round again where there are fewer than 32. An accumulator is cut into tiles of 8 by 8, in each of
// which a lane has two neighbours, as on NVIDIA's GPUs.
#pragma once

#include "cuda_bf16.h"

#if defined(__CUDA__)

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

} // namespace nvcuda::wmma

namespace heddle::matrix {

using namespace nvcuda::wmma;

/// How numbers of a type are held: `packing` of them in each `Stored`.
template <class Element, class Held = Element, int count = 1> struct Holding {
  using Value = Element;
  using Stored = Held;
  using Memory = builtin::Choose<count == 1, Held, void>;
  static constexpr int packing = count;
};
template <class Type> struct Storage : Holding<Type> {};
template <> struct Storage<precision::tf32> : Holding<float> {};
template <> struct Storage<experimental::precision::u4> : Holding<unsigned, unsigned, 8> {};
template <> struct Storage<experimental::precision::s4> : Holding<int, int, 8> {};
template <> struct Storage<experimental::precision::b1> : Holding<unsigned, unsigned, 32> {};

template <class Type> HEDDLE_INLINE Type widen(Type value) { return value; }
HEDDLE_INLINE float widen(__half value) { return __half2float(value); }
HEDDLE_INLINE float widen(__nv_bfloat16 value) { return __bfloat162float(value); }

template <class Type, class Sum> HEDDLE_INLINE void set(Type& target, Sum sum) { target = sum; }
HEDDLE_INLINE void set(__half& target, float sum) { target = __float2half(sum); }

/// Adds the products of what two words of the factors hold.
template <class Type> struct Product {
  template <class Sum, class Stored>
  HEDDLE_INLINE Sum operator()(Sum sum, Stored a, Stored b) const {
    if constexpr (__is_same(Type, precision::tf32)) {
      const auto cut = [](float x) { return __uint_as_float(__float_as_uint(x) & 0xffffe000); };
      return sum + cut(a) * cut(b);
    } else if constexpr (Storage<Type>::packing == 8) {
      for (int shift = 0; shift < 32; shift += 4)
        sum += (Stored(unsigned(a) << shift) >> 28) * (Stored(unsigned(b) << shift) >> 28);
      return sum;
    } else {
      return sum + widen(a) * widen(b);
    }
  }
};

/// Where element `index` of this lane's accumulator lies.
template <int rows> HEDDLE_INLINE unsigned row_of(int index) {
  return __heddle_lane_index() / 4 + 8 * (index / 2 % (rows / 8));
}
template <int rows> HEDDLE_INLINE unsigned column_of(int index) {
  return __heddle_lane_index() % 4 * 2 + index % 2 + 8 * (index / 2 / (rows / 8));
}
template <int rows>
HEDDLE_INLINE __SIZE_TYPE__ offset_of(int index, __SIZE_TYPE__ stride, layout_t layout) {
  return layout == mem_row_major ? row_of<rows>(index) * stride + column_of<rows>(index)
                                 : column_of<rows>(index) * stride + row_of<rows>(index);
}

template <int m, int n, class Sum, class Factor, class Step>
HEDDLE_INLINE void accumulate(Sum (&sums)[m * n / 32], const Factor* left, const Factor* right,
                              int depth, Step step) {
  constexpr int tiles = m / 8;
#pragma unroll
  for (int k = 0; k < depth; ++k) {
    Factor from_rows[tiles];
#pragma unroll
    for (int tile = 0; tile < tiles; ++tile)
      from_rows[tile] =
          builtin::shuffle<__heddle_shuffle_index>(~0U, left[k], row_of<m>(2 * tile), 32);
#pragma unroll
    for (int column = 0; column < n / 4; ++column) {
      const int first = column / 2 * 2 * tiles + column % 2;
      const Factor from_column =
          builtin::shuffle<__heddle_shuffle_index>(~0U, right[k], column_of<m>(first), 32);
#pragma unroll
      for (int tile = 0; tile < tiles; ++tile)
        sums[first + 2 * tile] = step(sums[first + 2 * tile], from_rows[tile], from_column);
    }
  }
}

} // namespace heddle::matrix

namespace nvcuda::wmma {

template <class Use, int m, int n, int k, class Type, class Layout = void> struct fragment {
  using element_type = Type;
  using storage_element_type = typename heddle::matrix::Storage<Type>::Stored;
  static constexpr int num_elements = __is_same(Use, accumulator) ? m * n / 32 : k;
  static constexpr int num_storage_elements = num_elements / heddle::matrix::Storage<Type>::packing;

  storage_element_type x[num_storage_elements];
};

HEDDLE_INTRINSIC float __float_to_tf32(float value) {
  return isnan(value) ? value : __uint_as_float((__float_as_uint(value) + 0x1000) & 0xffffe000);
}

template <class Use, int m, int n, int k, class Type, class Layout>
HEDDLE_INLINE void fill_fragment(fragment<Use, m, n, k, Type, Layout>& target,
                                 typename heddle::matrix::Storage<Type>::Value value) {
  constexpr int packing = heddle::matrix::Storage<Type>::packing;
  if constexpr (packing > 1) {
    constexpr unsigned field = (1U << 32 / packing) - 1;
    value = (value & field) * (~0U / field);
  }
#pragma unroll
  for (auto& element : target.x)
    element = value;
}

template <class Use, int m, int n, int k, class Type, class Layout>
HEDDLE_INLINE void load_matrix_sync(fragment<Use, m, n, k, Type, Layout>& target,
                                    const typename heddle::matrix::Storage<Type>::Memory* source,
                                    unsigned stride) {
  static_assert(!__is_same(Use, accumulator), "an accumulator is loaded with a layout");
  using Storage = heddle::matrix::Storage<Type>;
  constexpr bool is_left = __is_same(Use, matrix_a);
  const auto* words = static_cast<const typename Storage::Stored*>(source);
  const __SIZE_TYPE__ line = __heddle_lane_index() % (is_left ? m : n);
  const __SIZE_TYPE__ pitch = stride / Storage::packing;
  __syncwarp();
#pragma unroll
  for (int i = 0; i < k / Storage::packing; ++i)
    target.x[i] =
        words[is_left == __is_same(Layout, row_major) ? line * pitch + i : i * pitch + line];
  __syncwarp();
}

template <int m, int n, int k, class Type>
HEDDLE_INLINE void load_matrix_sync(fragment<accumulator, m, n, k, Type>& target,
                                    const heddle::builtin::NotDeduced<Type>* source,
                                    unsigned stride, layout_t layout) {
  __syncwarp();
#pragma unroll
  for (int i = 0; i < m * n / 32; ++i)
    target.x[i] = source[heddle::matrix::offset_of<m>(i, stride, layout)];
  __syncwarp();
}

template <int m, int n, int k, class Type>
HEDDLE_INLINE void store_matrix_sync(heddle::builtin::NotDeduced<Type>* target,
                                     const fragment<accumulator, m, n, k, Type>& source,
                                     unsigned stride, layout_t layout) {
  __syncwarp();
#pragma unroll
  for (int i = 0; i < m * n / 32; ++i)
    target[heddle::matrix::offset_of<m>(i, stride, layout)] = source.x[i];
  __syncwarp();
}

/// With `saturate`, an integer result is clamped, and a real one made finite.
template <int m, int n, int k, class Result, class Type, class LayoutA, class LayoutB, class Addend>
HEDDLE_INLINE void mma_sync(fragment<accumulator, m, n, k, Result>& d,
                            const fragment<matrix_a, m, n, k, Type, LayoutA>& a,
                            const fragment<matrix_b, m, n, k, Type, LayoutB>& b,
                            const fragment<accumulator, m, n, k, Addend>& c,
                            bool saturate = false) {
  using namespace heddle::matrix;
  constexpr bool is_integer = __is_same(Result, int);
  // The products of integers alone cannot overflow.
  decltype(widen(c.x[0])) sums[m * n / 32];
#pragma unroll
  for (int i = 0; i < m * n / 32; ++i)
    sums[i] = is_integer ? 0 : widen(c.x[i]);
  accumulate<m, n>(sums, a.x, b.x, a.num_storage_elements, Product<Type>());
#pragma unroll
  for (int i = 0; i < m * n / 32; ++i) {
    if constexpr (is_integer) {
      d.x[i] =
          saturate ? __builtin_elementwise_add_sat(sums[i], c.x[i]) : unsigned(sums[i]) + c.x[i];
    } else {
      const float largest = sizeof(Result) == 2 ? 65504 : __FLT_MAX__;
      if (saturate && sizeof(Result) < 8)
        sums[i] = isnan(sums[i]) ? 0 : fminf(fmaxf(sums[i], -largest), largest);
      set(d.x[i], sums[i]);
    }
  }
}

template <int m, int n, int k>
HEDDLE_INLINE void
bmma_sync(fragment<accumulator, m, n, k, int>& d,
          const fragment<matrix_a, m, n, k, experimental::precision::b1, row_major>& a,
          const fragment<matrix_b, m, n, k, experimental::precision::b1, col_major>& b,
          const fragment<accumulator, m, n, k, int>& c,
          experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  d = c;
  heddle::matrix::accumulate<m, n>(d.x, a.x, b.x, k / 32, [=](int sum, unsigned x, unsigned y) {
    return sum + __popc(operation == experimental::bmmaBitOpXOR ? x ^ y : x & y);
  });
}

} // namespace nvcuda::wmma

#endif
