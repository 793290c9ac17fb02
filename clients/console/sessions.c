#include "clients/console/sessions.h"

#include <sodium.h>
#include <string.h>

#include "common/clock.h"

#define IDLE_NS (SESSION_IDLE_HOURS * 3600 * NS_PER_S)

void sessions_start(struct sessions *sessions, char token[TOKEN_SIZE], int64_t now_ns)
{
    unsigned char secret[TOKEN_SIZE / 2];
    randombytes_buf(secret, sizeof secret);
    sodium_bin2hex(token, TOKEN_SIZE, secret, sizeof secret);

    pthread_mutex_lock(&sessions->lock);
    struct session *oldest = sessions->slots;
    for (int i = 1; i < SESSIONS_MAX; i++)
        if (sessions->slots[i].expires_ns < oldest->expires_ns)
            oldest = &sessions->slots[i];
    memcpy(oldest->token, token, TOKEN_SIZE);
    oldest->expires_ns = now_ns + IDLE_NS;
    pthread_mutex_unlock(&sessions->lock);
}

/* The time that a comparison takes does not tell how much of a token is right. */
static struct session *find(struct sessions *sessions, const char *token)
{
    if (!token || strlen(token) != TOKEN_SIZE - 1)
        return NULL;
    for (int i = 0; i < SESSIONS_MAX; i++)
        if (sodium_memcmp(sessions->slots[i].token, token, TOKEN_SIZE) == 0)
            return &sessions->slots[i];
    return NULL;
}

bool sessions_renew(struct sessions *sessions, const char *token, int64_t now_ns)
{
    pthread_mutex_lock(&sessions->lock);
    struct session *session = find(sessions, token);
    bool is_live = session && now_ns < session->expires_ns;
    if (is_live)
        session->expires_ns = now_ns + IDLE_NS;
    pthread_mutex_unlock(&sessions->lock);
    return is_live;
}

void sessions_end(struct sessions *sessions, const char *token)
{
    pthread_mutex_lock(&sessions->lock);
    struct session *session = find(sessions, token);
    if (session)
        *session = (struct session){ 0 };
    pthread_mutex_unlock(&sessions->lock);
}
