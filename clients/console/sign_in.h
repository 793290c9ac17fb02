/* Signing in and out, and the cookie that proves it. */
#pragma once

#include "clients/console/console.h"

/* Whether the request has a live session's cookie, or needs none. */
bool is_signed_in(const struct request *request);

/* The request's body is { "password" }. */
struct answer sign_in(struct request *request);
struct answer sign_out(struct request *request);
