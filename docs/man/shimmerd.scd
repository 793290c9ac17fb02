shimmerd(1) "Shimmer"

# NAME

shimmerd - publish live generative pictures

# USAGE

```
@HELP@
```

# DESCRIPTION

It draws each configured stream on the GPU, or else on the CPU, into a ring in
shared memory. SIGHUP reloads the configuration, all or nothing. SIGTERM or
SIGINT stores the Life boards, removes the rings and stops.

# FILES

_/etc/shimmer/shimmer.conf_
	The service's configuration, with every key and its default.

_/var/lib/shimmer_
	The service's checkpoints.

_/dev/shm/shimmer.INSTANCE.input.sock_
	The socket for visitors' input, while some stream has *touch = true*.

_/usr/share/doc/shimmer_
	The manual; start with service.md and configuration.md.

# SEE ALSO

*shimmerctl*(1), *shimmer-console*(1), *shimmer-kms*(1), *shimmer-web*(1)
