shimmer-console(1) "Shimmer"

# NAME

shimmer-console - run Shimmer from a phone or any other browser

# USAGE

```
@HELP@
```

# DESCRIPTION

It serves one page, which shows every stream live and changes its scene, colours,
playlist, caption and opening hours. The page needs no internet. Each change is
written to standard error, with the address that it came from.

Without a password it listens only on a loopback address, where every user of the
machine can command the daemon through it. There is no default password.

# EXAMPLES

To reach it from other machines:

```
shimmer-console --set-password console.password
shimmer-console --listen 0.0.0.0:8081 --password-file console.password
```

# FILES

_/usr/share/doc/shimmer/console.md_
	The manual for the page, passwords, TLS and peers.

# SEE ALSO

*shimmerd*(1), *shimmerctl*(1), *shimmer-web*(1)
