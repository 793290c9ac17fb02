/* Deciding from a request's headers alone whether it may go on, before any of its body is read. */
#pragma once

#include "clients/console/console.h"

#define SIGN_IN_URL "/api/sign-in"

/* Returns true if it may, having reserved room for its body. Otherwise fills in the refusal. */
bool guard_admit(struct request *request, const char *method, struct answer *refused);

/* Gives back the room that the request had reserved. */
void guard_release(struct request *request);
