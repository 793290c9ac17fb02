shimmer-kms(1) "Shimmer"

# NAME

shimmer-kms - show Shimmer on bare displays

# USAGE

```
@HELP@
```

# DESCRIPTION

It waits for a card, a screen or a daemon that is not there yet, and survives
unplugging. A screen sleeps outside its stream's opening hours. The console
comes back when the program ends. It needs the group *video*.

# FILES

_/etc/shimmer/kms.conf_
	The options of shimmer-kms.service.

_/usr/share/doc/shimmer/kiosk.md_
	The manual for screens, walls, browsers and video.

# SEE ALSO

*shimmerd*(1), *shimmer-view*(1)
