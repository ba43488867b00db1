#include "api/libraries/call.h"
#include "numerics/fourier.h"

#include <cufftXt.h>
#include <numeric>

namespace heddle::libraries::cufft {
namespace {

using numerics::Fourier;
using Kind = Fourier::Kind;

constexpr Failures failures{CUFFT_INVALID_PLAN, CUFFT_INVALID_VALUE, CUFFT_NOT_SUPPORTED,
                            CUFFT_ALLOC_FAILED, CUFFT_EXEC_FAILED};
constexpr Version version{CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH, CUFFT_VERSION};

/// How the input or the output of a plan lies.
struct Side {
  std::vector<Index> embedding; ///< Empty for the basic layout.
  Index stride = 1;
  Index distance = 0;
};

struct Plan : Queue {
  std::optional<cufftType> type; ///< Once it has been made.
  std::vector<Index> sizes;
  Index batch = 0;
  Side input;
  Side output;
};

/// Handles are small numbers, and none is used twice.
class Plans {
public:
  cufftHandle add() {
    auto plan = std::make_shared<Plan>();
    const std::scoped_lock lock(mutex_);
    plans_[++last_] = std::move(plan);
    return last_;
  }
  std::shared_ptr<Plan> at(cufftHandle handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = plans_.find(handle);
    return found != plans_.end() ? found->second : throw BadHandle();
  }
  void remove(cufftHandle handle) {
    const std::scoped_lock lock(mutex_);
    if (plans_.erase(handle) == 0)
      throw BadHandle();
  }

private:
  std::mutex mutex_;
  std::unordered_map<cufftHandle, std::shared_ptr<Plan>> plans_;
  cufftHandle last_ = 0;
};

Plans& plans() {
  static Plans& all = *new Plans; // Static destructors may still want it.
  return all;
}

Kind kind_of(cufftType type) {
  switch (type) {
  case CUFFT_C2C:
  case CUFFT_Z2Z: return Kind::Complex;
  case CUFFT_R2C:
  case CUFFT_D2Z: return Kind::FromReal;
  case CUFFT_C2R:
  case CUFFT_Z2D: return Kind::ToReal;
  }
  throw Ending{CUFFT_INVALID_TYPE};
}

/// The stride of each axis of one side, with that of the batch first.
std::vector<Index> strides_of(const Plan& plan, const Side& side, bool is_real, bool is_in_place) {
  std::vector<Index> extents = side.embedding.empty() ? plan.sizes : side.embedding;
  if (side.embedding.empty() && kind_of(*plan.type) != Kind::Complex && (!is_real || is_in_place))
    extents.back() = (extents.back() / 2 + 1) * (is_real ? 2 : 1);
  std::vector<Index> strides(extents.size() + 1, side.stride);
  for (std::size_t axis = extents.size(); axis > 0; --axis)
    strides[axis - 1] = strides[axis] * extents[axis - 1];
  if (!side.embedding.empty())
    strides[0] = side.distance;
  return strides;
}

void execute(const Plan& plan, const void* from, void* to, int direction) {
  const Kind kind = kind_of(*plan.type);
  require(kind != Kind::Complex || std::abs(direction) == 1, "there is no direction {}", direction);
  const bool is_double = *plan.type >= CUFFT_Z2Z;
  const Options options = plan.options();
  const auto side = [&](const Side& layout, bool is_real, const void* start,
                        std::string_view name) {
    const std::vector<Index> strides = strides_of(plan, layout, is_real, from == to);
    Index last = (plan.batch - 1) * strides[0];
    for (std::size_t axis = 0; axis < plan.sizes.size(); ++axis) {
      const bool is_halved = kind != Kind::Complex && !is_real && axis + 1 == plan.sizes.size();
      last += (is_halved ? plan.sizes[axis] / 2 : plan.sizes[axis] - 1) * strides[axis + 1];
    }
    const Dtype complex = is_double ? complex128 : complex64;
    within_memory(Matrix::vector(is_real ? real_type(complex) : complex, start, last + 1), name,
                  options);
    return strides;
  };
  const std::vector<Index> reads = side(plan.input, kind == Kind::FromReal, from, "idata");
  const std::vector<Index> writes = side(plan.output, kind == Kind::ToReal, to, "odata");
  Fourier fourier{.kind = kind,
                  .is_inverse =
                      kind == Kind::Complex ? direction == CUFFT_INVERSE : kind == Kind::ToReal,
                  .real_type = is_double ? float64 : float32,
                  .from = static_cast<const std::byte*>(from),
                  .to = static_cast<std::byte*>(to),
                  .batch = {{plan.batch, reads[0], writes[0]}}};
  for (std::size_t axis = 0; axis < plan.sizes.size(); ++axis)
    fourier.transformed.push_back({plan.sizes[axis], reads[axis + 1], writes[axis + 1]});
  if (from == to && !fourier.keeps_lines_in_place())
    lack("a transform in place whose input and output lie differently");
  transform(fourier, options);
}

void execute_any(cufftHandle handle, const void* from, void* to, int direction) {
  const std::shared_ptr<Plan> plan = plans().at(handle);
  if (!plan->type)
    throw BadHandle();
  execute(*plan, from, to, direction);
}

template <cufftType type>
void execute_as(cufftHandle handle, const void* from, void* to, int direction = 0) {
  const std::optional<cufftType> planned = plans().at(handle)->type;
  require(planned.value_or(type) == type, "the plan is for another type of transform");
  execute_any(handle, from, to, direction);
}

template <class Int>
void make_many(cufftHandle handle, int rank, const Int* n, const Int* inembed, Index istride,
               Index idist, const Int* onembed, Index ostride, Index odist, cufftType type,
               Index batch, std::size_t* work_bytes) {
  const std::shared_ptr<Plan> plan = plans().at(handle);
  if (plan->type)
    throw BadHandle();
  kind_of(type);
  require(n, "'n' is null");
  if (rank < 1 || rank > 3 || batch < 1 || *std::min_element(n, n + rank) < 1 ||
      std::accumulate(n, n + rank, static_cast<double>(batch), std::multiplies()) > 0x1p48)
    throw Ending{CUFFT_INVALID_SIZE};
  if (inembed && onembed) {
    require(istride > 0 && ostride > 0 && idist >= 0 && odist >= 0, "a stride is not positive");
    for (int axis = 1; axis < rank; ++axis)
      require(std::min(inembed[axis], onembed[axis]) >=
                  (axis == rank - 1 && kind_of(type) != Kind::Complex ? n[axis] / 2 + 1 : n[axis]),
              "an embedding is smaller than the transform along axis {}", axis);
    plan->input = {{inembed, inembed + rank}, istride, idist};
    plan->output = {{onembed, onembed + rank}, ostride, odist};
  }
  plan->sizes.assign(n, n + rank);
  plan->batch = batch;
  plan->type = type;
  if (work_bytes)
    *work_bytes = 0;
}

void make_basic(cufftHandle handle, std::initializer_list<int> n, cufftType type, int batch,
                std::size_t* bytes) {
  make_many<int>(handle, static_cast<int>(n.size()), n.begin(), nullptr, 1, 0, nullptr, 1, 0, type,
                 batch, bytes);
}
void make_1d(cufftHandle handle, int nx, cufftType type, int batch, std::size_t* bytes) {
  make_basic(handle, {nx}, type, batch, bytes);
}
void make_2d(cufftHandle handle, int nx, int ny, cufftType type, std::size_t* bytes) {
  make_basic(handle, {nx, ny}, type, 1, bytes);
}
void make_3d(cufftHandle handle, int nx, int ny, int nz, cufftType type, std::size_t* bytes) {
  make_basic(handle, {nx, ny, nz}, type, 1, bytes);
}

void make_any(cufftHandle handle, int rank, const long long* n, const long long* inembed,
              Index istride, Index idist, cudaDataType input, const long long* onembed,
              Index ostride, Index odist, cudaDataType output, Index batch, std::size_t* bytes,
              cudaDataType execution) {
  const Dtype from = dtype_of(input);
  const Dtype to = dtype_of(output);
  if (real_type(from) != real_type(to) || std::max(from, to) != dtype_of(execution) ||
      !is_complex(std::max(from, to)))
    lack("this mixture of types");
  const bool is_double = real_type(from) == float64;
  make_many(handle, rank, n, inembed, istride, idist, onembed, ostride, odist,
            from == to       ? is_double ? CUFFT_Z2Z : CUFFT_C2C
            : is_complex(to) ? is_double ? CUFFT_D2Z : CUFFT_R2C
            : is_double      ? CUFFT_Z2D
                             : CUFFT_C2R,
            batch, bytes);
}

void create_plan(cufftHandle* handle) {
  deliver(handle, 0);
  *handle = plans().add();
}

template <auto make> void create_and(cufftHandle* handle, auto... arguments) {
  create_plan(handle);
  try {
    make(*handle, arguments..., nullptr);
  } catch (...) {
    plans().remove(std::exchange(*handle, 0));
    throw;
  }
}

void use_stream(cufftHandle handle, cudaStream_t stream) { plans().at(handle)->set_stream(stream); }
void ignore_work_area(cufftHandle handle, auto) { plans().at(handle); }
void get_size(cufftHandle handle, std::size_t* bytes) {
  plans().at(handle);
  deliver(bytes, 0);
}

} // namespace

HEDDLE_ENTRY(cufftGetVersion, version.get_number)
HEDDLE_ENTRY(cufftGetProperty, version.get)
HEDDLE_ENTRY(cufftCreate, create_plan)
HEDDLE_ENTRY(cufftDestroy, plans().remove)
HEDDLE_ENTRY(cufftSetStream, use_stream)
HEDDLE_ENTRY(cufftPlan1d, create_and<make_1d>)
HEDDLE_ENTRY(cufftPlan2d, create_and<make_2d>)
HEDDLE_ENTRY(cufftPlan3d, create_and<make_3d>)
HEDDLE_ENTRY(cufftPlanMany, create_and<make_many<int>>)
HEDDLE_ENTRY(cufftMakePlan1d, make_1d)
HEDDLE_ENTRY(cufftMakePlan2d, make_2d)
HEDDLE_ENTRY(cufftMakePlan3d, make_3d)
HEDDLE_ENTRY(cufftMakePlanMany, make_many<int>)
HEDDLE_ENTRY(cufftMakePlanMany64, make_many<long long>)
HEDDLE_ENTRY(cufftXtMakePlanMany, make_any)
HEDDLE_ENTRY(cufftGetSize, get_size)
HEDDLE_ENTRY(cufftSetAutoAllocation, ignore_work_area)
HEDDLE_ENTRY(cufftSetWorkArea, ignore_work_area)
HEDDLE_ENTRY(cufftExecC2C, execute_as<CUFFT_C2C>)
HEDDLE_ENTRY(cufftExecR2C, execute_as<CUFFT_R2C>)
HEDDLE_ENTRY(cufftExecC2R, execute_as<CUFFT_C2R>)
HEDDLE_ENTRY(cufftExecZ2Z, execute_as<CUFFT_Z2Z>)
HEDDLE_ENTRY(cufftExecD2Z, execute_as<CUFFT_D2Z>)
HEDDLE_ENTRY(cufftExecZ2D, execute_as<CUFFT_Z2D>)
HEDDLE_ENTRY(cufftXtExec, execute_any)

} // namespace heddle::libraries::cufft
