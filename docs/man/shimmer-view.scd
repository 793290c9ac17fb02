shimmer-view(1) "Shimmer"

# NAME

shimmer-view - show Shimmer in a window

# USAGE

```
@HELP@
```

# DESCRIPTION

It hides the pointer unless the mouse is in use, and holds off the screen saver
during opening hours.
It keeps the last picture through a restart of the daemon.

# FILES

_/usr/share/doc/shimmer/kiosk.md_
	The manual for screens, walls, desktops and video.

# SEE ALSO

*shimmerd*(1), *shimmer-kms*(1)
