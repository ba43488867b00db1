#include "api/libraries/call.h"
#include "api/libraries/curand/directions.h"
#include "api/libraries/curand/draw.h"

#include <curand.h>
#include <heddle/native/buffer.h>

struct curandGenerator_st : heddle::Tracked<curandGenerator_st> {
  using Engine = heddle::libraries::curand::Engine;

  bool is_quasi() const { return engine >= Engine::Sobol32; }

  Engine engine{};
  std::optional<heddle::libraries::Queue> queue; ///< Unless it is the host's.
  std::uint64_t seed = 0;
  std::uint64_t offset = 0;
  unsigned dimensions = 1;
  bool has_legacy_order = false;

  /// What it has while no option changes.
  struct Progress {
    std::vector<std::byte> on_host; ///< States, or directions.
    heddle::native::Buffer<std::byte> on_device;
    std::uint64_t drawn;
  };
  std::optional<Progress> progress;
};

namespace heddle::libraries::curand {
namespace {

using Generator = curandGenerator_st;
using enum Request::Distribution;

constexpr Failures failures{CURAND_STATUS_NOT_INITIALIZED, CURAND_STATUS_OUT_OF_RANGE,
                            CURAND_STATUS_TYPE_ERROR, CURAND_STATUS_ALLOCATION_FAILED,
                            CURAND_STATUS_LAUNCH_FAILURE};
constexpr Version version{CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH, CURAND_VERSION};

Engine engine_for(curandRngType_t type) {
  switch (type) {
  case CURAND_RNG_PSEUDO_DEFAULT:
  case CURAND_RNG_PSEUDO_XORWOW: return Engine::Xorwow;
  case CURAND_RNG_PSEUDO_MRG32K3A: return Engine::Mrg;
  case CURAND_RNG_PSEUDO_PHILOX4_32_10: return Engine::Philox;
  case CURAND_RNG_QUASI_DEFAULT:
  case CURAND_RNG_QUASI_SOBOL32: return Engine::Sobol32;
  case CURAND_RNG_QUASI_SOBOL64: return Engine::Sobol64;
  case CURAND_RNG_PSEUDO_MTGP32: lack("the generator MTGP32");
  case CURAND_RNG_PSEUDO_MT19937: lack("the generator MT19937");
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64: lack("a scrambled Sobol generator");
  default: throw Ending{CURAND_STATUS_TYPE_ERROR};
  }
}

template <bool is_on_device>
void create_generator(curandGenerator_t* handle, curandRngType_t type) {
  auto generator = std::make_unique<Generator>();
  generator->engine = engine_for(type);
  if (is_on_device)
    generator->queue.emplace();
  deliver(handle, generator.get());
  std::ignore = generator.release();
}

/// As the manual orders the numbers.
Index sequence_count(const Generator& generator) {
  return generator.engine == Engine::Philox                               ? 65536
         : generator.engine == Engine::Mrg && !generator.has_legacy_order ? 81920
                                                                          : 4096;
}

Generator::Progress& progress_of(Generator& generator) {
  if (generator.progress)
    return *generator.progress;
  Generator::Progress fresh{.drawn = generator.offset};
  if (generator.is_quasi()) {
    const auto all = generator.engine == Engine::Sobol32
                         ? std::as_bytes(sobol_directions<unsigned>())
                         : std::as_bytes(sobol_directions<unsigned long long>());
    fresh.on_host.assign(all.begin(),
                         all.begin() + all.size() / most_dimensions * generator.dimensions);
  } else {
    fresh.on_host = first_states(
        {generator.engine, sequence_count(generator), nullptr, generator.offset}, generator.seed);
  }
  if (generator.queue) {
    Options options = generator.queue->options();
    fresh.on_device = native::Buffer<std::byte>(
        std::ssize(fresh.on_host),
        {.device = options.stream->device(), .zeroed = false, .site = {}});
    native::copy(std::exchange(fresh.on_host, {}), fresh.on_device, options);
  }
  return generator.progress.emplace(std::move(fresh));
}

/// For an option that only one family has.
Generator& restarted(curandGenerator_t handle, std::optional<bool> must_be_quasi = {}) {
  Generator& generator = live(handle);
  if (must_be_quasi && *must_be_quasi != generator.is_quasi())
    throw Ending{CURAND_STATUS_TYPE_ERROR};
  generator.progress.reset();
  return generator;
}

void set_seed(curandGenerator_t handle, std::uint64_t seed) {
  restarted(handle, false).seed = seed;
}
void set_offset(curandGenerator_t handle, std::uint64_t offset) {
  restarted(handle).offset = offset;
}

void set_order(curandGenerator_t handle, curandOrdering_t order) {
  require(live(handle).is_quasi()
              ? order == CURAND_ORDERING_QUASI_DEFAULT
              : order >= CURAND_ORDERING_PSEUDO_BEST && order <= CURAND_ORDERING_PSEUDO_DYNAMIC,
          "this generator has no ordering {}", static_cast<int>(order));
  restarted(handle).has_legacy_order = order == CURAND_ORDERING_PSEUDO_LEGACY;
}

void set_dimensions(curandGenerator_t handle, unsigned count) {
  require(count >= 1 && count <= most_dimensions, "there may be 1 to {} dimensions, not {}",
          most_dimensions, count);
  restarted(handle, true).dimensions = count;
}

void use_stream(curandGenerator_t handle, cudaStream_t stream) {
  if (live(handle).queue)
    handle->queue->set_stream(stream);
}

void prepare(curandGenerator_t handle) { progress_of(live(handle)); }

template <Request::Distribution distribution>
void generate(curandGenerator_t handle, Data to, std::size_t count, double mean = 0,
              double deviation = 1) {
  Generator& generator = live(handle);
  const Matrix target = Matrix::vector(to.type, to.start, static_cast<Index>(count));
  const Request request{distribution, to.type, target.start, target.rows, mean, deviation};
  if (distribution == Bits && (to.type == uint64) != (generator.engine == Engine::Sobol64))
    throw Ending{CURAND_STATUS_TYPE_ERROR};
  if (distribution == Poisson) {
    require(mean > 0 && mean <= 400'000, "the mean is {}, but must be above 0 and at most 400000",
            mean);
    if (generator.is_quasi())
      lack("Poisson's distribution from a Sobol generator");
  }
  const Index multiple = generator.is_quasi() ? generator.dimensions : request.per_draw();
  if (request.count % multiple != 0)
    throw Ending{CURAND_STATUS_LENGTH_NOT_MULTIPLE};
  require(request.count >= 0 && (to.start || count == 0), "there is no room for {} numbers", count);
  std::optional<Options> options;
  if (generator.queue)
    within_memory(target, "output", options.emplace(generator.queue->options()));
  if (count == 0)
    return;

  Generator::Progress& progress = progress_of(generator);
  std::byte* memory = options ? progress.on_device.data() : progress.on_host.data();
  if (generator.is_quasi())
    draw(Dimensions{generator.engine, generator.dimensions, memory, progress.drawn}, request,
         options);
  else
    draw(Sequences{generator.engine, sequence_count(generator), memory, progress.drawn}, request,
         options);
  progress.drawn += request.count / multiple;
}

template <class Word, std::size_t bits>
void get_directions(Word (**vectors)[bits], curandDirectionVectorSet_t set) {
  require(set == (bits == 32 ? CURAND_DIRECTION_VECTORS_32_JOEKUO6
                             : CURAND_DIRECTION_VECTORS_64_JOEKUO6),
          "the set of direction vectors {} is not supported here", static_cast<int>(set));
  deliver(vectors, reinterpret_cast<Word(*)[bits]>(sobol_directions<Word>().data()));
}

} // namespace

HEDDLE_ENTRY(curandGetVersion, version.get_number)
HEDDLE_ENTRY(curandGetProperty, version.get)
HEDDLE_ENTRY(curandCreateGenerator, create_generator<true>)
HEDDLE_ENTRY(curandCreateGeneratorHost, create_generator<false>)
HEDDLE_ENTRY(curandDestroyGenerator, destroy)
HEDDLE_ENTRY(curandSetStream, use_stream)
HEDDLE_ENTRY(curandSetPseudoRandomGeneratorSeed, set_seed)
HEDDLE_ENTRY(curandSetGeneratorOffset, set_offset)
HEDDLE_ENTRY(curandSetGeneratorOrdering, set_order)
HEDDLE_ENTRY(curandSetQuasiRandomGeneratorDimensions, set_dimensions)
HEDDLE_ENTRY(curandGenerateSeeds, prepare)
HEDDLE_ENTRY(curandGenerate, generate<Bits>)
HEDDLE_ENTRY(curandGenerateLongLong, generate<Bits>)
HEDDLE_ENTRY(curandGenerateUniform, generate<Uniform>)
HEDDLE_ENTRY(curandGenerateUniformDouble, generate<Uniform>)
HEDDLE_ENTRY(curandGenerateNormal, generate<Normal>)
HEDDLE_ENTRY(curandGenerateNormalDouble, generate<Normal>)
HEDDLE_ENTRY(curandGenerateLogNormal, generate<LogNormal>)
HEDDLE_ENTRY(curandGenerateLogNormalDouble, generate<LogNormal>)
HEDDLE_ENTRY(curandGeneratePoisson, generate<Poisson>)
HEDDLE_ENTRY(curandGetDirectionVectors32, get_directions)
HEDDLE_ENTRY(curandGetDirectionVectors64, get_directions)

} // namespace heddle::libraries::curand
