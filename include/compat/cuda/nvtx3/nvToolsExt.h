/* NVTX marks ranges for a profiler. `heddle profile` records their texts. */
#pragma once

#include "../../../heddle/cuda/trace.h"

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType;
  int32_t reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

static __inline__
    __attribute__((unused)) int64_t heddleTraceText(heddleTraceAction action, uint64_t subject,
                                                    const char* text, const wchar_t* wide) {
  const int64_t idle =
      action == heddleTracePush || action == heddleTracePop ? NVTX_NO_PUSH_POP_TRACKING : 0;
  return heddleTrace ? heddleTrace(action, subject, text, wide, idle) : idle;
}

static __inline__ __attribute__((unused)) int64_t heddleTraceEvent(
    heddleTraceAction action, nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) {
  const int32_t type = event ? event->messageType : NVTX_MESSAGE_UNKNOWN;
  const int is_narrow = type == NVTX_MESSAGE_TYPE_ASCII || type == NVTX_MESSAGE_TYPE_REGISTERED;
  return heddleTraceText(action, (uintptr_t)domain, is_narrow ? event->message.ascii : NULL,
                         type == NVTX_MESSAGE_TYPE_UNICODE ? event->message.unicode : NULL);
}

#define HEDDLE_NVTX(Result, name, body, ...)                                                       \
  static __inline__ __attribute__((unused)) Result nvtx##name(__VA_ARGS__) { body; }
#define HEDDLE_NVTX_TEXT(Result, name, body, ...)                                                  \
  HEDDLE_NVTX(Result, name##A, body(text, NULL), __VA_ARGS__ const char* text)                     \
  HEDDLE_NVTX(Result, name##W, body(NULL, text), __VA_ARGS__ const wchar_t* text)
#define HEDDLE_NVTX_EVENT(Result, name, action, give)                                              \
  HEDDLE_NVTX(Result, name##A, give heddleTraceText(action, 0, text, NULL), const char* text)      \
  HEDDLE_NVTX(Result, name##W, give heddleTraceText(action, 0, NULL, text), const wchar_t* text)   \
  HEDDLE_NVTX(Result, name##Ex, give heddleTraceEvent(action, NULL, attributes),                   \
              const nvtxEventAttributes_t* attributes)                                             \
  HEDDLE_NVTX(Result, Domain##name##Ex, give heddleTraceEvent(action, domain, attributes),         \
              nvtxDomainHandle_t domain, const nvtxEventAttributes_t* attributes)
#define HEDDLE_NVTX_IGNORE(text, wide)
#define HEDDLE_NVTX_DOMAIN(text, wide)                                                             \
  return (nvtxDomainHandle_t)heddleTraceText(heddleTraceKeep, 0, text, wide)
#define HEDDLE_NVTX_STRING(text, wide)                                                             \
  return (nvtxStringHandle_t)heddleTraceText(heddleTraceKeep, 0, text, wide)

HEDDLE_NVTX(void, Initialize, , const void* reserved)
HEDDLE_NVTX_EVENT(void, Mark, heddleTraceMark, )
HEDDLE_NVTX_EVENT(int, RangePush, heddleTracePush, return (int))
HEDDLE_NVTX_EVENT(nvtxRangeId_t, RangeStart, heddleTraceStart, return (nvtxRangeId_t))
HEDDLE_NVTX(int, DomainRangePop, return (int)heddleTraceEvent(heddleTracePop, domain, NULL),
            nvtxDomainHandle_t domain)
HEDDLE_NVTX(int, RangePop, return nvtxDomainRangePop(NULL), void)
HEDDLE_NVTX(void, RangeEnd, heddleTraceText(heddleTraceEnd, range, NULL, NULL), nvtxRangeId_t range)
HEDDLE_NVTX(void, DomainRangeEnd, nvtxRangeEnd(range), nvtxDomainHandle_t domain,
            nvtxRangeId_t range)
HEDDLE_NVTX(void, DomainDestroy, , nvtxDomainHandle_t domain)
HEDDLE_NVTX_TEXT(nvtxDomainHandle_t, DomainCreate, HEDDLE_NVTX_DOMAIN, )
HEDDLE_NVTX_TEXT(nvtxStringHandle_t, DomainRegisterString, HEDDLE_NVTX_STRING,
                 nvtxDomainHandle_t domain, )
HEDDLE_NVTX_TEXT(void, DomainNameCategory, HEDDLE_NVTX_IGNORE, nvtxDomainHandle_t domain,
                 uint32_t category, )
HEDDLE_NVTX_TEXT(void, NameCategory, HEDDLE_NVTX_IGNORE, uint32_t category, )
HEDDLE_NVTX_TEXT(void, NameOsThread, HEDDLE_NVTX_IGNORE, uint32_t thread, )
HEDDLE_NVTX_TEXT(void, NameCudaDevice, HEDDLE_NVTX_IGNORE, int device, )
HEDDLE_NVTX_TEXT(void, NameCudaStream, HEDDLE_NVTX_IGNORE, const void* stream, )
HEDDLE_NVTX_TEXT(void, NameCudaEvent, HEDDLE_NVTX_IGNORE, const void* event, )

#undef HEDDLE_NVTX_STRING
#undef HEDDLE_NVTX_DOMAIN
#undef HEDDLE_NVTX_IGNORE
#undef HEDDLE_NVTX_EVENT
#undef HEDDLE_NVTX_TEXT
#undef HEDDLE_NVTX

#pragma GCC diagnostic pop
