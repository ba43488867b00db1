// PTX's mbarrier and cp.async.

namespace {

/// A barrier is one word: its phase in the top bit, then how many arrivals each phase expects, and
/// how many this one still lacks.
using State = unsigned long;

constexpr State phase_bit = 1UL << 63;

unsigned expected(State state) { return (state & ~phase_bit) >> 32; }
unsigned pending(State state) { return unsigned(state); }

State make_state(State phase, unsigned expected, unsigned pending) {
  return (phase & phase_bit) | State(expected) << 32 | pending;
}

} // namespace

extern "C" {

void __heddle_mbarrier_init(State* barrier, unsigned count) {
  *barrier = make_state(0, count, count);
}

State __heddle_mbarrier_arrive(State* barrier, unsigned count, unsigned drops) {
  const State change = make_state(0, drops ? count : 0, count);
  const State before = __atomic_fetch_sub(barrier, change, __ATOMIC_ACQ_REL);
  if (pending(before) == count)
    __atomic_fetch_add(barrier, phase_bit + expected(before - change), __ATOMIC_RELEASE);
  return before;
}

unsigned __heddle_mbarrier_has_left(const State* barrier, unsigned phase) {
  return __atomic_load_n(barrier, __ATOMIC_ACQUIRE) >> 63 != (phase & 1);
}

unsigned __heddle_mbarrier_pending(State state) { return pending(state); }

/// Writes `bytes`, a multiple of 4, of which only the first `present` are read and the rest are 0.
void __heddle_copy_padded(unsigned* target, const unsigned* source, unsigned bytes,
                          unsigned present) {
#pragma unroll
  for (unsigned word = 0; word < 4; ++word) {
    if (4 * word >= bytes)
      return;
    const unsigned wanted = present > 4 * word ? present - 4 * word : 0;
    target[word] = wanted == 0 ? 0 : source[word] & (wanted < 4 ? (1U << 8 * wanted) - 1 : ~0U);
  }
}

} // extern "C"
