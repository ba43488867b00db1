/* How NVTX reaches `heddle profile`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum heddleTraceAction {
  heddleTraceMark,
  heddleTracePush,  /* Gives the depth of the new range; the subject is a domain. */
  heddleTracePop,   /* Likewise, of the range that ends. */
  heddleTraceStart, /* Gives a range's number. */
  heddleTraceEnd,   /* The subject is such a number. */
  heddleTraceKeep   /* Gives a lasting copy of the text, as a narrow string. */
} heddleTraceAction;

/* Gives `idle` unless the program is being profiled. One of the texts may be given. It is weak,
   since a program may use NVTX and no more of CUDA. */
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak, visibility("default")))
    int64_t heddleTrace(heddleTraceAction action, uint64_t subject, const char* text,
                        const wchar_t* wide, int64_t idle);
