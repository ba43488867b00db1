// What the functions of NVIDIA's numerical libraries do around their work, which is the numerics
// room's. Failures travel as exceptions, and become a library's own status as they leave it.
#pragma once

#include "api/cudart/exports.h"
#include "api/native/bridge.h"
#include "numerics/operands.h"
#include "runtime/tracked.h"

#include <cuComplex.h>
#include <library_types.h>

struct __half;

namespace heddle::libraries {

using numerics::Dtype;
using enum arrays::Dtype;
using numerics::Factor;
using numerics::Index;
using numerics::Matrix;
using numerics::Options;

/// A library's statuses for the ways in which any call may fail. Its success is 0.
struct Failures {
  int bad_handle;
  int bad_value;
  int unsupported;
  int out_of_memory;
  int failed;
};

/// Thrown for a handle that is not a live one.
struct BadHandle {};

/// Thrown to give a status that says it all.
struct Ending {
  int status;
};

/// For the exception that is being handled. Its message goes to standard error, since a status says
/// little.
int status_of_failure(std::string_view function, const Failures& failures);

template <class Code, class... Parameters> Code status_type(Code (*)(Parameters...));

/// Defines a function that a header declares. `body` takes its arguments, or what they convert to,
/// and throws if it fails. The current namespace has the library's `failures`.
#define HEDDLE_ENTRY(symbol, body)                                                                 \
  HEDDLE_DEFINE_AS(symbol, static_cast<decltype(&::symbol)>([](auto... arguments) {                \
                     using Code = decltype(status_type(::symbol));                                 \
                     try {                                                                         \
                       body(arguments...);                                                         \
                       return Code{};                                                              \
                     } catch (...) {                                                               \
                       return static_cast<Code>(status_of_failure(#symbol, failures));             \
                     }                                                                             \
                   }))

/// Turns a row of a header's table of statuses into a case that gives its name.
#define HEDDLE_NAME_OF_STATUS(name, value)                                                         \
  case name: return #name;

template <class... Args>
void require(bool condition, fmt::format_string<Args...> complaint, Args&&... args) {
  if (!condition)
    native::detail::refuse(fmt::format(complaint, std::forward<Args>(args)...), {});
}

/// Says that `feature` is not supported.
[[noreturn]] void lack(std::string_view feature);

template <class T, class Value> void deliver(T* result, Value value) {
  require(result, "the pointer for a result is null");
  *result = static_cast<T>(value);
}

/// The object for one of the program's handles. T is Tracked.
template <class T> T& live(const T* handle) {
  T* found = Tracked<T>::find(handle);
  if (!found)
    throw BadHandle();
  return *found;
}

template <class T> void create(T** handle) {
  deliver(handle, nullptr);
  *handle = new T();
}
template <class T> void destroy(const T* handle) { delete &live(handle); }

/// Refuses a value past the last of its enumeration.
template <class Enum> Enum choice(Enum value, Enum last, std::string_view kind) {
  require(static_cast<unsigned>(value) <= last, "there is no {} {}", kind, static_cast<int>(value));
  return value;
}

/// For a function whose last parameter gets a size. Programs may take a size of 0 for a failure.
void ask_for_no_workspace(auto* handle, auto... arguments) {
  live(handle);
  deliver(std::get<sizeof...(arguments) - 1>(std::tie(arguments...)), 1);
}

/// Where a handle's work goes: to a stream of the device that was current when it was made.
class Queue {
public:
  /// Starts the device's primary context, as the runtime API's calls do.
  Queue();

  cudaStream_t stream() const { return stream_; }
  void set_stream(cudaStream_t stream);
  Options options() const;

private:
  native::Device device_;
  cudaStream_t stream_ = nullptr;
};

void set_stream(auto* handle, cudaStream_t stream) { live(handle).set_stream(stream); }
void get_stream(auto* handle, cudaStream_t* stream) { deliver(stream, live(handle).stream()); }

/// Refuses the types that the libraries do not calculate with.
Dtype dtype_of(cudaDataType type);

/// A pointer of the program's, with the type of its elements.
struct Data {
  Data(Dtype type, const void* start, bool is_listed = false)
      : type(type), start(start), is_listed(is_listed) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Data(const T* start) : Data(numerics::dtype_for<T>(), start) {}
  Data(const __half* start) : Data(float16, start) {}
  Data(const cuComplex* start) : Data(complex64, start) {}
  Data(const cuDoubleComplex* start) : Data(complex128, start) {}
  template <class T>
  Data(T* const* list) : Data(Data(static_cast<T*>(nullptr)).type, list, /*is_listed=*/true) {}

  Dtype type;
  const void* start;
  bool is_listed; ///< At `start` is the address of each matrix of a batch.
};

/// A matrix that lies column after column, or a batch of them. Refuses negative sizes, and a
/// leading dimension that is too small. `name` is that of the parameter.
Matrix matrix_in(Data data, std::string_view name, Index rows, Index columns, Index pitch,
                 Index count = 1, Index stride = 0);

/// Refuses elements that pass the end of the allocation in which they start, and memory that the
/// device cannot reach.
Matrix within_memory(const Matrix& matrix, std::string_view name, const Options& options);

/// Where one call's work goes, and its arguments as checked operands.
struct Work {
  Matrix checked(const Matrix& matrix, std::string_view name) const {
    return within_memory(matrix, name, options);
  }
  Matrix matrix(Data data, std::string_view name, Index rows, Index columns, Index pitch,
                Index count = 1, Index stride = 0) const;
  template <class T> T* elements(T* start, std::string_view name, Index count) const {
    checked(Matrix::vector(uint8, start, count * static_cast<Index>(sizeof(T))), name);
    return start;
  }

  Factor factor(Data number) const;
  /// A matrix whose factor is 0 need not exist.
  numerics::Term term(const Factor& factor, const Matrix& matrix, std::string_view name) const {
    return {factor, factor.is(0) ? matrix : checked(matrix, name)};
  }
  /// Has `queue` compute one number, and waits if that is for the host.
  void compute(Data result, const std::function<void(const Matrix&)>& queue) const;

  Options options;
  bool has_numbers_on_device = false; ///< Factors and results, that is.
};

struct Version {
  void get(libraryPropertyType which, int* value) const;
  void get_number(int* value) const { deliver(value, number); }
  /// The handle may be null.
  void get_number(const void* /*handle*/, int* value) const { get_number(value); }

  int major;
  int minor;
  int patch;
  int number; ///< All three, as the library joins them.
};

} // namespace heddle::libraries
