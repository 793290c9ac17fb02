#include "daemon/stream/stream_keys.h"

#include "daemon/stream/stream_config.h"

struct file_handling stream_key_file(const char *key)
{
    const struct param *param = params_find(stream_params, key);
    for (size_t i = 0; !param && scene_at(i); i++) {
        param = params_find(scene_at(i)->params, key);
        if (!param)
            param = params_find(scene_at(i)->shared_params, key);
    }
    return type_file_handling(param ? param_type_info(param) : &text_type_info);
}
