/* YUV4MPEG2 video: 4:2:0, BT.601, limited range, which is what readers of the format assume. */
#pragma once

#include "common/picture.h"

#define Y4M_FRAME_MARK "FRAME\n"

enum { Y4M_HEADER_SIZE = 96 };

void y4m_header(char header[Y4M_HEADER_SIZE], int width, int height, double fps);

/* An encoded frame includes its "FRAME" header, and takes y4m_frame_bytes(). */
size_t y4m_frame_bytes(int width, int height);
void y4m_encode(const uint32_t *pixels, int width, int height, uint8_t *frame);
