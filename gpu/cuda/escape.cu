/* Escape-time orbits in double precision, and the choice of precision. */
#include "gpu/cuda/escape.cuh"

void cuda_escape(struct queue *queue, const escape_pass *pass)
{
    if (precision_is_single(pass->fractal.precision))
        launch_single_orbits(queue, pass);
    else
        launch_orbits(queue, pass);
}
