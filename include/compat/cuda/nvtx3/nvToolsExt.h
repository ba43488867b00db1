/* NVTX marks ranges for a profiler. As when none is attached, these record nothing. */
#pragma once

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

#define HEDDLE_NVTX(Result, name, value, ...)                                                      \
  static __inline__ __attribute__((unused)) Result nvtx##name(__VA_ARGS__) { return value; }
#define HEDDLE_NVTX_TEXT(Result, name, value, ...)                                                 \
  HEDDLE_NVTX(Result, name##A, value, __VA_ARGS__ const char* text)                                \
  HEDDLE_NVTX(Result, name##W, value, __VA_ARGS__ const wchar_t* text)
#define HEDDLE_NVTX_EVENT(Result, name, value)                                                     \
  HEDDLE_NVTX_TEXT(Result, name, value, )                                                          \
  HEDDLE_NVTX(Result, name##Ex, value, const nvtxEventAttributes_t* attributes)                    \
  HEDDLE_NVTX(Result, Domain##name##Ex, value, nvtxDomainHandle_t domain,                          \
              const nvtxEventAttributes_t* attributes)

HEDDLE_NVTX(void, Initialize, , const void* reserved)
HEDDLE_NVTX_EVENT(void, Mark, )
HEDDLE_NVTX_EVENT(int, RangePush, NVTX_NO_PUSH_POP_TRACKING)
HEDDLE_NVTX_EVENT(nvtxRangeId_t, RangeStart, 0)
HEDDLE_NVTX(int, RangePop, NVTX_NO_PUSH_POP_TRACKING, void)
HEDDLE_NVTX(int, DomainRangePop, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainHandle_t domain)
HEDDLE_NVTX(void, RangeEnd, , nvtxRangeId_t range)
HEDDLE_NVTX(void, DomainRangeEnd, , nvtxDomainHandle_t domain, nvtxRangeId_t range)
HEDDLE_NVTX(void, DomainDestroy, , nvtxDomainHandle_t domain)
HEDDLE_NVTX_TEXT(nvtxDomainHandle_t, DomainCreate, NULL, )
HEDDLE_NVTX_TEXT(nvtxStringHandle_t, DomainRegisterString, NULL, nvtxDomainHandle_t domain, )
HEDDLE_NVTX_TEXT(void, DomainNameCategory, , nvtxDomainHandle_t domain, uint32_t category, )
HEDDLE_NVTX_TEXT(void, NameCategory, , uint32_t category, )
HEDDLE_NVTX_TEXT(void, NameOsThread, , uint32_t thread, )
HEDDLE_NVTX_TEXT(void, NameCudaDevice, , int device, )
HEDDLE_NVTX_TEXT(void, NameCudaStream, , const void* stream, )
HEDDLE_NVTX_TEXT(void, NameCudaEvent, , const void* event, )

#undef HEDDLE_NVTX_EVENT
#undef HEDDLE_NVTX_TEXT
#undef HEDDLE_NVTX

#pragma GCC diagnostic pop
