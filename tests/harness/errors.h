// The exceptions of the native API and of arrays.
#pragma once

#include <gtest/gtest.h>
#include <heddle/native/error.h>

/// What `action` throws.
template <class Action> heddle::native::Error error_of(Action action) {
  try {
    action();
  } catch (const heddle::native::Error& error) {
    return error;
  }
  return {heddle::native::Error::Kind::System, "nothing was thrown", "", "", 0};
}

#define EXPECT_REFUSED(words, ...)                                                                 \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words, error_of([&] { __VA_ARGS__; }).what())
