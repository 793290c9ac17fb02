#include "gpu/cpu/team.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include "common/base.h"

struct team {
    pthread_mutex_t lock;
    pthread_cond_t work_came, work_done;
    team_work work;
    void *context;
    int parts, taken, finished;
    bool stopping;
    int helper_count;
    pthread_t helpers[];
};

/* Called with the lock held, which it drops while working. */
static void take_parts(struct team *team)
{
    while (team->taken < team->parts) {
        int part = team->taken++;
        pthread_mutex_unlock(&team->lock);
        team->work(team->context, part);
        pthread_mutex_lock(&team->lock);
        if (++team->finished == team->parts)
            pthread_cond_signal(&team->work_done);
    }
}

static void *help(void *argument)
{
    struct team *team = argument;
    pthread_setname_np(pthread_self(), "helper");
    pthread_mutex_lock(&team->lock);
    while (!team->stopping) {
        pthread_cond_wait(&team->work_came, &team->lock);
        take_parts(team);
    }
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

struct team *team_create(int helpers)
{
    struct team *team = malloc(sizeof *team + (size_t)helpers * sizeof(pthread_t));
    if (!team)
        return NULL;
    *team = (struct team){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .work_came = PTHREAD_COND_INITIALIZER,
        .work_done = PTHREAD_COND_INITIALIZER,
    };
    while (team->helper_count < helpers &&
           pthread_create(&team->helpers[team->helper_count], NULL, help, team) == 0)
        team->helper_count++;
    return team;
}

void team_destroy(struct team *team)
{
    if (!team)
        return;
    pthread_mutex_lock(&team->lock);
    team->stopping = true;
    pthread_cond_broadcast(&team->work_came);
    pthread_mutex_unlock(&team->lock);
    for (int i = 0; i < team->helper_count; i++)
        pthread_join(team->helpers[i], NULL);
    free(team);
}

void team_run(struct team *team, int parts, team_work work, void *context)
{
    pthread_mutex_lock(&team->lock);
    team->work = work;
    team->context = context;
    team->parts = parts;
    team->taken = team->finished = 0;
    for (int i = MIN(parts - 1, team->helper_count); i > 0; i--)
        pthread_cond_signal(&team->work_came);

    take_parts(team);
    while (team->finished < parts)
        pthread_cond_wait(&team->work_done, &team->lock);
    pthread_mutex_unlock(&team->lock);
}
