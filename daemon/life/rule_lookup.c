#include "daemon/life/rule_lookup.h"

#include "common/rule_search.h"
#include "daemon/life/board.h"

int rule_lookup_add_file(json_t *keys, const char *beside, struct error *err)
{
    if (params_has(keys, "rule_file") ||
        (!params_has(keys, "pattern") && !params_has(keys, "rule")))
        return 0;
    struct board_config config = { 0 };
    struct error refusal;
    bool refused = params_read(board_params, keys, &config, &refusal) < 0 ||
                   board_validate_rule(&config, keys, &refusal) < 0;
    params_finish(board_params, &config);

    struct bytes packed = { 0 };
    char path[PATH_MAX];
    int r = refused ? rule_search(refusal.text, beside, &packed, path, err) : 0;
    if (r > 0 && json_object_set_new(keys, "rule_file", json_string(packed.data)) < 0)
        r = FAIL_MEMORY(err);
    bytes_finish(&packed);
    return MIN(r, 0);
}
