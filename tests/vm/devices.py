"""Runs in the guest, where QEMU has no multitouch device: makes one, or a mouse, with uinput.

Usage: devices.py touch|mouse NAME FIFO. Each line in the FIFO is one report, as pairs of an event's
code and its value. The device is unplugged when the program ends.
"""

import sys

from evdev import AbsInfo, UInput
from evdev import ecodes as e

kind, name, fifo = sys.argv[1:]
MT_TOOL_PALM = 2
AXIS = AbsInfo(0, 0, 4095, 0, 0, 10)
TOUCH_SCREEN = {
    e.EV_KEY: [e.BTN_TOUCH],
    e.EV_ABS: [
        *((code, AXIS) for code in (e.ABS_X, e.ABS_Y, e.ABS_MT_POSITION_X, e.ABS_MT_POSITION_Y)),
        (e.ABS_MT_SLOT, AbsInfo(0, 0, 9, 0, 0, 0)),
        (e.ABS_MT_TRACKING_ID, AbsInfo(0, 0, 65535, 0, 0, 0)),
        (e.ABS_MT_TOOL_TYPE, AbsInfo(0, 0, MT_TOOL_PALM, 0, 0, 0)),
    ],
}
MOUSE = {e.EV_KEY: [e.BTN_LEFT, e.BTN_RIGHT], e.EV_REL: [e.REL_X, e.REL_Y, e.REL_WHEEL]}
TYPES = {"ABS": e.EV_ABS, "REL": e.EV_REL, "BTN": e.EV_KEY}

events, properties = (TOUCH_SCREEN, [e.INPUT_PROP_DIRECT]) if kind == "touch" else (MOUSE, [])
with UInput(events, name, input_props=properties) as device, open(fifo, "r+b", 0) as reports:
    for report in reports:
        words = report.decode().split()
        for code, value in zip(words[::2], words[1::2], strict=True):
            device.write(TYPES[code[:3]], e.ecodes[code], int(value))
        device.syn()
