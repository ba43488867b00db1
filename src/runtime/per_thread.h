#pragma once

#include <pthread.h>

namespace heddle {

/// One T for each thread, made at first use and destroyed when the thread ends. Unlike a
/// thread_local object, the main thread's outlives the static destructors, which may launch
/// kernels.
template <class T> class PerThread {
public:
  static T& get() { return instance ? *instance : make(); }
  /// Null if this thread has none yet. A signal handler may call it.
  static T* find() { return instance; }

private:
  [[gnu::noinline]] static T& make() {
    static const pthread_key_t key = [] {
      pthread_key_t made{};
      ::pthread_key_create(&made, [](void* object) {
        instance = nullptr;
        delete static_cast<T*>(object);
      });
      return made;
    }();
    instance = new T;
    ::pthread_setspecific(key, instance);
    return *instance;
  }

  [[gnu::tls_model("initial-exec")]] static inline thread_local T* instance = nullptr;
};

} // namespace heddle
