/* The browsers that have signed in, each known by a random token. Any thread may call these. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

enum { SESSIONS_MAX = 64, TOKEN_SIZE = 65, SESSION_IDLE_HOURS = 12 };

struct session {
    char token[TOKEN_SIZE]; /* in hexadecimal */
    int64_t expires_ns;     /* 0 if the slot is free */
};

/* The caller initialises `lock`, and zeroes the rest. */
struct sessions {
    pthread_mutex_t lock;
    struct session slots[SESSIONS_MAX];
};

/* Starts a session and writes its token. If all slots are taken, the one unused longest ends. */
void sessions_start(struct sessions *sessions, char token[TOKEN_SIZE], int64_t now_ns);

/* Whether the token, which may be NULL, is a live session's. If so, that session lasts longer. */
bool sessions_renew(struct sessions *sessions, const char *token, int64_t now_ns);

void sessions_end(struct sessions *sessions, const char *token);
