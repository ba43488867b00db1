// Kernels whose source is made while the program runs.
#pragma once

#include "launch.h"

#include <string_view>
#include <typeinfo>

namespace heddle::native {
namespace detail {

/// The body of a compiled loop: it gives `Function` its indices, and then these arguments.
template <class Function, class Indices, class... Arguments> struct Bound;

template <class Function, class... Indices, class... Arguments>
struct Bound<Function, Types<Indices...>, Arguments...> {
  static_assert(are_integers<Indices...>,
                "a kernel's signature starts with one integer for each axis");
  static_assert(((std::is_trivially_copy_constructible_v<Arguments> &&
                  std::is_trivially_destructible_v<Arguments> && !std::is_reference_v<Arguments>) &&
                 ...),
                "a kernel's arguments are copied byte by byte; use values and views");

  using Loop = EachIndex<sizeof...(Indices), Layout::Dense, Bound>;

  PackOf<Arguments...> arguments;

  void operator()(Indices... indices) const {
    arguments.apply([&](const Arguments&... values) { Function()(indices..., values...); });
  }
};

/// Stands for the function that the source defines.
struct CompiledFunction;

/// Splits a signature after its N indices.
template <int N, class Signature> struct BodyFor;
template <class X, class... T> struct BodyFor<1, void(X, T...)> {
  using Type = Bound<CompiledFunction, Types<X>, T...>;
};
template <class Y, class X, class... T> struct BodyFor<2, void(Y, X, T...)> {
  using Type = Bound<CompiledFunction, Types<Y, X>, T...>;
};
template <class Z, class Y, class X, class... T> struct BodyFor<3, void(Z, Y, X, T...)> {
  using Type = Bound<CompiledFunction, Types<Z, Y, X>, T...>;
};

struct Source {
  std::string_view text;
  std::string_view function;
  const std::vector<std::string>& flags;
  const std::type_info& loop;
  std::size_t loop_bytes;
};

/// The address stands for the kernel, which stays loaded for as long as it has an owner.
class CompiledImage;
HEDDLE_API std::shared_ptr<const CompiledImage> compile_source(const Source& source, Site site);

} // namespace detail

/// A function that was compiled at run time. Its first N parameters are a loop's indices.
template <int N, class Signature, class Body = typename detail::BodyFor<N, Signature>::Type>
class Kernel;

template <int N, class Signature, class Function, class Indices, class... Arguments>
class Kernel<N, Signature, detail::Bound<Function, Indices, Arguments...>> {
public:
  /// Compiles C++ `source`, unless the cache has it, for a call of its `function`. The flags are
  /// those of `heddle cc`. If it fails, the exception has the compiler's messages.
  Kernel(std::string_view source, std::string_view function,
         const std::vector<std::string>& flags = {}, Site site = Site::here())
      : image_(
            detail::compile_source({source, function, flags, typeid(Loop), sizeof(Loop)}, site)) {}

  /// Like `forall`.
  void operator()(Range<N> indices, Arguments... arguments, const Options& options = {}) const {
    Loop{indices, {detail::pack(arguments...)}}.launch(image_.get(), options);
  }

private:
  using Loop = typename detail::Bound<Function, Indices, Arguments...>::Loop;

  std::shared_ptr<const detail::CompiledImage> image_;
};

} // namespace heddle::native
