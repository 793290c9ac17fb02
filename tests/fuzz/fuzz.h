/* What libFuzzer calls, and how a target says that something is wrong. */
#pragma once

#include <stdlib.h>

#include "common/bytes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* The input with a NUL after it, as a file's content has. */
static inline struct bytes content_of(const uint8_t *data, size_t size)
{
    struct bytes content = { 0 };
    REQUIRE(bytes_append(&content, data, size) == 0);
    return content;
}
