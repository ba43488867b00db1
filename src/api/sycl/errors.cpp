#include "api/sycl/errors.h"

#include <heddle/sycl/context.h>

namespace sycl {
namespace {

class Category final : public std::error_category {
  const char* name() const noexcept override { return "sycl"; }

  std::string message(int value) const override {
    constexpr std::array messages{"success",
                                  "runtime error",
                                  "kernel error",
                                  "accessor error",
                                  "invalid nd-range",
                                  "event error",
                                  "invalid kernel argument",
                                  "build error",
                                  "invalid object or value",
                                  "allocation failed",
                                  "platform error",
                                  "profiling error",
                                  "feature not supported",
                                  "kernel not supported",
                                  "back ends do not match"};
    return static_cast<size_t>(value) < messages.size() ? messages[value] : "unknown error";
  }
};

errc code_for(heddle::ErrorCode code) {
  using enum heddle::ErrorCode;
  switch (code) {
  case InvalidValue: return errc::invalid;
  case OutOfMemory: return errc::memory_allocation;
  case NotSupported: return errc::feature_not_supported;
  case CompileFailed:
  case CompilerCrashed: return errc::build;
  default: return is_kernel_fault(code) ? errc::kernel : errc::runtime;
  }
}

} // namespace

const std::error_category& sycl_category() noexcept {
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): it must outlive every static object
  static const Category& category = *new Category;
  return category;
}

exception::exception(std::error_code code, const std::string& message)
    : code_(code),
      message_(std::make_shared<std::string>(message.empty() ? code.message() : message)) {}

exception::exception(const context& owner, std::error_code code, const std::string& message)
    : exception(code, message) {
  context_ = owner.state();
}

exception::~exception() = default;

context exception::get_context() const {
  if (!context_)
    detail::fail(errc::invalid, "this exception has no context");
  return {detail::Internal(), context_};
}

void detail::fail(errc code, const char* message) { throw exception(code, message); }

exception detail::exception_for(const heddle::Error& error) {
  return {code_for(error.code), error.message};
}

heddle::cudart::Session& detail::session() {
  const heddle::Expected<heddle::cudart::Session*>& started = heddle::cudart::Session::get();
  if (!started)
    throw exception(errc::runtime, started.error().message);
  return **started;
}

} // namespace sycl
