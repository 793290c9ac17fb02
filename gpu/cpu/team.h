/* Threads that share the parts of one piece of work with their caller, and sleep in between. */
#pragma once

struct team;

typedef void (*team_work)(void *context, int part);

/* The helpers inherit the caller's priority. Makes do with fewer if threads are scarce. */
struct team *team_create(int helpers);
void team_destroy(struct team *team);

/* Calls `work` for each part from 0 to `parts` - 1, in any order, and returns when all are done. */
void team_run(struct team *team, int parts, team_work work, void *context);
